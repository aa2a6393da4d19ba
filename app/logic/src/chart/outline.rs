//! Lines as SVG paths. Each value is a step, and nothing is drawn over time that was not observed.

use super::{Axis, Chart};
use crate::look::Paint;
use itertools::Itertools;
use model::history::Span;

pub const WIDTH: f64 = 1000.0;
pub const HEIGHT: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub paint: Paint,
    pub is_area: bool,
    pub path: String,
}

struct Step {
    span: Span,
    floor: i64,
    ceiling: i64,
}

pub fn outlines(chart: &Chart, axis: &Axis) -> Vec<Outline> {
    let (spans, top) = (observed_spans(axis), chart.top().max(1));
    let mut floors = vec![0_i64; spans.len()];
    let x = |time| (axis.fraction(time) * WIDTH * 10.0).round() / 10.0;
    let y = |value: i64| ((1.0 - value as f64 / top as f64) * HEIGHT * 10.0).round() / 10.0;
    let outline = |line: &super::Line| {
        let steps = spans.iter().zip(&mut floors).enumerate().filter_map(|(place, (&span, stacked))| {
            let floor = if line.is_area { *stacked } else { 0 };
            let ceiling = floor.saturating_add(line.at(place)?);
            *stacked = if line.is_area { ceiling } else { *stacked };
            Some(Step { span, floor, ceiling })
        });
        let steps = steps.collect_vec();
        let run = |run: &[Step]| {
            let upper = run.iter().map(|step| format!("V{}H{}", y(step.ceiling), x(step.span.to))).join("");
            let lower = run.iter().rev().map(|step| format!("V{}H{}", y(step.floor), x(step.span.from))).join("");
            let closing = if line.is_area { lower + "Z" } else { String::new() };
            format!("M{} {}{upper}{closing}", x(run[0].span.from), y(run[0].ceiling))
        };
        let path = steps.chunk_by(|one, next| one.span.to == next.span.from).map(run).collect();
        Outline { paint: line.paint, is_area: line.is_area, path }
    };
    chart.lines.iter().map(outline).collect()
}

/// For each time, until the next one or until a gap.
fn observed_spans(axis: &Axis) -> Vec<Span> {
    let ends = axis.times.iter().skip(1).copied().chain([axis.range.to]);
    let span = |(&from, next): (&i64, i64)| {
        let gap = axis.unobserved.get(axis.unobserved.partition_point(|gap| gap.to <= from));
        Span { from, to: gap.map_or(next, |gap| gap.from.max(from).min(next)) }
    };
    axis.times.iter().zip(ends).map(span).collect()
}
