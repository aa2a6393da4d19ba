//! Questions about tasks, logs and the past. The server answers them, so that a tab need not download all of that.

use super::queries;
use crate::Query;
use model::cluster::{Timestamp, Workload};
use model::gates::Analysis;
use model::history::{Gone, Lifetime, Timeline};
use model::moment::TypedTime;
use model::services::{OneService, ServiceFilter, ServiceList, find_service, list_services};
use model::services::{Recovering, Shares, recovering, shares};
use model::services::{ServiceExplanation, ServiceQuestion, explain_service};
use model::status::ReadCosts;
use model::tasks::{
    FileEntry, LogPiece, MOST_ROWS, OneTask, TaskFilter, TaskHit, TaskKey, TaskList, UsagePlace, UsageReport,
    find_task, list, search,
};
use model::tasks::{LogMatches, TaskRow};
use model::usage::{Usage, UsageKey};
use model::words::Thing;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The answer, or why there is none, as a clause.
pub type Answered<Q> = Result<<Q as Query>::Answer, String>;

pub trait ServerQuery:
    Query<Answer: Serialize + DeserializeOwned + PartialEq + Sync> + Serialize + DeserializeOwned + Clone + PartialEq
{
    const ABOUT: About<Self>;
}

/// What a question rests on, and how that alone answers it, as it must in a tab that holds a file.
pub enum About<Q: Query> {
    Tasks(fn(&Q, &Analysis, &Workload) -> Answered<Q>),
    History(fn(&Q, &Timeline) -> Q::Answer),
    /// Sums that only a history itself has. They change slowly.
    Sums,
    /// What only a live server has, with how often it is worth asking again, in seconds.
    Live {
        every: Option<u32>,
    },
}

queries! {
    ListTasks: "tasks" => TaskList,
    FindTask: "task" => OneTask,
    SearchTasks: "search" => Vec<TaskHit>,
    ListServices: "services" => ServiceList,
    FindService: "service" => OneService,
    ExplainService: "explanation" => ServiceExplanation,
ListShares: "shares" => Shares,
    ListRecovering: "recovering" => Vec<Recovering>,
    TailLogs: "tails" => Vec<Tail>,
    SearchLog: "matches" => LogMatches,
    MeasureUsage: "usage" => UsageReport,
    ListFiles: "files" => Folder,
    ReadLog: "log" => LogPiece,
    RecallTimeline: "timeline" => Timeline,
    RecallFindings: "findings" => Vec<Lifetime>,
    FindGone: "gone" => Vec<Gone>,
    RecallUsage: "hours" => Usage,
    CountCosts: "costs" => ReadCosts,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListTasks(pub TaskFilter);

impl ServerQuery for ListTasks {
    const ABOUT: About<Self> = About::Tasks(|Self(filter), cluster, workload| {
        list(cluster, workload, filter, MOST_ROWS).map_err(|error| error.to_string())
    });
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindTask(pub TaskKey);

impl ServerQuery for FindTask {
    const ABOUT: About<Self> = About::Tasks(|Self(key), cluster, workload| {
        find_task(cluster, workload, key).map_err(|error| error.to_string())
    });
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchTasks(pub String);

impl ServerQuery for SearchTasks {
    const ABOUT: About<Self> = About::Tasks(|Self(typed), cluster, workload| Ok(search(cluster, workload, typed)));
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListServices(pub ServiceFilter);

impl ServerQuery for ListServices {
    const ABOUT: About<Self> = About::Tasks(|Self(filter), cluster, workload| {
        list_services(cluster, workload, filter).map_err(|error| error.to_string())
    });
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FindService {
    pub name: String,
    pub framework: Option<String>,
    pub now: Option<Timestamp>,
}

impl ServerQuery for FindService {
    const ABOUT: About<Self> = About::Tasks(|Self { name, framework, now }, cluster, workload| {
        find_service(cluster, workload, name, framework.as_deref(), *now).map_err(|error| error.to_string())
    });
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ExplainService(pub ServiceQuestion);

impl ServerQuery for ExplainService {
    const ABOUT: About<Self> = About::Tasks(|Self(question), cluster, workload| {
        explain_service(cluster, workload, question).map_err(|error| error.to_string())
    });
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListShares {
    pub team: Option<String>,
    pub most: Option<usize>,
}

impl ServerQuery for ListShares {
    const ABOUT: About<Self> = About::Tasks(|Self { team, most }, cluster, workload| {
        Ok(shares(cluster, workload, team.as_deref(), most.unwrap_or(usize::MAX)))
    });
}

/// The services that a drain has left short.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListRecovering {
    pub now: Option<Timestamp>,
}

impl ServerQuery for ListRecovering {
    const ABOUT: About<Self> = About::Tasks(|Self { now }, cluster, workload| Ok(recovering(cluster, workload, *now)));
}

pub const MOST_TAILED: usize = 12;

/// The end of one file of a service's running tasks, and of the last that failed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TailLogs {
    pub service: FindService,
    pub file: String,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Tail {
    pub task: TaskRow,
    pub piece: Result<LogPiece, String>,
}

impl ServerQuery for TailLogs {
    const ABOUT: About<Self> = About::Live { every: Some(5) };
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchLog {
    pub task: TaskKey,
    pub file: String,
    pub wanted: String,
}

impl ServerQuery for SearchLog {
    const ABOUT: About<Self> = About::Live { every: None };
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MeasureUsage(pub UsagePlace);

impl ServerQuery for MeasureUsage {
    const ABOUT: About<Self> = About::Live { every: Some(10) };
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ListFiles {
    pub task: TaskKey,
    pub folder: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub path: String,
    pub entries: Vec<FileEntry>,
}

impl ServerQuery for ListFiles {
    const ABOUT: About<Self> = About::Live { every: None };
}

/// Without a start, the piece ends at `to`, or else at the end of the file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadLog {
    pub task: TaskKey,
    pub file: String,
    pub from: Option<u64>,
    pub to: Option<u64>,
}

impl ServerQuery for ReadLog {
    const ABOUT: About<Self> = About::Live { every: None };
}

/// Of the whole cluster, or of one thing. A duration ago counts back from the end.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RecallTimeline {
    pub from: Option<TypedTime>,
    pub to: Option<TypedTime>,
    pub of: Option<Thing>,
}

impl ServerQuery for RecallTimeline {
    const ABOUT: About<Self> = About::History(|query, whole| whole.part(query.from, query.to, query.of.as_ref()));
}

/// The lifetimes of the findings that stood at a time, or that stand now.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecallFindings(pub Option<Timestamp>);

impl ServerQuery for RecallFindings {
    const ABOUT: About<Self> = About::History(|_, whole| whole.lasting());
}

/// The things that no longer exist, and have these words in their name or id.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct FindGone(pub String);

impl ServerQuery for FindGone {
    const ABOUT: About<Self> = About::History(|_, _| Vec::new());
}

/// Who held what. A duration ago counts back from the end.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RecallUsage {
    pub from: Option<TypedTime>,
    pub to: Option<TypedTime>,
    pub by: UsageKey,
}

impl ServerQuery for RecallUsage {
    const ABOUT: About<Self> = About::Sums;
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct CountCosts;

impl ServerQuery for CountCosts {
    const ABOUT: About<Self> = About::Live { every: Some(5) };
}
