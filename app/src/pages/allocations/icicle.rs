//! Two levels of the tree, each block as wide as what it holds.

use super::level::Level;
use crate::components::bars::percentage;
use crate::components::flow::{Each, part};
use crate::components::prose::{Empty, Footnote};
use crate::data::Derived;
use crate::router::use_router;
use leptos::prelude::*;
use logic::page_text::PageText;
use model::cluster::{Cluster, Milli};
use model::rollups::{Path, Portion, portions};
use model::words::count;
use queries::routing::Destination;

/// A block is drawn if it is at least this part of the width. The rest are summed in one.
const NARROWEST: Milli = 50;
/// Each block of a second level costs a pass over the tasks.
const MOST_TASKS_NESTED: usize = 20_000;

#[derive(Clone, PartialEq)]
struct Block {
    key: String,
    label: String,
    amount: String,
    width: String,
    colours: &'static str,
    to: Option<Destination>,
    below: Vec<Block>,
}

#[component]
pub fn Icicle(level: Derived<Level>) -> impl IntoView {
    let blocks = level.show(|snapshot, level| blocks(&snapshot.cluster, level, level.path, &level.rows));
    let nothing = level.show(|snapshot, level| {
        let noun = snapshot.cluster.noun_of(level.resource);
        PageText::from((level.total.get(level.resource) == 0).then(|| format!("No {noun} is held here.")))
    });
    let hint = move || {
        PageText::from(blocks.read().iter().any(|one| one.to.is_some()).then_some("Choose a block to go into it."))
    };
    view! {
        <Empty text=nothing />
        <Blocks blocks />
        <Footnote text=hint />
    }
}

#[component]
fn Blocks(#[prop(into)] blocks: Signal<Vec<Block>>) -> AnyView {
    let router = use_router();
    let shape =
        "@container relative block h-18 overflow-hidden rounded-md py-2 indent-2 [&[href]]:hover:brightness-110";
    view! {
        <div class="flex gap-0.5 empty:hidden">
            <Each items=blocks key=|block| block.key.clone() let:block>
                <div class="grid min-w-0 grid-cols-1 content-start gap-0.5" style:width=part(block, |block| block.width.clone())>
                    <a class=move || format!("{shape} {}", block.read().colours)
                        href=move || block.read().to.as_ref().map(|to| router.href(to))
                        title=part(block, |block| format!("{}: {}", block.label, block.amount))>
                        <span class="block truncate font-medium @max-[2.5rem]:sr-only">{part(block, |block| block.label.clone())}</span>
                        <span class="block truncate text-xs @max-[2.5rem]:sr-only">{part(block, |block| block.amount.clone())}</span>
                    </a>
                    <Blocks blocks=part(block, |block| block.below.clone()) />
                </div>
            </Each>
        </div>
    }
    .into_any()
}

/// `rows` are those just below `path`, the largest first.
fn blocks(cluster: &Cluster, level: &Level, path: Path, rows: &[Portion]) -> Vec<Block> {
    let (name, workload, is_top) = (level.resource, level.workload.as_deref(), path == level.path);
    let sum = |rows: &[Portion]| rows.iter().map(|row| row.amounts.get(name)).fold(0, Milli::saturating_add);
    let total = sum(rows);
    let block = |key, label, amount, colours| Block {
        key,
        label,
        amount: cluster.say(name, amount),
        width: percentage(amount, total),
        colours,
        to: None,
        below: Vec::new(),
    };
    let (wide, narrow) =
        rows.split_at(rows.partition_point(|row| row.amounts.get(name) > level.total.get(name) / NARROWEST));
    let is_cheap =
        |below: &Path| !below.needs_workload() || workload.is_some_and(|all| all.tasks.len() <= MOST_TASKS_NESTED);
    let colours = if is_top { "bg-accent text-on-accent" } else { "bg-usable text-ink" };
    let mut all = Vec::new();
    for row in wide {
        let inside = path.below(row.holder);
        let nested = inside.filter(|inside| is_top && is_cheap(inside));
        all.push(Block {
            to: inside.map(|inside| level.route_to(cluster, inside).into()),
            below: nested
                .map_or_else(Vec::new, |path| blocks(cluster, level, path, &portions(cluster, workload, path, name))),
            ..block(
                level.key_of(cluster, row.holder),
                level.name_of(cluster, row.holder),
                row.amounts.get(name),
                colours,
            )
        });
    }
    if sum(narrow) > 0 {
        let label = match narrow {
            [only] => level.name_of(cluster, only.holder),
            _ => format!("{} smaller", count(narrow.len())),
        };
        all.push(block("rest".to_owned(), label, sum(narrow), "bg-well text-muted"));
    }
    all
}
