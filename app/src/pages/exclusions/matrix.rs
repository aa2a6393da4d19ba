//! Agents against gates.

use super::Subject;
use super::selection::selection;
use crate::components::badges::pass_mark;
use crate::components::prose::{chip, link, link_as, maybe, row, separated, words};
use crate::components::table::{Cell, Table};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use model::cluster::{AgentId, AgentSet};
use model::explain::{Group, funnel, groups};
use model::order::Ordered;
use model::search::agent_key;
use model::words::count;
use std::sync::Arc;

const MOST_NAMED: usize = 5;

/// A group, or one agent of it.
#[derive(Clone, Copy)]
struct Row {
    group: usize,
    member: Option<usize>,
}

impl Row {
    fn agents(self, groups: &[Group]) -> &[AgentId] {
        let all = &groups[self.group].agents;
        self.member.map_or(all, |member| &all[member..=member])
    }
}

pub fn matrix(ui: &Ui, subject: &Subject) -> AnyView {
    let chosen = selection(ui, subject);
    let inputs = [&subject.key, ui.route.text("show"), ui.route.text("q")].join("\n");
    let groups: Arc<Vec<Group>> = ui.loaded.remember("groups", &inputs, || {
        let agents = chosen.as_ref().map_or_else(|| AgentSet::all(ui.everyone()), |chosen| chosen.1.clone());
        groups(&subject.shown, &agents.and(&ui.filtered_agents()))
    });
    let is_each = ui.route.get("each").is_some();
    let rows = groups.iter().enumerate().flat_map(|(group, all)| {
        (0..if is_each { all.agents.len() } else { 1 })
            .map(move |member| Row { group, member: is_each.then_some(member) })
    });
    let rows = rows
        .ordered_by_key(|row| (groups[row.group].verdict, row.member.map(|_| row.agents(&groups)[0])))
        .collect_vec();

    let (for_names, for_verdict, for_why, for_hosts) = (groups.clone(), groups.clone(), groups.clone(), groups.clone());
    let label = if is_each { "Every reason, agent by agent" } else { "Every reason, like agents grouped" };
    let mut table = Table::new(ui, label, "", rows)
        .text("Agents", 14, move |ui, row| names(ui, row.agents(&for_names)))
        .name("Verdict", 7, move |_, row| Cell::verdict(for_verdict[row.group].verdict));
    for step in funnel(&subject.shown).into_iter().map(|stage| stage.step) {
        let groups = groups.clone();
        table = table.mark(step.word(), move |_, row| {
            let passes = !groups[row.group].failing.contains(&step);
            Cell::plain(if passes { "passes" } else { "fails" }).drawn(move |_| pass_mark(passes))
        });
    }
    let (shown, key) = (subject.shown.clone(), inputs);
    let grouping = if is_each { ("", "Group like agents") } else { ("1", "List each agent") };
    let controls = vec![
        maybe(chosen.map(|(title, _)| chip(ui, ui.here().without(&["show"]), format!("{title} ×"), true))),
        link_as(ui, "action print:hidden", ui.here().with("each", grouping.0), grouping.1),
    ];
    table
        .text("Why", 30, move |ui, row| {
            let why = || shown.why(row.agents(&for_why));
            // A large group's reason looks at each of its agents.
            let is_large = row.agents(&for_why).len() > 100;
            let why =
                if is_large { (*ui.loaded.remember(&format!("why {}", row.group), &key, why)).clone() } else { why() };
            Cell::prose(ui, why)
        })
        .slow()
        .hosts(move |row| row.agents(&for_hosts).to_vec())
        .filtered_by_page("Filter: host or rack:r1")
        .when_empty("No agent is among these.")
        .card_with(controls, Vec::new())
}

/// Each name opens that agent's comparison.
fn names(ui: &Ui, agents: &[AgentId]) -> Cell {
    let (named, rest) = if agents.len() > MOST_NAMED { agents.split_at(MOST_NAMED - 2) } else { (agents, &[][..]) };
    let (named, rest) = (named.to_vec(), rest.len());
    let more = if rest > 0 { format!(" and {} more", count(rest)) } else { String::new() };
    let cell = Cell::plain(named.iter().map(|&agent| ui.hostname(agent)).join(", ") + &more);
    cell.valued(agents[0].index() as f64).drawn(move |ui| {
        let name = |&agent: &AgentId| {
            let to = ui.href(ui.here().with("agent", agent_key(ui, agent)));
            view! { <span class="whitespace-nowrap"><a href=to>{ui.short_hostname(agent).to_owned()}</a></span> }
                .into_any()
        };
        let alike = ui.here().with("show", format!("like:{}", agent_key(ui, named[0]))).with("each", "1");
        let more = (rest > 0).then(|| row(vec![words(" and "), link(ui, alike, format!("{} more", count(rest)))]));
        row(vec![separated(named.iter().map(name), ", "), maybe(more)])
    })
}
