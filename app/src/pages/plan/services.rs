//! What a plan does to each service.

use logic::look::Tone;
use logic::table::{Cell, Table};
use model::plan::Impact;
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::words::count;
use queries::links;

/// With the number of its batch, if the plan has batches.
pub type Row = (Option<usize>, Impact);

pub fn services_table(snapshot: &Snapshot, rows: Vec<Row>) -> Table {
    let has_batches = rows.iter().any(|(batch, _)| batch.is_some());
    let key = |Snapshot { cluster, .. }: &Snapshot, (batch, one): &Row| {
        format!("{batch:?} {} {}", cluster.frameworks[one.framework].id, one.name)
    };
    let page = |snapshot: &Snapshot, one: &Impact| {
        links::service(&one.name, Some(framework_key(&snapshot.cluster, one.framework)))
    };
    Table::of(snapshot, rows, key)
        .name("service", "Service", 12, move |snapshot, (_, one)| Cell::plain(&one.name).linked(page(snapshot, one)))
        .number("batch", "Batch", 4, |_, (batch, _)| Cell::count(*batch))
        .only_if(has_batches)
        .number("running", "Running", 5, |_, (_, one)| Cell::count(Some(one.running)))
        .number("down", "Stop", 4, |_, (_, one)| Cell::count(Some(one.down)))
        .number("stuck", "Stay down", 6, |_, (_, one)| match one.stuck {
            Some(stuck @ 1..) => {
                Cell::badge(if one.is_certain { Tone::Bad } else { Tone::Warn }, count(stuck)).valued(stuck as f64)
            }
            other => Cell::count(other),
        })
        .text("then", "Then", 32, |snapshot, (_, one)| Cell::prose(snapshot, one.outlook()))
        .build()
}
