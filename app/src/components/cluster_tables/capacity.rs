use crate::components::bars::Legend;
use crate::components::table::DataTable;
use crate::data::Derived;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::table::{Cell, Table, title_with_unit};
use model::cluster::{Cluster, Milli, NameId};
use model::rollups::{Capacity, CapacityRow, Split};
use model::snapshot::Snapshot;

/// Every resource, in four parts that add up to its total.
#[component]
pub fn CapacityTable(capacity: Derived<Capacity>) -> impl IntoView {
    view! {
        <DataTable label="Every resource" prefix="resources-" table=capacity.map(|snapshot, capacity| table(snapshot, capacity))>
            <Legend paints=vec![Paint::Allocated, Paint::Offered, Paint::ReservedIdle, Paint::Free] />
        </DataTable>
    }
}

/// Heads a row of amounts. In a file it gives their unit, since each row has its own.
pub fn resource_cell(cluster: &Cluster, name: NameId) -> Cell {
    titled(cluster.title_of(name), name)
}

fn titled(title: &str, name: NameId) -> Cell {
    Cell::plain(title).filed_as(title_with_unit(title, name))
}

fn table(snapshot: &Snapshot, capacity: &Capacity) -> Table {
    let part = |amount: fn(&Split) -> Milli| {
        move |_: &Snapshot, row: &CapacityRow| Cell::amount(row.name, Some(amount(&row.split)))
    };
    let knows_use = snapshot.cluster.knows_reservation_use();
    Table::of(snapshot, capacity.rows().collect::<Vec<_>>(), |snapshot, row| row.key(&snapshot.cluster))
        .name("resource", "Resource", 6, |snapshot, row @ &CapacityRow { name, split, .. }| {
            let parts = [
                (Paint::Allocated, split.allocated),
                (Paint::Offered, split.offered),
                (Paint::ReservedIdle, split.reserved_idle),
                (Paint::Free, split.free),
            ];
            titled(&row.title(&snapshot.cluster), name).with_bar(Bar::new(parts, split.total()))
        })
        .number("allocated", "Allocated", 5, part(|split| split.allocated))
        .number("on_offer", "On offer", 5, part(|split| split.offered))
        .number("reserved_idle", "Reserved, idle", 5, move |_, row| {
            Cell::amount(row.name, knows_use.then_some(row.split.reserved_idle))
        })
        .number("free", "Free", 5, part(|split| split.free))
        .only_if(knows_use)
        .number("idle", "Idle", 5, part(Split::idle))
        .only_if(!knows_use)
        .number("total", "Total", 5, part(Split::total))
        .when_empty("No agent lists any resources.")
        .build()
}
