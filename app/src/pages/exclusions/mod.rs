//! Why a framework is not offered an agent: everyone at a glance, or one framework role in depth.

mod agent;
mod constraint_editor;
mod constraints;
mod depth;
mod editor;
mod fixes;
mod funnel;
mod glance;
mod grid;
mod matrix;
mod others;
mod selection;
mod subject;

use crate::components::coverage::Needs;
use crate::components::flow::Found;
use crate::components::layout::Answer;
use crate::components::missing::{Missing, OrMissing};
use crate::data::{Derived, derive};
use crate::router::use_params;
use depth::InDepth;
use glance::Glance;
use leptos::prelude::*;
use logic::page_text::prose;
use model::cluster::{Cluster, FrameworkId, Part, RoleId};
use model::search::{find_agent, find_framework, find_role};
use model::snapshot::Snapshot;
use model::text;
use queries::routing::params::{Compared, Exclusions};
use queries::routing::{Destination, Page};
use subject::Subject;

#[derive(Clone, Copy)]
enum Scope {
    /// Within a role, or in all.
    Everyone(Option<RoleId>),
    One(FrameworkId, RoleId),
}

#[component]
pub fn ExclusionsPage() -> impl IntoView {
    let (asked, compared) = (use_params::<Exclusions>(), use_params::<Compared>());
    // The two are looked up apart, so that choosing an agent does not judge the framework again.
    let agent = derive(move |snapshot| check_agent(&snapshot.cluster, &compared.read()));
    let scope = derive(move |snapshot| scope(snapshot, &asked.read()));
    view! {
        <Needs parts=&[Part::Agents, Part::Subscriptions] otherwise="This source has too little data to show who is offered what">
            <OrMissing lookup=agent let:_agent>
                <OrMissing lookup=scope let:scope><Scoped scope /></OrMissing>
            </OrMissing>
        </Needs>
    }
}

#[component]
fn Scoped(scope: Derived<Scope>) -> impl IntoView {
    let everyone = scope.filter_map(|_, scope| if let Scope::Everyone(role) = **scope { Some(role) } else { None });
    let one = scope.filter_map(|snapshot, scope| match **scope {
        Scope::One(framework, role) => Some(Subject::new(&snapshot.cluster, framework, role)),
        Scope::Everyone(_) => None,
    });
    view! {
        <Found value=everyone let:role><Glance role /></Found>
        <Found value=one let:real><InDepth real /></Found>
    }
}

fn check_agent(cluster: &Cluster, Compared { agent }: &Compared) -> Result<(), Missing> {
    let retry = |name| Destination::here(Compared { agent: Some(name) });
    match agent.as_ref().map(|name| find_agent(cluster, name)) {
        Some(Err(error)) => Err(Missing::new(cluster, error, Page::Agents, retry)),
        _ => Ok(()),
    }
}

fn scope(snapshot: &Snapshot, asked: &Exclusions) -> Result<Scope, Missing> {
    let cluster = &snapshot.cluster;
    let role = asked.role.as_ref().map(|name| find_role(cluster, name)).transpose().map_err(|error| {
        Missing::new(cluster, error, Page::Roles, |name| {
            Destination::here(Exclusions { role: Some(name), ..asked.clone() })
        })
    })?;
    let Some(name) = &asked.framework else { return Ok(Scope::Everyone(role)) };
    let framework = find_framework(cluster, name).map_err(|error| {
        let retry = |name| Destination::here(Exclusions { framework: Some(name), ..asked.clone() });
        Missing::new(cluster, error, Page::Frameworks, retry)
    })?;
    let neediest = snapshot.reach_of(framework).iter().min_by_key(|one| (!one.asking, one.open())).map(|one| one.role);
    match role.or(neediest).or(cluster.frameworks[framework].subscriptions.first().map(|one| one.role)) {
        Some(role) => Ok(Scope::One(framework, role)),
        None => {
            let title = prose(snapshot, text![framework, " is subscribed to no role"]);
            Err(Missing::explained(Answer::new(title, "Offers are made to roles, so it gets none."), Page::Frameworks))
        }
    }
}
