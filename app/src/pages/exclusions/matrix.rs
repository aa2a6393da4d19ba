//! Agents against gates.

use super::selection::{resolve, select};
use super::subject::Subject;
use crate::components::links::{Chip, Chips, Link};
use crate::components::table::DataTable;
use crate::data::Derived;
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Mark;
use logic::page_text;
use logic::page_text::{PageText, link};
use logic::table::{Cell, Table};
use model::cluster::{AgentId, AgentSet};
use model::explain::{Group, funnel, groups};
use model::gates::Explanation;
use model::order::Ordered;
use model::search::{Narrowing, agent_key};
use model::snapshot::Snapshot;
use model::words::{Text, count};
use queries::routing::params::{Compared, Filter, Selected, Ungrouped};
use queries::routing::{AgentSelection, Destination};
use std::sync::{Arc, OnceLock};

const MOST_NAMED: usize = 5;

struct Chosen {
    shown: Arc<Explanation>,
    /// What the agents are narrowed to, if anything.
    title: Option<String>,
    agents: AgentSet,
    narrowing: Narrowing,
}

/// A group, or one agent of it.
struct Row {
    group: Arc<Group>,
    member: Option<usize>,
    /// A large group's reason looks at each of its agents.
    why: OnceLock<Text>,
}

impl Row {
    fn agents(&self) -> &[AgentId] {
        self.member.map_or(&self.group.agents, |member| &self.group.agents[member..=member])
    }
}

#[component]
pub fn Matrix(subject: Derived<Subject>) -> impl IntoView {
    let (selected, filter, ungrouped) = (use_params::<Selected>(), use_params::<Filter>(), use_params::<Ungrouped>());
    let lists_each = move || ungrouped.read().each;
    let chosen = subject.map(move |Snapshot { cluster, .. }, subject| {
        let selection = selected.read().show.as_ref().and_then(|selection| resolve(cluster, subject, selection));
        let (title, agents) =
            selection.map_or((None, AgentSet::all(cluster.everyone())), |one| (Some(one.title), one.agents));
        Chosen { shown: subject.shown.clone(), title, agents, narrowing: Narrowing::default() }
    });
    let table = chosen.map(move |snapshot, chosen| {
        let agents = chosen.narrowing.matching(snapshot, &filter.read().q).and(&chosen.agents);
        table(snapshot, chosen.shown.clone(), rows(groups(&chosen.shown, &agents), lists_each()))
    });
    let chips = chosen
        .show(|_, chosen| Vec::from_iter(chosen.title.as_ref().map(|title| Chip::narrowing(title, select(None)))));
    let controls = move || {
        view! {
            <Chips chips />
            <Link class="action print:hidden" to=move || Destination::here(Ungrouped { each: !lists_each() })>
                {move || if lists_each() { "Group like agents" } else { "List each agent" }}
            </Link>
        }
    };
    let label = move || {
        if lists_each() { "Every reason, agent by agent" } else { "Every reason, like agents grouped" }.to_owned()
    };
    view! { <DataTable label table controls filtered_by_page="Filter: host or rack:r1" /> }
}

fn rows(groups: Vec<Group>, lists_each: bool) -> Vec<Row> {
    let rows = groups.into_iter().map(Arc::new).flat_map(|group| {
        let members = 0..if lists_each { group.agents.len() } else { 1 };
        members.map(move |member| Row {
            group: group.clone(),
            member: lists_each.then_some(member),
            why: OnceLock::new(),
        })
    });
    rows.ordered_by_key(|row| (row.group.verdict, row.member.map(|member| row.group.agents[member]))).collect()
}

fn table(snapshot: &Snapshot, shown: Arc<Explanation>, rows: Vec<Row>) -> Table {
    let mut table =
        Table::of(snapshot, rows, |snapshot, row: &Row| snapshot.cluster.mesos_id(row.agents()[0]).to_owned())
            .text("agents", "Agents", 14, |snapshot, row| names(snapshot, row.agents()))
            .name("verdict", "Verdict", 7, |_, row| Cell::verdict(row.group.verdict));
    for step in funnel(&shown).into_iter().map(|stage| stage.step) {
        let otherwise = if step.is_known(&snapshot.cluster) { Mark::Passes } else { Mark::Unknown };
        table = table.mark(step.id(), step.word(), move |_, row| {
            Cell::mark(if row.group.failing.contains(&step) { Mark::Fails } else { otherwise })
        });
    }
    table
        .text("why", "Why", 30, move |snapshot, row| {
            Cell::prose(snapshot, row.why.get_or_init(|| shown.why(row.agents())).clone())
        })
        .slow()
        .hosts(|_, row| row.agents().to_vec())
        .when_empty("No agent is among these.")
        .build()
}

/// Each name opens that agent's comparison.
fn names(Snapshot { cluster, .. }: &Snapshot, agents: &[AgentId]) -> Cell {
    let (named, rest) = agents.split_at(if agents.len() > MOST_NAMED { MOST_NAMED - 2 } else { agents.len() });
    let key = |agent| agent_key(cluster, agent).to_owned();
    let name =
        |&agent: &AgentId| link(Destination::here(Compared { agent: Some(key(agent)) }), cluster.short_hostname(agent));
    let (mut text, mut said) =
        (named.iter().map(|&agent| cluster.hostname(agent)).join(", "), PageText::join(named.iter().map(name), ", "));
    if !rest.is_empty() {
        let more = format!("{} more", count(rest.len()));
        let alike = select(Some(AgentSelection::Like(key(agents[0])))).and(Ungrouped { each: true });
        text += &format!(" and {more}");
        said = page_text![said, " and ", link(alike, more)];
    }
    Cell::plain(text).valued(agents[0].index() as f64).showing(said)
}
