//! A framework's offers, as cells of the list.

use logic::table::Cell;
use model::cluster::{FrameworkId, OfferCounts};
use model::flow::{Age, Figures, say_rate};
use model::snapshot::Snapshot;
use model::words::duration;

fn figures(snapshot: &Snapshot, id: FrameworkId) -> Figures {
    snapshot.report.flow.figures(id, snapshot.read_at)
}

pub fn rate(part: fn(OfferCounts<f64>) -> f64) -> impl Fn(&Snapshot, &FrameworkId) -> Cell {
    move |snapshot, &id| match figures(snapshot, id).per_minute.map(part) {
        None => Cell::unknown(),
        Some(0.0) => Cell::count(Some(0)),
        Some(rate) => Cell::plain(say_rate(rate)).valued((rate * 10.0).round() / 10.0),
    }
}

pub fn last_offer(snapshot: &Snapshot, &id: &FrameworkId) -> Cell {
    age(figures(snapshot, id).since_last_offer)
}

pub fn oldest_offer(snapshot: &Snapshot, &id: &FrameworkId) -> Cell {
    if snapshot.cluster.frameworks[id].offers.is_empty() {
        Cell::muted("none")
    } else {
        age(figures(snapshot, id).oldest_offer)
    }
}

/// Those of all of its roles.
pub fn decline_filters(Snapshot { cluster, .. }: &Snapshot, &id: &FrameworkId) -> Cell {
    let roles = cluster.frameworks[id].subscriptions.iter().map(|one| &cluster.roles[one.role]);
    Cell::count(roles.map(|role| role.filters.map(|filters| filters as usize)).sum())
}

fn age(age: Option<Age>) -> Cell {
    age.map_or_else(Cell::unknown, |Age { ms, is_at_least }| {
        Cell::plain(format!("{}{}", if is_at_least { "≥ " } else { "" }, duration(ms))).valued((ms / 1000) as f64)
    })
}
