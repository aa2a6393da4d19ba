//! The loss of each zone or rack in turn.

use crate::components::controls::GroupSelect;
use crate::components::coverage::AssumedParts;
use crate::components::flow::Found;
use crate::components::layout::Awaited;
use crate::components::layout::{Answer, Heading, Wrapped};
use crate::components::prose::Bullets;
use crate::components::table::DataTable;
use crate::data::show;
use crate::data::{use_answer, use_snapshot};
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::table::{Cell, Table};
use model::cluster::Selector;
use model::plan::limits_of_moving_work;
use model::plan::{GroupLoss, Resilience};
use model::search::GroupTerms;
use model::snapshot::Snapshot;
use queries::links::filtered;
use queries::routing::params::{Outage, PlanMode};
use queries::routing::{Destination, Page};
use queries::tab::worker::LoseEach;

const HARM: &str = "A loss does harm if a task would have nowhere to go, if all of a service's several instances would stop, \
    or if a framework could be offered no agent.";

#[component]
pub fn AnyGroup() -> impl IntoView {
    let (router, mode) = (use_router(), use_params::<PlanMode>());
    let by = Memo::new(move |_| mode.read().any.as_deref().map_or(Selector::Zone, Selector::parse));
    let result = use_answer(use_snapshot().query(move |_, _| Some(LoseEach(by.get()))));
    let unanswered = move || view! { <Heading answer=move || Answer::new(format!("Can the cluster lose any one {}?", by.read().noun()), HARM) /> };
    view! {
        <Found value=result fallback=unanswered let:result><Heading answer=result.show(|_, result| Answer::new(result.headline(), HARM)) /></Found>
        <AssumedParts />
        <Bullets lines=show(|snapshot| limits_of_moving_work(&snapshot.cluster).into_iter().map(PageText::from).collect::<Vec<_>>()) />
        <Wrapped><GroupSelect by on_change=move |any| router.go(Destination::here(PlanMode { any: Some(any), ..PlanMode::default() })) /></Wrapped>
        <Found value=result fallback=move || view! { <Awaited answer=result what="Losing each in turn…" /> } let:result>
            <DataTable stacks=true label="If one goes" table=result.map(|snapshot, result| table(snapshot, result)) only_with_rows=true />
        </Found>
    }
}

fn table(snapshot: &Snapshot, result: &Resilience) -> Table {
    let terms = GroupTerms::new(&snapshot.cluster, result.by.clone());
    let rows: Vec<_> = result.groups.iter().map(|group| (terms.term(Some(&group.value)), group.clone())).collect();
    let plan = |term: &String| Page::Plan.with(Outage { hosts: term.clone(), matching: None });
    Table::of(snapshot, rows, |_, (term, _): &(String, GroupLoss)| term.clone())
        .name("group", "Group", 10, move |_, (term, group)| Cell::plain(&group.value).linked(plan(term)))
        .number("agents", "Agents", 5, |_, (term, group)| {
            Cell::count_of(Some(group.agents), filtered(Page::Agents, term))
        })
        .number("tasks", "Tasks", 5, move |_, (term, group)| Cell::count_of(Some(group.tasks), plan(term)))
        .name("harm", "Harm", 6, |_, (_, group)| match group.is_survived() {
            true => Cell::badge(if group.is_certain() { Tone::Good } else { Tone::Plain }, "none found"),
            false if group.is_certain() => Cell::badge(Tone::Bad, "yes"),
            false => Cell::badge(Tone::Warn, "likely"),
        })
        .text("outlook", "If it goes", 36, |snapshot, (_, group)| Cell::prose(snapshot, group.outlook()))
        .build()
}
