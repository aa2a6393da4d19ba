use super::sandbox::Sandbox;
use crate::components::coverage::Needs;
use crate::components::flow::{Afresh, Present, When, part};
use crate::components::layout::{Answer, Card, Columns, Fact, Facts, Heading, Loading};
use crate::components::links::Link;
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::components::tasks::say_labels;
use crate::components::tasks::task_table;
use crate::components::tasks::{agent_link, framework_link, state_badge};
use crate::components::usage::{IfAgentsAreAsked, Usage};
use crate::data::{derive, show, use_answer};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageSpan, PageText, badge, code, link, muted, prose};
use logic::table::{Cell, Table};
use model::cluster::{Milli, Part, TaskStatus, Timestamp};
use model::moment::TypedTime;
use model::snapshot::Snapshot;
use model::tasks::{OneTask, TaskKey, UsagePlace, say_reason};
use model::words::{Span, decimal, duration, sentence};
use queries::links;
use queries::routing::params::OfRun;
use queries::routing::params::{Owner, Tasks};
use queries::routing::{Destination, Page};
use queries::tab::server::FindTask;
use std::sync::Arc;

#[component]
pub fn TaskPage(id: String) -> impl IntoView {
    let id = StoredValue::new(id);
    view! { <Needs parts=&[Part::Tasks] otherwise="This source lists no tasks"><Lookup id=id.get_value() /></Needs> }
}

#[component]
fn Lookup(id: String) -> impl IntoView {
    let owner = use_params::<Owner>();
    let others = Signal::stored(Destination::from(links::filtered(Page::Tasks, &id)));
    let run = use_params::<OfRun>();
    let ended = move || if let Some(TypedTime::At(time)) = run.get().ended { Some(time) } else { None };
    let found = use_answer(move || {
        Some(FindTask(TaskKey { id: id.clone(), framework: owner.get().framework, ended: ended() }))
    });
    let task = move || found.get().map(Arc::unwrap_or_clone);
    let missing = move || {
        if found.refusal().is_empty() {
            return view! { <Loading what="Looking for the task…" /> }.into_any();
        }
        view! {
            <Heading answer=Answer::new("This task cannot be shown", found.refusal())>
                <Link class="button" to=others>"Tasks like it"</Link>
            </Heading>
        }
        .into_any()
    };
    view! { <Present value=task fallback=move || missing let:task><Details task /></Present> }
}

#[component]
fn Details(task: Memo<OneTask>) -> impl IntoView {
    let key = Memo::new(move |_| {
        task.with(|task| TaskKey {
            id: task.row.id.clone(),
            framework: Some(task.framework_id.clone()),
            ended: task.row.ended,
        })
    });
    // A task's id is its own only within its framework, and may be used again for another run.
    let run = part(task, |task| {
        format!(
            "{:?}",
            (&task.framework_id, &task.row.id, task.row.ended.filter(|_| !task.is_latest_run), task.other_runs.len())
        )
    });
    let alike = part(task, |task| {
        let (name, framework) = (Some(task.row.name.clone()), Some(task.row.framework.key.clone()));
        Destination::from(Page::Tasks.with(Tasks { name, framework, ..Tasks::default() }))
    });
    let place =
        move || UsagePlace { task: Some(key.get().id), framework: key.get().framework, ..UsagePlace::default() };
    view! {
        <Heading answer=show(move |snapshot| answer(snapshot, &task.read()))>
            <Link class="button" to=alike>"Tasks of this name"</Link>
        </Heading>
        <Columns>
            <Card title="About"><Facts facts=show(move |snapshot| about(snapshot, &task.read())) /></Card>
            <DataTable label="Statuses" prefix="statuses-" table=derive(move |snapshot| statuses(snapshot, &task.read()))>
                <Footnote text=PageText::from("Of several statuses in a row with the same state, Mesos keeps the last.") />
            </DataTable>
        </Columns>
        <DataTable label="Other runs with this id" prefix="runs-" only_with_rows=true
            table=derive(move |snapshot| task_table(snapshot, task.read().other_runs.clone())) />
        <When holds=part(task, |task| task.row.state.is_live())><Usage place /></When>
        <IfAgentsAreAsked title="Logs and files"><Afresh on=run><Sandbox task=key first_file=if task.read_untracked().row.has_ended_badly { "stderr" } else { "stdout" } /></Afresh></IfAgentsAreAsked>
    }
}

fn answer(snapshot: &Snapshot, OneTask { row, other_runs, .. }: &OneTask) -> Answer {
    let (tone, label) = state_badge(row);
    let place = row.agent.as_ref().map(|agent| page_text![" on ", agent_link(snapshot, agent)]);
    let ran =
        row.started.zip(row.ended).map(|(start, end)| format!(" It ran for {}.", duration(end.saturating_sub(start))));
    let earlier = (!other_runs.is_empty()).then_some(" The same id was used by other runs, which are listed below.");
    Answer::new(
        page_text![format!("{} {}", row.name, row.state.as_verb(1)), place],
        page_text![badge(tone, label), row.why().map(|why| format!(" {}", sentence(&why))), ran, earlier],
    )
}

fn about(snapshot: &Snapshot, OneTask { row, details, .. }: &OneTask) -> Vec<Fact> {
    let time =
        |time: Option<Timestamp>| time.map_or_else(|| muted("unknown"), |time| prose(snapshot, Span::Time(time)));
    let agent = match (&row.agent, details) {
        (Some(agent), _) => agent_link(snapshot, agent),
        (None, Some(details)) => page_text![code(&details.agent_id), ", which the master no longer lists"],
        (None, None) => muted("unknown"),
    };
    let is_listed = |role: &&String| snapshot.cluster.role_named(role).is_some();
    let role = row.role.as_ref().filter(is_listed).map(|role| link(Page::Role(role.clone()), role));
    let mut facts = vec![
        ("Service or job", link(links::service(&row.service, Some(&row.framework.key)), &row.service)),
        ("Framework", framework_link(&row.framework)),
        ("Role", role.unwrap_or_else(|| PageText::from(row.role.clone()).or_muted("unknown"))),
        ("Agent", agent),
        ("Started", time(row.started)),
    ];
    facts.extend(row.state.is_terminal().then(|| ("Ended", time(row.ended))));
    if let Some(details) = details {
        let say = |name: &str, amount: Milli| match snapshot.cluster.resource_named(name) {
            Some(name) => snapshot.cluster.say(name, amount),
            None => format!("{} {name}", decimal(model::cluster::to_units(amount), 3)),
        };
        let resources = details.resources.iter().map(|(name, amount)| say(name, *amount));
        let limits = details
            .limits
            .iter()
            .map(|(name, limit)| limit.map_or(format!("unlimited {name}"), |limit| say(name, limit)));
        let labels = details.labels.iter().map(|(key, value)| code([key].into_iter().chain(value).join("=")));
        let health = row.healthy.map(|is_healthy| if is_healthy { "healthy" } else { "unhealthy" });
        facts.extend([
            ("Health", PageText::from(health).or_muted("not reported")),
            ("Resources", PageText::join(resources, ", ").or_muted("none")),
            ("Limits", PageText::join(limits, ", ").or_muted("the same as its resources")),
            (
                "Ports",
                PageText::join(
                    details.ports.iter().map(
                        |&(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") },
                    ),
                    ", ",
                )
                .or_muted("none"),
            ),
            ("Addresses", PageText::from(details.addresses.join(", ")).or_muted("not reported")),
            ("Container", details.container.as_ref().map_or_else(|| muted("not reported"), code)),
            ("Labels", say_labels(snapshot, Some(labels))),
            ("Executor", details.executor.as_ref().map_or_else(|| muted("Mesos's own, for a command"), code)),
        ]);
    }
    facts.push(("Id", PageSpan::Id(row.id.clone()).into()));
    facts
}

fn statuses(snapshot: &Snapshot, task: &OneTask) -> Table {
    let rows = task.details.iter().flat_map(|details| details.statuses.iter().cloned()).enumerate().collect_vec();
    Table::of(snapshot, rows, |_, (place, _): &(usize, TaskStatus)| place.to_string())
        .name("time", "When", 8, |snapshot, (_, status)| Cell::time(snapshot, status.time, "unknown"))
        .name("state", "State", 7, |_, (_, status)| Cell::plain(status.state.label()))
        .name("health", "Health", 6, |_, (_, status)| {
            Cell::plain(status.healthy.map_or("", |is_healthy| if is_healthy { "healthy" } else { "unhealthy" }))
        })
        .text("reason", "Reason", 10, |_, (_, status)| {
            Cell::plain(status.reason.as_deref().map(say_reason).unwrap_or_default())
        })
        .when_empty("No status of it is known.")
        .build()
}
