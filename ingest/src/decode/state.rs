//! Chooses, among the replies at hand, the best source of agents, of frameworks and of tasks.

use super::builder::Builder;
use super::document::Header;
use super::error::DecodeError;
use super::tracker::{Placed, Tracker};
use super::v1_state::Lists;
use super::{agents, frameworks, tasks};
use crate::endpoint::Endpoint::{self, *};
use crate::replies::Replies;
use crate::schema::reply::Document;
use itertools::Itertools;
use model::cluster::Part;

/// The reply that each list is taken from.
pub struct Sources {
    pub agents: Option<Endpoint>,
    pub frameworks: Option<Endpoint>,
    pub tasks: Option<Endpoint>,
}

impl Sources {
    fn choose(replies: &Replies) -> Self {
        let frameworks = first(replies, &[GetState, GetFrameworks, State, Frameworks, StateSummary]);
        Self {
            agents: first(replies, &[GetState, GetAgents, State, Slaves, StateSummary]),
            tasks: first(replies, &[GetState, State, Frameworks, GetTasks]),
            frameworks,
        }
    }
}

fn first(replies: &Replies, endpoints: &[Endpoint]) -> Option<Endpoint> {
    endpoints.iter().copied().find(|&endpoint| replies.has(endpoint))
}

pub fn read(builder: &mut Builder, tracker: &mut Tracker) -> Result<(Sources, Header), DecodeError> {
    let replies = builder.reader.replies;
    let sources = Sources::choose(replies);
    if sources.agents.or(sources.frameworks).or(first(replies, &[Roles, GetRoles, GetTasks, Metrics])).is_none()
        && replies.marathons.iter().all(|one| one.bodies.is_empty())
    {
        return Err(DecodeError::NoCluster);
    }
    let detail_from = first(replies, &[Slaves]).filter(|_| sources.agents == Some(State));
    let executors_from = first(replies, &[GetExecutors]).filter(|_| sources.tasks == Some(GetTasks));
    let header_from = first(replies, &[State]).filter(|_| !replies.has(GetMaster) || !replies.has(Flags));
    let is_decoded = tracker
        .source
        .as_ref()
        .zip(replies.bodies.get(&GetTasks))
        .is_some_and(|(known, body)| known.is_shared_with(body))
        && sources.tasks == Some(GetTasks);
    if !is_decoded {
        tracker.start_over(replies.hides_messages);
    }
    let (source, _) = (tracker.source.take(), tracker.placed.take());
    let wanted = [
        sources.agents,
        sources.frameworks,
        sources.tasks.filter(|_| !is_decoded),
        detail_from,
        executors_from,
        header_from,
    ];

    let unreadable = |endpoint| move |fault| DecodeError::Unreadable { endpoint, fault };
    let (mut v1, mut v0_texts) = (Lists { tasks: std::mem::take(&mut tracker.tasks), ..Lists::default() }, Vec::new());
    for (&endpoint, body) in replies.bodies.iter().filter(|(endpoint, _)| wanted.contains(&Some(**endpoint))) {
        if endpoint.call().is_some() {
            v1.read(builder, endpoint, body).map_err(unreadable(endpoint))?;
        } else {
            v0_texts.push((endpoint, body.text(replies.max_bytes).map_err(unreadable(endpoint))?));
        }
    }
    let documents: Vec<(Endpoint, Document)> = v0_texts
        .iter()
        .map(|(endpoint, text)| Ok((*endpoint, Document::of_v0(*endpoint, text).map_err(unreadable(*endpoint))?)))
        .try_collect()?;
    let v0 = |wanted: Option<Endpoint>| {
        documents.iter().find(|(endpoint, _)| Some(*endpoint) == wanted).map(|(_, document)| document)
    };

    match (v0(sources.agents), sources.agents) {
        (Some(state), _) => agents::read_v0(builder, state, v0(detail_from)),
        (None, Some(_)) => v1.agents.finish(builder),
        (None, None) => {
            builder.reader.lacks(Part::Agents, "the source has no /master/state, /master/slaves or GET_AGENTS");
        }
    }
    let events = super::events::Events::of(replies).map_err(unreadable(Events))?;
    let heard = events.frameworks().map_err(unreadable(Events))?;
    match (v0(sources.frameworks), sources.frameworks) {
        (Some(state), _) => frameworks::read_json(builder, state, heard),
        (None, Some(endpoint)) => v1.frameworks.store(builder, heard).map_err(unreadable(endpoint))?,
        (None, None) => {
            frameworks::read_ids(builder, v1.tasks.entries.iter().map(|task| v1.tasks.shared(task.framework)));
            builder.reader.lacks(Part::Frameworks, "the source has no /master/state or GET_STATE");
        }
    }
    if builder.cluster.agents.is_empty() {
        builder.reader.doubt_if_spoilt("agent", &[Part::Agents]);
    }
    if builder.cluster.frameworks.is_empty() {
        builder.reader.doubt_if_spoilt("framework", &[Part::Frameworks, Part::Subscriptions, Part::Tasks]);
    }
    let are_tasks_apart = sources.tasks != sources.frameworks;
    match (v0(sources.tasks), sources.tasks) {
        (Some(state), _) => tasks::read_v0(builder, state, are_tasks_apart),
        (None, Some(_)) => {
            (tracker.tasks, tracker.executors) = (v1.tasks, v1.executors);
            tracker.apply(&events, 0).map_err(unreadable(Events))?;
            let frameworks = builder.cluster.frameworks.len();
            tracker.place(builder, Placed { frameworks, are_tasks_apart, ..Placed::default() });
            tracker.source = source.or_else(|| replies.bodies.get(&GetTasks).cloned());
        }
        (None, None) => {
            let asked = [GetTasks, GetExecutors, Frameworks].into_iter().find(|&one| replies.has_asked(one));
            let why = asked.filter(|_| sources.frameworks.is_some()).map(|one| builder.reader.why_absent(one));
            builder.reader.lacks(Part::Tasks, why.as_deref().unwrap_or("the source has no /master/state or GET_STATE"));
        }
    }
    match sources.frameworks {
        Some(StateSummary) => builder.reader.lacks(Part::Subscriptions, "/master/state-summary does not give them"),
        None => builder.reader.lacks(Part::Subscriptions, "the source has no frameworks"),
        Some(State | Frameworks) => {
            let asked = if replies.has_asked(GetFrameworks) { GetFrameworks } else { GetState };
            builder.reader.lacks(Part::OfferFilters, builder.reader.why_absent(asked));
        }
        Some(_) => {}
    }
    let summary = v0(sources.agents).filter(|_| sources.agents == Some(StateSummary));
    let header = v0(Some(State)).or(summary).map(Document::header).unwrap_or_default();
    Ok((sources, header))
}
