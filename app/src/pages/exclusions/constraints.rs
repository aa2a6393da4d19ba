//! How each constraint fares, the allocator's own lists, and the fixes.

use super::glance::NO_CONSTRAINTS;
use super::selection::counted;
use super::{Subject, with_edit};
use crate::components::bars::bar;
use crate::components::controls::{button, disclosure};
use crate::components::layout::{Tone, card, empty, footnote, paragraph};
use crate::components::prose::{code, link_as, maybe, prose, row, separated, words};
use crate::host;
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::Milli;
use model::explain::{ConstraintRow, Fix, allocator_lists, constraint_table, fixes};
use model::words::{Text, decimal, plural};
use std::sync::Arc;

pub fn rows(ui: &Ui, subject: &Subject) -> Arc<Vec<Vec<ConstraintRow>>> {
    ui.loaded.remember("constraints", &subject.key, || constraint_table(&subject.shown, host::now))
}

pub fn constraints_card(ui: &Ui, subject: &Subject, is_real: bool) -> AnyView {
    let groups = rows(ui, subject);
    let body = match (&subject.shown.request().constraints, groups.len()) {
        (None, _) => {
            empty("It has constraints that we cannot evaluate. Only the allocator's own list tells what they exclude.")
        }
        (_, 0) if ui.policy.has_constraints == Some(false) => empty(NO_CONSTRAINTS),
        (_, 0) => empty("It sets none in this role."),
        _ => table(ui, &groups),
    };
    let lists = allocator_lists(&subject.shown).into_iter();
    let lists = lists
        .map(|(name, agents)| row(vec![code(&name), words(" "), counted(ui, &agents, format!("list:{name}"))]))
        .collect_vec();
    let lists =
        (!lists.is_empty()).then(|| footnote(row(vec![words("The allocator's own lists: "), separated(lists, ", ")])));
    let router = ui.router;
    let edit =
        is_real.then(|| button("action print:hidden", "Edit and try", move || router.choose("edit", "1".to_owned())));
    card("Constraints", vec![maybe(edit)], vec![body, maybe(lists), maybe(is_real.then(|| fix_list(ui, subject)))])
}

fn table(ui: &Ui, groups: &[Vec<ConstraintRow>]) -> AnyView {
    let mut places = 0..;
    let mut line = |one: &ConstraintRow| {
        let place = places.next().unwrap_or_default();
        let parts = [("bg-good-fill", one.passing.count() as Milli), ("bg-bad-faint", one.failing.count() as Milli)];
        let figures = [("pass", &one.passing), ("fail", &one.failing), ("alone", &one.failing_alone)];
        let figure =
            |(what, agents)| view! { <td class="text-right">{counted(ui, agents, format!("{what}:{place}"))}</td> };
        // Browsers round their clocks to a tenth of a millisecond or more.
        let time = if one.milliseconds < 0.1 { "<0.1".to_owned() } else { decimal(one.milliseconds, 1) };
        view! {
            <tr>
                <td>
                    {code(one.constraint.to_string())}
                    {maybe(one.hint.clone().map(|hint| paragraph("mt-0.5 text-xs text-muted", prose(ui, hint))))}
                </td>
                <td class="w-20">{bar("h-2 min-w-10 rounded-full", &parts, ui.agents.len() as Milli)}</td>
                {figures.map(figure)}
                <td class="text-right text-xs whitespace-nowrap text-muted">{format!("{time} ms")}</td>
            </tr>
        }
    };
    let group = |(index, group): (usize, &Vec<ConstraintRow>)| {
        let rule = if group.len() == 1 { "this must hold" } else { "all of these must hold" };
        let title = match (groups.len(), index) {
            (1, _) => Text::from(rule).capitalized().plain(ui),
            (_, 0) => format!("Either {rule}"),
            _ => format!("Or {rule}"),
        };
        view! {
            <tbody>
                <tr>
                    <th scope="col" class="text-left">{title}</th>
                    <td></td>
                    <th scope="col" class="text-right">"Pass"</th>
                    <th scope="col" class="text-right">"Fail"</th>
                    <th scope="col" class="text-right" title="Excluded agents that dropping just this constraint would let through">"Alone"</th>
                    <th scope="col" class="text-right" title="How long our own evaluation took, not the allocator's">"Our time"</th>
                </tr>
                {group.iter().map(&mut line).collect_view()}
            </tbody>
        }
    };
    let groups = groups.iter().enumerate().map(group).collect_view();
    view! { <div class="overflow-x-auto"><table class="data-table" aria-label="Constraints">{groups}</table></div> }
        .into_any()
}

fn fix_list(ui: &Ui, subject: &Subject) -> AnyView {
    let fixes = ui.loaded.remember("fixes", &subject.key, || fixes(&subject.real));
    let fix = |(index, fix): (usize, &Fix)| {
        let to = with_edit(ui.to_exclusions(subject.framework, subject.role), &fix.edit);
        let colours = if index == 0 { Tone::Good.colours() } else { "border border-line" };
        view! {
            <div role="group" aria-label="Checked fix"
                class=format!("flex items-center gap-4 rounded-lg px-3.5 py-2.5 {colours}")>
                <div class="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
                    <p class="font-semibold">{fix.title()}</p>
                    <p class="text-ink">{prose(ui, Text::list(fix.changes.clone()).capitalized())}</p>
                    {footnote(words(fix.outcome()))}
                </div>
                {link_as(ui, "button print:hidden", to, "Try it")}
            </div>
        }
        .into_any()
    };
    let mut fixes = fixes.iter().enumerate().map(fix);
    let (best, others) = (fixes.next(), fixes.collect_vec());
    let summary = format!("{}, checked too", plural(others.len(), "other way"));
    row(vec![maybe(best), maybe((!others.is_empty()).then(|| disclosure(summary, others)))])
}
