//! One agent in depth: every reason, and each constraint's expected value beside the actual one.

use super::subject::Subject;
use crate::components::flow::{Present, When, numbered, part};
use crate::components::layout::Card;
use crate::components::links::Link;
use crate::components::marks::TestMark;
use crate::components::prose::{Bullets, FixedProse, Paragraph};
use crate::data::Derived;
use crate::router::use_params;
use leptos::prelude::*;
use logic::look::Mark;
use logic::page_text;
use logic::page_text::{PageText, badge, prose};
use model::cluster::AgentId;
use model::explain::comparisons;
use model::search::find_agent;
use model::snapshot::Snapshot;
use model::text;
use model::words::Text;
use queries::links;
use queries::routing::Destination;
use queries::routing::params::Compared;

#[derive(Clone, PartialEq)]
struct Panel {
    hostname: String,
    page: Destination,
    verdict: PageText,
    reasons: Vec<PageText>,
    groups: Vec<Group>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Group {
    is_first: bool,
    lines: Vec<Line>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Line {
    expected: String,
    actual: PageText,
    mark: Mark,
}

#[component]
pub fn Comparison(subject: Derived<Subject>) -> impl IntoView {
    let compared = use_params::<Compared>();
    let panel = subject.show(move |snapshot, subject| {
        Some(panel(snapshot, subject, find_agent(&snapshot.cluster, compared.read().agent.as_ref()?).ok()?))
    });
    view! { <Present value=panel let:panel><PanelView panel /></Present> }
}

#[component]
fn PanelView(panel: Memo<Panel>) -> impl IntoView {
    let ways_on = move || {
        view! {
            <Link class="action" to=part(panel, |panel| panel.page.clone())>"The agent's page"</Link>
            <Link class="action" to=Destination::here(Compared::default())>"Close"</Link>
        }
    };
    view! {
        <div data-reveal="" class="rounded-xl ring-2 ring-accent">
            <Card title=part(panel, |panel| panel.hostname.clone()) aside=ways_on>
                <Paragraph text=part(panel, |panel| panel.verdict.clone()) />
                <Bullets lines=part(panel, |panel| panel.reasons.clone()) />
                <When holds=part(panel, |panel| !panel.groups.is_empty())>
                    <table class="data-table max-w-3xl" aria-label="Expected and actual">
                        <For each=move || numbered(panel.get().groups) key=Clone::clone let:((group, _))>
                            <GroupView group />
                        </For>
                    </table>
                </When>
            </Card>
        </div>
    }
}

#[component]
fn GroupView(group: Group) -> impl IntoView {
    let line = |Line { expected, actual, mark }| {
        view! {
            <tr>
                <td><code>{expected}</code></td>
                <td><FixedProse text=actual /></td>
                <td class="text-center"><TestMark mark /></td>
            </tr>
        }
    };
    view! {
        <tbody>
            <tr>
                <th scope="col" class="text-left">{if group.is_first { "Expected" } else { "Or expected" }}</th>
                <th scope="col" class="text-left">"Actual"</th>
                <th scope="col">"Result"</th>
            </tr>
            {group.lines.into_iter().map(line).collect_view()}
        </tbody>
    }
}

fn panel(snapshot: &Snapshot, Subject { shown, .. }: &Subject, agent: AgentId) -> Panel {
    let (verdict, reasons) = (shown.verdict(agent), shown.reasons(&[agent]));
    let offer = reasons.is_empty().then(|| prose(snapshot, text![" ", shown.why(&[agent]), "."]));
    let reasons =
        reasons.into_iter().map(|one| text![one.message.capitalized(), " (gate ", Text::code(one.gate.name), ")"]);
    let groups = comparisons(shown, agent).into_iter().enumerate().map(|(index, group)| {
        let lines = group.into_iter().map(|one| Line {
            expected: one.constraint.to_string(),
            actual: prose(snapshot, one.actual),
            mark: if one.passes { Mark::Passes } else { Mark::Fails },
        });
        Group { is_first: index == 0, lines: lines.collect() }
    });
    Panel {
        hostname: snapshot.cluster.hostname(agent).to_owned(),
        page: links::agent(&snapshot.cluster, agent).into(),
        verdict: page_text![badge(verdict, verdict.label()), offer],
        reasons: reasons.map(|text| prose(snapshot, text)).collect(),
        groups: groups.collect(),
    }
}
