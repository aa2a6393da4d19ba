//! What runs, as a plan moves it: services, their instances, and the terms on which each can start again.

use crate::cluster::*;
use crate::constraints::{Counters, Dialect, Judges};
use crate::explain::{Access, Ground, Setting};
use crate::gates::{Analysis, Explanation, Request};
use crate::naming::{Naming, ServiceKey};
use crate::services::{Roster, Runs};
use crate::words::{Span, Text};
use foldhash::HashMap;
use foldhash::fast::FixedState;
use index_vec::{IndexVec, define_index_type, index_vec};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::sync::Arc;

define_index_type! { pub(super) struct ServiceId = u32; }
define_index_type! { pub(super) struct UnitId = u32; }
define_index_type! { pub(super) struct ClassId = u32; }

/// Of one app, so that a definition with a billion instances costs no more.
const MOST_WAITING: usize = 10_000;

pub struct Work<'a> {
    pub(super) cluster: &'a Analysis,
    pub(super) workload: &'a Workload,
    pub(super) services: IndexVec<ServiceId, Service<'a>>,
    pub(super) units: IndexVec<UnitId, Unit<'a>>,
    pub(super) on_agent: IndexVec<AgentId, Vec<UnitId>>,
    classes: IndexSet<Class, FixedState>,
    terms: IndexMap<Signature<'a>, Terms<'a>, FixedState>,
    judges: HashMap<FrameworkId, Arc<Judges<'a>>>,
    now: Option<Timestamp>,
}

/// Or a job.
pub(super) struct Service<'a> {
    pub key: ServiceKey<'a>,
    pub spec: Option<&'a Spec>,
    /// With those that are `away`.
    pub running: usize,
    /// The instances that a drain has stopped, and that will be back before the plan goes on.
    pub away: usize,
    pub units: std::ops::Range<usize>,
    /// The instances that Marathon wants and has not placed.
    pub waiting: Option<(ClassId, usize)>,
}

/// What moves as one: a task, or an executor with its tasks of one service.
pub(super) struct Unit<'a> {
    pub service: ServiceId,
    /// `None` if its role is unknown.
    pub class: Option<ClassId>,
    pub placement: Placement,
    /// Of its first task.
    pub name: &'a str,
    pub loads: SmallVec<[LoadId; 2]>,
    pub tasks: usize,
    pub instances: usize,
    /// Of those instances.
    pub running: usize,
    /// It counts for its app's constraints.
    pub is_current: bool,
    /// By a volume.
    pub is_pinned: bool,
}

/// Units that can stand in for each other.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Class {
    /// It is the same for classes that have the same ground.
    pub terms: usize,
    pub size: Quantities,
}

#[derive(PartialEq, Eq, Hash)]
enum Signature<'a> {
    Mesos(FrameworkId, RoleId),
    Marathon {
        framework: FrameworkId,
        roles: (&'a Option<String>, &'a [String]),
        constraints: &'a [AppConstraint],
        ports: Vec<u16>,
        gpus: (bool, Option<bool>),
    },
}

struct Terms<'a> {
    /// One of the apps that have them.
    source: Option<(&'a Marathon, &'a App)>,
    ground: OnceCell<Ground>,
}

#[derive(PartialEq, Eq, Hash)]
enum Bond<'a> {
    Executor(ExecutorId),
    Instance(&'a str),
}

impl<'a> Work<'a> {
    /// `cluster` may have other quota and more agents than the one that the workload was read with.
    pub fn new(cluster: &'a Analysis, workload: &'a Workload, now: Option<Timestamp>) -> Self {
        let judges =
            |one: &Marathon| (one.framework, Arc::new(Judges::new(cluster, cluster.evaluator(), Dialect::of(one))));
        let roster = Roster::new(cluster, workload, now, |_| true);
        let mut work = Self {
            cluster,
            workload,
            services: IndexVec::new(),
            units: IndexVec::with_capacity(workload.tasks.len()),
            on_agent: index_vec![Vec::new(); cluster.agents.len()],
            classes: IndexSet::default(),
            terms: IndexMap::default(),
            judges: workload.marathons.iter().map(judges).collect(),
            now: roster.now,
        };
        let mut is_counted = index_vec![false; workload.executors.len()];
        roster.services.iter().for_each(|service| work.add(service, &roster.naming, &mut is_counted));
        work
    }

    /// The same work on another state of the cluster. Services, units and classes keep their ids.
    pub(super) fn on<'b>(&self, cluster: &'b Analysis) -> Work<'b>
    where
        'a: 'b,
    {
        Work::new(cluster, self.workload, self.now)
    }

    /// An executor's own resources move with the first of its tasks.
    fn add(&mut self, runs: &Runs<'a>, naming: &Naming<'a>, is_counted: &mut IndexVec<ExecutorId, bool>) {
        let (cluster, workload, service, first) =
            (self.cluster, self.workload, self.services.next_idx(), self.units.len());
        let source = runs.app.filter(|(_, app)| app.spec.is_some());
        let spec = source.and_then(|(_, app)| app.spec.as_ref());
        let outdated =
            source.iter().flat_map(|(_, app)| app.tasks.iter().flatten().filter(|task| !app.is_current(task.version)));
        let outdated: foldhash::HashSet<&str> = outdated.map(|task| &*task.id).collect();
        let leading = runs.runs.iter().map(|run| (run.task, run.instance, 1));
        let following =
            runs.siblings.iter().map(|&task| (task, naming.of(task.framework, task.id, task.name).instance, 0));
        let mut bonds = HashMap::default();
        for (view, instance, instances) in leading.chain(following) {
            let Some(&Task { placement, runner, state, .. }) = view.live else { continue };
            let bond = match runner {
                Runner::Command => None,
                Runner::Executor(id) => Some(Bond::Executor(id)),
                Runner::Unlisted => Some(Bond::Instance(instance)),
            };
            let next = self.units.next_idx();
            let id = bond.map_or(next, |bond| *bonds.entry(bond).or_insert(next));
            if id == next {
                let (is_current, is_pinned) = (!outdated.contains(view.id), spec.is_some_and(Spec::is_resident));
                self.units.push(Unit {
                    service,
                    class: None,
                    placement,
                    name: view.name,
                    loads: SmallVec::new(),
                    tasks: 0,
                    instances: 0,
                    running: 0,
                    is_current,
                    is_pinned,
                });
                placement.agent.into_iter().for_each(|agent| self.on_agent[agent].push(id));
            }
            let unit = &mut self.units[id];
            unit.loads.push(placement.load);
            if let Runner::Executor(executor) = runner
                && !std::mem::replace(&mut is_counted[executor], true)
            {
                unit.loads.push(workload.executors[executor].placement.load);
            }
            unit.tasks += 1;
            unit.instances += instances;
            unit.running += if state == TaskState::Running { instances } else { 0 };
        }
        let of_app = source
            .zip(spec)
            .map(|((marathon, _), spec)| self.class(Signature::of(marathon, spec), source, spec.needs()));
        for id in (first..self.units.len()).map(UnitId::new) {
            let Placement { framework, role, .. } = self.units[id].placement;
            let class =
                of_app.or_else(|| Some(self.class(Signature::Mesos(framework, role.role()?), None, self.held(id))));
            let has_volume = self.resources(id).any(|one| cluster.kinds[one.kind].volume.is_some());
            self.units[id].class = class;
            self.units[id].is_pinned |= has_volume;
        }
        let units = &self.units.raw[first..];
        let placed = units.iter().filter(|unit| unit.is_current).map(|unit| unit.instances).sum();
        let waiting =
            spec.filter(|spec| !spec.is_resident()).map(|spec| spec.instances.saturating_sub(placed).min(MOST_WAITING));
        self.services.push(Service {
            key: runs.key,
            spec,
            running: units.iter().map(|unit| unit.running).sum(),
            away: 0,
            units: first..self.units.len(),
            waiting: of_app.zip(waiting.filter(|&number| number > 0)),
        });
    }

    fn class(
        &mut self,
        signature: Signature<'a>,
        source: Option<(&'a Marathon, &'a App)>,
        size: Quantities,
    ) -> ClassId {
        let entry = self.terms.entry(signature);
        let terms = entry.index();
        entry.or_insert_with(|| Terms { source, ground: OnceCell::new() });
        ClassId::new(self.classes.insert_full(Class { terms, size }).0)
    }

    pub(super) fn resources(&self, unit: UnitId) -> impl Iterator<Item = &Resource> {
        self.units[unit].loads.iter().flat_map(|&load| &self.workload.loads[load])
    }

    pub(super) fn held(&self, unit: UnitId) -> Quantities {
        let mut held = Quantities::default();
        self.units[unit].loads.iter().for_each(|&load| held += &self.workload.sum(self.cluster, load));
        held
    }

    pub(super) fn class_of(&self, class: ClassId) -> &Class {
        &self.classes[class.index()]
    }

    pub(super) fn units_of(&self, service: ServiceId) -> &[Unit<'a>] {
        &self.units.raw[self.services[service].units.clone()]
    }

    pub(super) fn units_on(&self, agent: AgentId) -> impl Iterator<Item = &Unit<'a>> {
        self.on_agent[agent].iter().map(|&unit| &self.units[unit])
    }

    /// It is worked out on first use, as most plans touch few services.
    pub(super) fn ground(&self, class: ClassId) -> &Ground {
        let (cluster, place) = (self.cluster, self.class_of(class).terms);
        let signatures = self.terms.keys();
        let (signature, Terms { source, ground }) = (&signatures[place], &self.terms[place]);
        ground.get_or_init(|| match *signature {
            Signature::Mesos(framework, role) => {
                let request = Request::of(cluster, framework, role).awake();
                Ground::of(cluster, &Explanation::new(cluster, request.clone()), Access::of(cluster, request))
            }
            Signature::Marathon { framework, .. } => {
                let spec = source.and_then(|(_, app)| app.spec.clone()).unwrap_or_default();
                let spec = Spec { volumes: Vec::new(), ..spec };
                let mut setting = Setting::sharing(cluster, *source, framework, spec, self.judges[&framework].clone());
                setting.now = self.now;
                setting.ground()
            }
        })
    }

    /// Whether all that decides where the unit can start again is known.
    pub(super) fn knows_rules(&self, unit: &Unit) -> bool {
        self.services[unit.service].spec.is_some() && unit.class.is_some_and(|class| self.ground(class).is_sure)
    }

    /// With the instances that are placed now.
    pub(super) fn counters(&self, service: ServiceId) -> Counters {
        let Service { key, spec, .. } = &self.services[service];
        let Some((spec, judges)) = spec.zip(self.judges.get(&key.owner)) else { return Counters::default() };
        let mut counters = Counters::new(judges, spec);
        let current = self.units_of(service).iter().filter(|unit| unit.is_current);
        current.filter_map(|unit| unit.placement.agent).for_each(|agent| counters.add(agent, 1));
        counters
    }

    pub(super) fn name(&self, service: ServiceId) -> Text {
        Span::Service(self.services[service].key.name()).into()
    }
}

impl<'a> Signature<'a> {
    fn of(marathon: &Marathon, spec: &'a Spec) -> Self {
        Self::Marathon {
            framework: marathon.framework,
            roles: (&spec.role, &spec.accepted_roles),
            constraints: &spec.constraints,
            ports: spec.fixed_ports().collect_vec(),
            gpus: (spec.size.get(GPUS) > 0, spec.leaves_gpu_agents),
        }
    }
}
