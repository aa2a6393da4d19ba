//! Hosts that are drained together, and how far that has come.

use super::allowance::Tempo;
use super::impact::Impact;
use super::limits::limits_of_moving_work;
use super::obstacles::delays;
use super::work::Work;
use crate::cluster::*;
use crate::requests::{about_agent, curl};
use crate::services::Recovering;
use crate::words::{Span, Text, agree, count, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// So many hosts that go alone have a warning of their own.
const MOST_WARNED: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct Batch {
    pub agents: Vec<AgentId>,
    pub state: BatchState,
    pub tasks: usize,
    /// The worst first.
    pub services: Vec<Impact>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BatchState {
    Waiting,
    Draining,
    Drained,
}

impl BatchState {
    /// Its name in JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Draining => "draining",
            Self::Drained => "drained",
        }
    }
}

impl Batch {
    pub(super) fn new(cluster: &Cluster, mut agents: Vec<AgentId>, services: Vec<Impact>) -> Self {
        agents.sort_unstable();
        let has = |state| agents.iter().any(|&agent| cluster.agents[agent].state == state);
        let state = match () {
            () if has(AgentState::Draining) => BatchState::Draining,
            () if has(AgentState::Drained) => BatchState::Drained,
            () => BatchState::Waiting,
        };
        Self {
            tasks: agents.iter().filter_map(|&agent| cluster.agents[agent].tasks).map(|tasks| tasks as usize).sum(),
            agents,
            state,
            services,
        }
    }

    /// Shell commands. There are none once the batch has begun.
    pub fn drain(&self, cluster: &Cluster) -> Vec<String> {
        requests(cluster, "DRAIN_AGENT", if self.state == BatchState::Waiting { &self.agents } else { &[] })
    }

    pub fn reactivate(&self, cluster: &Cluster) -> Vec<String> {
        requests(cluster, "REACTIVATE_AGENT", &self.agents)
    }
}

pub(super) fn requests(cluster: &Cluster, kind: &str, agents: &[AgentId]) -> Vec<String> {
    agents
        .iter()
        .filter(|_| cluster.policy.can_drain())
        .map(|&agent| curl(cluster, &about_agent(cluster, kind, agent)))
        .collect()
}

/// What to do now, in sentences. `recovering` is `None` while that is unknown. Hosts that `come_back` are reactivated.
pub fn next_step(cluster: &Cluster, batches: &[Batch], recovering: Option<&[Recovering]>, come_back: bool) -> Text {
    let short = recovering.filter(|all| !all.is_empty()).map(|all| {
        let lack = |one: &Recovering| match one.missing {
            0 => text![
                Span::Service(one.name.clone()),
                " runs ",
                plural(one.unhealthy, "instance"),
                agree(one.unhealthy, " that is", " that are"),
                " not healthy yet"
            ],
            missing => text![Span::Service(one.name.clone()), " still lacks ", plural(missing, "instance")],
        };
        Text::list(all.iter().map(lack))
    });
    let current = batches.first().filter(|batch| batch.state != BatchState::Waiting);
    let is_more = batches.iter().any(|batch| batch.state == BatchState::Waiting);
    let of_services = match (short, recovering) {
        (Some(short), _) => text![if is_more { "Do not start the next batch yet: " } else { "Wait: " }, short, "."],
        (None, None) => "Whether the services are whole is not known yet.".into(),
        (None, Some(_)) if is_more => "No service lacks an instance that a drain stopped, so a batch may start.".into(),
        (None, Some(_)) => "No service lacks an instance that a drain stopped.".into(),
    };
    match current {
        Some(Batch { state: BatchState::Draining, agents, tasks, .. }) => {
            let draining = agents
                .iter()
                .copied()
                .filter(|&agent| cluster.agents[agent].state == AgentState::Draining)
                .collect_vec();
            text![
                "Do not touch ",
                Text::list(draining.clone()),
                " yet: ",
                agree(draining.len(), "it is", "they are"),
                " still draining, with ",
                plural(*tasks, "task"),
                " left."
            ]
        }
        Some(Batch { agents, .. }) => {
            let (hosts, is) = (Text::list(agents.clone()), agree(agents.len(), " is", " are"));
            match come_back {
                true => text![
                    hosts,
                    is,
                    " drained, and safe to touch. Reactivate ",
                    agree(agents.len(), "it", "them"),
                    " afterwards."
                ],
                false => text![hosts, is, " drained, and can be switched off. ", of_services],
            }
        }
        None => of_services,
    }
}

/// What to know before the first batch. `cluster` is the real one.
pub(super) fn warnings(cluster: &Cluster, work: &Work, batches: &[Batch], tempo: Tempo) -> Vec<Text> {
    let waiting = || batches.iter().filter(|batch| batch.state == BatchState::Waiting);
    let impacts = || waiting().flat_map(|batch| &batch.services);
    let mut alone = waiting().filter_map(|batch| {
        let too_many = Text::list(
            batch.services.iter().filter(|one| one.down > tempo.most_down(one.running)).map(Impact::say_down),
        );
        (!too_many.is_empty()).then(|| {
            text![
                batch.agents[0],
                " runs ",
                too_many,
                format!(
                    ", which is more than {}, so it goes alone. Move some of them first, if their service needs them.",
                    tempo.max_down
                )
            ]
        })
    });
    let mut warnings = alone.by_ref().take(MOST_WARNED).collect_vec();
    warnings.extend(
        Some(alone.count())
            .filter(|&more| more > 0)
            .map(|more| text![count(more), " more go alone for the same reason."]),
    );
    let singles =
        impacts().filter(|one| one.running == 1 && one.down == 1 && !one.is_job).map(Impact::who).collect_vec();
    warnings.extend((!singles.is_empty()).then(|| {
        text![
            Text::list(singles.clone()),
            agree(singles.len(), " has", " each have"),
            " one instance, which is down until it starts elsewhere. Scale to two first, or choose a quiet time."
        ]
    }));
    let stuck = impacts().filter(|one| one.is_short()).unique_by(|one| (one.framework, &one.name)).take(MOST_WARNED);
    warnings.extend(stuck.map(|one| {
        text![
            one.who(),
            if one.is_certain { " stays" } else { " may stay" },
            " short until its hosts are back: ",
            one.cause.clone().unwrap_or_default(),
            ". Reactivate them before the next batch, or first give it another host."
        ]
    }));
    let hosts = AgentSet::of(work.cluster.everyone(), batches.iter().flat_map(|batch| batch.agents.iter().copied()));
    warnings.extend(delays(work, &hosts));
    let old = (!cluster.policy.can_drain())
        .then_some("This master cannot drain agents, which came with Mesos 1.9, so there are no requests to copy.");
    warnings.extend(old.map(Text::from));
    warnings.extend(limits_of_moving_work(cluster).into_iter().chain(cluster.coverage.assumptions()).map(Text::from));
    warnings
}
