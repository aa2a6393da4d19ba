//! All that stays the same while one service and its edits are tried.

use crate::cluster::*;
use crate::constraints::{Dialect, Judges};
use crate::gates::{Analysis, Explanation, Request, RolePath};
use foldhash::HashMap;
use std::sync::Arc;

/// One that holds resources now.
#[derive(Clone)]
pub(crate) struct Instance {
    pub agent: AgentId,
    /// It has the app's present configuration.
    pub is_current: bool,
    pub resources: Vec<Resource>,
}

pub(crate) struct Setting<'a> {
    pub cluster: &'a Analysis,
    /// `None` for a service of another scheduler, of which only the size is known.
    pub source: Option<(&'a Marathon, &'a App)>,
    pub framework: FrameworkId,
    pub spec: Spec,
    pub instances: Vec<Instance>,
    /// By the master's clock.
    pub now: Option<Timestamp>,
    /// When an instance last came or went.
    pub last_change: Option<Timestamp>,
    pub(super) mesos: Explanation,
    pub(super) judges: Arc<Judges<'a>>,
    /// The reservations of its resident instances that do not run.
    pub(super) homes: HashMap<AgentId, Vec<StackId>>,
}

impl<'a> Setting<'a> {
    pub fn new(
        cluster: &'a Analysis,
        source: Option<(&'a Marathon, &'a App)>,
        framework: FrameworkId,
        spec: Spec,
    ) -> Self {
        let dialect = source.map_or(Dialect::Usual, |(marathon, _)| Dialect::of(marathon));
        Self::sharing(cluster, source, framework, spec, Arc::new(Judges::new(cluster, cluster.evaluator(), dialect)))
    }

    /// For one of many apps of a Marathon.
    pub fn sharing(
        cluster: &'a Analysis,
        source: Option<(&'a Marathon, &'a App)>,
        framework: FrameworkId,
        spec: Spec,
        judges: Arc<Judges<'a>>,
    ) -> Self {
        Self {
            mesos: Explanation::new(cluster, request(cluster, framework, &spec, source.is_some())),
            judges,
            homes: source.filter(|_| spec.is_resident()).map(|(_, app)| homes(cluster, app)).unwrap_or_default(),
            instances: Vec::new(),
            now: None,
            last_change: None,
            cluster,
            source,
            framework,
            spec,
        }
    }

    pub fn current(&self) -> Vec<AgentId> {
        self.instances.iter().filter(|one| one.is_current).map(|one| one.agent).collect()
    }

    /// The instances of the present configuration that are wanted and have no agent.
    pub fn missing(&self) -> usize {
        self.spec.instances.saturating_sub(self.current().len())
    }

    pub(super) fn role(&self) -> &str {
        &self.mesos.request().role.name
    }

    /// The missing instances that have no reservation yet, and so may go anywhere.
    pub(super) fn unreserved(&self) -> usize {
        let tasks = self.source.iter().flat_map(|(_, app)| app.tasks.iter().flatten());
        let away = tasks.filter(|task| task.is_suspended && task.agent.is_none()).count();
        self.missing().saturating_sub(self.homes.values().map(Vec::len).sum::<usize>() + away)
    }
}

/// A scheduler revives its role when an instance waits. Marathon's offer constraints only repeat those of its apps.
fn request(cluster: &Cluster, framework: FrameworkId, spec: &Spec, is_marathon: bool) -> Request {
    let own = &cluster.frameworks[framework];
    let first_role = own.subscriptions.first().map_or("*", |one| &cluster.roles[one.role].name);
    let role = RolePath::named(cluster, spec.role.as_deref().unwrap_or(first_role));
    let real = match role.id {
        Some(id) => Request::of(cluster, framework, id),
        None => Request {
            framework: Some(framework),
            capabilities: Capabilities::named(own.capabilities.iter().map(String::as_str)),
            ..Request::anyone(role)
        },
    };
    let request = Request { state: own.state, ..real.awake() };
    if is_marathon { Request { constraints: Some(Groups::new()), reported: None, ..request } } else { request }
}

/// The id of the app that a reservation is kept for, as the ids of its tasks begin.
pub(super) fn resident_of(cluster: &Cluster, stack: StackId) -> Option<&str> {
    let mut labels = cluster.stack(stack).iter().flat_map(|reservation| &reservation.labels);
    let (_, value) = labels.find(|&&(key, _)| &cluster.texts[key] == RESERVATION_LABEL)?;
    Some(value.and_then(|value| app_of_reservation(&cluster.texts[value])).unwrap_or_default())
}

fn homes(cluster: &Analysis, app: &App) -> HashMap<AgentId, Vec<StackId>> {
    let mut homes: HashMap<AgentId, Vec<StackId>> = HashMap::default();
    for agent in cluster.agents.indices() {
        let idle =
            cluster.inventory().on(agent).iter().filter(|lot| lot.allocated == 0).map(|lot| &cluster.kinds[lot.kind]);
        for kind in idle.filter(|kind| kind.volume.is_some() && resident_of(cluster, kind.stack) == Some(&app.key)) {
            let stacks = homes.entry(agent).or_default();
            stacks.extend((!stacks.contains(&kind.stack)).then_some(kind.stack));
        }
    }
    homes
}
