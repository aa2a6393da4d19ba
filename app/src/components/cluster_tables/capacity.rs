use crate::components::bars::{ALLOCATED, FREE, OFFERED, RESERVED, bar, legend};
use crate::components::layout::boxed;
use crate::components::prose::words;
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{Milli, NameId};
use model::rollups::Split;
use std::collections::BTreeMap;

/// Every resource, in four parts that add up to its total.
pub fn capacity_card(ui: &Ui, splits: &BTreeMap<NameId, Split>) -> AnyView {
    let part = |amount: fn(&Split) -> Milli| {
        move |_: &Ui, (name, split): &(NameId, Split)| Cell::amount(*name, Some(amount(split)))
    };
    let knows_reservations = ui.knows_reservation_use();
    Table::new(ui, "Every resource", "resources-", splits.clone().into_iter().collect_vec())
        .name("Resource", 8, |ui, &(name, split)| {
            let parts = [
                (ALLOCATED.0, split.allocated),
                (OFFERED.0, split.offered),
                (RESERVED.0, split.reserved_idle),
                (FREE.0, split.free),
            ];
            let draw = move |ui: &Ui| {
                vec![words(ui.title_of(name)), bar("h-1.5 min-w-20 rounded-full", &parts, split.total())]
            };
            Cell::plain(ui.title_of(name)).drawn(move |ui| boxed("grid gap-0.5", draw(ui)))
        })
        .number(ALLOCATED.1, 6, part(|split| split.allocated))
        .number(OFFERED.1, 6, part(|split| split.offered))
        .number(RESERVED.1, 7, move |_, (name, split)| {
            Cell::amount(*name, knows_reservations.then_some(split.reserved_idle))
        })
        .number(
            if knows_reservations { FREE.1 } else { "Idle" },
            6,
            part(if knows_reservations { |split| split.free } else { Split::idle }),
        )
        .number("Total", 6, part(Split::total))
        .when_empty("No agent lists any resources.")
        .card_with(Vec::new(), vec![legend(&[ALLOCATED, OFFERED, RESERVED, FREE])])
}
