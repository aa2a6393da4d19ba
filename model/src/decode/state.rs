//! Chooses, among the replies at hand, the best source of agents, of frameworks and of tasks.

use super::builder::Builder;
use super::json::{Domain, Number, Pairs, Raw, Str, filled, parse};
use super::{DecodeError, Endpoint, agents, frameworks, tasks};
use crate::cluster::{Part, Timestamp};
use serde::Deserialize;
use std::borrow::Cow;

pub const NOT_A_MASTER: &str = "is JSON, but not that of a Mesos master";

/// Any object that holds lists of records: a v0 reply, or a level of a v1 reply.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Document<'a> {
    #[serde(borrow, alias = "slaves")]
    pub agents: Option<Vec<Raw<'a>>>,
    #[serde(alias = "recovered_slaves")]
    pub recovered_agents: Vec<Raw<'a>>,
    pub frameworks: Option<Vec<Raw<'a>>>,
    pub completed_frameworks: Vec<Raw<'a>>,
    pub tasks: Vec<Raw<'a>>,
    pub executors: Vec<Raw<'a>>,
    get_state: Option<Box<Document<'a>>>,
    get_agents: Option<Box<Document<'a>>>,
    get_frameworks: Option<Box<Document<'a>>>,
    get_tasks: Option<Box<Document<'a>>>,
    get_executors: Option<Box<Document<'a>>>,
    version: Option<Str<'a>>,
    cluster: Option<Str<'a>>,
    pid: Option<Str<'a>>,
    leader: Option<Str<'a>>,
    domain: Option<Domain<'a>>,
    flags: Option<Pairs<'a, Raw<'a>>>,
    start_time: Option<Number>,
    elected_time: Option<Number>,
    unreachable_slaves: Option<Number>,
}

/// What a v0 state says of the master itself.
#[derive(Default)]
pub struct Header {
    pub version: Option<String>,
    pub cluster: Option<String>,
    pub address: Option<String>,
    /// `Some(None)` if it is known to have no region.
    pub region: Option<Option<String>>,
    pub flags: Option<Vec<(String, String)>>,
    pub started: Option<Timestamp>,
    pub elected: Option<Timestamp>,
    pub unreachable: Option<u32>,
}

pub fn read(builder: &mut Builder) -> Result<Header, DecodeError> {
    use Endpoint::*;
    let replies = builder.reader.replies;
    let first = |endpoints: &[Endpoint]| endpoints.iter().copied().find(|&endpoint| replies.has(endpoint));
    let unreadable = |endpoint| move |fault| DecodeError::Unreadable { endpoint, fault };
    let header_from = first(&[State]).filter(|_| !replies.has(GetMaster) || !replies.has(Flags));
    // It has all the lists, and has been read.
    if replies.has(GetState) {
        let Some(body) = header_from.and_then(|endpoint| replies.bodies.get(&endpoint)) else {
            return Ok(Header::default());
        };
        return body
            .text(replies.max_bytes)
            .and_then(|text| Ok(header(&document(State, &text)?)))
            .map_err(unreadable(State));
    }

    let agents_from = first(&[GetAgents, State, Slaves, StateSummary]);
    let frameworks_from = first(&[GetFrameworks, State, Frameworks, StateSummary]);
    let tasks_from = first(&[State, Frameworks, GetTasks]).filter(|_| frameworks_from.is_some());
    let detail_from = first(&[Slaves]).filter(|_| agents_from == Some(State));
    let executors_from = first(&[GetExecutors]).filter(|_| tasks_from == Some(GetTasks));
    if agents_from.or(frameworks_from).or(first(&[Roles, GetRoles])).is_none() {
        return Err(DecodeError::NoCluster);
    }

    let wanted = [agents_from, frameworks_from, tasks_from, detail_from, executors_from, header_from];
    let mut texts: Vec<(Endpoint, Cow<str>)> = Vec::new();
    for (&endpoint, body) in replies.bodies.iter().filter(|(endpoint, _)| wanted.contains(&Some(**endpoint))) {
        texts.push((endpoint, body.text(replies.max_bytes).map_err(unreadable(endpoint))?));
    }
    let mut documents = Vec::new();
    for (endpoint, text) in &texts {
        documents.push((*endpoint, document(*endpoint, text).map_err(unreadable(*endpoint))?));
    }
    let from = |wanted: Option<Endpoint>| documents.iter().find(|one| Some(one.0) == wanted).map(|one| &one.1);

    match from(agents_from) {
        Some(state) => agents::read(builder, state.get_agents.as_deref().unwrap_or(state), from(detail_from)),
        None => builder.reader.lacks(Part::Agents, "the source has no /master/state, /master/slaves or GET_AGENTS"),
    }
    match from(frameworks_from) {
        Some(state) => frameworks::read(builder, state.get_frameworks.as_deref().unwrap_or(state)),
        None => builder.reader.lacks(Part::Frameworks, "the source has no /master/state or GET_STATE"),
    }
    match from(tasks_from) {
        Some(Document { get_tasks: Some(tasks), .. }) => {
            let executors = from(executors_from).and_then(|state| state.get_executors.as_deref());
            let executors = executors.map_or(&[][..], |list| &list.executors);
            tasks::read_v1(builder, tasks::List::of(&tasks.tasks), tasks::List::of(executors));
        }
        Some(state) => tasks::read_v0(builder, state.frameworks.as_deref().unwrap_or_default()),
        None => builder.reader.lacks(Part::Tasks, "the source has no /master/state or GET_STATE"),
    }
    match frameworks_from {
        Some(StateSummary) => builder.reader.lacks(Part::Subscriptions, "/master/state-summary does not give them"),
        None => builder.reader.lacks(Part::Subscriptions, "the source has no frameworks"),
        Some(State | Frameworks) => builder.reader.lacks(Part::OfferFilters, builder.reader.why_absent(GetState)),
        Some(_) => {}
    }
    let summary = from(agents_from).filter(|_| agents_from == Some(StateSummary));
    Ok(from(first(&[State])).or(summary).map(header).unwrap_or_default())
}

/// Checks that the reply is of the kind asked for, and takes off v1's outer level.
pub fn document(endpoint: Endpoint, text: &str) -> Result<Document<'_>, String> {
    let mut document: Document = parse(text)?;
    if let Some(state) = document.get_state.take() {
        document = *state;
    }
    // The oldest standbys answer with an empty state instead of a redirect.
    let is_empty = document.agents.as_ref().is_some_and(Vec::is_empty);
    if is_empty && document.pid.is_some() && document.elected_time.is_none() && document.leader != document.pid {
        return Err("is that of a master that is not leading".to_owned());
    }
    let is_right = match endpoint {
        Endpoint::GetState | Endpoint::GetAgents => document.get_agents.is_some(),
        Endpoint::GetFrameworks => document.get_frameworks.is_some(),
        Endpoint::GetTasks => document.get_tasks.is_some(),
        Endpoint::GetExecutors => document.get_executors.is_some(),
        Endpoint::Frameworks => document.frameworks.is_some(),
        _ => document.agents.is_some(),
    };
    if is_right { Ok(document) } else { Err(NOT_A_MASTER.to_owned()) }
}

fn header(state: &Document) -> Header {
    let owned = |text: &Option<Str>| filled(text).map(str::to_owned);
    let region = state.domain.as_ref().and_then(|domain| owned(&domain.fault_domain.region));
    Header {
        version: owned(&state.version),
        cluster: owned(&state.cluster),
        address: filled(&state.pid).and_then(|pid| Some(pid.split_once('@')?.1.to_owned())),
        region: state.version.is_some().then_some(region),
        flags: state.flags.as_ref().map(super::master::flag_texts),
        started: Number::time(state.start_time),
        elected: Number::time(state.elected_time),
        unreachable: state.unreachable_slaves.map(|count| count.0 as u32),
    }
}

impl Document<'_> {
    pub fn cluster_name(&self) -> Option<String> {
        filled(&self.cluster).map(str::to_owned)
    }
}
