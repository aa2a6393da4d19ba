//! What each framework would lose if some agents went away, and whether Mesos has room for its work on the rest.

use super::placement::Placer;
use super::replicas::{Portion, Replicas};
use crate::cluster::*;
use crate::gates::{Analysis, Explanation, Lot, Request, Step, Verdict};
use crate::order::Ordered;
use crate::pace::Pace;
use crate::words::{Text, agree, count, plural, text};
use foldhash::HashSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Outage {
    pub capacity: Quantities,
    pub reserved: Quantities,
    /// Used or not.
    pub volumes: Vec<LostVolume>,
    pub losses: Vec<Loss>,
    pub tasks: usize,
    /// The names of which there are several running tasks, all on these agents.
    pub wiped_out: Vec<Portion>,
    /// Volumes that are in use, by tasks that the source does not tell.
    pub anonymous_volumes: Vec<LostVolume>,
    /// The source cannot show volumes, and these agents could have some.
    pub may_hide_volumes: bool,
    /// ACLs may hide more tasks.
    is_partial: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct LostVolume {
    pub agent: AgentId,
    pub name: Sym,
    pub role: Option<RoleId>,
}

/// For one framework in one role.
#[derive(Clone, Serialize, Deserialize)]
pub struct Loss {
    pub framework: FrameworkId,
    pub role: Option<RoleId>,
    pub tasks: usize,
    pub amounts: Quantities,
    /// The volumes that its lost tasks use.
    pub volumes: Vec<Sym>,
    /// The agents that it could be offered when awake, before and after.
    pub agents: Option<(usize, usize)>,
    /// The zones in which it would have no such agent left.
    pub zones: Vec<Sym>,
    /// Tasks that are tied to a volume on a lost agent.
    pub pinned: usize,
    /// Tasks for which no room was found.
    pub homeless: usize,
    /// No verdict that the room found rests on is uncertain.
    pub is_sure: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Executor(ExecutorId),
    Task(usize),
}

/// A command task, or an executor with its tasks.
#[derive(Default)]
struct Unit {
    amounts: Quantities,
    tasks: usize,
    volumes: Vec<Sym>,
}

/// The cluster before a loss, with its work.
pub struct Running<'a> {
    pub analysis: &'a Analysis,
    pub workload: &'a Workload,
    pub replicas: Replicas<'a>,
}

impl<'a> Running<'a> {
    pub fn new(analysis: &'a Analysis, workload: &'a Workload) -> Self {
        Self { analysis, workload, replicas: Replicas::of(workload) }
    }
}

/// A volume is made of reserved disk, so a source without volumes still shows where there can be none.
pub(crate) fn may_hide_volumes(analysis: &Analysis, agent: AgentId) -> bool {
    let has_reserved_disk = || analysis.inventory().on(agent).iter().any(|lot| lot.name == DISK && lot.owner.is_some());
    !analysis.knows(Part::Reservations) || (!analysis.knows(Part::ReservationDetail) && has_reserved_disk())
}

/// To be said of any plan that moves work.
pub fn limits_of_moving_work(cluster: &Cluster) -> Vec<String> {
    let why =
        [Part::Reservations, Part::ReservationDetail].into_iter().find_map(|part| cluster.coverage.why_missing(part));
    let volumes = why.map(|why| format!("This source cannot show volumes, which tie tasks to their hosts ({why})."));
    [super::OWN_RULES.to_owned()].into_iter().chain(volumes).collect()
}

/// `after` is the cluster without those agents' work, and with whatever else is planned.
pub async fn outage(before: &Running<'_>, after: &Analysis, gone: &AgentSet, pace: &Pace) -> Outage {
    let Running { analysis, workload, .. } = *before;
    let is_lost = |placement: &Placement| placement.agent.is_some_and(|agent| gone.contains(agent));
    let tasks = workload.tasks.iter().positions(|task| is_lost(&task.placement)).collect_vec();
    let mut units: BTreeMap<(FrameworkId, Option<RoleId>), BTreeMap<Key, Unit>> = BTreeMap::new();
    let of_tasks = tasks.iter().map(|&index| match &workload.tasks[index] {
        Task { runner: Runner::Executor(executor), placement, .. } => (Key::Executor(*executor), placement, 1),
        task => (Key::Task(index), &task.placement, 1),
    });
    let of_executors = workload
        .executors
        .iter_enumerated()
        .filter(|(_, one)| is_lost(&one.placement))
        .map(|(id, one)| (Key::Executor(id), &one.placement, 0));
    let (gathering, packing, most) =
        (pace.stage(0.0..0.1), pace.stage(0.1..1.0), tasks.len() + workload.executors.len());
    for (done, (key, placement, tasks)) in of_tasks.chain(of_executors).enumerate() {
        gathering.light_step(done, most).await;
        let unit = units.entry((placement.framework, placement.role.role())).or_default().entry(key).or_default();
        unit.amounts += &workload.sum(analysis, placement.load);
        unit.tasks += tasks;
        unit.volumes.extend(workload.loads[placement.load].iter().filter_map(|one| analysis.kinds[one.kind].volume));
    }
    for (framework, subscription) in analysis.subscriptions() {
        units.entry((framework, Some(subscription.role))).or_default();
    }

    let steps = units.values().map(|units| 1 + units.len()).sum();
    let mut mover = Mover { before: analysis, after, placer: Placer::new(after), pace: &packing, done: 0, steps };
    let (zones, mut losses) = (zones_of(analysis, gone), Vec::new());
    for ((framework, role), units) in units {
        losses.push(mover.loss(framework, role, units.into_values().collect(), &zones).await);
    }
    losses.retain(|loss| !loss.amounts.is_empty() || loss.agents.is_some_and(|(before, after)| after < before));
    let lots = || gone.iter().flat_map(|agent| analysis.inventory().on(agent).iter().map(move |lot| (agent, lot)));
    let volume = |(agent, lot): (AgentId, &Lot)| {
        Some(LostVolume { agent, name: analysis.kinds[lot.kind].volume?, role: lot.owner })
    };
    // v0 shows that a volume is in use, but not by which task.
    let claimed: HashSet<Sym> = losses.iter().flat_map(|loss| loss.volumes.iter().copied()).collect();
    let in_use = lots().filter(|(_, lot)| lot.allocated > 0).filter_map(volume);
    let anonymous_volumes = in_use.filter(|volume| !claimed.contains(&volume.name)).collect_vec();
    let in_doubt: HashSet<AgentId> = gone
        .iter()
        .filter(|&agent| may_hide_volumes(analysis, agent))
        .chain(anonymous_volumes.iter().map(|volume| volume.agent))
        .collect();
    let placements = tasks.iter().map(|&task| &workload.tasks[task].placement);
    let doubted: HashSet<FrameworkId> = placements
        .filter(|one| one.agent.is_some_and(|agent| in_doubt.contains(&agent)))
        .map(|one| one.framework)
        .collect();
    losses.iter_mut().for_each(|loss| loss.is_sure &= !doubted.contains(&loss.framework));
    Outage {
        wiped_out: before.replicas.portions(gone.iter(), |there, running| there == running && running > 1),
        may_hide_volumes: gone
            .iter()
            .any(|agent| analysis.agents[agent].tasks != Some(0) && may_hide_volumes(analysis, agent)),
        anonymous_volumes,
        capacity: lots().map(|(_, lot)| (lot.name, lot.total)).collect(),
        reserved: lots().filter(|(_, lot)| lot.owner.is_some()).map(|(_, lot)| (lot.name, lot.total)).collect(),
        volumes: lots().filter_map(volume).collect(),
        losses: losses
            .into_iter()
            .ordered_by_key(|loss| std::cmp::Reverse((loss.homeless + loss.pinned, loss.tasks)))
            .collect(),
        tasks: tasks.len(),
        is_partial: analysis.coverage.partial_view,
    }
}

/// Each zone that loses an agent, with all of its agents.
fn zones_of(analysis: &Analysis, gone: &AgentSet) -> Vec<(Sym, AgentSet)> {
    let zones = gone.iter().filter_map(|agent| analysis.agents[agent].zone).unique();
    zones
        .map(|zone| (zone, AgentSet::matching(analysis.everyone(), |agent| analysis.agents[agent].zone == Some(zone))))
        .collect()
}

/// Hands the lost work of one framework after another to one placer.
struct Mover<'a> {
    before: &'a Analysis,
    after: &'a Analysis,
    placer: Placer<'a>,
    pace: &'a Pace,
    done: usize,
    steps: usize,
}

impl Mover<'_> {
    async fn loss(
        &mut self,
        framework: FrameworkId,
        role: Option<RoleId>,
        mut units: Vec<Unit>,
        zones: &[(Sym, AgentSet)],
    ) -> Loss {
        let mut loss = Loss {
            framework,
            role,
            tasks: units.iter().map(|unit| unit.tasks).sum(),
            amounts: units.iter().map(|unit| &unit.amounts).sum(),
            volumes: units.iter().flat_map(|unit| unit.volumes.iter().copied()).unique().collect(),
            pinned: units.iter().filter(|unit| !unit.volumes.is_empty()).map(|unit| unit.tasks).sum(),
            agents: None,
            zones: Vec::new(),
            homeless: 0,
            is_sure: false,
        };
        self.pace.step(self.done, self.steps).await;
        self.done += 1 + units.len();
        let Some(role) = role else { return loss };
        let explain = |analysis| Explanation::new(analysis, Request::of(analysis, framework, role).awake());
        let (before, explanation) = (explain(self.before).open(), explain(self.after));
        let after = explanation.open();
        loss.is_sure = !self.after.coverage.partial_view && explanation.with_verdict(Verdict::Uncertain).is_empty();
        loss.agents = Some((before.count(), after.count()));
        let empties = |agents: &AgentSet| before.overlaps(agents) && !after.overlaps(agents);
        loss.zones = zones.iter().filter(|(_, agents)| empties(agents)).map(|(zone, _)| *zone).collect();

        units.retain(|unit| unit.volumes.is_empty() && unit.tasks > 0);
        if units.is_empty() {
            return loss;
        }
        // An agent that quota cuts to less than the minimum offer is not offered at all.
        let hosts = explanation.eligible().without(&explanation.failing(Step::Active)).and(&after);

        let units =
            units.into_iter().ordered_by_key(|unit| std::cmp::Reverse((unit.amounts.get(CPUS), unit.amounts.get(MEM))));
        let (mut next, mut too_large) = (AgentId::new(0), HashSet::default());
        let standing = self.pace.at(self.done, self.steps);
        for (placed, unit) in units.enumerate() {
            standing.light_step(placed, 1).await;

            let is_hopeless = too_large.contains(&unit.amounts);
            match (!is_hopeless)
                .then(|| self.placer.take(explanation.request(), &unit.amounts, hosts.round_from(next)))
                .flatten()
            {
                Some(agent) => next = agent,
                None => {
                    loss.homeless += unit.tasks;
                    too_large.insert(unit.amounts);
                }
            }
        }
        loss
    }
}

impl Loss {
    pub fn outlook(&self) -> String {
        let pinned = (self.pinned > 0).then(|| format!("{} tied to a lost volume", count(self.pinned)));
        let homeless = (self.homeless > 0).then(|| format!("{} with no room elsewhere", count(self.homeless)));
        match pinned.into_iter().chain(homeless).join("; ") {
            _ if self.tasks == 0 => "No task to move".to_owned(),
            _ if self.role.is_none() => "Unknown, because its role is unknown".to_owned(),
            fine if fine.is_empty() => if self.is_sure { "Mesos has room" } else { "Mesos may have room" }.to_owned(),
            trouble => trouble,
        }
    }
}

impl Outage {
    /// The tasks that would have nowhere to go.
    pub fn stuck(&self) -> usize {
        self.losses.iter().map(|loss| loss.pinned + loss.homeless).sum()
    }

    /// The framework roles that could be offered no agent any more.
    pub fn cut_off(&self) -> impl Iterator<Item = &Loss> {
        self.losses.iter().filter(|loss| loss.agents.is_some_and(|(before, after)| before > 0 && after == 0))
    }

    /// No doubt but a scheduler's own rules hangs over the room that was found.
    pub fn is_sure(&self) -> bool {
        !self.is_partial && self.losses.iter().all(|loss| loss.is_sure || loss.tasks == 0)
    }

    /// What harm there is beside a lack of room, and what the source cannot show. Each is a sentence.
    pub fn cautions(&self) -> Vec<Text> {
        let volumes = self.anonymous_volumes.len();
        let cautions = [
            (!self.wiped_out.is_empty()).then(|| {
                text![Text::list(self.wiped_out.iter().map(Portion::say)).capitalized(), " would stop at once."]
            }),
            (volumes > 0).then(|| {
                let hosts = Text::list(self.anonymous_volumes.iter().map(|volume| volume.agent).unique());
                text![
                    plural(volumes, "volume"),
                    " on ",
                    hosts,
                    agree(volumes, " is", " are"),
                    " in use, so some work there cannot move. This source does not show which."
                ]
            }),
            self.may_hide_volumes
                .then(|| "This source cannot show volumes, and a task may be tied to one there.".into()),
        ];
        cautions.into_iter().flatten().collect()
    }

    pub fn headline(&self, agents: usize) -> Text {
        let volumes =
            (!self.volumes.is_empty()).then(|| format!("; {} would go too", plural(self.volumes.len(), "volume")));
        let ending = match (self.tasks, self.stuck()) {
            (0, _) => text![],
            (_, stuck @ 1..) => text![", and ", count(stuck), " of them would have nowhere to go"],
            _ if !self.anonymous_volumes.is_empty() => ", and some are tied to a volume there".into(),
            _ if !self.wiped_out.is_empty() => {
                text![", among them ", Text::list(self.wiped_out.iter().map(Portion::say))]
            }
            (tasks, _) if self.is_sure() => {
                text![", and Mesos has room for ", agree(tasks, "it", "them"), " elsewhere"]
            }
            _ => ", for which Mesos may have room elsewhere".into(),
        };
        let stopped = text![if self.is_partial { "at least " } else { "" }, plural(self.tasks, "task")];
        text!["Losing ", plural(agents, "agent"), " would stop ", stopped, ending, volumes.unwrap_or_default()]
    }
}
