//! The leading master itself, and what our reads cost it.

use crate::components::flow::When;
use crate::components::layout::{Answer, Card, Columns, Fact, Facts, Heading, Stack};
use crate::components::prose::{Footnote, Paragraph};
use crate::components::table::DataTable;
use crate::data::{derive, show, use_answer, use_data};
use crate::zone::zone;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, code, muted};
use logic::table::{Cell, Table};
use model::cluster::{ChangedFlag, Part};
use model::snapshot::Snapshot;
use model::status::{Following, Origin, ReadCosts};
use model::words::{decimal, duration, plural};
use queries::tab::server::CountCosts;

#[component]
pub fn MasterPage() -> impl IntoView {
    let data = use_data();
    view! {
        <Heading answer=show(answer) />
        <Columns>
            <Stack>
                <Card title="The leader"><Facts facts=show(leader) /></Card>
                <DataTable label="Rejected and dropped" prefix="dropped-" table=derive(counters)>
                    <Footnote text=PageText::from("The master counts these from its election on, and keeps no record of whose they were.") />
                </DataTable>
                <When holds=move || data.origin.get() == Origin::Live && !data.source.get().is_past()><OwnReads /></When>
            </Stack>
            <DataTable label="Flags that differ from their defaults" table=derive(flags)>
                <Footnote text=show(|snapshot| PageText::from(snapshot.cluster.master.flags.as_ref().map(|flags| format!("This source lists {}. Secrets are hidden.", plural(flags.listed, "flag"))))) />
            </DataTable>
        </Columns>
    }
}

#[component]
fn OwnReads() -> impl IntoView {
    let (status, costs) = (use_data().status, use_answer(|| Some(CountCosts)));
    let following = move || {
        PageText::from(match status.get().following {
        Some(Following::Live) => "Tasks are followed through the master's stream of events, so a change shows within seconds. All else is polled.".to_owned(),
        Some(Following::Polled { why }) => format!("Tasks are polled, because {why}."),
        None => String::new(),
    })
    };
    let share = move || costs.latest().map_or_else(|| costs.refusal(), |costs| say_share(&costs).into());
    let table = derive(move |snapshot| {
        Table::of(
            snapshot,
            costs.latest().map(|costs| costs.requests.clone()).unwrap_or_default(),
            |_, (name, _): &(String, f64)| name.clone(),
        )
        .name("request", "Request", 16, |_, (name, _)| Cell::plain(name))
        .number("ms", "Last took (ms)", 7, |_, (_, ms)| Cell::plain(decimal(*ms, 1)).valued(*ms))
        .build()
    });
    view! {
        <Card title="Our own reads"><Paragraph text=following /> <Paragraph text=share /></Card>
        <DataTable label="What each request costs the master" prefix="costs-" only_with_rows=true table />
    }
}

fn say_share(costs: &ReadCosts) -> String {
    let percent = decimal(100.0 * costs.master_ms as f64 / costs.running_ms.max(1) as f64, 2);
    format!(
        "In the {} since this server started, the master has spent {} s on it, or {percent}% of its time. Reads are spaced so that this comes to 5% at most, for all users together.",
        duration(costs.running_ms),
        decimal(costs.master_ms as f64 / 1000.0, 1)
    )
}

fn answer(snapshot: &Snapshot) -> Answer {
    let master = &snapshot.cluster.master;
    let address = master.url.as_deref().map(|url| url.split_once("://").map_or(url, |(_, address)| address));
    let elected = master.elected.map(|time| format!("It was elected on {}. ", zone().minute(time)));
    Answer::new(
        address.map_or("This source does not name the leading master".to_owned(), |address| {
            format!("The leading master is {address}")
        }),
        page_text![elected, master.version.as_ref().map(|version| format!("It runs Mesos {version}."))],
    )
}

fn leader(Snapshot { cluster, .. }: &Snapshot) -> Vec<Fact> {
    let (master, known) = (&cluster.master, |text: Option<String>| PageText::from(text).or_muted("unknown"));
    vec![
        ("Address", known(master.url.clone())),
        ("Version", known(master.version.clone())),
        ("Elected", known(master.elected.map(|time| zone().exact(time)))),
        ("Region", known(master.region.clone().or(cluster.knows(Part::MasterRegion).then(|| "none".to_owned())))),
        ("Minimum offer", known(cluster.knows(Part::Flags).then(|| cluster.say_minimum(&cluster.policy.minimum)))),
        ("Id", master.id.as_ref().map_or_else(|| muted("unknown"), code)),
    ]
}

fn flags(snapshot: &Snapshot) -> Table {
    let (flags, coverage) = (&snapshot.cluster.master.flags, &snapshot.cluster.coverage);
    let unknown =
        || format!("They are unknown: {}.", coverage.why_missing(Part::Flags).unwrap_or("this source has none"));
    Table::of(
        snapshot,
        flags.as_ref().map(|flags| flags.changed.clone()).unwrap_or_default(),
        |_, flag: &ChangedFlag| flag.name.clone(),
    )
    .name("flag", "Flag", 11, |_, flag| Cell::plain(&flag.name))
    .text("value", "Value", 14, |_, flag| Cell::plain(&flag.value).showing(code(&flag.value)))
    .name("default", "Default", 7, |_, flag| flag.default.as_ref().map_or_else(|| Cell::muted("not set"), Cell::plain))
    .when_empty(if flags.is_some() { "None differs.".to_owned() } else { unknown() })
    .build()
}

fn counters(snapshot: &Snapshot) -> Table {
    let counts = snapshot.cluster.master.rejections.as_ref();
    let rows = counts.into_iter().flat_map(|all| {
        let spaced = |name: &str| name.replace('_', " ");
        let tasks =
            all.tasks.iter().map(move |(reason, &count)| (format!("Tasks rejected ({})", spaced(reason)), count));
        let operations =
            all.operations.iter().map(move |(kind, &count)| (format!("Operations rejected ({})", spaced(kind)), count));
        tasks.chain(operations).chain(all.dropped.iter().map(move |(name, &count)| {
            (
                match &**name {
                    "dropped_messages" => "Messages dropped".to_owned(),
                    "tasks_dropped" => "Tasks dropped".to_owned(),
                    "operations/dropped" => "Operations dropped".to_owned(),
                    invalid => spaced(invalid).replacen("invalid", "Invalid", 1),
                },
                count,
            )
        }))
    });
    Table::of(snapshot, rows.collect::<Vec<_>>(), |_, (name, _): &(String, u64)| name.clone())
        .text("what", "What", 18, |_, (name, _)| Cell::plain(name))
        .number("count", "Count", 6, |_, &(_, count)| Cell::count(usize::try_from(count).ok()))
        .when_empty(match counts.map(|all| all.counts_dropped) {
            Some(true) => "The master has rejected no task or operation, and dropped no message.",
            Some(false) => "The master has rejected no task or operation. This source does not count dropped messages.",
            None => "They are unknown, as this source lacks the master's metrics.",
        })
        .build()
}
