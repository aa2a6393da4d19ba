//! Where a task of some size fits, how many copies quota allows, and why the other agents have no room.

mod blockers;

pub use blockers::Blocker;

use super::Size;
use super::placement::{Batch, Free, allowed, has_members, is_bare_disk, is_usable};
use crate::cluster::*;
use crate::constraints::{Dialect, Judge, Judges, Outcome, Starts, room_under, starts};
use crate::gates::{Analysis, Effect, Explanation, Request, RolePath, Room};
use crate::order::Ordered;
use crate::words::{Text, count, plural, text};
use blockers::{Obstacle, blocker, gate_at, obstacle};
use itertools::Itertools;
use std::collections::BTreeMap;

/// An agent misses narrowly if it has this share of everything that is asked.
const NEAR: f64 = 0.75;
const MOST_WINDOWS: usize = 3;

pub struct Fit {
    /// All that quota allows.
    pub instances: u64,
    /// What the agents would hold without quota.
    pub capacity: u64,
    /// What all of the copies would take of scalar resources. Reservations are used first.
    pub from_reservations: Quantities,
    pub from_unreserved: Quantities,
    pub places: Vec<Place>,
    /// Nearest first.
    pub near_misses: Vec<(AgentId, Quantities)>,
    /// Agents with room that a gate withholds, and the copies they would hold.
    pub closed: Vec<(AgentId, u64)>,
    /// In the order in which they are tested.
    pub blockers: Vec<Blocker>,
    /// If it fits nowhere, the nearest smaller size that does.
    pub largest: Option<Quantities>,
    pub notes: Vec<Text>,
    /// A constraint cannot be evaluated for some of the places.
    is_in_doubt: bool,
    explanation: Explanation,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub agent: AgentId,
    pub instances: u64,
    /// What a framework must declare to use this agent. Only filled when none was named.
    pub needs: Capabilities,
    pub takes_whole_disk: bool,
}

/// What one pass over the agents finds.
#[derive(Default)]
struct Survey {
    capacity: u64,
    places: Vec<Place>,
    batches: Vec<Batch>,
    closed: Vec<(AgentId, u64)>,
    obstacles: BTreeMap<Obstacle, Vec<AgentId>>,
    /// Each with its least share of what is asked.
    near_misses: Vec<(f64, AgentId, Quantities)>,
    largest: Option<(f64, Quantities)>,
}

/// Outstanding offers count as free. A framework that is asleep or away is taken to be asking. The
/// constraints are Marathon's, for a new app.
pub fn fit(
    analysis: &Analysis,
    role: RolePath,
    framework: Option<FrameworkId>,
    size: &Size,
    constraints: &[AppConstraint],
) -> Fit {
    let judges = Judges::new(analysis, analysis.evaluator(), Dialect::Usual);
    let judges = constraints.iter().map(|one| judges.judge(one, &[], 0)).collect_vec();
    let (request, mut notes) = request_for(analysis, role, framework);
    let explanation = Explanation::new(analysis, request);
    let (room, mut survey) = (explanation.case.room(), Survey::default());
    analysis
        .agents
        .indices()
        .filter(|_| size.absent.is_empty())
        .for_each(|agent| survey.visit(&explanation, &room, agent, size, &judges));

    let places = || survey.places.iter().map(|place| (place.agent, place.instances));
    let by_quota = allowed(survey.batches.clone(), &room, u64::MAX).0;
    let spread = starts(&judges, places(), by_quota);
    let (instances, from_unreserved) = allowed(survey.batches, &room, spread.least);
    let capacity = if instances < by_quota { instances } else { survey.capacity };
    notes.extend(constraint_notes(&judges, &survey.places, spread, by_quota));
    let scalars = size.amounts.only(|name| analysis.names[name].shape == Shape::Scalar);
    let from_reservations =
        &scalars.map(|_, amount| amount.saturating_mul(instances.try_into().unwrap_or(Milli::MAX))) - &from_unreserved;
    let absent = size.absent.first().map(|name| Blocker {
        cause: "too_large",
        resource: Some(name.clone()),
        agents: analysis.agents.indices().collect(),
        message: text!["No agent has a resource called ", Text::code(name), "."],
        can_be_met: false,
    });
    let blockers =
        survey.obstacles.into_iter().map(|(obstacle, agents)| blocker(&explanation, size, &judges, obstacle, agents));
    let near_misses = survey.near_misses.into_iter().ordered_by(|(a, ..), (b, ..)| b.total_cmp(a));
    let mut fit = Fit {
        is_in_doubt: survey
            .places
            .iter()
            .any(|place| judges.iter().any(|judge| judge.by_value(place.agent) == Outcome::Doubt)),
        instances,
        capacity,
        from_reservations,
        from_unreserved,
        places: survey.places,
        near_misses: near_misses.map(|(_, agent, short)| (agent, short)).collect(),
        closed: survey.closed,
        blockers: absent.into_iter().chain(blockers).collect(),
        largest: survey.largest.filter(|_| instances == 0).map(|(_, amounts)| amounts),
        notes,
        explanation,
    };
    fit.add_notes(size, &room);
    fit.notes.extend((instances > 0 && constraints.is_empty()).then(|| super::OWN_RULES.into()));
    fit
}

fn constraint_notes(
    judges: &[Judge],
    places: &[Place],
    Starts { least, most, is_sure }: Starts,
    by_quota: u64,
) -> Vec<Text> {
    let doubts = judges.iter().filter_map(|judge| {
        let doubted = places.iter().filter(|place| judge.by_value(place.agent) == Outcome::Doubt).count();
        (doubted > 0).then(|| {
            text![
                "Uncertain for ",
                plural(doubted, "agent"),
                ": ",
                Text::code(&judge.constraint),
                " cannot be evaluated, and is taken to pass."
            ]
        })
    });
    let counting =
        Text::list(judges.iter().filter(|judge| judge.counts_instances()).map(|judge| Text::code(&judge.constraint)));
    let limit = match () {
        () if !is_sure => {
            Some(text!["Under ", counting, " this count is of one order of offers, and another may give fewer."])
        }
        () if least < most => {
            Some(text!["Under ", counting, " that is the worst order of offers. The best gives ", count(most), "."])
        }
        () => (least < by_quota)
            .then(|| text!["The agents have room for more, but that is all that can start under ", counting, "."]),
    };
    doubts.chain(limit).collect()
}

fn share(have: &Quantities, size: &Size) -> f64 {
    size.amounts.iter().map(|(name, asked)| have.get(name) as f64 / asked as f64).fold(1.0, f64::min)
}

impl Survey {
    fn visit(&mut self, explanation: &Explanation, room: &Room, agent: AgentId, size: &Size, judges: &[Judge]) {
        if let Some(place) = judges.iter().position(|judge| judge.by_value(agent) == Outcome::Fails) {
            return self.obstacles.entry(Obstacle::Constraint(place)).or_default().push(agent);
        }
        let (analysis, request) = (&explanation.case.cluster, explanation.request());
        let usable = |kind: &Kind| is_usable(analysis, request, kind);
        let (free, has_named) = (Free::on(analysis, agent, size, usable), has_members(analysis, agent, size, usable));
        let instances =
            free.copies(&size.amounts).min(if size.members.is_empty() { u64::MAX } else { has_named.into() });
        let instances = room_under(judges, agent, instances);
        let batches = free.batches(&size.amounts, instances);
        let is_affordable = allowed(batches.clone(), room, 1).0 > 0;
        let gate = gate_at(explanation, agent, is_affordable);

        let obstacle = match gate {
            _ if instances == 0 => Some(obstacle(explanation, agent, size, &free)),
            Some(_) => gate,
            None if !is_affordable => Some(Obstacle::Quota),
            None => (free.plain_copies(&size.amounts) == 0).then_some(Obstacle::WholeDisk),
        };
        obstacle.into_iter().for_each(|obstacle| self.obstacles.entry(obstacle).or_default().push(agent));
        match (instances, gate) {
            (0, Some(_)) => {}
            (0, None) => {
                let share = share(&free.all, size);
                self.near_misses
                    .extend((NEAR..1.0).contains(&share).then(|| (share, agent, &size.amounts - &free.all)));
            }
            (_, Some(_)) => self.closed.push((agent, instances)),
            (_, None) => self.capacity = self.capacity.saturating_add(instances),
        }
        if is_affordable && gate.is_none() {
            let needs = if request.framework.is_none() {
                needs_of(analysis, agent, free.needs)
            } else {
                Capabilities::default()
            };
            self.places.push(Place { agent, instances, needs, takes_whole_disk: obstacle.is_some() });
            self.batches.extend(batches);
        } else if self.places.is_empty() && size.members.is_empty() && !explanation.withheld.contains(agent) {
            self.consider_smaller(&explanation.offer(agent), &free, size);
        }
    }

    fn consider_smaller(&mut self, offer: &Quantities, free: &Free, size: &Size) {
        let smaller = size.amounts.map(|name, asked| asked.min(free.all.get(name)).min(offer.get(name)));
        let share = share(&smaller, size);
        if share > self.largest.as_ref().map_or(0.0, |(best, _)| *best) && share < 1.0 {
            self.largest = Some((share, smaller));
        }
    }
}

impl Fit {
    pub fn headline(&self) -> String {
        let agents = plural(self.places.len(), "agent");
        let is_all = |blocker: &Blocker| blocker.cause == "too_large" && blocker.resource.is_some();
        match self.instances {
            0 if self.capacity > 0 => "It does not fit: quota allows no copy".to_owned(),
            0 if !self.blockers.is_empty() && self.blockers.iter().all(is_all) => {
                "It fits on no agent: it is larger than any of them".to_owned()
            }
            0 => "It fits on no agent".to_owned(),
            copies if self.is_in_doubt => format!(
                "It is uncertain whether it fits: a constraint cannot be evaluated, and at most {} would",
                plural(copies, "copy")
            ),
            copies if self.places.iter().all(|place| place.takes_whole_disk) => {
                format!("Mesos has room only on whole disks: {}, on {agents}", plural(copies, "copy"))
            }
            copies if self.places.iter().all(|place| place.needs != Capabilities::default()) => {
                format!(
                    "Mesos has room only for a framework with a capability: {}, on {agents}",
                    plural(copies, "copy")
                )
            }
            1 if self.places.len() > 1 => format!("Mesos has room for one copy, on any of {agents}"),
            copies if copies < self.capacity => {
                format!("Mesos has room for the {} that quota allows, on any of {agents}", plural(copies, "copy"))
            }
            copies => format!("Mesos has room for {} on {agents}", plural(copies, "copy")),
        }
    }

    /// As a sentence, if there is room for a copy.
    pub fn sources(&self) -> Option<String> {
        let say = |amounts| self.explanation.case.cluster.say_all(amounts);
        Some(match (self.from_reservations.is_empty(), self.from_unreserved.is_empty()) {
            (true, true) => return None,
            (true, false) => "All of it would come from unreserved resources.".to_owned(),
            (false, true) => "All of it would come from the role's reservations.".to_owned(),
            (false, false) => format!(
                "Of all that, {} would come from the role's reservations, and {} from unreserved resources.",
                say(&self.from_reservations),
                say(&self.from_unreserved)
            ),
        })
    }

    pub fn why_closed(&self, agent: AgentId) -> Text {
        self.explanation.why(&[agent])
    }

    fn add_notes(&mut self, size: &Size, room: &Room) {
        let Self { instances, capacity, places, notes, explanation, .. } = self;
        let analysis = &explanation.case.cluster;
        if instances < capacity {
            let caps = size.amounts.iter().map(|(name, _)| (name, room.cap(name))).filter(|&(_, cap)| cap < Milli::MAX);
            let tight =
                caps.clone().filter(|&(name, cap)| (cap / size.amounts.get(name)) as u64 <= *instances).collect_vec();
            // A whole disk costs more than the task asks for.
            let leaves = analysis.say_each(if tight.is_empty() { caps.collect_vec() } else { tight }.into_iter());
            notes.push(text![
                "The agents have room for ",
                plural(*capacity, "copy"),
                ", but quota leaves this role ",
                leaves,
                " unreserved."
            ]);
        }
        notes.extend(size.absent.iter().map(|name| text!["No agent has a resource called ", Text::code(name), "."]));
        let has_bare_disk =
            |&agent: &AgentId| analysis.inventory().on(agent).iter().any(|lot| is_bare_disk(&analysis.kinds[lot.kind]));
        if size.amounts.get(DISK) > 0 && analysis.kinds.iter().any(is_bare_disk) {
            let agents = Text::list(analysis.agents.indices().filter(has_bare_disk));
            notes.push(text![
                "The RAW or BLOCK disks of ",
                agents,
                " do not count: no task can use one before a ",
                Text::code("CREATE_DISK"),
                "."
            ]);
        }
        notes.extend(explanation.hits.iter().filter(|hit| hit.gate.effect == Effect::Doubts).filter_map(|hit| {
            let affected = places.iter().filter(|place| hit.agents.contains(place.agent)).count();
            (affected > 0).then(|| text!["Uncertain for ", plural(affected, "agent"), ": ", hit.gate.brief, "."])
        }));
        let singly =
            |place: &Place| place.instances.min(explanation.case.launches_above_minimum(place.agent, &size.amounts));
        let one_by_one = places.iter().map(singly).fold(0, u64::saturating_add);
        notes.extend((one_by_one < *instances).then(|| {
            text![
                "A scheduler that launches one copy from each offer gets at most ",
                count(one_by_one),
                ", because what is then left is under the minimum offer."
            ]
        }));
        let plain = places.iter().filter(|place| place.needs == Capabilities::default()).collect_vec();
        if !plain.is_empty() && plain.len() < places.len() {
            let copies = plain.iter().fold(0u64, |sum, place| sum.saturating_add(place.instances)).min(*instances);
            let those = format!("{} on {}", plural(copies, "copy"), plural(plain.len(), "agent"));
            notes.push(text![
                "Some of these agents need a capability. A framework with none has room for ",
                those,
                "."
            ]);
        }
        let scheduled = places
            .iter()
            .map(|place| place.agent)
            .filter(|&agent| analysis.agents[agent].window.is_some())
            .collect_vec();
        if scheduled.len() > MOST_WINDOWS {
            notes.push(text![
                Text::list(scheduled),
                " have a maintenance window, and a scheduler may decline their offers for that."
            ]);
        } else {
            notes.extend(scheduled.into_iter().filter_map(|agent| analysis.say_maintenance(agent)));
        }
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

fn needs_of(analysis: &Analysis, agent: AgentId, of_resources: Capabilities) -> Capabilities {
    let has_gpus = analysis.policy.filter_gpu_agents && analysis.amount(analysis.agents[agent].total, GPUS) > 0;
    of_resources.with(Capability::Gpu, has_gpus).with(Capability::RegionAware, analysis.is_remote(agent))
}
