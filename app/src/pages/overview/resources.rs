use crate::components::bars::{THIN, fill_bar};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{NameId, PORTS};
use model::rollups::{Fill, Split};
use model::words::{Scale, exact};

/// The rest are in the table of every resource.
const MOST_CARDS: usize = 4;

pub fn cards(ui: &Ui) -> AnyView {
    let stranded = ui.report.stranded.as_ref().map(|stranded| stranded.total());
    let card = |(&name, split): (&NameId, &Split)| {
        let (lost, scale) = (stranded.as_ref().map(|all| all.get(name)), Scale::of(name, split.total()));
        let fill = Fill::of_split(split, lost.unwrap_or(0));
        let parts = [
            (fill.offered > 0).then_some((fill.offered, "on offer")),
            Some((fill.usable, if lost.is_some() { "usable" } else { "idle" })),
            lost.map(|lost| (lost, "stranded")),
        ];
        let parts = parts.into_iter().flatten().map(|(amount, word)| format!("{} {word}", scale.number(amount)));
        view! {
            <section class="card row-span-4 grid grid-rows-subgrid gap-2 p-4.5" aria-label=ui.title_of(name).to_owned()>
                <h2 class="text-xs text-muted">{ui.title_of(name).to_owned()}</h2>
                <p class="-mt-1.5 text-xs text-muted" title=format!("{} of {}", exact(name, split.allocated), exact(name, split.total()))>
                    <strong class="mr-0.5 text-2xl font-semibold text-ink tabular-nums">{scale.number(split.allocated)}</strong>
                    {format!(" of {} allocated", scale.figure(split.total()))}
                </p>
                {fill_bar(THIN, fill)}
                <p class="text-xs text-muted">{{ parts }.join(" · ")}</p>
            </section>
        }
    };
    let cards = ui.report.capacity.iter().filter(|(name, _)| **name != PORTS).take(MOST_CARDS).map(card).collect_view();
    view! { <div class="grid grid-cols-[repeat(auto-fit,minmax(9rem,1fr))] gap-3 sm:gap-4.5">{cards}</div> }.into_any()
}
