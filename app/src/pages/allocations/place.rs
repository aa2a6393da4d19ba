//! A place in the tree of allocations, as the route holds it.

use crate::components::cluster_tables::describe;
use crate::pages::missing::not_found;
use crate::routing::{Page, Route};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{Executor, Workload};
use model::rollups::{Holder, Path};
use model::search::{LookupError, agent_key, find_agent, find_framework, find_role, framework_key};
use std::sync::Arc;

/// No role has a space in its name.
const UNKNOWN_ROLE: &str = "unknown role";

/// With the tasks, if the place needs them and they are here. Fails with the page to show instead.
pub fn path_in(ui: &Ui) -> Result<(Path, Option<Arc<Workload>>), AnyView> {
    let missing = |key: &'static str, list: Page| {
        move |error: LookupError| not_found(ui, &error, list, |name| ui.here().with(key, name))
    };
    let role = ui.route.get("role").map(|name| (name != UNKNOWN_ROLE).then(|| find_role(ui, name)).transpose());
    let framework = ui.route.get("framework").map(|name| find_framework(ui, name));
    let agent = ui.route.get("agent").filter(|_| framework.is_some()).map(|name| find_agent(ui, name));
    let mut path = Path {
        role: role.transpose().map_err(missing("role", Page::Roles))?,
        framework: framework.transpose().map_err(missing("framework", Page::Frameworks))?,
        agent: agent.transpose().map_err(missing("agent", Page::Agents))?,
        executor: None,
    };
    let workload = path.needs_workload().then(|| ui.workload()).flatten();
    if let (Some(workload), Some(id), Some(_)) = (&workload, ui.route.get("executor"), path.agent) {
        let is_it = |one: &Executor| {
            &workload.texts[one.id] == id
                && path.covers(ui, one.placement.role.role(), one.placement.framework, one.placement.agent)
        };
        path.executor = workload.executors.position(is_it);
    }
    Ok((path, workload))
}

pub fn route_to(ui: &Ui, workload: Option<&Workload>, path: Path) -> Route {
    let executor = path.executor.zip(workload).map(|(id, workload)| &workload.texts[workload.executors[id].id]);
    let keys = [
        ("role", path.role.map(|role| role.map_or(UNKNOWN_ROLE, |role| &ui.roles[role].name))),
        ("framework", path.framework.map(|id| framework_key(ui, id))),
        ("agent", path.agent.map(|id| agent_key(ui, id))),
        ("executor", executor),
        ("resource", ui.route.get("resource")),
    ];
    keys.into_iter().fold(Page::Allocations.route(), |route, (key, value)| route.with(key, value.unwrap_or_default()))
}

/// From the whole cluster down to the place.
pub fn trail(ui: &Ui, workload: Option<&Workload>, path: Path) -> Vec<(String, Route)> {
    let holders = [
        path.role.map(Holder::Role),
        path.framework.map(Holder::Framework),
        path.agent.map(Holder::Agent),
        path.executor.map(Holder::Executor),
    ];
    let mut at = Path::default();
    let mut steps = vec![("Whole cluster".to_owned(), route_to(ui, workload, at))];
    let parents: Vec<_> = path.role.flatten().into_iter().flat_map(|role| ui.lineage(role).skip(1)).collect();
    let parents = parents.into_iter().rev().map(|role| Holder::Role(Some(role)));
    for holder in parents.chain(holders.into_iter().flatten()) {
        at = at.below(holder).unwrap_or(at);
        steps.push((name_of(ui, workload, holder), route_to(ui, workload, at)));
    }
    steps
}

pub fn name_of(ui: &Ui, workload: Option<&Workload>, holder: Holder) -> String {
    match holder {
        Holder::Role(role) => role.map_or(UNKNOWN_ROLE, |role| &ui.roles[role].name),
        Holder::Framework(id) => &ui.frameworks[id].label,
        Holder::Agent(id) => ui.short_hostname(id),
        _ => workload.and_then(|workload| describe(workload, holder)).map_or("not listed", |work| work.name),
    }
    .to_owned()
}
