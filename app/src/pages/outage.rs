//! What if these hosts go.

use super::agents::maintenance::say_window;
use crate::components::badges::badge;
use crate::components::cluster_tables::work_table;
use crate::components::controls::{TextField, labelled};
use crate::components::layout::{Tone, boxed, footnote, headed, loading, stack, unanswerable, wrapped};
use crate::components::prose::{chip, maybe, nothing, spoken, words};
use crate::components::table::{Cell, Table};
use crate::routing::toggled;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentSet, AgentState, PORTS, Part, Workload};
use model::explain::{Loss, Outage, outage};
use model::order::Ordered;
use model::pace::Pace;
use model::rollups::Holder;
use model::search::{AgentFilter, choose_agents, state_term, window_term};
use model::text;
use model::words::{Text, count, natural_key};
use std::sync::Arc;

const MOST_PICKS: usize = 12;
const QUESTION: &str = "What if these hosts go?";

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) =
        unanswerable(ui, "This source cannot tell what an outage would cost", &[Part::Agents, Part::Tasks])
    {
        return page;
    }
    let (hosts, matching) = (ui.route.text("hosts"), ui.route.get("matching"));
    let inputs = format!("{hosts}\n{matching:?}");
    let chosen = ui.loaded.remember("hosts", &inputs, || {
        let (mut gone, faults) = choose_agents(ui, hosts);
        if let Some(filter) = matching {
            AgentFilter::new(ui, filter).all(ui).iter().for_each(|agent| gone.insert(agent));
        }
        (gone, faults)
    });
    let (gone, faults) = &*chosen;
    let field = TextField {
        placeholder: "web-2, web-5, zone:east-c, rack:r1",
        error: faults.first().cloned(),
        ..TextField::named("hosts", "Hosts", hosts)
    };
    let from_list =
        matching.map(|filter| chip(ui, ui.here().without(&["matching"]), format!("Matching {filter} ×"), true));
    let picks = wrapped([maybe(from_list)].into_iter().chain(picks(ui)).collect());
    let form = boxed("card grid grid-cols-1 gap-3 p-4.5", vec![labelled("Hosts", field.bound(ui)), picks]);

    let (top, answer) = match (!gone.is_empty()).then(|| ui.workload()) {
        None => (
            headed(
                ui,
                QUESTION,
                "Name agents, or choose a zone or a maintenance window. Nothing is sent to the cluster.",
            ),
            nothing(),
        ),
        Some(None) => (headed(ui, QUESTION, ""), loading("Loading the tasks…")),
        Some(Some(workload)) => {
            let (tasks, lost) = (workload.clone(), gone.clone());
            let work = async move |ui: &Ui, pace: &Pace| outage(ui, &tasks, &lost, pace).await;
            match ui.gradually("outage", &inputs, "Placing the lost work", work) {
                None => (headed(ui, QUESTION, ""), loading("Placing the lost work…")),
                Some(outage) => (
                    headed(ui, outage.headline(gone.count()), summary(ui, &outage, gone)),
                    answer(ui, workload, outage),
                ),
            }
        }
    };
    stack(vec![top, form, answer])
}

/// Each adds its term to the field, or takes it out.
fn picks(ui: &Ui) -> Vec<AnyView> {
    let picks = ui.loaded.remember("outage picks", "", || {
        let windows = ui.agents.iter().filter_map(|agent| agent.window).unique().ordered().take(MOST_PICKS);
        let is_draining = ui.agents.iter().any(|agent| agent.state == AgentState::Draining);
        let zones = ui.agents.iter().filter_map(|agent| agent.zone).unique().map(|zone| ui.texts[zone].to_owned());
        (
            windows.collect_vec(),
            is_draining,
            zones.ordered_by_key(|zone| natural_key(zone)).take(MOST_PICKS).collect_vec(),
        )
    });
    let windows = picks.0.iter().filter_map(|&place| {
        let (window, term) = (ui.windows.get(place as usize)?, window_term(place as usize));
        Some((term, format!("Maintenance {}", spoken(ui, say_window(window)))))
    });
    let draining = picks.1.then(|| (state_term(AgentState::Draining), "Draining now".to_owned()));
    let zones = picks.2.iter().map(|zone| (format!("zone:{zone}"), format!("Zone {zone}")));
    let pick = |(term, label): (String, String)| {
        let (terms, was_there) = toggled(ui.route.text("hosts").split([',', ' ']), &term);
        chip(ui, ui.here().with("hosts", terms.join(", ")), label, was_there)
    };
    windows.chain(draining).chain(zones).map(pick).collect()
}

fn summary(ui: &Ui, outage: &Outage, gone: &AgentSet) -> Text {
    let reserved = if !ui.knows(Part::Reservations) {
        "Their reservations are unknown.".to_owned()
    } else if outage.reserved.is_empty() {
        format!("No reservation{} is on them.", ui.visible())
    } else {
        format!("Of that, {} is reserved.", ui.say_all(&outage.reserved))
    };
    text![
        "Gone with ",
        Text::list(gone.iter()),
        ": ",
        ui.say_all(&outage.capacity.only(|name| name != PORTS)),
        ". ",
        reserved
    ]
}

fn answer(ui: &Ui, workload: Arc<Workload>, outage: Arc<Outage>) -> AnyView {
    let of = |cell: fn(&Ui, &Loss) -> Cell| {
        let outage = outage.clone();
        move |ui: &Ui, &place: &usize| cell(ui, &outage.losses[place])
    };
    let losses = Table::new(ui, "What each framework loses", "", (0..outage.losses.len()).collect_vec())
        .name("Framework", 10, of(|ui, loss| Cell::prose(ui, loss.framework)))
        .name("Role", 9, of(|ui, loss| loss.role.map_or_else(Cell::unknown, |role| Cell::prose(ui, role))))
        .number("Tasks", 4, of(|_, loss| Cell::count(Some(loss.tasks))))
        .text("Resources", 16, of(|ui, loss| Cell::plain(ui.say_all(&loss.amounts))))
        .text(
            "Volumes in use",
            8,
            of(|ui, loss| {
                if loss.volumes.is_empty() {
                    Cell::muted("none")
                } else {
                    Cell::prose(ui, Text::list(loss.volumes.iter().map(|&name| Text::code(&ui.texts[name]))))
                }
            }),
        )
        .only_if(!outage.volumes.is_empty())
        .name(
            "Eligible agents",
            8,
            of(|_, loss| {
                let change =
                    |(before, after)| Cell::plain(format!("{} → {}", count(before), count(after))).valued(after as f64);
                loss.agents.map_or_else(Cell::unknown, change)
            }),
        )
        .text(
            "Zones lost",
            8,
            of(|ui, loss| match &loss.zones[..] {
                [] => Cell::muted("none"),
                zones => Cell::plain(zones.iter().map(|&zone| &ui.texts[zone]).join(", ")),
            }),
        )
        .text(
            "Its work",
            14,
            of(|_, loss| {
                let tone = if loss.pinned + loss.homeless > 0 {
                    Tone::Bad
                } else if loss.tasks > 0 && loss.is_sure {
                    Tone::Good
                } else {
                    Tone::Plain
                };
                let said = loss.outlook();
                Cell::plain(&said).drawn(move |_| badge(tone, said))
            }),
        )
        .when_empty("No framework loses anything.");
    let method = "Lost work is packed, largest first, onto what is idle on the agents that each framework may use. A scheduler's own placement rules are unknown.";
    let volumes = Table::new(ui, "Volumes lost", "volumes-", outage.volumes.clone())
        .name("Volume", 16, |ui, volume| Cell::plain(&ui.texts[volume.1]))
        .name("Agent", 12, |ui, volume| Cell::agent(ui, Some(volume.0)))
        .name("Role", 12, |ui, volume| volume.2.map_or_else(|| Cell::muted("none"), |role| Cell::prose(ui, role)));
    let tasks = Arc::new(outage.tasks.iter().map(|&task| Holder::Task(task)).collect());
    stack(vec![
        losses.card_with(
            Vec::new(),
            [method.to_owned()]
                .into_iter()
                .chain(ui.coverage.assumptions())
                .map(|line| footnote(words(line)))
                .collect(),
        ),
        volumes.card_if_any(),
        work_table(ui, workload, tasks).card(),
    ])
}
