//! The header and the rows.

use crate::components::bars::BarView;
use crate::components::flow::{Each, Present, part};
use crate::components::links::Link;
use crate::components::prose::FixedProse;
use crate::data::Derived;
use crate::router::bring_into_view;
use leptos::html::Div;
use leptos::prelude::*;
use logic::table::{Arrangement, DrawnCell, DrawnRow, Heading, Rows, Style};
use queries::routing::Destination;
use std::ops::Range;
use std::sync::Arc;
use web_sys::Element;

/// The most of the window's height that a windowed table takes.
pub const WINDOWED_HEIGHT: &str = "72vh";
const SHARE_OF_SCREEN: f64 = 0.72;
/// The height of a windowed row in `style/components.css`.
const ROW_REM: f64 = 2.5;
/// Browsers cap the height of an element. Past this, a row that is out of view takes less than its height.
const TALLEST_REM: f64 = 400_000.0;
/// Rows come and go this many at a time.
const BLOCK: usize = 6;

/// Keeps the row that has the focus where it is on screen, while rows come and go above it.
#[derive(Clone, PartialEq)]
struct Anchor {
    /// Its key and its place.
    row: Option<(String, usize)>,
    /// In pixels: where the frame is scrolled to, and where it should be.
    scrolled: f64,
    top: f64,
}

impl Anchor {
    fn top_for(&self, next: &Self, row_height: f64) -> Option<f64> {
        let ((key, place), (next_key, next_place)) = self.row.as_ref().zip(next.row.as_ref())?;
        let moved = (*next_place as f64 - *place as f64) * row_height;
        (key == next_key && self.scrolled == next.scrolled).then_some((self.top + moved).max(0.0))
    }
}

#[component]
pub fn Body(
    label: Signal<String>,
    prefix: &'static str,
    rows: Derived<Rows>,
    arrangement: Memo<Arrangement>,
    stacks: bool,
) -> impl IntoView {
    let (frame, scrolled, rem) = (NodeRef::<Div>::new(), RwSignal::new(0.0), rem());
    let (length, is_windowed) = (rows.show(|_, rows| rows.len()), rows.show(|_, rows| rows.is_windowed()));
    let pitch = move || ROW_REM.min(TALLEST_REM / length.get() as f64);
    let focused = RwSignal::new(None::<String>);
    let place = rows.show(move |_, rows| rows.place_of(focused.read().as_ref()?));
    let anchor = Memo::new(move |last: Option<&Anchor>| {
        let now = Anchor { row: focused.get().zip(place.get()), scrolled: scrolled.get(), top: scrolled.get() };
        Anchor { top: last.and_then(|last| last.top_for(&now, rem * pitch())).unwrap_or(now.top), ..now }
    });
    Effect::watch(
        move || anchor.get(),
        move |now, last, _| {
            let has_moved = last
                .and_then(|last| last.row.as_ref())
                .zip(now.row.as_ref())
                .is_some_and(|(then, now)| then.0 == now.0 && then.1 != now.1);
            let top = now.top;
            if has_moved {
                request_animation_frame(move || match frame.try_get_untracked().flatten() {
                    Some(frame) if is_windowed.get_untracked() => frame.set_scroll_top(top as i32),
                    _ => {
                        _ = document()
                            .query_selector("[data-row] :focus-visible")
                            .ok()
                            .flatten()
                            .inspect(bring_into_view)
                    }
                });
            }
        },
        false,
    );
    let window = Memo::new(move |_| match is_windowed.get() {
        true => rows_in_view((anchor.read().top / rem / pitch()) as usize, length.get(), rem),
        false => 0..length.get(),
    });
    let (header, drawn) = (rows.show(|_, rows| rows.header()), rows.show(move |_, rows| rows.drawn(window.get())));
    let spacer = move |rows: usize| {
        let height = format!("{}rem", rows as f64 * pitch());
        (rows > 0).then(|| view! { <tr aria-hidden="true"><td colspan="1" style:height=height></td></tr> })
    };

    let order = Memo::new(move |_| arrangement.with(|now| (now.filter.clone(), now.sort.clone())));
    Effect::watch(
        move || order.get(),
        move |_, _, _| frame.get_untracked().map(|frame| frame.set_scroll_top(0)),
        false,
    );

    view! {
        <div node_ref=frame tabindex="0" role="group" aria-label=move || format!("Rows of {}", label.read())
            data-frame=format!("{prefix}rows") class="relative overflow-auto [overflow-anchor:none]"
            style:max-height=move || if is_windowed.get() { WINDOWED_HEIGHT } else { "none" }
            on:scroll=move |event| scrolled.set(event_target::<Element>(&event).scroll_top().into())>
            <table class="data-table" class:windowed=is_windowed class:stacked=move || stacks && !is_windowed.get() aria-label=label aria-rowcount=move || length.get() + 1
                style=("--least-width", move || format!("{}rem", header.read().least_width))
                style=("--phone-width", move || format!("{}rem", header.read().width_on_phones))>
                <thead>
                    <tr aria-rowindex="1">
                        <Each items=part(header, |header| header.headings.clone()) key=|one| one.id.clone() let:heading>
                            <ColumnHeading heading prefix />
                        </Each>
                    </tr>
                </thead>
                <tbody>
                    {move || spacer(window.get().start)}
                    <Each items=drawn key=|row| row.key.clone() let:row><Row row focused /></Each>
                    {move || spacer(length.get().saturating_sub(window.get().end))}
                </tbody>
            </table>
        </div>
    }
    .into_any()
}

/// With a few rows beyond both edges, for the keyboard to move to.
fn rows_in_view(top: usize, length: usize, rem: f64) -> Range<usize> {
    let screen = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) / rem;
    let top = top.min(length.saturating_sub(1));
    let bottom = top + (screen * SHARE_OF_SCREEN / ROW_REM) as usize + 2;
    top.saturating_sub(2) / BLOCK * BLOCK..bottom.next_multiple_of(BLOCK).min(length)
}

fn rem() -> f64 {
    let size =
        || window().get_computed_style(&document().document_element()?).ok()??.get_property_value("font-size").ok();
    size().map(|size| js_sys::parse_float(&size)).filter(|pixels| *pixels > 0.0).unwrap_or(16.0)
}

fn classes(style: Style, is_on_phones: bool) -> String {
    let alignment = match style {
        Style::Text | Style::Remark | Style::Picture => "text-left",
        Style::Name => "text-left [td&]:whitespace-nowrap",
        Style::Number => "text-right [td&]:whitespace-nowrap",
        Style::Mark => "text-center",
    };
    format!("{alignment}{}", if is_on_phones { "" } else { " max-sm:hidden" })
}

#[component]
fn ColumnHeading(heading: Memo<Heading>, prefix: &'static str) -> impl IntoView {
    let direction =
        move |falling, rising| heading.read().is_descending.map(|it_is| if it_is { falling } else { rising });
    let title = move || format!("{}{}", heading.read().title, direction(" ↓", " ↑").unwrap_or_default());
    let sorted =
        move || heading.read().next_sort.as_ref().map(|sort| Destination::Here(Arrangement::sorting(prefix, sort)));
    view! {
        <th scope="col" class=part(heading, |heading| classes(heading.style, heading.is_on_phones))
            style=("--width", part(heading, |heading| heading.width.map_or("auto".to_owned(), |rem| format!("{rem}rem"))))
            aria-sort=move || direction("descending", "ascending")>
            <Present value=sorted fallback=move || title let:to>
                <Link class="hover:text-ink" to>{title}</Link>
            </Present>
        </th>
    }
}

/// A cell is its own key: one that changes is replaced, and the rest stay as they are.
#[component]
fn Row(row: Memo<DrawnRow>, focused: RwSignal<Option<String>>) -> impl IntoView {
    view! {
        <tr data-row="" aria-rowindex=move || row.read().place + 2
            on:focusin=move |_| focused.set(Some(row.read_untracked().key.clone())) on:focusout=move |_| _ = focused.try_set(None)>
            <For each=move || row.read().cells.clone() key=Arc::clone children=|cell| draw(&cell) />
        </tr>
    }
}

fn draw(cell: &DrawnCell) -> AnyView {
    let words = view! { <FixedProse text=cell.sentence.clone() /> };
    let content = match (cell.bar.clone(), cell.style) {
        (Some(bar), Style::Picture) => view! { <BarView bar /> }.into_any(),
        (Some(bar), style) => {
            let class = if style.wraps() { "grid min-w-20 grid-cols-1 gap-0.5 text-xs" } else { "grid gap-0.5" };
            view! { <div class=class><span class="words">{words}</span><BarView bar shape="h-1 rounded-full" /></div> }
                .into_any()
        }
        (None, Style::Text) => view! { <div class="words">{words}</div> }.into_any(),
        (None, Style::Remark) => view! { <div class="words text-xs text-muted">{words}</div> }.into_any(),
        (None, _) => words.into_any(),
    };
    let indent = (cell.depth > 0).then(|| format!("{}rem", cell.depth.min(6) as f64 * 0.9));
    view! {
        <td class=classes(cell.style, cell.is_on_phones) data-heading=cell.heading.clone() title=cell.title.clone() style:text-indent=indent>{content}</td>
    }
    .into_any()
}
