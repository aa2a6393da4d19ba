//! Sets right what follows from lists that were read at different moments.
//!
//! The agents are the authority on what is allocated and on offer. What another list says against them is dropped or
//! marked, so that no finding rests on it.

use super::builder::Builder;
use super::state::Sources;
use crate::endpoint::Endpoint;
use crate::replies::Refusal;
use foldhash::HashMap;
use index_vec::{IndexVec, index_vec};
use model::cluster::{Agent, AgentId, CPUS, ESSENTIALS, MEM, Milli, Quantities, Resource, RoleId};

pub fn reconcile(builder: &mut Builder, sources: &Sources) {
    if sources.agents.is_none() {
        return;
    }
    if sources.frameworks != sources.agents {
        drop_answered_offers(builder);
    }
    let is_awaited = |refusal: &Refusal| matches!(refusal, Refusal::Pending | Refusal::Failed(_));
    let has_other_tasks = match sources.tasks {
        Some(_) => sources.tasks != sources.agents || builder.reader.replies.has(Endpoint::Events),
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
pub fn mark_outdated_tasks(builder: &mut Builder) {
    let essentials = |resources: &[Resource]| {
        let sum = builder.sum(resources);
        ESSENTIALS.map(|name| sum.get(name))
    };
    let (mut sizes, mut listed): (_, IndexVec<AgentId, [Milli; 2]>) =
        (HashMap::default(), index_vec![[0; 2]; builder.cluster.agents.len()]);
    for placement in builder.workload.placements() {
        let size: [Milli; 2] =
            *sizes.entry(placement.load).or_insert_with(|| essentials(builder.loads.get(placement.load)));
        if let Some(agent) = placement.agent {
            listed[agent] = [0, 1].map(|at| size[at].saturating_add(listed[agent][at]));
        }
    }
    let may_hide_tasks = builder.reader.coverage.acls_possible;
    let adds_up = |(agent, listed): (&Agent, [Milli; 2])| {
        let allocated = essentials(builder.bag_at(agent.allocated));
        allocated == listed
            || (may_hide_tasks && listed != [0; 2] && allocated[0] >= listed[0] && allocated[1] >= listed[1])
    };
    let verdicts: Vec<bool> = builder.cluster.agents.iter().zip(listed).map(adds_up).collect();
    builder.cluster.agents.iter_mut().zip(verdicts).for_each(|(agent, adds_up)| agent.has_outdated_tasks = !adds_up);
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
