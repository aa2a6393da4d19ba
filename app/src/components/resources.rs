use crate::components::bars::BarView;
use crate::components::flow::{Each, part};
use crate::data::show;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Bar;
use model::cluster::{NameId, PORTS};
use model::rollups::{Fill, Split};
use model::snapshot::Snapshot;
use model::words::{Scale, exact};

/// The rest are in the table of every resource.
const MOST_CARDS: usize = 4;

#[derive(Clone, PartialEq)]
struct Figures {
    title: String,
    allocated: String,
    total: String,
    exactly: String,
    bar: Bar,
    rest: String,
}

#[component]
pub fn ResourceCards() -> impl IntoView {
    view! {
        <div class="grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-3 sm:gap-4.5">
            <Each items=show(figures) key=|card| card.title.clone() let:card>
                <section class="card row-span-4 grid grid-rows-subgrid gap-2 p-4.5" aria-label=part(card, |card| card.title.clone())>
                    <h2 class="text-xs text-muted">{part(card, |card| card.title.clone())}</h2>
                    <p class="-mt-1.5 text-xs text-muted" title=part(card, |card| card.exactly.clone())>
                        <strong class="mr-0.5 text-2xl font-semibold text-ink tabular-nums">
                            {part(card, |card| card.allocated.clone())}
                        </strong>
                        {part(card, |card| format!(" of {} allocated", card.total))}
                    </p>
                    {move || view! { <BarView bar=card.get().bar /> }}
                    <p class="text-xs text-muted">{part(card, |card| card.rest.clone())}</p>
                </section>
            </Each>
        </div>
    }
}

fn figures(Snapshot { cluster, report, .. }: &Snapshot) -> Vec<Figures> {
    let stranded = report.stranded.as_ref().map(|stranded| stranded.total());
    let card = |(&name, split): (&NameId, &Split)| {
        let (lost, scale) = (stranded.as_ref().map(|all| all.get(name)), Scale::of(name, split.total()));
        let fill = Fill::of_split(split, lost.unwrap_or(0));
        let parts = [
            (fill.offered > 0).then_some((fill.offered, "on offer")),
            Some((fill.usable, if lost.is_some() { "usable" } else { "idle" })),
            lost.map(|lost| (lost, "stranded")),
        ];
        Figures {
            title: cluster.title_of(name).to_owned(),
            allocated: scale.number(split.allocated),
            total: scale.figure(split.total()),
            exactly: format!("{} of {}", exact(name, split.allocated), exact(name, split.total())),
            bar: Bar::of_fill(fill),
            rest: parts
                .into_iter()
                .flatten()
                .map(|(amount, word)| format!("{} {word}", scale.number(amount)))
                .join(" · "),
        }
    };
    report.steady_capacity.firm.iter().filter(|(name, _)| **name != PORTS).take(MOST_CARDS).map(card).collect()
}
