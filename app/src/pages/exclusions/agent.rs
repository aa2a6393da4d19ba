//! One agent in depth: every reason, and each constraint's expected value beside the actual one.

use super::Subject;
use crate::components::badges::{badge, pass_mark, verdict_tone};
use crate::components::layout::{bullets, card, paragraph};
use crate::components::prose::{code, link_as, maybe, prose, row};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::AgentId;
use model::explain::{Comparison, comparisons};
use model::text;
use model::words::Text;

pub fn comparison(ui: &Ui, subject: &Subject, agent: AgentId) -> AnyView {
    let (shown, verdict) = (&subject.shown, subject.shown.verdict(agent));
    let reasons = shown.reasons(&[agent]).into_iter();
    let reasons = reasons
        .map(|reason| prose(ui, text![reason.message.capitalized(), " (gate ", Text::code(reason.gate.name), ")"]))
        .collect_vec();
    let offer = reasons.is_empty().then(|| prose(ui, text![" ", shown.why(&[agent]), "."]));
    let lead = row(vec![badge(verdict_tone(verdict), verdict.label()), maybe(offer)]);

    let groups = comparisons(shown, agent);
    let line = |one: &Comparison| {
        view! {
            <tr>
                <td>{code(one.constraint.to_string())}</td>
                <td>{prose(ui, one.actual.clone())}</td>
                <td class="text-center">{pass_mark(one.passes)}</td>
            </tr>
        }
    };
    let group = |(index, group): (usize, &Vec<Comparison>)| {
        view! {
            <tbody>
                <tr>
                    <th scope="col" class="text-left">{if index == 0 { "Expected" } else { "Or expected" }}</th>
                    <th scope="col" class="text-left">"Actual"</th>
                    <th scope="col">"Result"</th>
                </tr>
                {group.iter().map(line).collect_view()}
            </tbody>
        }
    };
    let table = (!groups.is_empty()).then(|| {
        let groups = groups.iter().enumerate().map(group).collect_view();
        view! { <table class="data-table max-w-3xl" aria-label="Expected and actual">{groups}</table> }.into_any()
    });
    let ways_on = vec![
        link_as(ui, "action", ui.to_agent(agent), "The agent's page"),
        link_as(ui, "action", ui.here().without(&["agent"]), "Close"),
    ];
    let body = vec![paragraph("", lead), maybe((!reasons.is_empty()).then(|| bullets(reasons))), maybe(table)];
    view! { <div data-reveal="" class="rounded-xl ring-2 ring-accent">{card(ui.hostname(agent), ways_on, body)}</div> }
        .into_any()
}
