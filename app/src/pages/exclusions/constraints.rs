//! How each constraint fares, and the allocator's own lists.

use super::glance::NO_CONSTRAINTS;
use super::selection::counted;
use super::subject::Subject;
use crate::components::bars::BarView;
use crate::components::flow::{Each, When, part};
use crate::components::prose::{Empty, Footnote, Paragraph, Prose};
use crate::data::Derived;
use crate::host;
use leptos::prelude::*;
use logic::look::{Bar, Paint};
use logic::page_text;
use logic::page_text::{PageText, code, prose};
use model::cluster::FrameworkState;
use model::explain::{ConstraintRow, allocator_lists, constraint_table};
use model::snapshot::Snapshot;
use model::words::{Text, decimal};
use queries::routing::{AgentSelection, ConstraintRef, Faring};

#[derive(Clone, PartialEq)]
struct Group {
    number: usize,
    title: String,
    lines: Vec<Line>,
}

#[derive(Clone, PartialEq)]
struct Line {
    constraint: String,
    hint: PageText,
    bar: Bar,
    passing: PageText,
    failing: PageText,
    failing_alone: PageText,
    time: String,
}

#[component]
pub fn Constraints(subject: Derived<Subject>) -> impl IntoView {
    let groups = subject.show(|snapshot, subject| groups(snapshot, subject));
    let why_none = subject.show(|snapshot, subject| match &subject.shown.request().constraints {
        None if snapshot.cluster.frameworks[subject.framework].state == FrameworkState::Recovered => {
            "Its constraints are unknown until it subscribes to this leader.".into()
        }
        None => {
            "It has constraints that offerscope cannot evaluate. Only the allocator's own list shows what they exclude."
                .into()
        }
        Some(groups) if !groups.is_empty() => PageText::default(),
        Some(_) if snapshot.cluster.policy.has_constraints == Some(false) => NO_CONSTRAINTS.into(),
        Some(_) => "It sets none in this role.".into(),
    });
    let lists = subject.show(|_, subject| {
        let lists = allocator_lists(&subject.shown).into_iter();
        let lists =
            lists.map(|(name, agents)| page_text![code(&name), " ", counted(&agents, AgentSelection::Listed(name))]);
        let lists = PageText::join(lists, ", ");
        if lists.is_empty() { lists } else { page_text!["The allocator's own lists: ", lists] }
    });
    view! {
        <Empty text=why_none />
        <When holds=move || !groups.read().is_empty()>
            <div class="overflow-x-auto">
                <table class="data-table" aria-label="Constraints">
                    <Each items=groups key=|group| group.number.to_string() let:group><GroupView group /></Each>
                </table>
            </div>
        </When>
        <Footnote text=lists />
    }
}

#[component]
fn GroupView(group: Memo<Group>) -> impl IntoView {
    view! {
        <tbody>
            <tr>
                <th scope="col" class="text-left">{part(group, |group| group.title.clone())}</th>
                <td></td>
                <th scope="col" class="text-right">"Pass"</th>
                <th scope="col" class="text-right">"Fail"</th>
                <th scope="col" class="text-right" title="Excluded agents that dropping just this constraint would let through">
                    "Alone"
                </th>
                <th scope="col" class="text-right" title="How long offerscope took to evaluate it. The allocator's own time is not known">"Our time"</th>
            </tr>
            <Each items=part(group, |group| group.lines.clone()) key=|line| line.constraint.clone() let:line>
                <tr>
                    <td>
                        <code>{part(line, |line| line.constraint.clone())}</code>
                        <Paragraph class="mt-0.5 text-xs text-muted" text=part(line, |line| line.hint.clone()) />
                    </td>
                    <td class="w-20">{move || view! { <BarView bar=line.get().bar shape="h-2 min-w-10 rounded-full" /> }}</td>
                    <td class="text-right"><Prose text=part(line, |line| line.passing.clone()) /></td>
                    <td class="text-right"><Prose text=part(line, |line| line.failing.clone()) /></td>
                    <td class="text-right"><Prose text=part(line, |line| line.failing_alone.clone()) /></td>
                    <td class="text-right text-xs whitespace-nowrap text-muted">{part(line, |line| line.time.clone())}</td>
                </tr>
            </Each>
        </tbody>
    }
}

fn groups(snapshot: &Snapshot, subject: &Subject) -> Vec<Group> {
    let groups = constraint_table(&subject.shown, host::now);
    let group = |(number, rows): (usize, &Vec<ConstraintRow>)| {
        let rule = if rows.len() == 1 { "this must hold" } else { "all of these must hold" };
        let title = match (groups.len(), number) {
            (1, _) => Text::from(rule).capitalized().plain(&snapshot.cluster),
            (_, 0) => format!("Either {rule}"),
            _ => format!("Or {rule}"),
        };
        Group { number, title, lines: rows.iter().map(|row| line(snapshot, number, row)).collect() }
    };
    groups.iter().enumerate().map(group).collect()
}

fn line(snapshot: &Snapshot, group: usize, row: &ConstraintRow) -> Line {
    let constraint = row.constraint.to_string();
    let those = |outcome| AgentSelection::Constraint(outcome, ConstraintRef { group, text: constraint.clone() });
    let parts = [(Paint::Offerable, row.passing.count()), (Paint::Withheld, row.failing.count())];
    Line {
        hint: prose(snapshot, row.hint.clone().unwrap_or_default()),
        bar: Bar::of_counts(parts, snapshot.cluster.agents.len()),
        passing: counted(&row.passing, those(Faring::Pass)),
        failing: counted(&row.failing, those(Faring::Fail)),
        failing_alone: counted(&row.failing_alone, those(Faring::FailAlone)),
        // Browsers round their clocks to a tenth of a millisecond or more.
        time: if row.milliseconds < 0.1 {
            "<0.1 ms".to_owned()
        } else {
            format!("{} ms", decimal(row.milliseconds, 1))
        },
        constraint,
    }
}
