use crate::components::layout::{card, empty, footnote};
use crate::components::prose::words;
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::{Ui, filtered};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{PORTS, Quantities};
use model::rollups::Cause;
use model::words::{Text, percent, plural};

const LABEL: &str = "Stranded capacity";
const MOST_NAMED: usize = 2;

pub fn causes(ui: &Ui) -> AnyView {
    let Some(stranded) = &ui.report.stranded else {
        return card(
            LABEL,
            Vec::new(),
            vec![empty("Unknown: frameworks that this source does not show might use what is idle.")],
        );
    };
    let total = stranded.total().only(|name| name != PORTS);
    let names = total.iter().map(|(name, _)| name).collect_vec();
    let sum = total.iter().next().zip(ui.report.capacity.get(names.first().unwrap_or(&PORTS))).map(
        |((name, lost), split)| {
            let share = format!("{} of the {} that is idle", percent(lost, split.idle()), ui.say(name, split.idle()));
            footnote(words(format!(
                "In all {}: {share}. No connected framework could be offered it.",
                ui.say_all(&total)
            )))
        },
    );
    Table::new(ui, LABEL, "stranded-", stranded.by_cause())
        .text("Cause", 14, |_, row| Cell::plain(row.0.label()))
        .text("Agents", 7, agents)
        .amounts(&names, |_, row, name| Some(row.2.get(name)))
        .when_empty("None: some framework could be offered all that is idle.")
        .card_with(Vec::new(), sum.into_iter().collect())
}

fn agents(ui: &Ui, &(cause, number, _): &(Cause, usize, Quantities)) -> Cell {
    let list = filtered(Page::Agents, format!("stranded:{}", cause.name()));
    if number > MOST_NAMED {
        return Cell::plain(plural(number, "agent")).valued(number as f64).linked(list);
    }
    let parts = ui.report.stranded.iter().flat_map(|stranded| stranded.iter()).filter(|part| part.1 == cause);
    Cell::prose(ui, Text::join(parts.map(|part| part.0), ", ")).valued(number as f64)
}
