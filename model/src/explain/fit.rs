//! Where a task of some size fits, and how many copies quota allows.

use super::Size;
use crate::cluster::*;
use crate::gates::{Analysis, Effect, Explanation, Lot, Request, RolePath, Room, Step};
use crate::order::Ordered;
use crate::words::{Text, count, plural, text};
use itertools::Itertools;

/// An agent misses narrowly if it has this share of everything that is asked.
const NEAR: f64 = 0.75;

pub struct Fit {
    /// All that quota allows.
    pub instances: u64,
    /// What the agents would hold without quota.
    pub capacity: u64,
    pub places: Vec<Place>,
    /// Nearest first.
    pub near_misses: Vec<(AgentId, Quantities)>,
    /// Agents with room that a gate withholds, and the copies they would hold.
    pub closed: Vec<(AgentId, u64)>,
    pub notes: Vec<Text>,
    explanation: Explanation,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub agent: AgentId,
    pub instances: u64,
    /// What a framework must declare to use this agent. Only filled when none was named.
    pub needs: Capabilities,
}

/// What one agent has of the names that are asked for.
#[derive(Default)]
struct Free {
    all: Quantities,
    /// The part that quota does not count.
    unrationed: Quantities,
    needs: Capabilities,
}

/// Outstanding offers count as free. A framework that is asleep or away is taken to be asking.
pub fn fit(analysis: &Analysis, role: RolePath, framework: Option<FrameworkId>, size: &Size) -> Fit {
    let (request, mut notes) = request_for(analysis, role, framework);
    let explanation = Explanation::new(analysis, request);
    let room = explanation.case.room();
    let gates =
        explanation.stopped_by(|gate| gate.effect != Effect::Doubts && !matches!(gate.step, Step::Free | Step::Quota));
    let (mut places, mut near_misses, mut closed, mut batches, mut capacity) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new(), 0u64);
    for agent in analysis.agents.indices().filter(|_| size.absent.is_empty()) {
        let free = free_on(analysis, explanation.request(), agent, size);
        let most = if size.members.is_empty() {
            u64::MAX
        } else {
            has_members(analysis, explanation.request(), agent, size).into()
        };
        let instances = copies(&free.all, &size.amounts).min(most);
        if instances == 0 {
            let share =
                size.amounts.iter().map(|(name, asked)| free.all.get(name) as f64 / asked as f64).fold(1.0, f64::min);
            near_misses.extend(
                ((NEAR..1.0).contains(&share) && !gates.contains(agent))
                    .then(|| (share, agent, &size.amounts - &free.all)),
            );
            continue;
        }
        let own = batches_of(&free, &size.amounts, instances);
        let quota_allows_one = allowed(own.clone(), &room) > 0;
        if gates.contains(agent) || (quota_allows_one && explanation.withheld.contains(agent)) {
            closed.push((agent, instances));
            continue;
        }
        capacity = capacity.saturating_add(instances);
        if quota_allows_one {
            let needs =
                if framework.is_none() { needs_of(analysis, agent, free.needs) } else { Capabilities::default() };
            places.push(Place { agent, instances, needs });
            batches.extend(own);
        }
    }
    let instances = allowed(batches, &room);
    if instances < capacity {
        let caps = size.amounts.iter().map(|(name, _)| (name, room.cap(name)));
        let tight = caps.filter(|&(name, cap)| (cap / size.amounts.get(name)) as u64 <= instances);
        let leaves = analysis.say_each(tight);
        notes.push(text![
            "The agents have room for ",
            plural(capacity, "copy"),
            ", but quota leaves this role ",
            leaves,
            " unreserved."
        ]);
    }
    notes.extend(size.absent.iter().map(|name| text!["No agent has a resource called ", Text::code(name), "."]));
    notes.extend(explanation.hits.iter().filter(|hit| hit.gate.effect == Effect::Doubts).filter_map(|hit| {
        let affected = places.iter().filter(|place| hit.agents.contains(place.agent)).count();
        (affected > 0).then(|| text!["Uncertain for ", plural(affected, "agent"), ": ", hit.gate.brief, "."])
    }));
    let plain = places.iter().filter(|place| place.needs == Capabilities::default()).collect_vec();
    if plain.len() < places.len() {
        let copies = plain.iter().fold(0u64, |sum, place| sum.saturating_add(place.instances)).min(instances);
        let those = format!("{} on {}", plural(copies, "copy"), plural(plain.len(), "agent"));
        notes.push(text!["Some agents go only to a framework with a capability. Without any: ", those, "."]);
    }
    let near_misses = near_misses
        .into_iter()
        .ordered_by(|(a, ..), (b, ..)| b.total_cmp(a))
        .map(|(_, agent, short)| (agent, short))
        .collect();
    Fit { instances, capacity, places, near_misses, closed, notes, explanation }
}

impl Fit {
    pub fn headline(&self) -> String {
        let agents = plural(self.places.len(), "agent");
        match self.instances {
            0 if self.capacity > 0 => "It does not fit: quota allows no copy".to_owned(),
            0 => "It fits on no agent".to_owned(),
            1 if self.places.len() > 1 => format!("It fits once, on any of {agents}"),
            copies if copies < self.capacity => {
                format!("It fits: quota allows {}, on any of {agents}", plural(copies, "copy"))
            }
            copies => format!("It fits: {} {} on {agents}", count(copies), if copies == 1 { "copy" } else { "copies" }),
        }
    }

    pub fn why_closed(&self, agent: AgentId) -> Text {
        self.explanation.why(&[agent])
    }
}

fn request_for(analysis: &Analysis, role: RolePath, framework: Option<FrameworkId>) -> (Request, Vec<Text>) {
    let mut notes = Vec::from_iter(
        role.id.is_none().then(|| text!["Nothing uses role ", role.text(), " yet, so it has no quota of its own."]),
    );
    let Some(id) = framework else { return (Request::anyone(role), notes) };
    let real = match role.id {
        Some(known) => Request::of(analysis, id, known),
        None => {
            let capabilities = Capabilities::named(analysis.frameworks[id].capabilities.iter().map(String::as_str));
            Request { framework, capabilities, subscribed: false, ..Request::anyone(role) }
        }
    };
    if !real.subscribed {
        notes.push(text![id, " is not subscribed to this role. This is what would fit if it were."]);
    } else if !real.is_asking() {
        notes.push(text![id, " is not asking for offers now. This is what would fit once it does."]);
    }
    (real.awake(), notes)
}

/// A volume holds someone's data and revocable resources can be taken back, so neither is room for a new task.
fn is_usable(analysis: &Analysis, request: &Request, kind: &Kind) -> bool {
    kind.volume.is_none()
        && !kind.traits.revocable
        && request.capabilities.lacking_for(kind.traits).is_none()
        && kind.owner.is_none_or(|owner| request.role.nearest.is_some_and(|role| analysis.is_within(role, owner)))
}

pub(super) fn usable_lots<'a>(
    analysis: &'a Analysis,
    request: &'a Request,
    agent: AgentId,
) -> impl Iterator<Item = (usize, &'a Lot)> {
    analysis
        .inventory()
        .on(agent)
        .iter()
        .enumerate()
        .filter(|(_, lot)| is_usable(analysis, request, &analysis.kinds[lot.kind]))
}

fn free_on(analysis: &Analysis, request: &Request, agent: AgentId, size: &Size) -> Free {
    let mut free = Free::default();
    for (_, lot) in usable_lots(analysis, request, agent) {
        let (asked, available) = (size.amounts.get(lot.name), lot.available(lot.offered));
        // A disk that cannot be split serves one task, whatever its size.
        let amount = if !lot.traits.indivisible {
            available
        } else if available >= asked {
            asked
        } else {
            0
        };
        if asked > 0 && amount > 0 {
            free.all.add(lot.name, amount);
            free.unrationed.add(lot.name, if lot.is_rationed() { 0 } else { amount });
            free.needs =
                free.needs.with(Capability::Refinement, lot.traits.refined || free.needs.has(Capability::Refinement));
        }
    }
    free
}

fn needs_of(analysis: &Analysis, agent: AgentId, of_resources: Capabilities) -> Capabilities {
    let has_gpus = analysis.policy.filter_gpu_agents && analysis.amount(analysis.agents[agent].total, GPUS) > 0;
    of_resources.with(Capability::Gpu, has_gpus).with(Capability::RegionAware, analysis.is_remote(agent))
}

fn has_members(analysis: &Analysis, request: &Request, agent: AgentId, size: &Size) -> bool {
    size.members.iter().all(|(name, asked)| {
        let agent = &analysis.agents[agent];
        let own = analysis.members_of(agent.total, |kind| kind.name == *name && is_usable(analysis, request, kind));
        let taken = analysis.members_of(agent.allocated, |kind| kind.name == *name);
        intersection(asked, &own) == *asked && intersection(asked, &taken).is_empty()
    })
}

fn copies(free: &Quantities, size: &Quantities) -> u64 {
    size.iter().map(|(name, asked)| (free.get(name) / asked) as u64).min().unwrap_or(0)
}

/// Runs of copies on one agent that each cost the same quota. The first ones are cheapest: they use reservations.
fn batches_of(free: &Free, size: &Quantities, instances: u64) -> Vec<(Quantities, u64)> {
    let rationed =
        |copies: u64| size.map(|name, asked| asked.saturating_mul(copies as Milli) - free.unrationed.get(name));
    let bends = size
        .iter()
        .map(|(name, asked)| (free.unrationed.get(name) / asked) as u64)
        .flat_map(|whole| [whole, whole + 1]);
    let ends = bends.filter(|&end| end < instances).chain([0, instances]).ordered().dedup();
    ends.tuple_windows().map(|(from, to)| (&rationed(from + 1) - &rationed(from), to - from)).collect()
}

/// Takes the cheapest copies first, until some cap is reached.
fn allowed(batches: Vec<(Quantities, u64)>, room: &Room) -> u64 {
    let weight =
        |cost: &Quantities| cost.iter().map(|(name, amount)| amount as f64 / room.cap(name).max(1) as f64).sum::<f64>();
    let (mut spent, mut total) = (Quantities::default(), 0u64);
    for (cost, copies) in batches.into_iter().ordered_by_key(|(cost, _)| weight(cost).to_bits()) {
        let affordable = cost.iter().map(|(name, amount)| ((room.cap(name) - spent.get(name)) / amount) as u64);
        let taken = affordable.fold(copies, u64::min);
        spent += &cost.map(|_, amount| amount.saturating_mul(taken as Milli));
        total = total.saturating_add(taken);
    }
    total
}
