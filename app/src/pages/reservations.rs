use crate::components::bars::{ALLOCATED, RESERVED, bar_rows, legend};
use crate::components::cluster_tables::{balance_bar, ledger_table};
use crate::components::controls::resource_choice;
use crate::components::layout::{card, footnote, headed, stack, unanswerable, unknown_parts};
use crate::components::prose::{chip, link, maybe, prose, words};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{PORTS, Part};
use model::order::Ordered;
use model::rollups::{Balance, Entry, ledger};
use model::text;
use model::words::{Scale, Span, Text, agree, count, plural};

const MOST_BARS: usize = 10;

pub fn page(ui: &Ui) -> AnyView {
    if let Some(page) =
        unanswerable(ui, "This source does not tell what is reserved", &[Part::Agents, Part::Reservations])
    {
        return page;
    }
    let (by_agent, only_idle) = (ui.route.text("by") == "agent", ui.route.get("idle").is_some());
    let all = ui.loaded.remember("ledger", "", || ledger(ui));
    if all.is_empty() {
        return headed(
            ui,
            format!("Nothing{} is reserved", ui.visible()),
            "A reservation sets part of an agent aside for one role.",
        );
    }
    let only = ui.route.get("only");
    let entries = ui.loaded.remember("ledger rows", &format!("{by_agent} {only_idle} {only:?}"), || {
        let wanted =
            all.iter().filter(|entry| only.is_none_or(|name| Text::from(owner(entry, by_agent)).plain(ui) == name));
        let wanted = wanted.filter(|entry| !only_idle || !Balance::of(ui, [*entry]).idle.is_empty());
        wanted.cloned().ordered_by_key(|entry| by_agent.then_some(entry.agent)).collect_vec()
    });
    let balance = ui.loaded.remember("ledger balance", "", || Balance::of(ui, all.iter()));
    if !ui.knows_reservation_use() {
        let title = format!("{} of {}", plural(all.len(), "reservation"), ui.say_each(balance.total.iter().take(2)));
        let top = headed(ui, title, "This source does not tell how much of that is in use.");
        return stack(vec![top, unknown_parts(ui, &[Part::ReservationDetail]), ledger_table(ui, "", entries).card()]);
    }
    let chosen = only.map(|name| chip(ui, ui.here().without(&["only"]), format!("Only {name} ×"), true));
    let title = match balance.total.iter().next() {
        Some((name, total)) => {
            let hold = agree(all.len(), "holds", "hold");
            format!(
                "{} {hold} {}, and {} of that is idle",
                plural(all.len(), "reservation"),
                ui.say(name, total),
                ui.say(name, balance.idle.get(name))
            )
        }
        None => plural(all.len(), "reservation"),
    };
    let idle = ui.say_all(&balance.idle.only(|name| name != PORTS));
    let idle_switch =
        chip(ui, ui.here().with("idle", if only_idle { "" } else { "1" }), "With something idle", only_idle);
    stack(vec![
        headed(
            ui,
            title,
            text!["Idle in all: ", idle, ". A reservation belongs to its role, not to the framework that made it."],
        ),
        unknown_parts(ui, &[Part::ReservationDetail]),
        picture(ui, &all, by_agent),
        ledger_table(ui, "", entries).card_with(vec![maybe(chosen), idle_switch], Vec::new()),
    ])
}

fn owner(entry: &Entry, by_agent: bool) -> Span {
    if by_agent { Span::Agent(entry.agent) } else { Span::Role(entry.role) }
}

fn picture(ui: &Ui, all: &[Entry], by_agent: bool) -> AnyView {
    let name = ui.chosen_resource();
    let groups = ui.loaded.remember("ledger groups", &format!("{by_agent} {}", name.index()), || {
        let sorted = all.iter().ordered_by_key(|entry| by_agent.then_some(entry.agent));
        let chunks = sorted.chunk_by(|entry| owner(entry, by_agent));
        let groups = chunks.into_iter().map(|(owner, entries)| (owner, Balance::of(ui, entries)));
        groups.ordered_by_key(|(_, balance)| -balance.total.get(name)).collect_vec()
    });
    let largest = groups.first().map_or(0, |group| group.1.total.get(name));
    let bars = groups.iter().take(MOST_BARS).map(|(owner, balance)| {
        let total = balance.total.get(name);
        let said = format!("{} of {} idle", Scale::of(name, total).number(balance.idle.get(name)), ui.say(name, total));
        let rows = ui.here().with("only", Text::from(owner.clone()).plain(ui));
        [prose(ui, owner.clone()), balance_bar(balance, name, largest), link(ui, rows, said)]
    });
    let rest = (groups.len() > MOST_BARS)
        .then(|| footnote(words(format!("The largest {MOST_BARS} of {}.", count(groups.len())))));
    let controls = vec![
        chip(ui, ui.here().without(&["only"]).with("by", ""), "By role", !by_agent),
        chip(ui, ui.here().without(&["only"]).with("by", "agent"), "By agent", by_agent),
        resource_choice(ui),
    ];
    card(
        "Used against idle",
        controls,
        vec![bar_rows(bars.collect()), legend(&[(ALLOCATED.0, "Used"), (RESERVED.0, "Idle")]), maybe(rest)],
    )
}
