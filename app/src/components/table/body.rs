//! The header and the rows. A long table draws only the blocks of rows that are in view.

use super::{Arranged, Column, Style};
use crate::components::layout::{boxed, loading};
use crate::components::prose::{maybe, words};
use leptos::html::Div;
use leptos::prelude::*;
use std::ops::Range;

/// Up to this many rows are all drawn, and may wrap.
const SHORT: usize = 60;
const BLOCK: usize = 6;
/// The most of the window's height that a windowed table takes.
const SHARE_OF_SCREEN: f64 = 0.72;
/// The height of a windowed row in `style/components.css`.
const ROW_REM: f64 = 2.5;
/// Browsers cap the height of an element. Past this, a row that is out of view takes less than its height.
const TALLEST_REM: f64 = 400_000.0;

pub(super) fn body(table: ReadSignal<Arranged>) -> AnyView {
    let (frame, scrolled) = (NodeRef::<Div>::new(), RwSignal::new(0.0));
    let length = Memo::new(move |_| table.read().order.len());
    let is_windowed = Memo::new(move |_| length.get() > SHORT);
    let pitch = move || ROW_REM.min(TALLEST_REM / length.get() as f64);
    let rem = rem();
    let blocks: Memo<Range<usize>> = Memo::new(move |_| {
        let all = length.get().div_ceil(BLOCK);
        if !is_windowed.get() {
            return 0..all;
        }
        let screen = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) / rem;
        let top = ((scrolled.get() / rem / pitch()) as usize).min(length.get() - 1);
        // A few rows beyond both edges, for the keyboard to move to.
        top.saturating_sub(2) / BLOCK
            ..(top + (screen * SHARE_OF_SCREEN / ROW_REM) as usize + 2).div_ceil(BLOCK).min(all)
    });
    let spacer = move |rows: usize| {
        let height = format!("{}rem", rows as f64 * pitch());
        (rows > 0).then(|| view! { <tr aria-hidden="true"><td colspan="1" style:height=height></td></tr> })
    };

    let arrangement = Memo::new(move |_| {
        let spec = &table.read().spec;
        (spec.ui.route.page.clone(), ["q", "sort"].map(|key| spec.setting(key).to_owned()))
    });
    Effect::watch(
        move || arrangement.get(),
        move |_, _, _| frame.get_untracked().map(|it| it.set_scroll_top(0)),
        false,
    );

    let full_width =
        move || table.with(|table| table.shown.iter().map(|&index| width(&table.spec.columns[index])).sum());
    let least_width = move || {
        let width: usize = full_width();
        format!("{}rem", if is_windowed.get() { width } else { (width * 3 / 4).min(52) })
    };
    view! {
        <div node_ref=frame tabindex="0" role="group" aria-label=move || format!("Rows of {}", table.read().spec.label)
            class="relative overflow-auto [overflow-anchor:none]"
            style:max-height=move || if is_windowed.get() { format!("{}vh", SHARE_OF_SCREEN * 100.0) } else { "none".into() }
            on:scroll=move |event| scrolled.set(event_target::<web_sys::Element>(&event).scroll_top().into())>
            <table class="data-table" class:windowed=is_windowed
                style=("--least-width", least_width) style=("--full-width", move || format!("{}rem", full_width()))
                aria-label=move || table.read().spec.label.clone() aria-rowcount=move || length.get() + 1>
                <thead>{move || header(&table.get())}</thead>
                <tbody>
                    {move || spacer(blocks.get().start * BLOCK)}
                    <For each=move || blocks.get() key=|block| *block children=move |block| move || rows(&table.get(), block) />
                    {move || spacer(length.get().saturating_sub(blocks.get().end * BLOCK))}
                </tbody>
            </table>
        </div>
    }
    .into_any()
}

/// As tall as the rows that it stands in for, so that the page does not jump.
pub(super) fn pending() -> AnyView {
    view! { <div style:height=format!("{}vh", SHARE_OF_SCREEN * 100.0)>{loading("Arranging the rows…")}</div> }
        .into_any()
}

fn rem() -> f64 {
    let size =
        || window().get_computed_style(&document().document_element()?).ok()??.get_property_value("font-size").ok();
    size().map(|size| js_sys::parse_float(&size)).filter(|pixels| *pixels > 0.0).unwrap_or(16.0)
}

/// In rem. Text may take two lines of a windowed row, and so needs less.
fn width(column: &Column) -> usize {
    usize::from(column.width) * if column.style == Style::Text { 2 } else { 3 } / 3
}

fn alignment(style: Style) -> &'static str {
    match style {
        Style::Text | Style::Picture => "text-left",
        Style::Name => "text-left whitespace-nowrap",
        Style::Number => "text-right whitespace-nowrap",
        Style::Mark => "text-center",
    }
}

fn header(Arranged { spec, shown, order }: &Arranged) -> AnyView {
    let heading = |&index: &usize| {
        let column = &spec.columns[index];
        let descending = spec.sorting().filter(|sorting| sorting.0 == index).map(|sorting| sorting.1);
        let next = if descending.map_or(column.style == Style::Number, |descending| !descending) { "-" } else { "" };
        let arrow = descending.map(|descending| words(if descending { " ↓" } else { " ↑" }));
        let title = if column.is_sortable() {
            let to = spec.ui.href(spec.ui.here().with(&spec.key("sort"), format!("{next}{}", column.title)));
            view! { <a class="hover:text-ink" href=to>{column.title.clone()} {maybe(arrow)}</a> }.into_any()
        } else {
            words(&column.title)
        };
        let is_fixed = order.len() > SHORT || column.style == Style::Picture;
        view! {
            <th scope="col" class=alignment(column.style)
                style:width=if is_fixed { format!("{}rem", width(column)) } else { "auto".to_owned() }
                aria-sort=descending.map(|descending| if descending { "descending" } else { "ascending" })>
                {title}
            </th>
        }
    };
    view! { <tr aria-rowindex="1">{shown.iter().map(heading).collect_view()}</tr> }.into_any()
}

fn rows(Arranged { spec, shown, order }: &Arranged, block: usize) -> AnyView {
    let row = |(place, &row): (usize, &usize)| {
        let cell = |&index: &usize| {
            let column = &spec.columns[index];
            let cell = (column.cell)(&spec.ui, row);
            let may_be_cut = order.len() > SHORT && matches!(column.style, Style::Text | Style::Name);
            let title = may_be_cut.then(|| cell.text.clone());
            let is_clamped = may_be_cut && column.style == Style::Text;
            let content = if is_clamped { boxed("two-lines", vec![cell.view(&spec.ui)]) } else { cell.view(&spec.ui) };
            view! { <td class=alignment(column.style) title=title>{content}</td> }
        };
        view! { <tr data-row="" aria-rowindex=place + 2>{shown.iter().map(cell).collect_view()}</tr> }
    };
    order.iter().enumerate().skip(block * BLOCK).take(BLOCK).map(row).collect_view().into_any()
}
