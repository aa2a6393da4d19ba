//! Why a framework is not offered an agent: everyone at a glance, or one framework role in depth.

mod agent;
mod constraints;
mod editor;
mod funnel;
mod glance;
mod matrix;
mod selection;

use super::missing::not_found;
use crate::components::controls::select;
use crate::components::layout::{
    Tone, boxed, bullets, columns, footnote, headed, heading, notice, stack, unanswerable,
};
use crate::components::prose::{link, link_as, maybe, prose, row, separated, words};
use crate::routing::{Page, Route};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentSet, FrameworkId, Part, RoleId};
use model::explain::*;
use model::gates::{Explanation, Request};
use model::search::{find_agent, find_framework, find_role, framework_key};
use model::text;
use model::words::{Text, plural};
use std::sync::Arc;

/// One framework role: as it is, and as the route edits it.
struct Subject {
    framework: FrameworkId,
    role: RoleId,
    real: Arc<Explanation>,
    edit: Edit,
    /// The real one while there is no edit.
    shown: Arc<Explanation>,
    errors: Vec<(Field, String)>,
    /// Tells this subject and edit from any other, for results that are remembered.
    key: String,
}

/// Replaces the edit that the route has.
pub fn with_edit(route: Route, edit: &Edit) -> Route {
    let mut route = route.without(&Edit::KEYS);
    route.query.extend(edit.to_pairs().into_iter().map(|(key, value)| (key.to_owned(), value)));
    route
}

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) =
        unanswerable(ui, "This source cannot tell who is offered what", &[Part::Agents, Part::Subscriptions])
    {
        return page;
    }
    let retry = |key: &'static str| move |name: &str| ui.here().with(key, name);
    let role = match ui.route.get("role").map(|name| find_role(ui, name)).transpose() {
        Ok(role) => role,
        Err(error) => return not_found(ui, &error, Page::Roles, retry("role")),
    };
    let agent = match ui.route.get("agent").map(|name| find_agent(ui, name)).transpose() {
        Ok(agent) => agent,
        Err(error) => return not_found(ui, &error, Page::Agents, retry("agent")),
    };
    let framework = match ui.route.get("framework").map(|name| find_framework(ui, name)) {
        None => return glance::page(ui, role, agent),
        Some(Ok(framework)) => framework,
        Some(Err(error)) => return not_found(ui, &error, Page::Frameworks, retry("framework")),
    };
    let neediest = ui.reach_of(framework).iter().min_by_key(|one| (!one.asking, one.open())).map(|one| one.role);
    let Some(role) = role.or(neediest).or(ui.frameworks[framework].subscriptions.first().map(|one| one.role)) else {
        return headed(ui, text![framework, " is subscribed to no role"], "Offers are made to roles, so it gets none.");
    };
    let subject = subject(ui, framework, role);
    let is_editing = !subject.edit.is_empty() || ui.route.get("edit").is_some();
    let said = ui.loaded.remember("cause", &subject.key, || cause(&subject.shown));
    let (same, differs) = match agreement(&subject.shown) {
        Some(Agreement::Same(text)) => (text, None),
        Some(Agreement::Differs(text)) => (Text::default(), Some(notice(Tone::Warn, "", prose(ui, text), Vec::new()))),
        None => (Text::default(), None),
    };
    let lead = if subject.edit.is_empty() { "" } else { "With these edits, " };
    stack(vec![
        heading(
            prose(ui, text![lead, headline(&subject.shown)]),
            prose(ui, text![(*said).clone(), " ", same]),
            pickers(ui, &subject),
        ),
        maybe(differs),
        maybe(is_editing.then(|| not_real(ui, &subject))),
        columns(
            boxed(
                "grid min-w-0 grid-cols-1 gap-4.5",
                vec![
                    funnel::funnel_card(ui, &subject),
                    maybe(is_editing.then(|| constraints::constraints_card(ui, &subject, false))),
                ],
            ),
            if is_editing { editor::editor(ui, &subject) } else { constraints::constraints_card(ui, &subject, true) },
        ),
        maybe(agent.map(|agent| agent::comparison(ui, &subject, agent))),
        matrix::matrix(ui, &subject),
        limits(ui, role),
    ])
}

fn subject(ui: &Ui, framework: FrameworkId, role: RoleId) -> Subject {
    let (request, edit) = (Request::of(ui, framework, role), Edit::from_pairs(&ui.route.query));
    let base = ui.to_exclusions(framework, role);
    let real = ui.loaded.remember("real", &base.address(), || Explanation::new(ui, request.clone()));
    let (key, (edited, errors)) = (with_edit(base, &edit).address(), edit.apply(ui, request));
    let shown = if edit.is_empty() {
        real.clone()
    } else {
        ui.loaded.remember("edited", &key, || Explanation::new(ui, edited))
    };
    Subject { framework, role, real, edit, shown, errors, key }
}

impl Subject {
    fn gained(&self) -> AgentSet {
        self.shown.open().without(&self.real.open())
    }

    fn lost(&self) -> AgentSet {
        self.real.open().without(&self.shown.open())
    }
}

fn pickers(ui: &Ui, subject: &Subject) -> Vec<AnyView> {
    let frameworks = ui.live_frameworks().map(|(id, _)| id).chain([subject.framework]).unique();
    let frameworks = frameworks.map(|id| (framework_key(ui, id).to_owned(), ui.frameworks[id].label.clone())).collect();
    let roles =
        ui.frameworks[subject.framework].subscriptions.iter().map(|one| one.role).chain([subject.role]).unique();
    let roles = roles.map(|role| (ui.roles[role].name.clone(), format!("role {}", ui.roles[role].name))).collect();
    let (router, fresh) = (ui.router, Page::Exclusions.route().following(&ui.route));
    let go = move |name| router.go(fresh.clone().with("framework", name));
    let (fresh, name) =
        (ui.to_exclusions(subject.framework, subject.role).following(&ui.route), &ui.roles[subject.role].name);
    vec![
        select("Framework", frameworks, framework_key(ui, subject.framework), Box::new(go)),
        select("Role", roles, name, Box::new(move |role| router.go(fresh.clone().with("role", role)))),
    ]
}

fn not_real(ui: &Ui, subject: &Subject) -> AnyView {
    let turns = [("gained", subject.gained()), ("lost", subject.lost())].map(|(turn, agents)| {
        let said = format!("{} {turn}", plural(agents.count(), "agent"));
        if agents.is_empty() {
            return words(said);
        }
        row(vec![link(ui, ui.here().with("show", turn), said), prose(ui, text![" (", Text::list(agents.iter()), ")"])])
    });
    let faulty = if subject.errors.is_empty() { "" } else { " A field with an error is left out of this result." };
    let rest = row(vec![words("Nothing is sent to the cluster. "), separated(turns, ", "), words("."), words(faulty)]);
    let back = link_as(ui, "button", ui.to_exclusions(subject.framework, subject.role), "Back to what is real");
    notice(Tone::Warn, "What if: this is not real.", rest, vec![back])
}

fn limits(ui: &Ui, role: RoleId) -> AnyView {
    let filters = ui.roles[role]
        .filters
        .map(|filters| text![" Role ", role, " has ", plural(filters, "decline filter"), " in force."]);
    let assumptions = ui.coverage.assumptions().into_iter().map(words).collect_vec();
    let assumed = (!assumptions.is_empty()).then(|| bullets(assumptions));
    boxed(
        "grid gap-1 text-xs text-muted",
        vec![footnote(prose(ui, text![UNKNOWABLE, filters.unwrap_or_default()])), maybe(assumed)],
    )
}
