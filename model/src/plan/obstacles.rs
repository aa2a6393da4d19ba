//! What keeps a host from being drained, or its drain from ending.

use super::limits::may_hide_volumes;
use super::work::Work;
use crate::cluster::*;
use crate::gates::{Analysis, Explanation, Request};
use crate::words::{Text, agree, plural, text};
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A host that a plan leaves as it is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blocked {
    pub agent: AgentId,
    pub why: Text,
}

/// What stands in the way whatever else is drained.
pub(super) fn obstacle(analysis: &Analysis, id: AgentId) -> Option<Text> {
    let lots = analysis.inventory().on(id).iter().filter(|lot| lot.allocated > 0);
    let volumes = lots
        .filter_map(|lot| analysis.kinds[lot.kind].volume)
        .map(|name| Text::code(&analysis.texts[name]))
        .collect_vec();
    let agent = &analysis.agents[id];
    let lacks_draining = || analysis.capabilities_of(id).is_some_and(|mut all| !all.contains(&"AGENT_DRAINING"));
    Some(match agent.state {
        AgentState::Disconnected | AgentState::Recovered => format!("It is not active, but {}.", agent.state.label().to_lowercase()).into(),
        _ if !volumes.is_empty() => text![
            agree(volumes.len(), "Volume ", "Volumes "),
            Text::list(volumes.clone()),
            agree(volumes.len(), " is", " are"),
            " in use, so the work there cannot move. Drain it by itself, when its service can do without that instance."
        ],
        _ if agent.tasks != Some(0) && may_hide_volumes(analysis, id) => {
            "This source cannot show volumes, and a task there may be tied to one. Plan from the master itself.".into()
        }
        _ if agent.window.is_some() => {
            "It is in the maintenance schedule, and Mesos refuses to drain such a host. Take it out of the schedule first.".into()
        }
        _ if analysis.policy.can_drain() && lacks_draining() => {
            "It lacks the AGENT_DRAINING capability, so Mesos refuses to drain it. Upgrade the agent first.".into()
        }
        _ => return None,
    })
}

/// A drain ends only once every operation has ended, and each framework has acknowledged the end of its tasks.
pub(super) fn delays(work: &Work, hosts: &AgentSet) -> Vec<Text> {
    let cluster = work.cluster;
    let pending = cluster
        .operations
        .iter()
        .filter(|one| !one.is_terminal())
        .filter_map(|one| one.agent)
        .filter(|&agent| hosts.contains(agent))
        .collect_vec();
    let operations = (!pending.is_empty()).then(|| {
        text![
            plural(pending.len(), "operation"),
            agree(pending.len(), " is", " are"),
            " pending on ",
            Text::list(pending.iter().copied().unique()),
            ", and a drain does not end before that. See to the resource provider first."
        ]
    });
    let placements =
        hosts.iter().flat_map(|agent| work.units_on(agent).map(move |unit| (unit.placement.framework, agent)));
    let absent = placements
        .filter(|&(framework, _)| !cluster.frameworks[framework].state.is_connected())
        .unique()
        .into_group_map();
    let frameworks = absent.into_iter().sorted().map(|(framework, agents)| {
        text![
            framework, " is not connected, and has tasks on ", Text::list(agents),
            ". They would not start again, and a drain may not end until it is back. Bring it back or tear it down first."
        ]
    });
    operations.into_iter().chain(frameworks).collect()
}

/// Keeps one agent open for each framework that can be offered only agents that may close.
#[derive(Clone)]
pub(super) struct Lifelines {
    all: Vec<(FrameworkId, AgentSet)>,
    /// Each agent with the places of those that it is kept for.
    kept: HashMap<AgentId, Vec<usize>>,
}

impl Lifelines {
    pub fn new(cluster: &Analysis, closable: &AgentSet) -> Self {
        let open = cluster.subscriptions().map(|(framework, one)| {
            (framework, Explanation::new(cluster, Request::of(cluster, framework, one.role).awake()).open())
        });
        let all = open
            .filter(|(_, open)| open.clone().without(closable).is_empty())
            .unique_by(|(_, open)| open.fingerprint())
            .collect_vec();
        let mut kept: HashMap<_, Vec<_>> = HashMap::default();
        for (place, agent) in all.iter().enumerate().filter_map(|(place, (_, open))| Some((place, open.iter().last()?)))
        {
            kept.entry(agent).or_default().push(place);
        }
        Self { all, kept }
    }

    /// If all of those agents closed.
    pub fn first_without_hosts(&self) -> Option<FrameworkId> {
        self.all.iter().find(|(_, open)| !open.is_empty()).map(|&(framework, _)| framework)
    }

    /// Keeps other agents in this one's place, or else gives a framework that has no other.
    pub fn release(&mut self, agent: AgentId, closed: &AgentSet) -> Result<(), FrameworkId> {
        while let Some(&place) = self.kept.get(&agent).and_then(|places| places.last()) {
            let (framework, open) = &self.all[place];
            let other =
                open.iter().filter(|&other| other != agent && !closed.contains(other)).last().ok_or(*framework)?;
            self.kept.entry(agent).or_default().pop();
            self.kept.entry(other).or_default().push(place);
        }
        Ok(())
    }
}

pub(super) fn say_lifeline(framework: FrameworkId) -> Text {
    text!["It is the only agent that ", framework, " can be offered."]
}
