//! What an outage would cost each framework.

use crate::components::cluster_tables::{WORK_LABEL, work_table};
use crate::components::flow::Found;
use crate::components::layout::{Awaited, Card};
use crate::components::links::{Chip, Chips};
use crate::components::prose::Footnote;
use crate::components::table::DataTable;
use crate::data::use_answer;
use crate::data::{Derived, show};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::cluster::Cluster;
use model::plan::{Loss, LostVolume, Outage};
use model::rollups::Holder;
use model::search::{find_framework, framework_key};
use model::snapshot::Snapshot;
use model::words::{Text, count};
use queries::place::role_name;
use queries::routing::Destination;
use queries::routing::params::Loser;
use queries::tab::worker::{ListLostTasks, Trial};

const METHOD: &str = "Lost work is packed, largest first, onto what is idle on the agents that each framework may use, \
    as far as quota and the rules that are known allow. ";

#[component]
pub fn Losses(trial: Derived<Trial>) -> impl IntoView {
    let loser = use_params::<Loser>();
    let tasks =
        use_answer(trial.query(move |snapshot, trial| Some(lost_tasks(&snapshot.cluster, trial, &loser.read()))));
    let awaited = move || view! { <Card title=WORK_LABEL><Awaited answer=tasks what="Listing the tasks…" /></Card> };
    let method =
        show(|snapshot| PageText::from(METHOD.to_owned() + &snapshot.cluster.coverage.assumptions().join(" ")));
    let chips = move || {
        let narrowing = loser
            .get()
            .framework
            .map(|name| Chip::narrowing(format!("Of {name}"), Destination::here(Loser::default())));
        Vec::from_iter(narrowing)
    };
    view! {
        <DataTable label="What each framework loses" stacks=true table=trial.map(|snapshot, trial| losses(snapshot, trial.outage.as_ref()))>
            <Footnote text=method />
        </DataTable>
        <DataTable label="Volumes lost" prefix="volumes-" stacks=true table=trial.map(|snapshot, trial| volumes(snapshot, trial.outage.as_ref()))
            only_with_rows=true />
        <Found value=move || tasks.latest() fallback=awaited let:tasks>
            <DataTable label=WORK_LABEL prefix="work-" total_lead="Together they hold" controls=move || view! { <Chips chips /> }
                table=tasks.map(|snapshot, tasks| work_table(snapshot, tasks.clone(), (0..tasks.tasks.len()).map(Holder::Task).collect())) />
        </Found>
    }
}

fn losses(snapshot: &Snapshot, outage: Option<&Outage>) -> Table {
    let key = |Snapshot { cluster, .. }: &Snapshot, loss: &Loss| {
        format!("{} {}", cluster.frameworks[loss.framework].id, role_name(cluster, loss.role))
    };
    Table::of(snapshot, outage.map_or(Vec::new(), |outage| outage.losses.clone()), key)
        .name("framework", "Framework", 10, |snapshot, loss| Cell::prose(snapshot, loss.framework))
        .name("role", "Role", 9, |snapshot, loss| {
            loss.role.map_or_else(Cell::unknown, |role| Cell::prose(snapshot, role))
        })
        .number("tasks", "Tasks", 4, |Snapshot { cluster, .. }, loss| {
            let (framework, role) =
                (framework_key(cluster, loss.framework).to_owned(), role_name(cluster, loss.role).to_owned());
            Cell::count_of(Some(loss.tasks), Destination::here(Loser { framework: Some(framework), role: Some(role) }))
        })
        .text("resources", "Resources", 16, |snapshot, loss| Cell::plain(snapshot.cluster.say_all(&loss.amounts)))
        .filed_by_resource("", |_, loss, name| Cell::amount(name, Some(loss.amounts.get(name))))
        .text("volumes_in_use", "Volumes in use", 8, |snapshot, loss| match &loss.volumes[..] {
            [] => Cell::muted("none"),
            names => {
                Cell::prose(snapshot, Text::list(names.iter().map(|&name| Text::code(&snapshot.cluster.texts[name]))))
            }
        })
        .only_if(outage.is_some_and(|outage| !outage.volumes.is_empty()))
        .name("eligible_agents", "Eligible agents", 8, |_, loss| match loss.agents {
            Some((before, after)) => Cell::plain(format!("{} → {}", count(before), count(after))).valued(after as f64),
            None => Cell::unknown(),
        })
        .not_in_file()
        .number("before", "Eligible agents before", 8, |_, loss| Cell::count(loss.agents.map(|(before, _)| before)))
        .only_in_file()
        .number("after", "Eligible agents after", 8, |_, loss| Cell::count(loss.agents.map(|(_, after)| after)))
        .only_in_file()
        .text("zones_lost", "Zones lost", 8, |snapshot, loss| match &loss.zones[..] {
            [] => Cell::muted("none"),
            zones => Cell::plain(zones.iter().map(|&zone| &snapshot.cluster.texts[zone]).join(", ")),
        })
        .text("its_work", "Its work", 14, |_, loss| Cell::badge(tone(loss), loss.outlook()))
        .when_empty("No framework loses anything.")
        .build()
}

fn tone(loss: &Loss) -> Tone {
    if loss.pinned + loss.homeless > 0 { Tone::Bad } else { Tone::Plain }
}

fn volumes(snapshot: &Snapshot, outage: Option<&Outage>) -> Table {
    let key = |Snapshot { cluster, .. }: &Snapshot, volume: &LostVolume| {
        format!("{} {}", cluster.mesos_id(volume.agent), &cluster.texts[volume.name])
    };
    Table::of(snapshot, outage.map_or(Vec::new(), |outage| outage.volumes.clone()), key)
        .name("volume", "Volume", 16, |snapshot, volume| Cell::plain(&snapshot.cluster.texts[volume.name]))
        .name("agent", "Agent", 12, |snapshot, volume| Cell::agent(snapshot, Some(volume.agent)))
        .name("role", "Role", 12, |snapshot, volume| {
            volume.role.map_or_else(|| Cell::muted("none"), |role| Cell::prose(snapshot, role))
        })
        .build()
}

fn lost_tasks(cluster: &Cluster, trial: &Trial, Loser { framework, role }: &Loser) -> ListLostTasks {
    ListLostTasks {
        gone: trial.plan.lose.clone(),
        framework: framework.as_ref().map(|name| find_framework(cluster, name).ok()),
        role: role.as_ref().map(|name| cluster.role_named(name)),
    }
}
