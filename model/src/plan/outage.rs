//! What each service and each framework would lose if some agents went away, and what starts again on the rest.

use super::impact::{Budget, Impact, Moves, impacts, say_hindrance, worst_first};
use super::limits::may_hide_volumes;
use super::packing::{Hindrance, Packing};
use super::work::{ServiceId, Work};
use crate::cluster::*;
use crate::explain::Departure;
use crate::gates::{Analysis, Explanation, Lot, Request, Verdict};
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
    /// Those that the plan touches, the worst first.
    pub services: Vec<Impact>,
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

/// `work` is on the cluster with its new quota and hosts, and `after` is that without the agents that are gone.
pub async fn outage(analysis: &Analysis, work: &Work<'_>, after: &Analysis, gone: &AgentSet, pace: &Pace) -> Outage {
    let mut packing = Packing::new(work, &[]);
    gone.iter().for_each(|agent| packing.close(agent, Departure::Gone));
    let (closed, units, placing, mut moves) =
        (packing.mark(), packing.units_on(gone.iter()), pace.stage(0.0..0.6), Moves::new());
    for (done, &unit) in units.iter().enumerate() {
        placing.light_step(done, units.len()).await;
        moves.push((unit, packing.restart(unit)));
    }
    let is_changed = !std::ptr::eq::<Cluster>(&**analysis, &**work.cluster);
    let mut services = if is_changed { starting(&mut packing, analysis) } else { BTreeMap::new() };
    packing.rewind(closed);
    services.extend(impacts(&mut packing, &moves, &mut Budget(usize::MAX)));
    if !analysis.roles.iter().map(|role| &role.quota).eq(work.cluster.roles.iter().map(|role| &role.quota)) {
        for (service, impact) in without_quota(&mut packing) {
            services.entry(service).or_insert(impact);
        }
    }
    let mut losses = losses(analysis, work, after, gone, &moves, &pace.stage(0.6..1.0)).await;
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
    let placements = units.iter().map(|&unit| &work.units[unit].placement);
    let doubted: HashSet<FrameworkId> = placements
        .filter(|one| one.agent.is_some_and(|agent| in_doubt.contains(&agent)))
        .map(|one| one.framework)
        .collect();
    losses.iter_mut().for_each(|loss| loss.is_sure &= !doubted.contains(&loss.framework));
    Outage {
        services: worst_first(services.into_values()),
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
        tasks: units.iter().map(|&unit| work.units[unit].tasks).sum(),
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

/// The services of which more waiting instances would start than can now.
fn starting(packing: &mut Packing, before: &Analysis) -> BTreeMap<ServiceId, Impact> {
    let work = packing.work;
    let waiting =
        work.services.iter_enumerated().filter_map(|(service, one)| Some((service, one.waiting?))).collect_vec();
    if waiting.is_empty() {
        return BTreeMap::new();
    }
    let earlier = work.on(before);
    let mut as_it_is = Packing::new(&earlier, &[]);
    let gains = waiting.into_iter().filter_map(|(service, (class, number))| {
        let (now, then) = (as_it_is.place_many(service, class, number).0, packing.place_many(service, class, number).0);
        let is_sure = work.ground(class).is_sure && (then == 1 || packing.counters(service).ignores_order());
        (then > now)
            .then(|| (service, Impact { starts: then, is_certain: is_sure, ..Impact::untouched(work, service) }))
    });
    gains.collect()
}

/// A limit stops no task, but an instance that stops must fit under it again.
fn without_quota(packing: &mut Packing) -> Vec<(ServiceId, Impact)> {
    let work = packing.work;
    let of_service = |service: ServiceId| {
        let unit = work.units_of(service).first().filter(|_| !work.services[service].key.is_job())?;
        let (class, mark) = (unit.class?, packing.placer.mark());
        let released = packing.placer.release(&work.workload.loads[unit.placement.load]);
        let room = (!released.is_empty()).then(|| packing.placer.room(&work.ground(class).access));
        packing.placer.rewind(mark);
        let cause = || Some(say_hindrance(work, service, unit.class, Hindrance::Quota));
        room.filter(|room| released.iter().any(|(name, amount)| room.cap(name) < amount))
            .map(|_| (service, Impact { cause: cause(), ..Impact::untouched(work, service) }))
    };
    work.services.indices().filter_map(of_service).collect()
}

/// For each framework in each role that loses work or agents.
async fn losses(
    before: &Analysis,
    work: &Work<'_>,
    after: &Analysis,
    gone: &AgentSet,
    moves: &Moves,
    pace: &Pace,
) -> Vec<Loss> {
    let mut losses = BTreeMap::new();
    fn entry(
        all: &mut BTreeMap<(FrameworkId, Option<RoleId>), Loss>,
        framework: FrameworkId,
        role: Option<RoleId>,
    ) -> &mut Loss {
        all.entry((framework, role)).or_insert_with(|| Loss {
            framework,
            role,
            tasks: 0,
            amounts: Quantities::default(),
            volumes: Vec::new(),
            agents: None,
            zones: Vec::new(),
            pinned: 0,
            homeless: 0,
            is_sure: false,
        })
    }
    for &(id, fate) in moves {
        let (unit, volumes) = (&work.units[id], work.resources(id).filter_map(|one| before.kinds[one.kind].volume));
        let loss = entry(&mut losses, unit.placement.framework, unit.placement.role.role());
        loss.tasks += unit.tasks;
        loss.amounts += &work.held(id);
        loss.volumes.extend(volumes);
        match fate {
            Ok(_) | Err(Hindrance::UnknownRole) => {}
            Err(Hindrance::Volume) => loss.pinned += unit.tasks,
            Err(_) => loss.homeless += unit.tasks,
        }
    }
    let idle = work.workload.executors.iter().filter(|one| one.tasks == 0).map(|one| one.placement);
    for Placement { framework, role, load, .. } in
        idle.filter(|one| one.agent.is_some_and(|agent| gone.contains(agent)))
    {
        entry(&mut losses, framework, role.role()).amounts += &work.workload.sum(before, load);
    }
    for (framework, subscription) in before.subscriptions().filter(|_| !gone.is_empty()) {
        entry(&mut losses, framework, Some(subscription.role));
    }
    let (zones, all) = (zones_of(before, gone), losses.len());
    for (done, loss) in losses.values_mut().enumerate() {
        pace.step(done, all).await;
        loss.volumes = loss.volumes.iter().copied().unique().collect();
        let Some(role) = loss.role else { continue };
        let [was, is] = [before, after]
            .map(|cluster| Explanation::new(cluster, Request::of(cluster, loss.framework, role).awake()));
        loss.is_sure = !after.coverage.partial_view && is.with_verdict(Verdict::Uncertain).is_empty();
        let (was, is) = (was.open(), is.open());
        loss.agents = Some((was.count(), is.count()));
        loss.zones = zones
            .iter()
            .filter(|(_, agents)| was.overlaps(agents) && !is.overlaps(agents))
            .map(|(zone, _)| *zone)
            .collect();
    }
    losses
        .into_values()
        .filter(|loss| !loss.amounts.is_empty() || loss.agents.is_some_and(|(before, after)| after < before))
        .collect()
}

impl Loss {
    pub fn outlook(&self) -> String {
        let pinned = (self.pinned > 0).then(|| format!("{} tied to a lost volume", count(self.pinned)));
        let homeless = (self.homeless > 0).then(|| format!("{} with nowhere to go", count(self.homeless)));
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

    fn those(&self, test: fn(&Impact) -> bool) -> Text {
        Text::list(self.services.iter().filter(|one| test(one)).map(Impact::who))
    }

    pub(super) fn say_wiped_out(&self) -> Text {
        Text::list(self.services.iter().filter(|one| one.is_wiped_out()).map(Impact::say_down))
    }

    /// For a plan that loses no host, if it changes anything for a service.
    pub fn say_starts(&self) -> Option<Text> {
        let (starts, held) = (self.services.iter().map(|one| one.starts).sum(), self.those(|one| one.cause.is_some()));
        match starts {
            _ if !held.is_empty() => {
                Some(text!["Under this quota, an instance of ", held, " that stops could not start again"])
            }
            0 => None,
            _ => Some(text![
                plural(starts, "waiting instance"),
                " of ",
                self.those(|one| one.starts > 0),
                " would start"
            ]),
        }
    }

    /// What harm there is beside a lack of room, and what the source cannot show. Each is a sentence.
    pub fn cautions(&self) -> Vec<Text> {
        let volumes = self.anonymous_volumes.len();
        let cautions = [
            Some(self.say_wiped_out())
                .filter(|all| !all.is_empty())
                .map(|all| text![all.capitalized(), " would stop at once."]),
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
            (_, stuck @ 1..) => text![
                ", and ",
                count(stuck),
                " of them would have nowhere to go, which leaves ",
                self.those(Impact::is_short),
                " short"
            ],
            _ if !self.anonymous_volumes.is_empty() => ", and some are tied to a volume there".into(),
            _ if !self.say_wiped_out().is_empty() => text![", among them ", self.say_wiped_out()],
            _ if self.services.iter().any(Impact::is_at_risk) => {
                text![", and an unlucky order of offers may leave ", self.those(Impact::is_at_risk), " short"]
            }
            (tasks, _) if self.is_sure() && self.services.iter().all(|one| one.is_certain) => {
                text![", and ", agree(tasks, "it", "each"), " would start again elsewhere"]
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
