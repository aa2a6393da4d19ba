//! A change to the whole cluster, tried before it is made.

mod batches;
mod change;
mod draft;
mod form;
mod groups;
mod losses;
mod rolling;
mod services;
mod shrinking;

use crate::components::coverage::Needs;
use crate::components::flow::When;
use crate::components::layout::Wrapped;
use crate::components::links::{Chip, Chips};
use crate::data::derive;
use crate::router::use_params;
use change::Change;
use draft::Draft;
use groups::AnyGroup;
use leptos::prelude::*;
use model::cluster::{Part, Selector};
use queries::routing::Destination;
use queries::routing::params::{Outage, PlanMode};
use rolling::RollingMaintenance;
use shrinking::SwitchOff;

const NEEDS_TASKS: &str = "This source has too little data to show where the work would go";

#[component]
pub fn PlanPage() -> impl IntoView {
    view! { <Needs parts=&[Part::Agents] otherwise="This source has too little data to show what a change would do"><Plans /></Needs> }
}

#[component]
fn Plans() -> impl IntoView {
    let (mode, hosts, quota, additions) =
        (use_params::<PlanMode>(), use_params::<Outage>(), use_params(), use_params());
    let draft = derive(move |snapshot| Draft::new(snapshot, &hosts.read(), quota.get(), &additions.get()));
    let chips = move || {
        let PlanMode { roll, any, shrink } = mode.get();
        let chip = |label, mode: PlanMode, is_chosen| Chip::new(label, label, Destination::here(mode), is_chosen);
        vec![
            chip("Change quota or hosts", PlanMode::default(), !roll && !shrink && any.is_none()),
            chip(
                "Rolling maintenance",
                PlanMode { roll: true, ..PlanMode::default() },
                roll && !shrink && any.is_none(),
            ),
            chip("Switch hosts off", PlanMode { shrink: true, ..PlanMode::default() }, shrink && any.is_none()),
            chip(
                "Lose any one zone or rack",
                PlanMode { any: Some(Selector::Zone.to_string()), ..PlanMode::default() },
                any.is_some(),
            ),
        ]
    };
    view! {
        <div class="print:hidden"><Wrapped><Chips chips /></Wrapped></div>
        <When holds=move || *mode.read() == PlanMode::default()><Change draft /></When>
        <When holds=move || *mode.read() != PlanMode::default()>
            <Needs parts=&[Part::Tasks, Part::Subscriptions] otherwise=NEEDS_TASKS>
                <When holds=move || mode.read().any.is_some()><AnyGroup /></When>
                <When holds=move || mode.read().any.is_none()>
                    <When holds=move || mode.read().shrink fallback=move || view! { <RollingMaintenance draft /> }><SwitchOff draft /></When>
                </When>
            </Needs>
        </When>
    }
}
