//! A timeline's axis and cursor, which all of its rows share.

use crate::components::flow::{Each, part};
use crate::data::use_data;
use crate::router::use_router;
use crate::zone::zone;
use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use logic::chart::Axis;
use model::cluster::Timestamp;
use model::history::{Span, Timeline};
use model::moment::{Moment, TypedTime};
use model::words::Thing;
use queries::routing::params::{AtMoment, Range};
use queries::routing::{Destination, Page};
use queries::tab::server::RecallTimeline;
use std::sync::Arc;

/// A shorter drag, as a part of the width, is a click.
const LEAST_DRAG: f64 = 0.01;

pub type Recalled = Arc<Timeline>;

pub fn timeline_of(Range { from, to }: Range, of: Option<Thing>) -> Option<RecallTimeline> {
    Some(RecallTimeline { from, to, of })
}

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub axis: Memo<Axis>,
    /// Where the pointer or the keyboard is.
    cursor: RwSignal<Option<Timestamp>>,
    drag_start: RwSignal<Option<Timestamp>>,
    /// The time whose values are read out.
    pub time: Memo<Timestamp>,
}

pub fn provide_scale(timeline: Memo<Recalled>) {
    let (data, cursor) = (use_data(), RwSignal::new(None));
    let axis = Memo::new(move |_| Axis::of(&timeline.read()));
    let time = Memo::new(move |_| {
        let Timeline { range, recorded, .. } = **timeline.read();
        let shown = data.past_time().filter(|time| (range.from..=range.to).contains(time));
        cursor.get().or(shown).unwrap_or(range.to.min(recorded.to))
    });
    provide_context(Scale { axis, cursor, drag_start: RwSignal::new(None), time });
}

impl Scale {
    pub fn left(self, time: Timestamp) -> String {
        format!("{:.2}%", self.axis.read().fraction(time) * 100.0)
    }

    pub fn width(self, Span { from, to }: Span) -> String {
        self.axis.with(|axis| format!("{:.2}%", (axis.fraction(to) - axis.fraction(from)).abs() * 100.0))
    }
}

/// The times under the rows below it, and the one that they read out.
#[component]
pub fn Ruler() -> impl IntoView {
    let scale = expect_context::<Scale>();
    view! {
        <div class="time-row text-xs text-muted tabular-nums">
            <span data-reading>{move || zone().exact(scale.time.get())}</span>
            <div class="@container relative h-4 overflow-hidden" aria-hidden="true">
                <Each items=part(scale.axis, |axis| axis.ticks(zone())) key=|tick| tick.time.to_string() let:tick>
                    <span class="absolute border-l border-edge pl-1 whitespace-nowrap @max-lg:even:hidden"
                        style:left=move || scale.left(tick.read().time)>
                        {part(tick, |tick| tick.label.clone())}
                    </span>
                </Each>
            </div>
        </div>
    }
}

/// The part of a row that lies on the axis. It shows gaps and the cursor, zooms on a drag, and opens a moment on a click.
#[component]
pub(super) fn Track(
    class: &'static str,
    /// With a name it is a stop of the keyboard, which reads out `value`.
    #[prop(optional, into)]
    label: Signal<Option<String>>,
    #[prop(optional, into)] value: Signal<String>,
    /// The moment to open for a time, given how far a pointer may miss.
    #[prop(optional)]
    moment: Option<Callback<(Timestamp, i64), Timestamp>>,
    children: Children,
) -> impl IntoView {
    let (scale, data, router, area) = (expect_context::<Scale>(), use_data(), use_router(), NodeRef::<Div>::new());
    let Scale { axis, cursor, drag_start, time } = scale;
    let time_of = move |event: &PointerEvent| {
        let edges = area.get_untracked()?.get_bounding_client_rect();
        Some(axis.read_untracked().time_at((f64::from(event.client_x()) - edges.left()) / edges.width()))
    };
    let open = move |time| {
        if untrack(|| data.can_travel()) {
            let slack = (axis.read_untracked().range.length() as f64 * LEAST_DRAG) as i64;
            let time = moment.map_or(time, |moment| untrack(|| moment.run((time, slack))));
            router.go(Destination::here(AtMoment { at: Moment::at(time) }));
        }
    };
    let zoom = move |one: Timestamp, other: Timestamp| {
        let range = Range { from: Some(TypedTime::At(one.min(other))), to: Some(TypedTime::At(one.max(other))) };
        let is_here = router.route.read_untracked().page == Page::Timeline;
        router.go(if is_here { Destination::here(range) } else { Page::Timeline.with(range).into() });
    };
    let press = move |event: PointerEvent| {
        if event.button() == 0 {
            let _ = area.get_untracked().map(|area| area.set_pointer_capture(event.pointer_id()));
            drag_start.set(time_of(&event));
        }
    };
    let release = move |event: PointerEvent| {
        let Some((start, end)) = drag_start.write().take().zip(time_of(&event)) else { return };
        let dragged = axis.with_untracked(|axis| (axis.fraction(end) - axis.fraction(start)).abs());
        if dragged < LEAST_DRAG { open(end) } else { zoom(start, end) }
    };
    let on_key = move |key: KeyboardEvent| {
        let (axis, now) = (axis.get_untracked(), time.get_untracked());
        let step = |by| cursor.set(Some(axis.step(now, by)));
        match &*key.key() {
            "ArrowLeft" => step(-1),
            "ArrowRight" => step(1),
            "Home" => step(isize::MIN),
            "End" => step(isize::MAX),
            "+" | "=" => zoom(now - axis.range.length() / 4, (now + axis.range.length() / 4).min(axis.range.to)),
            "Enter" => open(now),
            _ => return,
        }
        key.prevent_default();
    };
    let if_named = move |text: String| label.read().is_some().then_some(text);
    let dragged = move || drag_start.get().zip(cursor.get()).map(|(a, b)| Span { from: a.min(b), to: a.max(b) });
    let gaps = move || {
        let gap = |&span: &Span| {
            view! { <span class="unobserved absolute inset-y-0 min-w-px" data-gap style:left=scale.left(span.from) style:width=scale.width(span) /> }
        };
        axis.get().unobserved.iter().map(gap).collect_view()
    };
    view! {
        <div node_ref=area class=format!("relative cursor-crosshair touch-pan-y rounded-xs bg-page select-none {class}")
            aria-label=label role=move || if_named("slider".to_owned()) tabindex=move || if_named("0".to_owned())
            aria-valuenow=move || if_named(format!("{:.0}", axis.read().fraction(time.get()) * 100.0))
            aria-valuetext=move || label.get().map(|_| format!("{}: {}", zone().exact(time.get()), value.read()))
            on:pointerdown=press on:pointerup=release on:pointercancel=move |_| drag_start.set(None)
            on:pointermove=move |event| cursor.set(time_of(&event)) on:pointerleave=move |_| cursor.set(None)
            on:keydown=on_key on:blur=move |_| cursor.set(None)>
            {children()}
            {gaps}
            {move || dragged().map(|span| view! {
                <span class="absolute inset-y-0 bg-veil opacity-50" style:left=scale.left(span.from) style:width=scale.width(span) />
            })}
            <span class="absolute inset-y-0 w-px bg-ink" style:left=move || scale.left(time.get())
                hidden=move || cursor.read().is_none() && data.past_time() != Some(time.get()) />
        </div>
    }
    .into_any()
}
