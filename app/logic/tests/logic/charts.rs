use model::history::{Span, Timeline};
use model::words::Zone;
use offerscope_app_logic::chart::{Axis, Chart, Line, Unit, outlines};
use offerscope_app_logic::look::Paint;

fn with_gap() -> (Axis, Chart) {
    let range = Span { from: 0, to: 1000 };
    let gaps = vec![Span { from: 300, to: 600 }];
    let timeline = Timeline { range, recorded: range, times: vec![0, 200, 600, 800], gaps, ..Timeline::default() };
    let line =
        Line { label: "", paint: Paint::Allocated, is_area: false, values: vec![Some(4), Some(2), Some(0), None] };
    (Axis::of(&timeline), Chart { key: String::new(), title: "".into(), unit: Unit::Count, lines: vec![line] })
}

#[test]
fn nothing_is_drawn_over_a_gap_or_an_unknown_value() {
    let (axis, chart) = with_gap();
    assert_eq!(outlines(&chart, &axis)[0].path, "M0 0V0H200V50H300M600 100V100H800");
}

#[test]
fn zero_unknown_and_unobserved_read_apart() {
    let (axis, chart) = with_gap();
    let readings = [250, 400, 700, 900].map(|time| chart.reading(&chart.lines[0], axis.place_of(time)));
    assert_eq!(readings, ["2", "not observed", "0", "unknown"]);
}

#[test]
fn ticks_fall_on_round_times() {
    let axis = Axis { range: Span { from: 86_000_000, to: 87_500_000 }, ..Axis::default() };
    let labels: Vec<_> = axis.ticks(Zone::UTC).into_iter().map(|tick| tick.label).collect();
    assert_eq!(labels, ["23:55", "1970-01-02", "00:05", "00:10", "00:15"]);
}
