use crate::components::bars::{ALLOCATED, RESERVED, THIN, bar};
use crate::components::layout::boxed;
use crate::components::prose::{titled, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Milli, NameId, Origin, Part, Quantities};
use model::rollups::{Balance, Entry, Volume};
use model::text;
use model::words::{Text, exact};
use std::sync::Arc;

pub fn ledger_table(ui: &Ui, prefix: &'static str, entries: Arc<Vec<Entry>>) -> Table<Entry> {
    let detail = |ui: &Ui, text: Text| match text.is_empty() {
        true if ui.knows(Part::ReservationDetail) => Cell::muted("none"),
        true => Cell::unknown(),
        false => Cell::prose(ui, text),
    };
    Table::new(ui, "Reservations", prefix, entries)
        .name("Agent", 10, |ui, entry| Cell::agent(ui, Some(entry.agent)))
        .text("Role", 9, |ui, entry| Cell::prose(ui, entry.lineage(ui)))
        .name("Kind", 5, |ui, entry| Cell::plain(entry.reservation(ui).origin.label()))
        .text("Principal", 8, move |ui, entry| match entry.reservation(ui).origin {
            Origin::Static => Cell::muted("none"),
            _ => detail(ui, entry.principal(ui).unwrap_or_default().into()),
        })
        .text("Labels", 11, move |ui, entry| detail(ui, Text::join(entry.labels(ui).iter().map(Text::code), " ")))
        .text("Volumes", 9, move |ui, entry| {
            detail(ui, Text::join(entry.volumes(ui).iter().map(|volume| say_volume(ui, volume)), ", "))
        })
        .text("Reserved", 12, |ui, entry| amounts(ui, &Balance::of(ui, [entry]).total))
        .text("Idle", 12, |ui, entry| {
            let balance = Balance::of(ui, [entry]);
            let said = match (balance.used.is_empty(), balance.idle.is_empty()) {
                (true, _) => "all of it".to_owned(),
                (_, true) => "none".to_owned(),
                _ => ui.say_all(&balance.idle),
            };
            let name = balance.total.iter().next().map_or(ui.chosen_resource(), |first| first.0);
            let cell = Cell::plain(&said).valued(balance.idle.get(ui.chosen_resource()) as f64);
            cell.drawn(move |_| {
                boxed(
                    "grid grid-cols-1 gap-0.5 text-xs",
                    vec![words(said), balance_bar(&balance, name, balance.total.get(name))],
                )
            })
        })
        .only_if(ui.knows_reservation_use())
        .text("Used by", 7, move |ui, entry| match ui.knows(Part::Tasks) {
            true => detail(ui, Text::list(entry.users(ui))),
            false => Cell::unknown(),
        })
        .text("Can be offered to", 10, |ui, entry| Cell::prose(ui, entry.say_takers(ui)))
        .slow()
        .hosts(|entry| vec![entry.agent])
}

pub fn balance_bar(balance: &Balance, name: NameId, whole: Milli) -> AnyView {
    bar(THIN, &[(ALLOCATED.0, balance.used.get(name)), (RESERVED.0, balance.idle.get(name))], whole)
}

fn say_volume(ui: &Ui, volume: &Volume) -> Text {
    let traits =
        [volume.shared.then_some("shared"), (!volume.in_use).then_some("idle")].into_iter().flatten().join(", ");
    text![Text::code(&ui.texts[volume.name]), if traits.is_empty() { traits } else { format!(" ({traits})") }]
}

fn amounts(ui: &Ui, amounts: &Quantities) -> Cell {
    let title = amounts.iter().map(|(name, amount)| format!("{} {}", exact(name, amount), ui.noun_of(name))).join(", ");
    let said = ui.say_all(amounts);
    Cell::plain(&said).valued(amounts.get(ui.chosen_resource()) as f64).drawn(|_| titled(said, title))
}
