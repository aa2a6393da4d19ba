use super::say_share;
use crate::components::layout::{Tone, footnote};
use crate::components::prose::words;
use crate::components::table::{Cell, Table};
use crate::routing::Page;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::RoleId;
use model::words::Text;

/// The order in which the allocator serves roles.
pub fn queue(ui: &Ui) -> AnyView {
    let rule = if ui.policy.random_order {
        "This master sorts at random by weight, so only the guarantees' precedence holds."
    } else {
        "Roles under their guarantee go first, then the lowest weighted share at each level of the tree."
    };
    Table::new(ui, "Who is next", "queue-", ui.report.roles.queue.iter().cloned().enumerate().collect_vec())
        .name("Place", 4, |_, row| Cell::count(Some(row.0 + 1)))
        .name("Role", 12, |ui, (_, turn)| Cell::prose(ui, turn.role))
        .text("Because", 22, |ui, (_, turn)| match turn.owed {
            true => Cell::badge(Tone::Accent, "Under its guarantee"),
            false => Cell::plain(shares(ui, turn.role)),
        })
        .text("Frameworks, in order", 20, |ui, (_, turn)| {
            Cell::prose(ui, Text::list(ui.report.roles.usage[turn.role].frameworks.iter().copied()))
        })
        .text("First that can take an offer", 14, |ui, (_, turn)| match turn.taker {
            Some(framework) => Cell::prose(ui, framework),
            None => {
                Cell::plain("none: see why").linked(Page::Exclusions.route().with("role", &ui.roles[turn.role].name))
            }
        })
        .when_empty("Unknown: this source lacks the weights, the agents or any subscribed framework.")
        .card_with(Vec::new(), vec![footnote(words(rule))])
}

/// From the top of the tree down, as they are compared.
fn shares(ui: &Ui, role: RoleId) -> String {
    let share = |role: RoleId| say_share(ui, ui.report.roles.usage[role].share);
    let above =
        ui.lineage(role).skip(1).map(|role| format!("{} has {}; within it, ", ui.roles[role].name, share(role)));
    format!("{}share {}", above.collect_vec().into_iter().rev().join(""), share(role))
}
