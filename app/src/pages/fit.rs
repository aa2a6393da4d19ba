use crate::components::controls::{Select, TextField, option};
use crate::components::coverage::Needs;
use crate::components::flow::{Found, part};
use crate::components::layout::{Answer, Columns, Heading, Stack};
use crate::components::prose::Bullets;
use crate::components::table::DataTable;
use crate::data::{Derived, derive, show};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::routing::{Destination, params};
use logic::sentence::{Sentence, prose};
use logic::table::{Cell, Table};
use model::cluster::{AgentId, Cluster, FrameworkId, Part, Quantities};
use model::explain::{Fit, Place, Size, fit};
use model::gates::RolePath;
use model::search::{LookupError, find_framework, find_or_imagine_role, framework_key};
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use std::sync::Arc;

/// Each field of the form as it was understood, with the answer if all were.
struct Question {
    framework: Result<Option<FrameworkId>, LookupError>,
    role: Result<RolePath, LookupError>,
    size: Result<Option<Size>, String>,
    fit: Option<Arc<Fit>>,
}

#[component]
pub fn FitPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Agents] otherwise="This source cannot tell what would fit"><WillItFit /></Needs> }
}

#[component]
fn WillItFit() -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<params::Fit>());
    let question = derive(move |snapshot| ask(snapshot, &asked.read()));
    let frameworks = show(|Snapshot { cluster, .. }| {
        let live = cluster.live_frameworks().map(|(id, one)| option(framework_key(cluster, id), &one.label));
        [option("", "Any framework")].into_iter().chain(live).collect_vec()
    });
    let framework = question.show(|snapshot, question| match question.framework {
        Ok(Some(id)) => framework_key(&snapshot.cluster, id).to_owned(),
        _ => String::new(),
    });
    let roles = show(|snapshot| snapshot.cluster.roles.iter().map(|role| role.name.clone()).collect_vec());
    view! {
        <Heading answer=question.show(|snapshot, question| answer(snapshot, question)) />
        <div class="card grid gap-4 p-4.5 sm:grid-cols-[2fr_1fr_auto]">
            <label class="labelled">
                "Size of one task"
                <TextField label="Size of one task" placeholder="cpus:8;mem:32768" value=part(asked, |asked| asked.resources.clone())
                    error=question.show(|_, question| question.size.as_ref().err().cloned())
                    on_input=move |resources| router.amend(Destination::here(params::Fit { resources, ..asked.get_untracked() })) />
            </label>
            <label class="labelled">
                "Role"
                <TextField label="Role" placeholder=move || if framework.read().is_empty() { "*" } else { "its first role" }
                    value=part(asked, |asked| asked.role.clone()) suggestions=roles
                    error=question.show(|_, question| question.role.as_ref().err().map(ToString::to_string))
                    on_input=move |role| router.amend(Destination::here(params::Fit { role, ..asked.get_untracked() })) />
            </label>
            <label class="labelled">
                "Framework"
                <Select label="Framework" options=frameworks chosen=framework
                    on_change=move |name| router.go(Destination::here(params::Fit { framework: Some(name), ..asked.get_untracked() })) />
            </label>
        </div>
        <Found value=question.filter_map(|_, question| question.fit.clone()) let:fit><Places fit /></Found>
    }
}

#[component]
fn Places(fit: Derived<Arc<Fit>>) -> impl IntoView {
    let notes = fit.show(|snapshot, fit| {
        let assumptions = snapshot.cluster.coverage.assumptions().into_iter().map(Sentence::from);
        fit.notes.iter().map(|note| prose(snapshot, note.clone())).chain(assumptions).collect_vec()
    });
    view! {
        <Bullets lines=notes />
        <Columns>
            <DataTable label="Where it fits" table=fit.map(|snapshot, fit| places(snapshot, fit)) />
            <Stack>
                <DataTable label="Near misses" prefix="near-" table=fit.map(|snapshot, fit| near_misses(snapshot, fit)) />
                <DataTable label="Room, but closed" prefix="closed-" only_with_rows=true
                    table=fit.map(|snapshot, fit| closed(snapshot, Arc::clone(&**fit))) />
            </Stack>
        </Columns>
    }
}

fn ask(Snapshot { cluster, .. }: &Snapshot, asked: &params::Fit) -> Question {
    let framework = asked.framework.as_ref().map(|name| find_framework(cluster, name)).transpose();
    let role = find_or_imagine_role(cluster, role_name(cluster, asked, framework.clone().ok().flatten()));
    let size = (!asked.resources.is_empty()).then(|| Size::parse(cluster, &asked.resources)).transpose();
    let fit = match (&framework, &role, &size) {
        (Ok(framework), Ok(role), Ok(Some(size))) => Some(Arc::new(fit(cluster, role.clone(), *framework, size))),
        _ => None,
    };
    Question { framework, role, size, fit }
}

fn role_name<'a>(cluster: &'a Cluster, asked: &'a params::Fit, framework: Option<FrameworkId>) -> &'a str {
    match framework.and_then(|id| cluster.frameworks[id].subscriptions.first()) {
        _ if !asked.role.is_empty() => &asked.role,
        Some(first) => &cluster.roles[first.role].name,
        None => "*",
    }
}

fn answer(snapshot: &Snapshot, question: &Question) -> Answer {
    match question {
        Question { framework: Ok(framework), role: Ok(role), size: Ok(Some(size)), fit: Some(fit) } => {
            let whose = framework.map(|id| text![", for ", id]).unwrap_or_default();
            let task = text!["One task is ", snapshot.cluster.say_all(&size.amounts), " in role ", role.text(), whose];
            Answer::new(fit.headline(), prose(snapshot, text![task, ". Outstanding offers count as free."]))
        }
        Question { framework: Err(error), .. } => Answer::new("Will it fit?", error.to_string()),
        _ => Answer::new("Will it fit?", "Give a size in Mesos's syntax, with mem and disk in MB, and a role."),
    }
}

fn key(snapshot: &Snapshot, agent: AgentId) -> String {
    snapshot.cluster.mesos_id(agent).to_owned()
}

fn places(snapshot: &Snapshot, fit: &Fit) -> Table {
    Table::of(snapshot, fit.places.clone(), |snapshot, place: &Place| key(snapshot, place.agent))
        .name("agent", "Agent", 12, |snapshot, place| Cell::agent(snapshot, Some(place.agent)))
        .number("copies", "Copies", 5, |_, place| Cell::count(usize::try_from(place.instances).ok()))
        .text("needs_the_capability", "Needs the capability", 14, |snapshot, place| {
            Cell::prose(snapshot, Text::join(place.needs.iter().map(|one| Text::code(one.name())), " "))
        })
        .only_if(fit.places.iter().any(|place| place.needs.iter().next().is_some()))
        .hosts(|_, place| vec![place.agent])
        .when_empty("Nowhere.")
        .build()
}

fn near_misses(snapshot: &Snapshot, fit: &Fit) -> Table {
    Table::of(snapshot, fit.near_misses.clone(), |snapshot, &(agent, _): &(AgentId, Quantities)| key(snapshot, agent))
        .name("agent", "Agent", 12, |snapshot, &(agent, _)| Cell::agent(snapshot, Some(agent)))
        .text("by_how_much", "By how much", 18, |snapshot, (_, short)| {
            Cell::plain(format!("{} short", snapshot.cluster.say_all(short)))
        })
        .filed_by_resource("short", |_, (_, short), name| Cell::amount(name, Some(short.get(name))))
        .hosts(|_, &(agent, _)| vec![agent])
        .when_empty("No agent comes close.")
        .build()
}

fn closed(snapshot: &Snapshot, fit: Arc<Fit>) -> Table {
    Table::of(snapshot, fit.closed.clone(), |snapshot, &(agent, _): &(AgentId, u64)| key(snapshot, agent))
        .name("agent", "Agent", 9, |snapshot, &(agent, _)| Cell::agent(snapshot, Some(agent)))
        .number("copies", "Copies", 4, |_, &(_, copies)| Cell::count(usize::try_from(copies).ok()))
        .text("why", "Why", 20, move |snapshot, &(agent, _)| Cell::prose(snapshot, fit.why_closed(agent)))
        .slow()
        .hosts(|_, &(agent, _)| vec![agent])
        .build()
}
