//! Scheduled maintenance, which is a plan and stops no offer.

use crate::components::prose::spoken;
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::{Ui, filtered};
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentId, Window};
use model::search::window_term;
use model::text;
use model::words::{Span, Text, duration, when};

pub fn maintenance(ui: &Ui, agent: AgentId) -> Option<String> {
    let window = ui.windows.get(ui.agents[agent].window? as usize)?;
    Some(match window.start {
        Some(start) if ui.now.is_some_and(|now| start <= now) => format!("Maintenance due {}", when(start, ui.now)),
        Some(start) => format!("Maintenance {}", when(start, ui.now)),
        None => "Maintenance planned".to_owned(),
    })
}

pub fn say_window(window: &Window) -> Text {
    let length = window.duration_ms.map_or(", with no end".to_owned(), |length| format!(", for {}", duration(length)));
    text![window.start.map_or("at no set time".into(), |start| Text::from(Span::Time(start))), length]
}

/// A machine that is down has no agent, so only this table shows it.
pub fn maintenance_table(ui: &Ui) -> AnyView {
    let names = |machines: &[String]| Text::list(machines.iter().map(String::as_str));
    Table::new(ui, "Maintenance", "windows-", (0..ui.windows.len()).collect_vec())
        .name("When", 12, |ui, &window| Cell::plain(spoken(ui, say_window(&ui.windows[window]))))
        .text("Machines", 24, move |ui, &window| {
            Cell::prose(ui, names(&ui.windows[window].machines)).linked(filtered(Page::Agents, window_term(window)))
        })
        .text("Down now", 20, move |ui, &window| match &ui.windows[window].down[..] {
            [] => Cell::muted("none"),
            down => Cell::prose(ui, names(down)),
        })
        .picture("Cost", 8, |_, &window| {
            Cell::plain("What if they go").linked(Page::Outage.route().with("hosts", window_term(window)))
        })
        .card_if_any()
}
