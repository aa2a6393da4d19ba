//! The charts of the cluster, and of one role, framework or agent.

use super::{Chart, Line, Unit};
use crate::look::Paint;
use crate::page_text::PageText;
use model::cluster::{CPUS, MEM, NameId};
use model::history::{Measure, Series, Timeline};
use model::words::Sort;

fn area(label: &'static str, paint: Paint, values: Vec<Option<i64>>) -> Line {
    Line { label, paint, is_area: true, values }
}

fn stroke(label: &'static str, paint: Paint, values: Vec<Option<i64>>) -> Line {
    Line { label, paint, is_area: false, values }
}

/// Lines that never have a value are left out, and so is a chart that has no other.
fn chart(key: String, title: PageText, unit: Unit, mut lines: Vec<Line>) -> Option<Chart> {
    lines.retain(|line| line.values.iter().any(Option::is_some));
    (!lines.is_empty()).then_some(Chart { key, title, unit, lines })
}

pub fn capacity(timeline: &Timeline, name: NameId, title: &str) -> Option<Chart> {
    let series = timeline.of_cluster()?;
    let part = |paint: Paint, measure| area(paint.label(), paint, series.of_measure(measure));
    let stranded = part(Paint::Stranded, Measure::Stranded(name));
    let idle = if stranded.values.iter().any(Option::is_some) { Paint::Usable } else { Paint::Idle };
    let lines = vec![
        part(Paint::Allocated, Measure::Allocated(name)),
        part(Paint::Offered, Measure::Offered(name)),
        part(idle, Measure::Usable(name)),
        stranded,
    ];
    chart(title.to_owned(), title.into(), Unit::Amount(name), lines).filter(|chart| chart.top() > 0)
}

pub fn agents(timeline: &Timeline) -> Option<Chart> {
    let series = timeline.of_cluster()?;
    let lines = vec![
        area("Registered", Paint::Usable, series.of_measure(Measure::Agents)),
        area("Unreachable", Paint::Dropped, series.of_measure(Measure::UnreachableAgents)),
    ];
    chart("agents".to_owned(), "Agents".into(), Unit::Count, lines)
}

pub fn failures(timeline: &Timeline) -> Option<Chart> {
    // A rate is known at the end of its step, and is drawn from the start.
    let rates = timeline.rates(&timeline.of_cluster()?.of_measure(Measure::Failures));
    let values = rates.iter().skip(1).chain(rates.last()).copied().collect();
    chart(
        "failures".to_owned(),
        "Task failures".into(),
        Unit::PerMinute,
        vec![area("Failures", Paint::Dropped, values)],
    )
}

/// The most telling one first. `title` is given each chart's subject.
pub fn of_thing(series: &Series, name: NameId, title: impl Fn(Unit) -> PageText) -> Vec<Chart> {
    let Some(thing) = &series.of else { return Vec::new() };
    let of = |measure| series.of_measure(measure);
    let quota = || {
        vec![
            area("Consumed", Paint::Consumed, of(Measure::Consumed(name))),
            stroke("Guarantee", Paint::Guarantee, of(Measure::Guarantee(name))),
            stroke("Limit", Paint::Limit, of(Measure::Limit(name))),
        ]
    };
    let offers = || {
        vec![
            area("Sent", Paint::Declined, of(Measure::OffersSent)),
            stroke("Accepted", Paint::Accepted, of(Measure::OffersAccepted)),
        ]
    };
    let shares = || {
        vec![
            stroke("CPU", Paint::Allocated, of(Measure::PercentAllocated(CPUS))),
            stroke("Memory", Paint::Offered, of(Measure::PercentAllocated(MEM))),
        ]
    };
    let charts = match thing.sort {
        Sort::Role => vec![(Unit::Amount(name), quota())],
        Sort::Framework => {
            let allocated = area("Allocated", Paint::Allocated, of(Measure::Allocated(name)));
            vec![(Unit::PerMinute, offers()), (Unit::Amount(name), vec![allocated])]
        }
        Sort::Agent => vec![(Unit::Percent, shares())],
    };
    charts
        .into_iter()
        .filter_map(|(unit, lines)| chart(format!("{} {unit:?}", thing.id), title(unit), unit, lines))
        .collect()
}
