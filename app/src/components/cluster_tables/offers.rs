//! What the master has outstanding: offers and operations.

use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use model::cluster::{Author, FrameworkId, Offer, Operation};
use model::text;
use model::words::Text;

pub fn offers_table(ui: &Ui, wanted: impl Fn(FrameworkId, &Offer) -> bool) -> Table<(FrameworkId, usize)> {
    let all = ui.live_frameworks().flat_map(|(id, one)| (0..one.offers.len()).map(move |place| (id, place)));
    fn offer<'a>(ui: &'a Ui, &(framework, place): &(FrameworkId, usize)) -> &'a Offer {
        &ui.frameworks[framework].offers[place]
    }
    let rows = all.filter(|row| wanted(row.0, offer(ui, row))).collect_vec();
    Table::new(ui, "Outstanding offers", "offers-", rows)
        .name("Framework", 12, |ui, row| Cell::prose(ui, row.0))
        .name("Role", 10, |ui, row| offer(ui, row).role.map_or_else(Cell::unknown, |role| Cell::prose(ui, role)))
        .name("Agent", 12, |ui, row| Cell::agent(ui, Some(offer(ui, row).agent)))
        .amounts(&ui.resource_names(), |ui, row, name| Some(ui.amount(offer(ui, row).resources, name)))
        .text("Id", 20, |ui, row| Cell::plain(&offer(ui, row).id))
        .optional()
}

pub fn operations_table(ui: &Ui, wanted: impl Fn(&Operation) -> bool) -> Table<Operation> {
    Table::new(ui, "Operations", "operations-", ui.operations.iter().filter(|one| wanted(one)).cloned().collect_vec())
        .name("Type", 9, |_, one| Cell::plain(&one.action))
        .name("State", 8, |_, one| Cell::plain(&one.state))
        .name("Id", 10, |_, one| one.id.as_ref().map_or_else(|| Cell::muted("none"), Cell::plain))
        .name("Agent", 10, |ui, one| Cell::agent(ui, one.agent))
        .text("Made by", 18, |ui, one| match &one.author {
            Author::Operator => Cell::plain("an operator"),
            Author::Framework(id) => Cell::prose(ui, *id),
            Author::Unlisted(id) => Cell::prose(ui, text!["Orphaned: only the id is known, ", Text::code(id)]),
        })
        .text("Resources", 16, |ui, one| Cell::plain(ui.say_all(&one.amounts)))
}
