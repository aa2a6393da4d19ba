//! The filter, the column menu and the exports.

use super::{Arranged, Column, Spec, Style};
use crate::components::controls::{button, checkbox, copy_button};
use crate::components::prose::{maybe, words};
use crate::routing::toggled;
use itertools::Itertools;
use leptos::prelude::*;
use model::pace::{Job, Pace};
use model::words::{count, csv_line};

/// A table with no more rows or columns than this is taken in at a glance.
const FEW: usize = 6;

pub(super) fn tools(table: &Arranged, is_arranged: bool) -> Vec<AnyView> {
    let spec = &table.spec;
    let is_filtered = !spec.setting("q").is_empty();
    let has_filter = spec.length > FEW || is_filtered || spec.own_filter.is_some();
    let has_menu = spec.columns.len() > FEW || spec.columns.iter().any(|column| column.is_optional);
    let tally = (is_arranged && is_filtered && spec.own_filter.is_none())
        .then(|| words(format!("{} of {}", count(table.order.len()), count(spec.length))));
    let for_hosts = table.clone();
    let has_rows = !table.order.is_empty();
    vec![
        maybe(tally),
        maybe(has_filter.then(|| filter(spec))),
        maybe(((has_rows || !is_arranged) && has_menu).then(|| column_menu(table))),
        maybe((has_rows && spec.hosts.is_some()).then(|| copy_button("Copy hosts", move || hosts(&for_hosts)))),
        maybe(has_rows.then(|| csv_button(table))),
    ]
}

fn filter(spec: &Spec) -> AnyView {
    let (router, key) = (spec.ui.router, spec.key("q"));
    view! {
        <input type="search" class="field w-60 print:hidden" aria-label=format!("Filter {}", spec.label.to_lowercase())
            placeholder=spec.own_filter.unwrap_or("Filter") spellcheck="false" prop:value=spec.setting("q").to_owned()
            on:input=move |event| router.amend_in_bursts(|route| route.with(&key, event_target_value(&event))) />
    }
    .into_any()
}

fn column_menu(table: &Arranged) -> AnyView {
    let spec = &table.spec;
    let choice = |(index, column): (usize, &Column)| {
        let (router, key) = (spec.ui.router, spec.key("columns"));
        let title = column.title.clone();
        let toggle = move |_| {
            router.amend(|route| {
                let titles = toggled(route.text(&key).split(','), &title).0.join(",");
                route.with(&key, titles)
            });
        };
        checkbox(column.title.clone(), table.shown.contains(&index), Box::new(toggle))
    };
    view! {
        <details class="relative print:hidden">
            <summary class="action">"Columns"</summary>
            <div class="card absolute z-10 mt-1 w-max px-3 py-2 shadow-lg sm:right-0">
                {spec.columns.iter().enumerate().skip(1).map(choice).collect_view()}
            </div>
        </details>
    }
    .into_any()
}

fn hosts(Arranged { spec, order, .. }: &Arranged) -> String {
    let agents = spec.hosts.iter().flat_map(|hosts| order.iter().flat_map(|&row| hosts(row)));
    // A name with a line break in it must not become two.
    agents.unique().map(|agent| spec.ui.hostname(agent).replace(char::is_control, "?") + "\n").collect()
}

fn csv_button(table: &Arranged) -> AnyView {
    let (table, data) = (table.clone(), table.spec.ui.data);
    button("action print:hidden", "CSV", move || {
        let name = table.spec.label.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "-");
        let table = table.clone();
        data.download(format!("{name}.csv"), Job::new(async move |pace| csv(&table, pace).await));
    })
}

/// With every column, and amounts unrounded.
async fn csv(Arranged { spec, order, .. }: &Arranged, pace: &Pace) -> String {
    let columns = || spec.columns.iter().filter(|column| column.style != Style::Picture);
    let value = |column: &Column, row| {
        let cell = (column.cell)(&spec.ui, row);
        cell.number.filter(|_| column.style == Style::Number).map_or(cell.text, |number| number.to_string())
    };
    let mut text = csv_line(columns().map(|column| format!("{}{}", column.title, column.unit)));
    for (done, &row) in order.iter().enumerate() {
        text += &csv_line(columns().map(|column| value(column, row)));
        // A cell of a slow column is a step by itself.
        pace.step(done, order.len()).await;
    }
    text
}
