//! What each page keeps in its address. A field's name is its key, which is a promise to everyone who has pasted a
//! link. Keys that change apart are in types of their own, so that a page works out again only what must be.

use super::parameter::{Parameter, Params, params};
use super::query_string::{Changes, QueryString};
use super::selections::{AgentSelection, FindingSet, FrameworkSet, Grouping, ReservationOwner, UserKind, WorkKind};
use model::cluster::Cluster;
use model::cluster::Timestamp;
use model::diff::Topic;
use model::explain::{Edit, QuotaEdit};
use model::findings::Severity;
use model::moment::{Moment, TypedTime};
use model::tasks::StateFilter;
use model::usage::UsageKey;

params! {
    /// The stop of the guided tour, counted from one. It is carried from page to page.
    pub struct Tour {
        pub tour: Option<usize>,
    }

    /// The filter of a page's main table.
    pub struct Filter {
        pub q: String,
    }

    /// Narrows a list to the things that a count stood for.
    pub struct Among {
        pub among: Vec<String>,
    }

    /// The same, for the agents of one finding, by its key.
    pub struct OfFinding {
        pub finding: Option<String>,
    }

    /// The resource that pictures show.
    pub struct Pictured {
        pub resource: Option<String>,
    }

    pub struct Fleet {
        /// An attribute's name, `@ZONE` or `@REGION`.
        pub by: Option<String>,
    }

    /// The role whose subtree a picture of roles shows.
    pub struct Zoom {
        pub zoom: Option<String>,
    }

    /// The two levels of the treemap.
    pub struct Grouped {
        pub group: Option<Grouping>,
    }

    /// The holder that is highlighted in the treemap and on its hosts.
    pub struct Lit {
        pub lit_role: Option<String>,
        pub lit_framework: Option<String>,
        /// Of its service or job.
        pub lit_name: Option<String>,
    }

    /// The one group whose hosts a map shows.
    pub struct Opened {
        pub open: Option<String>,
    }

    pub struct Findings {
        pub kind: Option<String>,
        pub severity: Option<Severity>,
        pub set: Option<FindingSet>,
        pub agent: Option<String>,
        pub framework: Option<String>,
        pub role: Option<String>,
        /// The key of one.
        pub finding: Option<String>,
        /// How many to skip.
        pub from: Option<usize>,
    }

    pub struct Exclusions {
        pub framework: Option<String>,
        pub role: Option<String>,
    }

    /// The agent that Exclusions shows in depth.
    pub struct Compared {
        pub agent: Option<String>,
    }

    pub struct Starved {
        pub starved: bool,
    }

    pub struct Selected {
        pub show: Option<AgentSelection>,
    }

    /// Exclusions lists each agent, and does not group those that are alike.
    pub struct Ungrouped {
        pub each: bool,
    }

    /// The what-if form is open, though nothing may have been changed in it.
    pub struct Editing {
        pub edit: bool,
    }

    pub struct Frameworks {
        pub state: Option<FrameworkSet>,
    }

    pub struct Reservations {
        pub by: Option<ReservationOwner>,
        /// The name of one role or agent.
        pub only: Option<String>,
        pub idle: bool,
    }

    /// A place in the tree of allocations.
    pub struct Allocations {
        pub role: Option<String>,
        pub framework: Option<String>,
        pub agent: Option<String>,
        pub executor: Option<String>,
    }

    pub struct WorkList {
        /// The list that is open under the tree.
        pub list: Option<WorkKind>,
    }

    /// Narrows a table of tasks and executors.
    pub struct Work {
        pub work: Option<WorkKind>,
    }

    pub struct Tasks {
        pub state: Option<StateFilter>,
        pub name: Option<String>,
        pub framework: Option<String>,
        pub role: Option<String>,
        pub agent: Option<String>,
    }

    /// Narrows a list of tasks to those that a finding counts.
    pub struct OfService {
        pub service: Option<String>,
        pub ended_from: Option<TypedTime>,
    }

    /// The key of the label that names a service's team. It is carried from page to page.
    pub struct Team {
        pub team: Option<String>,
    }

    /// Whose shares the card of the largest users shows.
    pub struct Users {
        pub users: Option<UserKind>,
    }

    /// What the hours of a range are summed by.
    pub struct Summed {
        pub sum: Option<UsageKey>,
    }

    /// One of several tasks that had the same id, by when it ended.
    pub struct OfRun {
        pub ended: Option<TypedTime>,
    }

    /// The framework of a task's or a service's page, since a name is unique only there.
    pub struct Owner {
        pub framework: Option<String>,
    }

    /// The stage of a service's funnel whose agents are listed.
    pub struct AtStage {
        pub stage: Option<String>,
    }

    /// Fields to try in a service's definition, as JSON.
    pub struct TriedEdit {
        pub edit: Option<String>,
    }

    /// What is open of a task's sandbox, each by its path within that.
    pub struct Browsing {
        pub folder: String,
        pub file: Option<String>,
    }

    pub struct Reading {
        /// Only the lines that have this are shown.
        pub find: String,
        pub follow: bool,
    }

    pub struct Fit {
        pub resources: String,
        /// Marathon's, with spaces between them.
        pub constraints: String,
        /// The role is meant, though its name is close to another's.
        pub new_role: bool,
        pub role: String,
        pub framework: Option<String>,
    }

    pub struct Outage {
        pub hosts: String,
        /// A filter of the agent list.
        pub matching: Option<String>,
    }

    /// The quota of a plan, as typed. A bound that is absent stays as it is, and `none` takes it away.
    pub struct PlannedQuota {
        pub quota: String,
        pub guarantee: Option<String>,
        pub limit: Option<String>,
    }

    pub struct Additions {
        pub add: String,
        pub like: String,
    }

    /// A plan's other questions: its hosts are drained in batches, each group of an attribute is lost in turn, or hosts are switched off.
    pub struct PlanMode {
        pub roll: bool,
        pub any: Option<String>,
        pub shrink: bool,
    }

    /// How much a batch may stop, as typed.
    pub struct Batching {
        pub max_down: String,
        pub max_batch: String,
    }

    /// The hosts of a rolling plan that have been drained.
    pub struct Finished {
        pub done: String,
    }

    /// What the hosts that stay must be good for.
    pub struct Margins {
        pub headroom: String,
        pub survive: Option<String>,
    }

    /// Narrows the tasks that an outage would stop to those of one framework role.
    pub struct Loser {
        pub framework: Option<String>,
        pub role: Option<String>,
    }

    pub struct Difference {
        pub topic: Option<Topic>,
    }

    /// The past moment that Changes compares with.
    pub struct Since {
        pub since: Option<TypedTime>,
    }

    /// The time that a timeline covers. A duration as its start counts back from its end.
    pub struct Range {
        pub from: Option<TypedTime>,
        pub to: Option<TypedTime>,
    }
}

impl PlannedQuota {
    /// Stands for a bound that has been emptied, as an empty value would not stay in the address.
    const NONE: &str = "none";

    pub fn typed(text: String) -> Option<String> {
        Some(if text.is_empty() { Self::NONE.to_owned() } else { text })
    }

    pub fn of(QuotaEdit { role, guarantee, limit }: QuotaEdit) -> Self {
        Self { quota: role, guarantee: Self::typed(guarantee), limit: Self::typed(limit) }
    }

    /// For another role, with only the amounts that were typed for the last.
    pub fn moved(cluster: &Cluster, shown: &QuotaEdit, role: String) -> Self {
        let (moved, own) = (shown.moved_to(cluster, role.trim()), QuotaEdit::current(cluster, role.trim()));
        let typed = |text: String, own: String| Some(text).filter(|text| *text != own);
        Self { quota: role, guarantee: typed(moved.guarantee, own.guarantee), limit: typed(moved.limit, own.limit) }
    }

    /// Over the role's quota as it is now.
    pub fn over(self, now: QuotaEdit) -> QuotaEdit {
        let shown = |typed: Option<String>, now| {
            typed.map_or(now, |text| if text == Self::NONE { String::new() } else { text })
        };
        QuotaEdit {
            role: now.role,
            guarantee: shown(self.guarantee, now.guarantee),
            limit: shown(self.limit, now.limit),
        }
    }
}

impl Range {
    /// Up to a past moment, or up to the last read.
    pub fn last_day(end: Option<Timestamp>) -> Self {
        Self { from: Some(TypedTime::Ago { ms: 86_400_000 }), to: end.map(TypedTime::At) }
    }
}

/// Which of the server's reads is shown. It is carried from page to page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AtMoment {
    pub at: Moment,
}

impl Params for AtMoment {
    fn read(query: &QueryString) -> Self {
        Self { at: Option::from_values(&query.values("at")).unwrap_or_default() }
    }

    fn changes(&self) -> Changes {
        let at = Some(self.at).filter(|&at| at != Moment::Latest);
        vec![("at".to_owned(), at.to_values())]
    }
}

impl Params for Edit {
    fn read(query: &QueryString) -> Self {
        Self::from_pairs(query.pairs())
    }

    fn changes(&self) -> Changes {
        let pairs = self.to_pairs();
        let values = |key| pairs.iter().filter(|(name, _)| *name == key).map(|(_, value)| value.clone()).collect();
        Self::KEYS.map(|key| (key.to_owned(), values(key))).into()
    }
}
