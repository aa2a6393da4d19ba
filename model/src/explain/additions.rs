//! New agents like one that there is.

use crate::cluster::*;
use itertools::Itertools;

/// They are as that one was started: empty, with its static reservations but no dynamic one.
pub(crate) fn add_like(cluster: &mut Cluster, like: AgentId, number: usize) {
    let (total, hostname) = (as_started(cluster, like), cluster.hostname(like).to_owned());
    for copy in 1..=number {
        let name = cluster.texts.push(&format!("new-{copy}-like-{hostname}"));
        let agent = Agent {
            id: name,
            hostname: name,
            total,
            allocated: EMPTY_BAG,
            offered: EMPTY_BAG,
            state: AgentState::Active,
            drain: None,
            window: None,
            tasks: Some(0),
            executors: 0,
            has_outdated_tasks: false,
            ..cluster.agents[like].clone()
        };
        cluster.agents.push(agent);
    }
}

fn as_started(cluster: &mut Cluster, agent: AgentId) -> BagId {
    let mut resources = cluster.bags[cluster.agents[agent].total].to_vec();
    resources.iter_mut().for_each(|resource| resource.kind = kind_as_started(cluster, resource.kind));
    resources.sort_by_key(|resource| resource.kind);
    let mut merged = |alike: &[Resource]| {
        let members = alike
            .iter()
            .filter_map(|one| one.detail.members())
            .flat_map(|list| &cluster.members[list])
            .copied()
            .collect_vec();
        let detail =
            if members.is_empty() { Detail::None } else { Detail::Members(cluster.members.push(coalesce(members))) };
        Resource { amount: alike.iter().map(|one| one.amount).fold(0, Milli::saturating_add), detail, ..alike[0] }
    };
    let resources = resources.chunk_by(|a, b| a.kind == b.kind).map(&mut merged).collect_vec();
    cluster.bags.push(resources)
}

fn kind_as_started(cluster: &mut Cluster, kind: KindId) -> KindId {
    let old = cluster.kinds[kind].clone();
    let stack = cluster.stack(old.stack).iter().take_while(|one| one.origin != Origin::Dynamic).cloned().collect_vec();
    let goes_whole = old.source.as_ref().is_some_and(|source| &cluster.texts[source.form] != "PATH");
    let traits = Traits {
        shared: false,
        refined: stack.len() > 1,
        indivisible: old.traits.indivisible && goes_whole,
        ..old.traits
    };
    let owner = stack.last().map(|last| last.role);
    let stack = cluster.stacks.position(|known| *known == stack).unwrap_or_else(|| cluster.stacks.push(stack));
    let new = Kind { stack, owner, traits, volume: None, ..old };
    cluster.kinds.position(|known| *known == new).unwrap_or_else(|| cluster.kinds.push(new))
}
