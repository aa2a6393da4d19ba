//! All that a page may look at.

use crate::data::{Data, Loaded};
use crate::routing::{Page, Route, Router};
use leptos::prelude::*;
use model::cluster::*;
use model::pace::Pace;
use model::search::{Narrowing, agent_key, framework_key};
use model::snapshot::Snapshot;
use model::status::Origin;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// One snapshot and one route. A page is drawn afresh from a new `Ui` when either changes, and Leptos patches the
/// DOM in place. So focus and scroll stay, and an index never meets a snapshot that it is not from.
#[derive(Clone)]
pub struct Ui {
    pub data: Data,
    pub router: Router,
    pub loaded: Arc<Loaded>,
    pub route: Arc<Route>,
    /// The snapshot's own time.
    pub now: Option<Timestamp>,
    asked_for_tasks: Arc<AtomicBool>,
}

impl Deref for Ui {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.loaded.snapshot
    }
}

impl Ui {
    pub fn new(data: Data, router: Router, loaded: Arc<Loaded>) -> Self {
        let (route, now) = (Arc::new(router.route.get()), data.status.read_untracked().read_at);
        Self { data, router, loaded, route, now, asked_for_tasks: Arc::default() }
    }

    /// `None` while they are on their way.
    pub fn workload(&self) -> Option<Arc<Workload>> {
        self.asked_for_tasks.store(true, Ordering::Relaxed);
        self.loaded.tasks.get().cloned()
    }

    pub fn has_asked_for_tasks(&self) -> bool {
        self.asked_for_tasks.load(Ordering::Relaxed)
    }

    /// Remembers the result of long work, which is `None` meanwhile. `doing` is shown beside its progress.
    pub fn gradually<T: Send + Sync + 'static>(
        &self,
        slot: &str,
        inputs: &str,
        doing: &'static str,
        work: impl AsyncFnOnce(&Ui, &Pace) -> T + 'static,
    ) -> Option<Arc<T>> {
        let ui = self.clone();
        self.data.gradually(&self.loaded, (slot, inputs), doing, async move |pace| work(&ui, pace).await)
    }

    pub fn here(&self) -> Route {
        (*self.route).clone()
    }

    pub fn href(&self, route: Route) -> String {
        self.router.href(&route.following(&self.route))
    }

    /// The resources that any agent has. Without agents, the usual ones.
    pub fn resource_names(&self) -> Vec<NameId> {
        let names: Vec<NameId> = self.report.capacity.keys().copied().collect();
        if names.is_empty() { vec![CPUS, MEM, DISK] } else { names }
    }

    /// The one that the route chooses for pictures.
    pub fn chosen_resource(&self) -> NameId {
        self.resource_named(self.route.text("resource")).unwrap_or(self.resource_names()[0])
    }

    /// Follows "no role" or "nothing", where ACLs may hide some.
    pub fn visible(&self) -> &'static str {
        if self.coverage.partial_view { " that you may see" } else { "" }
    }

    /// The kinds of finding that could not be looked for.
    pub fn unjudged(&self) -> Vec<&'static str> {
        self.loaded.snapshot.unjudged(self.data.origin.get() == Origin::Live)
    }

    /// The agents that the route's filter lets through.
    pub fn filtered_agents(&self) -> AgentSet {
        self.loaded.remember("narrowing", "", Narrowing::default).matching(self, self.route.text("q"))
    }

    pub fn to_agent(&self, agent: AgentId) -> Route {
        Page::Agent(agent_key(self, agent).to_owned()).route()
    }

    pub fn to_framework(&self, framework: FrameworkId) -> Route {
        Page::Framework(framework_key(self, framework).to_owned()).route()
    }

    pub fn to_role(&self, role: RoleId) -> Route {
        Page::Role(self.roles[role].name.clone()).route()
    }

    pub fn to_exclusions(&self, framework: FrameworkId, role: RoleId) -> Route {
        Page::Exclusions.route().with("framework", framework_key(self, framework)).with("role", &self.roles[role].name)
    }
}

/// A list with its filter set.
pub fn filtered(page: Page, filter: impl Into<String>) -> Route {
    page.route().with("q", filter)
}
