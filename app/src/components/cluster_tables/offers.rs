//! What the master has outstanding: offers and operations.

use crate::components::table::DataTable;
use crate::data::Derived;
use itertools::Itertools;
use leptos::prelude::*;
use logic::table::{Cell, Table, TableBuilder};
use model::cluster::{Author, FrameworkId, Offer, Operation};
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;

#[component]
pub fn OffersTable(table: Derived<Table>, #[prop(optional)] only_with_rows: bool) -> impl IntoView {
    view! { <DataTable label="Outstanding offers" prefix="offers-" table only_with_rows /> }
}

#[component]
pub fn OperationsTable(table: Derived<Table>) -> impl IntoView {
    view! { <DataTable label="Operations" prefix="operations-" table only_with_rows=true /> }
}

pub struct OfferRow {
    framework: FrameworkId,
    offer: Offer,
}

pub fn offers_table(snapshot: &Snapshot, wanted: impl Fn(FrameworkId, &Offer) -> bool) -> TableBuilder<OfferRow> {
    let all = snapshot.cluster.live_frameworks().flat_map(|(id, one)| one.offers.iter().map(move |offer| (id, offer)));
    let rows = all.filter(|&(framework, offer)| wanted(framework, offer));
    build_offers(snapshot, rows.map(|(framework, offer)| OfferRow { framework, offer: offer.clone() }).collect())
}

fn build_offers(snapshot: &Snapshot, rows: Vec<OfferRow>) -> TableBuilder<OfferRow> {
    Table::of(snapshot, rows, |_, row: &OfferRow| row.offer.id.clone())
        .name("framework", "Framework", 12, |snapshot, row| Cell::prose(snapshot, row.framework))
        .name("role", "Role", 10, |snapshot, row| {
            row.offer.role.map_or_else(Cell::unknown, |role| Cell::prose(snapshot, role))
        })
        .name("agent", "Agent", 12, |snapshot, row| Cell::agent(snapshot, Some(row.offer.agent)))
        .amounts(&snapshot.resource_names(), |snapshot, row, name| {
            Some(snapshot.cluster.amount(row.offer.resources, name))
        })
        .text("id", "Id", 20, |_, row| Cell::plain(&row.offer.id))
        .optional()
}

pub fn operations_table(snapshot: &Snapshot, wanted: &dyn Fn(&Operation) -> bool) -> Table {
    let rows = snapshot.cluster.operations.iter().filter(|one| wanted(one)).cloned().collect_vec();
    let key = |snapshot: &Snapshot, one: &Operation| {
        format!("{:?} {} {:?}", one.id, one.action, one.agent.map(|agent| snapshot.cluster.mesos_id(agent)))
    };
    Table::of(snapshot, rows, key)
        .name("type", "Type", 9, |_, one| Cell::plain(&one.action))
        .name("state", "State", 8, |_, one| Cell::plain(&one.state))
        .name("id", "Id", 10, |_, one| one.id.as_ref().map_or_else(|| Cell::muted("none"), Cell::plain))
        .name("agent", "Agent", 10, |snapshot, one| Cell::agent(snapshot, one.agent))
        .text("made_by", "Made by", 18, |snapshot, one| match &one.author {
            Author::Operator => Cell::plain("an operator"),
            Author::Framework(id) => Cell::prose(snapshot, *id),
            Author::Unlisted(id) => Cell::prose(snapshot, text!["Orphaned: only the id is known, ", Text::code(id)]),
        })
        .text("resources", "Resources", 16, |snapshot, one| Cell::plain(snapshot.cluster.say_all(&one.amounts)))
        .filed_by_resource("", |_, one, name| Cell::amount(name, Some(one.amounts.get(name))))
        .build()
}
