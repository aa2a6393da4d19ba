use crate::components::bars::Legend;
use crate::components::table::DataTable;
use crate::data::Derived;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::table::{Cell, Table, title_with_unit};
use model::cluster::{Cluster, Milli, NameId};
use model::rollups::Split;
use model::snapshot::Snapshot;
use std::collections::BTreeMap;

/// Every resource, in four parts that add up to its total.
#[component]
pub fn CapacityTable(splits: Derived<BTreeMap<NameId, Split>>) -> impl IntoView {
    view! {
        <DataTable label="Every resource" prefix="resources-" table=splits.map(|snapshot, splits| table(snapshot, splits))>
            <Legend paints=vec![Paint::Allocated, Paint::Offered, Paint::ReservedIdle, Paint::Free] />
        </DataTable>
    }
}

/// Heads a row of amounts. In a file it gives their unit, since each row has its own.
pub fn resource_cell(cluster: &Cluster, name: NameId) -> Cell {
    Cell::plain(cluster.title_of(name)).filed_as(title_with_unit(cluster.title_of(name), name))
}

fn table(snapshot: &Snapshot, splits: &BTreeMap<NameId, Split>) -> Table {
    let part = |amount: fn(&Split) -> Milli| {
        move |_: &Snapshot, (name, split): &(NameId, Split)| Cell::amount(*name, Some(amount(split)))
    };
    let knows_use = snapshot.cluster.knows_reservation_use();
    let rows: Vec<_> = splits.clone().into_iter().collect();
    Table::of(snapshot, rows, |snapshot, &(name, _)| snapshot.cluster.resource_name(name).to_owned())
        .name("resource", "Resource", 6, |snapshot, &(name, split)| {
            let parts = [
                (Paint::Allocated, split.allocated),
                (Paint::Offered, split.offered),
                (Paint::ReservedIdle, split.reserved_idle),
                (Paint::Free, split.free),
            ];
            resource_cell(&snapshot.cluster, name).with_bar(Bar::new(parts, split.total()))
        })
        .number("allocated", "Allocated", 5, part(|split| split.allocated))
        .number("on_offer", "On offer", 5, part(|split| split.offered))
        .number("reserved_idle", "Reserved, idle", 5, move |_, (name, split)| {
            Cell::amount(*name, knows_use.then_some(split.reserved_idle))
        })
        .number("free", "Free", 5, part(|split| split.free))
        .only_if(knows_use)
        .number("idle", "Idle", 5, part(Split::idle))
        .only_if(!knows_use)
        .number("total", "Total", 5, part(Split::total))
        .when_empty("No agent lists any resources.")
        .build()
}
