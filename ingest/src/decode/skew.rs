//! Sets right what follows from lists that were read at different moments.
//!
//! The agents are the authority on what is allocated and on offer. What another list says against them is dropped or
//! marked, so that no finding rests on it.

use super::builder::Builder;
use super::state::Sources;
use crate::replies::Refusal;
use foldhash::HashMap;
use model::cluster::{AgentId, CPUS, MEM, Quantities, RoleId};

pub fn reconcile(builder: &mut Builder, sources: &Sources) {
    if sources.agents.is_none() {
        return;
    }
    if sources.frameworks != sources.agents {
        drop_answered_offers(builder);
    }
    let is_awaited = |refusal: &Refusal| matches!(refusal, Refusal::Pending | Refusal::Failed(_));
    let has_other_tasks = match sources.tasks {
        Some(_) => sources.tasks != sources.agents,
        None => builder.reader.replies.refusals.values().any(is_awaited),
    };
    if has_other_tasks {
        mark_outdated_tasks(builder);
        drop_ended_reservation_uses(builder);
    }
}

/// An offer that its agent does not show had been answered when the agents were read, or was not yet made.
fn drop_answered_offers(builder: &mut Builder) {
    let mut unclaimed: HashMap<(AgentId, Option<RoleId>), Quantities> = HashMap::default();
    for (id, agent) in builder.cluster.agents.iter_enumerated() {
        for resource in builder.bags.get(agent.offered) {
            let name = builder.kinds.get(resource.kind).name;
            unclaimed.entry((id, resource.holder)).or_default().add(name, resource.amount);
        }
    }
    for id in builder.cluster.frameworks.indices() {
        let mut offers = std::mem::take(&mut builder.cluster.frameworks[id].offers);
        let mut answered = Quantities::default();
        offers.retain(|offer| {
            let amounts = builder.sum(builder.bags.get(offer.resources));
            let key =
                [(offer.agent, offer.role), (offer.agent, None)].into_iter().find(|key| unclaimed.contains_key(key));
            match key.and_then(|key| unclaimed.get_mut(&key)).filter(|shown| shown.covers(&cpu_and_memory(&amounts))) {
                Some(shown) => {
                    *shown = &*shown - &amounts;
                    true
                }
                None => {
                    answered += &amounts;
                    false
                }
            }
        });
        let framework = &mut builder.cluster.frameworks[id];
        framework.offers = offers;
        framework.offered = &framework.offered - &answered;
    }
}

/// Marks the agents whose tasks and executors do not add up to what they have allocated.
fn mark_outdated_tasks(builder: &mut Builder) {
    let mut listed: HashMap<AgentId, Quantities> = HashMap::default();
    for placement in builder.workload.placements() {
        if let Some(agent) = placement.agent {
            *listed.entry(agent).or_default() += &builder.sum(builder.loads.get(placement.load));
        }
    }
    let may_hide_tasks = builder.reader.coverage.acls_possible;
    for id in builder.cluster.agents.indices() {
        let listed = cpu_and_memory(&listed.remove(&id).unwrap_or_default());
        let allocated = cpu_and_memory(&builder.sum(builder.bags.get(builder.cluster.agents[id].allocated)));
        let adds_up =
            if may_hide_tasks && !listed.is_empty() { allocated.covers(&listed) } else { allocated == listed };
        builder.cluster.agents[id].has_outdated_tasks = !adds_up;
    }
}

fn drop_ended_reservation_uses(builder: &mut Builder) {
    let Builder { cluster, bags, kinds, .. } = builder;
    cluster.reservation_uses.retain(|used| {
        bags.get(cluster.agents[used.agent].allocated).iter().any(|one| kinds.get(one.kind).stack == used.stack)
    });
}

/// Disks are left out, since shared volumes and pending operations are counted differently in each list.
fn cpu_and_memory(amounts: &Quantities) -> Quantities {
    amounts.only(|name| name == CPUS || name == MEM)
}
