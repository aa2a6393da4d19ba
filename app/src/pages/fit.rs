use crate::components::bars::BarView;
use crate::components::controls::{Select, TextField, option};
use crate::components::coverage::Needs;
use crate::components::flow::{Each, Found, When, part};
use crate::components::layout::{Answer, Card, Columns, Heading, Stack};
use crate::components::links::Link;
use crate::components::prose::{Bullets, Paragraph, Prose};
use crate::components::table::DataTable;
use crate::data::{Derived, derive, show};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use logic::table::{Cell, Table};
use model::cluster::{AgentId, Cluster, FrameworkId, Part, Quantities};
use model::cluster::{AppConstraint, BadConstraint};
use model::explain::{Blocker, Fit, Place, Size, fit};
use model::gates::RolePath;
use model::search::{LookupError, find_framework, find_or_imagine_role, framework_key};
use model::snapshot::Snapshot;
use model::text;
use model::words::sentence;
use model::words::{Members, Span, Text, count};
use queries::routing::{Destination, params};
use std::sync::Arc;

/// Each field of the form as it was understood, with the answer if all were.
struct Form {
    framework: Result<Option<FrameworkId>, LookupError>,
    role: Result<RolePath, LookupError>,
    size: Result<Option<Size>, String>,
    constraints: Result<Vec<AppConstraint>, BadConstraint>,
    fit: Option<Arc<Fit>>,
}

#[component]
pub fn FitPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Agents] otherwise="This source has too little data to show what would fit"><WillItFit /></Needs> }
}

#[component]
fn WillItFit() -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<params::Fit>());
    let form = derive(move |snapshot| ask(snapshot, &asked.read()));
    let frameworks = show(|Snapshot { cluster, .. }| {
        let live = cluster.live_frameworks().map(|(id, one)| option(framework_key(cluster, id), &one.label));
        [option("", "Any framework")].into_iter().chain(live).collect_vec()
    });
    let framework = form.show(|snapshot, form| match form.framework {
        Ok(Some(id)) => framework_key(&snapshot.cluster, id).to_owned(),
        _ => String::new(),
    });
    let roles = show(|snapshot| snapshot.cluster.roles.iter().map(|role| role.name.clone()).collect_vec());
    view! {
        <Heading answer=form.show(|snapshot, form| answer(snapshot, form)) />
        <div class="card grid gap-4 p-4.5 sm:grid-cols-[2fr_1fr_auto]">
            <label class="labelled">
                "Size of one task"
                <TextField label="Size of one task" placeholder="cpus:8;mem:32GiB" value=part(asked, |asked| asked.resources.clone())
                    error=form.show(|_, form| form.size.as_ref().err().cloned())
                    on_input=move |resources| router.amend(Destination::here(params::Fit { resources, ..asked.get_untracked() })) />
            </label>
            <label class="labelled">
                "Role"
                <TextField label="Role" placeholder=move || if framework.read().is_empty() { "*" } else { "its first role" }
                    value=part(asked, |asked| asked.role.clone()) suggestions=roles
                    error=form.show(|_, form| form.role.as_ref().err().map(ToString::to_string))
                    on_input=move |role| router.amend(Destination::here(params::Fit { role, new_role: false, ..asked.get_untracked() })) />
            </label>
            <label class="labelled">
                "Framework"
                <Select label="Framework" options=frameworks chosen=framework
                    on_change=move |name| router.go(Destination::here(params::Fit { framework: Some(name), ..asked.get_untracked() })) />
            </label>
            <label class="labelled sm:col-span-full">
                "Marathon's constraints"
                <TextField label="Marathon's constraints" placeholder="hostname:UNIQUE rack:LIKE:r[12]" value=part(asked, |asked| asked.constraints.clone())
                    error=form.show(|_, form| form.constraints.as_ref().err().map(|error| sentence(&error.to_string())))
                    on_input=move |constraints| router.amend(Destination::here(params::Fit { constraints, ..asked.get_untracked() })) />
            </label>
        </div>
        <When holds=form.show(|_, form| form.role.as_ref().is_err_and(|error| !error.choices.is_empty()))>
            <Link class="button w-fit" to=move || Destination::here(params::Fit { new_role: true, ..asked.get() })>"I mean a new role"</Link>
        </When>
        <Found value=form.filter_map(|_, form| form.fit.clone()) let:fit><Places fit /></Found>
    }
}

#[component]
fn Places(fit: Derived<Arc<Fit>>) -> impl IntoView {
    let notes = fit.show(|snapshot, fit| {
        let assumptions = snapshot.cluster.coverage.assumptions().into_iter().map(PageText::from);
        fit.notes.iter().map(|note| prose(snapshot, note.clone())).chain(assumptions).collect_vec()
    });
    view! {
        <Bullets lines=notes />
        <When holds=fit.show(|_, fit| !fit.blockers.is_empty())><WhyNot fit /></When>
        <Columns>
            <DataTable label="Where Mesos has room" table=fit.map(|snapshot, fit| places(snapshot, fit)) />
            <Stack>
                <DataTable label="Near misses" prefix="near-" table=fit.map(|snapshot, fit| near_misses(snapshot, fit)) />
                <DataTable label="Has room, but is withheld" prefix="closed-" only_with_rows=true
                    table=fit.map(|snapshot, fit| closed(snapshot, Arc::clone(&**fit))) />
            </Stack>
        </Columns>
    }
}

#[derive(Clone, PartialEq)]
struct Stage {
    key: String,
    why: PageText,
    bar: Bar,
    dropped: PageText,
}

#[component]
fn WhyNot(fit: Derived<Arc<Fit>>) -> impl IntoView {
    let asked = use_params::<params::Fit>();
    let largest = fit.show(move |Snapshot { cluster, .. }, fit| {
        let offer = |size: &Quantities| {
            let to = Destination::here(params::Fit { resources: cluster.syntax(size.iter()), ..asked.get() });
            page_text!["The largest size that Mesos has room for is ", link(to, cluster.say_all(size)), "."]
        };
        PageText::from(fit.largest.as_ref().map(offer))
    });
    view! {
        <Card title="Where agents drop out">
            <ul>
                <Each items=fit.show(|snapshot, fit| stages(snapshot, fit)) key=|stage| stage.key.clone() let:stage>
                    <li class="grid grid-cols-[minmax(0,3fr)_minmax(0,1fr)_auto] items-center gap-x-4 border-t border-line py-2">
                        <span><Prose text=part(stage, |stage| stage.why.clone()) /></span>
                        {move || view! { <BarView bar=stage.get().bar /> }}
                        <span class="min-w-12 text-right tabular-nums"><Prose text=part(stage, |stage| stage.dropped.clone()) /></span>
                    </li>
                </Each>
            </ul>
            <Paragraph text=largest />
        </Card>
    }
}

fn stages(snapshot: &Snapshot, fit: &Fit) -> Vec<Stage> {
    let (all, mut left) = (snapshot.cluster.agents.len(), snapshot.cluster.agents.len());
    let stage = |blocker: &Blocker| {
        let (number, sign) = if blocker.can_be_met { (0, "") } else { (blocker.agents.len(), "−") };
        left -= number;
        Stage {
            key: format!(
                "{} {:?} {:?}",
                blocker.cause,
                blocker.resource,
                blocker.agents.first().filter(|_| blocker.cause == "constraint")
            ),
            why: prose(snapshot, blocker.message.clone()),
            bar: Bar::of_counts([(Paint::Offerable, left), (Paint::Dropped, number)], all),
            dropped: prose(
                snapshot,
                Span::Count(format!("{sign}{}", count(blocker.agents.len())), Members::Agents(blocker.agents.clone())),
            ),
        }
    };
    fit.blockers.iter().map(stage).collect()
}

fn ask(Snapshot { cluster, .. }: &Snapshot, asked: &params::Fit) -> Form {
    let framework = asked.framework.as_ref().map(|name| find_framework(cluster, name)).transpose();
    let role =
        find_or_imagine_role(cluster, role_name(cluster, asked, framework.clone().ok().flatten()), asked.new_role);
    let size = (!asked.resources.is_empty()).then(|| Size::parse(cluster, &asked.resources)).transpose();
    let constraints: Result<Vec<_>, _> = asked.constraints.split_whitespace().map(str::parse).collect();
    let fit = match (&framework, &role, &size, &constraints) {
        (Ok(framework), Ok(role), Ok(Some(size)), Ok(constraints)) => {
            Some(Arc::new(fit(cluster, role.clone(), *framework, size, constraints)))
        }
        _ => None,
    };
    Form { framework, role, size, constraints, fit }
}

fn role_name<'a>(cluster: &'a Cluster, asked: &'a params::Fit, framework: Option<FrameworkId>) -> &'a str {
    match framework.and_then(|id| cluster.frameworks[id].subscriptions.first()) {
        _ if !asked.role.is_empty() => &asked.role,
        Some(first) => &cluster.roles[first.role].name,
        None => "*",
    }
}

fn answer(snapshot: &Snapshot, form: &Form) -> Answer {
    match form {
        Form { framework: Ok(framework), role: Ok(role), size: Ok(Some(size)), fit: Some(fit), .. } => {
            let whose = framework.map(|id| text![", for ", id]).unwrap_or_default();
            let task = text!["One task is ", snapshot.cluster.say_all(&size.amounts), " in role ", role.text(), whose];
            let sources = fit.sources().map(|sources| format!(" {sources}")).unwrap_or_default();
            Answer::new(fit.headline(), prose(snapshot, text![task, ". Outstanding offers count as free.", sources]))
        }
        Form { framework: Err(error), .. } => Answer::new("Will it fit?", error.to_string()),
        _ => Answer::new(
            "Will it fit?",
            "Give the size of one task, such as cpus:8;mem:32GiB, and a role or a framework. For port 80, add ports:[80].",
        ),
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
