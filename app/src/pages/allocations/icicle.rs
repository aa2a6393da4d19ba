//! Two levels of the tree, each block as wide as what it holds.

use super::place::{name_of, route_to};
use crate::components::bars::percentage;
use crate::components::layout::{empty, footnote};
use crate::components::prose::{maybe, words};
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{Milli, Workload};
use model::rollups::{Path, Portion, portions};
use model::words::count;

/// A block is drawn if it is at least this part of the width. The rest are summed in one.
const NARROWEST: Milli = 50;
/// Each block of a second level costs a pass over the tasks.
const MOST_TASKS_NESTED: usize = 20_000;

struct Icicle<'a> {
    ui: &'a Ui,
    workload: Option<&'a Workload>,
    whole: Milli,
}

pub fn icicle(ui: &Ui, workload: Option<&Workload>, path: Path, rows: &[Portion]) -> AnyView {
    let whole = sum(ui, rows);
    if whole == 0 {
        return empty(format!("No {} is held here.", ui.noun_of(ui.chosen_resource())));
    }
    let picture = Icicle { ui, workload, whole }.level(path, rows, true);
    let hint = rows
        .iter()
        .any(|row| path.below(row.holder).is_some())
        .then(|| footnote(words("Choose a block to go into it.")));
    view! { <div class="grid grid-cols-1 gap-2">{picture} {maybe(hint)}</div> }.into_any()
}

fn sum(ui: &Ui, rows: &[Portion]) -> Milli {
    let name = ui.chosen_resource();
    rows.iter().fold(0, |sum, row| sum.saturating_add(row.amounts.get(name)))
}

impl Icicle<'_> {
    /// `rows` come largest first.
    fn level(&self, path: Path, rows: &[Portion], is_top: bool) -> AnyView {
        let (ui, name, total) = (self.ui, self.ui.chosen_resource(), sum(self.ui, rows));
        let (wide, narrow) = rows.split_at(rows.partition_point(|row| row.amounts.get(name) > self.whole / NARROWEST));
        let column = |amount: Milli, block: AnyView, below: Option<AnyView>| {
            view! { <div class="grid min-w-0 grid-cols-1 content-start gap-0.5" style:width=percentage(amount, total)>{block} {maybe(below)}</div> }
        };
        let blocks = wide.iter().map(|row| {
            let (amount, below) = (row.amounts.get(name), path.below(row.holder));
            let is_cheap = |below: &Path| {
                !below.needs_workload() || self.workload.is_some_and(|all| all.tasks.len() <= MOST_TASKS_NESTED)
            };
            let nested = below
                .filter(|below| is_top && is_cheap(below))
                .map(|below| self.level(below, &portions(ui, self.workload, below, name), false));
            let colours = if is_top { "bg-accent text-on-accent" } else { "bg-usable text-ink" };
            column(amount, self.block(name_of(ui, self.workload, row.holder), amount, below, colours), nested)
        });
        let rest = Some(sum(ui, narrow)).filter(|&amount| amount > 0).map(|amount| {
            let label = if let [only] = narrow {
                name_of(ui, self.workload, only.holder)
            } else {
                format!("{} smaller", count(narrow.len()))
            };
            column(amount, self.block(label, amount, None, "bg-well text-muted"), None)
        });
        view! { <div class="flex gap-0.5">{blocks.chain(rest).collect_view()}</div> }.into_any()
    }

    fn block(&self, label: String, amount: Milli, into: Option<Path>, colours: &'static str) -> AnyView {
        let (ui, said) = (self.ui, self.ui.say(self.ui.chosen_resource(), amount));
        let to = into.map(|path| ui.href(route_to(ui, self.workload, path)));
        view! {
            <a class=format!("@container relative block h-18 overflow-hidden rounded-md py-2 indent-2 [&[href]]:hover:brightness-110 {colours}")
                href=to title=format!("{label}: {said}")>
                <span class="block truncate @max-[2.5rem]:sr-only font-medium">{label.clone()}</span>
                <span class="block truncate @max-[2.5rem]:sr-only text-xs">{said.clone()}</span>
            </a>
        }
        .into_any()
    }
}
