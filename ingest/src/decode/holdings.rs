//! Works out who holds what under which role, where the reply gave only sums.

use super::builder::Builder;
use super::tasks::inferred_role;
use foldhash::HashMap;
use model::cluster::*;
use std::collections::BTreeMap;

type ByRole = BTreeMap<HeldAs, Quantities>;

pub fn complete(builder: &mut Builder) {
    let lacks_roles = |builder: &Builder, bag: BagId| builder.bags.get(bag).iter().any(|one| one.holder.is_none());
    let mut unplaced: HashMap<AgentId, ByRole> = builder.summed_agents.iter().map(|&id| (id, ByRole::new())).collect();
    for (id, agent) in builder.cluster.agents.iter_enumerated() {
        if lacks_roles(builder, agent.allocated) || lacks_roles(builder, agent.offered) {
            unplaced.entry(id).or_default();
        }
    }

    let mut by_framework: HashMap<FrameworkId, ByRole> = HashMap::default();
    let mut uses = Vec::new();
    for placement in builder.workload.placements() {
        let resources = builder.loads.get(placement.load);
        let sum = builder.sum(resources);
        *by_framework.entry(placement.framework).or_default().entry(placement.role).or_default() += &sum;
        let Some(agent) = placement.agent else { continue };
        if let Some(on_agent) = unplaced.get_mut(&agent) {
            *on_agent.entry(placement.role).or_default() += &sum;
        }
        let stacks = resources.iter().map(|one| builder.kinds.get(one.kind).stack).filter(|&stack| stack != UNRESERVED);
        uses.extend(stacks.map(|stack| ReservationUse { agent, stack, framework: placement.framework }));
    }
    uses.sort_unstable();
    uses.dedup();
    builder.cluster.reservation_uses = uses;

    let mut offered: HashMap<AgentId, ByRole> = HashMap::default();
    for id in builder.cluster.frameworks.indices() {
        framework_holdings(builder, id, by_framework.remove(&id).unwrap_or_default());
        for offer in builder.cluster.frameworks[id].offers.iter().filter(|offer| unplaced.contains_key(&offer.agent)) {
            let role = offer.role.map_or(HeldAs::Unknown, HeldAs::Stated);
            *offered.entry(offer.agent).or_default().entry(role).or_default() +=
                &builder.sum(builder.bags.get(offer.resources));
        }
    }
    for id in builder.cluster.agents.indices() {
        if let Some(used) = unplaced.remove(&id) {
            place_on_agent(builder, id, &used, &offered.remove(&id).unwrap_or_default());
        }
    }
}

/// The framework's own total is the authority. Its tasks and executors only say under which roles it holds it.
fn framework_holdings(builder: &mut Builder, id: FrameworkId, listed: ByRole) {
    let fallback = inferred_role(&builder.cluster.frameworks[id]);
    let claimed = builder.framework_bags.get(&id).map_or(&[][..], |&bag| builder.bags.get(bag));
    let unlisted = &builder.sum(claimed) - &listed.values().sum();
    let holds_unlisted = !unlisted.is_empty();
    let mut holdings = ByRole::new();
    if claimed.iter().any(|one| one.holder.is_some()) {
        for one in claimed {
            let role = one.holder.map_or(fallback, HeldAs::Stated);
            holdings.entry(role).or_default().add(builder.kinds.get(one.kind).name, one.amount);
        }
        // The total merges the ranges and sets of all agents, so it has port 80 once however many hosts it is held on.
        let is_merged = |name| {
            claimed.iter().map(|one| builder.kinds.get(one.kind)).any(|kind| kind.name == name && !kind.traits.scalar)
        };
        for (role, held) in &mut holdings {
            let of_tasks = listed
                .iter()
                .filter(|(its, _)| its.role() == role.role())
                .map(|(_, amounts)| amounts)
                .sum::<Quantities>();
            *held += &(&of_tasks - held).only(is_merged);
        }
    } else {
        holdings = listed;
        *holdings.entry(fallback).or_default() += &unlisted;
    }
    let framework = &mut builder.cluster.frameworks[id];
    let held = holdings.into_iter().filter(|(_, amounts)| !amounts.is_empty());
    framework.holdings = held.map(|(role, amounts)| Holding { role, amounts }).collect();
    framework.holds_unlisted = holds_unlisted;
}

fn place_on_agent(builder: &mut Builder, id: AgentId, used: &ByRole, offered: &ByRole) {
    let agent = builder.cluster.agents[id].clone();
    let is_summed = builder.summed_agents.binary_search(&id).is_ok();
    let mut room = builder.bags.get(agent.total).clone();
    let mut place = |builder: &mut Builder, bag: BagId, by_role: &ByRole| {
        let mut stated = builder.bags.get(bag).clone();
        let placed = if is_summed {
            // Before Mesos 0.23 an agent states no use at all, and its tasks are all there is.
            let sum = if stated.is_empty() { by_role.values().sum() } else { builder.sum(&stated) };
            let mut placed = spread(builder, &mut room, sum, by_role);
            keep_members(builder, &mut placed, &stated);
            placed
        } else {
            let (mut known, mut unknown): (Vec<_>, Vec<_>) = stated.drain(..).partition(|one| one.holder.is_some());
            let (sum, original) = (builder.sum(&unknown), unknown.clone());
            let mut placed = spread(builder, &mut unknown, sum, by_role);
            keep_members(builder, &mut placed, &original);
            known.append(&mut placed);
            known
        };
        builder.bag(placed)
    };
    builder.cluster.agents[id].allocated = place(builder, agent.allocated, used);
    builder.cluster.agents[id].offered = place(builder, agent.offered, offered);
}

/// Takes `sum` out of `room`: each role's part from its own reservations first, then the rest from anywhere.
fn spread(builder: &Builder, room: &mut [Resource], mut sum: Quantities, by_role: &ByRole) -> Vec<Resource> {
    let mut placed = Vec::new();
    let mut take = |holder: Option<RoleId>, wanted: &Quantities, sum: &mut Quantities, fits: &dyn Fn(&Kind) -> bool| {
        let mut wanted = wanted.map(|name, amount| amount.min(sum.get(name)));
        for slot in room.iter_mut().filter(|slot| fits(builder.kinds.get(slot.kind))) {
            let name = builder.kinds.get(slot.kind).name;
            let amount = slot.amount.min(wanted.get(name));
            let taken = [(name, amount)].into_iter().collect();
            (wanted, *sum) = (&wanted - &taken, &*sum - &taken);
            slot.amount -= amount;
            placed.push(Resource { holder, amount, detail: Detail::None, ..*slot });
        }
        wanted
    };
    for (role, wanted) in by_role {
        let within = |owner| role.role().is_some_and(|role| builder.cluster.is_within(role, owner));
        let rest = take(role.role(), wanted, &mut sum, &|kind| kind.owner.is_some_and(within));
        take(role.role(), &rest, &mut sum, &|kind| kind.owner.is_none());
    }
    take(None, &sum.clone(), &mut sum, &|kind| kind.owner.is_none());
    take(None, &sum.clone(), &mut sum, &|_| true);
    placed.retain(|one| one.amount > 0);
    placed
}

/// Which ports are in use is known, though not who has which, so one entry carries them all.
fn keep_members(builder: &Builder, placed: &mut [Resource], stated: &[Resource]) {
    let name = |one: &Resource| builder.kinds.get(one.kind).name;
    for source in stated.iter().filter(|one| one.detail != Detail::None) {
        if let Some(first) = placed.iter_mut().find(|one| name(one) == name(source) && one.detail == Detail::None) {
            first.detail = source.detail;
        }
    }
}
