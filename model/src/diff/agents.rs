//! Agents that have come, gone or changed, and their maintenance.

use super::change::ChangeKind::{Added, Changed, Removed};
use super::change::Topic;
use super::differ::{Aspect, Differ};
use super::undo::Undo;
use crate::cluster::*;
use crate::cluster::{Milli, counted_once};
use crate::order::Ordered;
use crate::pace::Pace;
use crate::words::{Sort, Text, Thing, duration, text, utc_exact};
use foldhash::HashMap;
use itertools::Itertools;
use std::collections::BTreeMap;

impl Differ<'_> {
    pub(super) async fn compare_agents(&mut self, pace: &Pace) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        for id in self.agents.removed.clone() {
            let message = text![old.hostname(id), " has left, with ", old.say_all(&old.sum(old.agents[id].total))];
            self.note((Topic::Agents, Removed), "agents have left", vec![Thing::agent(old, id)], message);
        }
        for id in self.agents.added.clone() {
            let message = text![id, " has joined, with ", new.say_all(&new.sum(new.agents[id].total))];
            self.note((Topic::Agents, Added), "agents have joined", vec![Thing::agent(new, id)], message);
        }
        for (done, (before, after)) in self.agents.pairs.clone().into_iter().enumerate() {
            pace.light_step(done, self.agents.pairs.len()).await;
            self.compare_agent(before, after);
        }
    }

    fn compare_agent(&mut self, before: AgentId, after: AgentId) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let about = || (after.into(), vec![Thing::agent(new, after)]);
        if old.mesos_id(before) != new.mesos_id(after) && !self.are_unrelated {
            let message = text![after, " has registered again under a new id"];
            self.note((Topic::Agents, Changed), "agents have registered again", about().1, message);
        }
        let aspect = |name, tally, read: fn(&Cluster, AgentId) -> Option<String>| Aspect {
            name,
            tally,
            old: read(old, before),
            new: read(new, after),
        };
        let (was, is) = (old.agents[before].state, new.agents[after].state);
        let state = || aspect("state", state_tally(is), |one, id| Some(one.agents[id].state.label().to_lowercase()));
        if let Some(change) = (was != is).then(|| self.note_aspect(Topic::Agents, &about, state())).flatten() {
            let is_known = ![was, is].contains(&AgentState::Recovered);
            change.undo = is_known.then(|| Undo::AgentState { agent: new.mesos_id(after).to_owned(), state: was });
        }
        if are_set_up_alike((old, before), (new, after)) {
            return;
        }
        let others = [
            aspect("hostname", "agents have new hostnames", |one, id| Some(one.hostname(id).to_owned())),
            aspect("attributes", "agents have other attributes", attributes),
            aspect("zone", "agents are in other zones", |one, id| {
                Some(one.agents[id].zone.map_or("", |zone| &one.texts[zone]).to_owned())
            }),
            aspect("resources", "agents have other resources", resources),
            aspect("version", "agents run another version", |one, id| Some(one.texts[one.agents[id].version?].into())),
        ];
        for aspect in others {
            self.note_aspect(Topic::Agents, &about, aspect);
        }
    }

    /// By machine, since one that is down has no agent.
    pub(super) fn compare_maintenance(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let has_times = [old, new].iter().flat_map(|one| &one.windows).all(|window| window.start.is_some());
        let (before, after) = (windows(old, has_times), windows(new, has_times));
        if before == after {
            return;
        }
        let agents: HashMap<String, AgentId> =
            new.agents.indices().map(|id| (new.hostname(id).to_lowercase(), id)).collect();
        for &machine in before.keys().merge(after.keys()).dedup() {
            let about = || match agents.get(machine) {
                Some(&id) => (Text::from(id), vec![Thing::agent(new, id)]),
                None => (machine.into(), vec![Thing { sort: Sort::Agent, id: machine.into(), name: machine.into() }]),
            };
            let [old, new] = [&before, &after].map(|all| Some(all.get(machine).cloned().unwrap_or_default()));
            let aspect = Aspect { name: "maintenance", tally: "hosts have other maintenance", old, new };
            self.note_aspect(Topic::Agents, &about, aspect);
        }
    }
}

/// Nearly all are, and this tells so without putting anything in words.
fn are_set_up_alike(old: (&Cluster, AgentId), new: (&Cluster, AgentId)) -> bool {
    fn texts((cluster, id): (&Cluster, AgentId)) -> impl Iterator<Item = Option<&str>> {
        let agent = &cluster.agents[id];
        let attributes = cluster.attributes_of(id).iter().flat_map(|one| [Some(one.name), Some(one.value.text)]);
        [Some(agent.hostname), agent.zone, agent.version]
            .into_iter()
            .chain(attributes)
            .map(|text| Some(&cluster.texts[text?]))
    }
    fn amounts((cluster, id): (&Cluster, AgentId)) -> impl Iterator<Item = (&str, Milli)> {
        let resources = counted_once(&cluster.kinds, &cluster.bags[cluster.agents[id].total]);
        resources.map(|one| (cluster.resource_name(cluster.kinds[one.kind].name), one.amount))
    }
    texts(old).eq(texts(new)) && amounts(old).eq(amounts(new))
}

fn state_tally(state: AgentState) -> &'static str {
    match state {
        AgentState::Active => "agents are active again",
        AgentState::Draining => "agents are draining",
        AgentState::Drained => "agents are drained",
        AgentState::Deactivated => "agents have been deactivated",
        AgentState::Disconnected => "agents have disconnected",
        AgentState::Recovered => "agents are not back since the failover",
    }
}

fn attributes(cluster: &Cluster, id: AgentId) -> Option<String> {
    let pair = |one: &Attribute| format!("{}:{}", &cluster.texts[one.name], &cluster.texts[one.value.text]);
    Some(cluster.attributes_of(id).iter().map(pair).collect_vec().join(";"))
}

/// Those of an agent that is not back are unknown.
fn resources(cluster: &Cluster, id: AgentId) -> Option<String> {
    let agent = Some(&cluster.agents[id]).filter(|agent| agent.state != AgentState::Recovered)?;
    Some(cluster.syntax(cluster.sum(agent.total).iter().ordered_by_key(|&(name, _)| cluster.resource_name(name))))
}

/// Each machine's window, in words.
fn windows(cluster: &Cluster, with_times: bool) -> BTreeMap<&str, String> {
    let mut all = BTreeMap::new();
    for window in &cluster.windows {
        let start = window.start.filter(|_| with_times).map(|start| format!(" at {}", utc_exact(start)));
        let length = window.duration_ms.filter(|_| with_times).map(|length| format!(" for {}", duration(length)));
        let times = start.unwrap_or_default() + &length.unwrap_or_default();
        all.extend(window.machines.iter().map(|machine| (&**machine, format!("scheduled{times}"))));
        all.extend(window.down.iter().map(|machine| (&**machine, format!("down, scheduled{times}"))));
    }
    all
}
