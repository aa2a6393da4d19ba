//! Agents that frameworks cannot tell apart. Load plays no part, so the groups hold still on a busy cluster.

use crate::cluster::{AgentId, AgentSet, AgentState, GPUS, Selector};
use crate::gates::{Analysis, Explanation, Step};
use crate::order::Ordered;
use crate::words::stem;
use itertools::Itertools;
use std::cmp::Reverse;

const MOST_GROUPS: usize = 8;
const MOST_SELECTORS: usize = 6;

pub struct LikeAgents {
    pub agents: AgentSet,
    pub title: String,
    /// The attributes that all of them have, of those that constraints ask about.
    pub detail: String,
}

/// Split by state, region, GPUs and then each request's constraints, for as long as the groups stay few.
pub fn like_agents<'a>(cluster: &Analysis, requests: impl Iterator<Item = &'a Explanation> + Clone) -> Vec<LikeAgents> {
    let those = |test: &dyn Fn(AgentId) -> bool| AgentSet::matching(cluster.everyone(), test);
    let traits = [
        ("Not active", those(&|agent| cluster.agents[agent].state != AgentState::Active)),
        ("Remote", those(&|agent| cluster.is_remote(agent))),
        ("With GPUs", those(&|agent| cluster.amount(cluster.agents[agent].total, GPUS) > 0)),
    ];
    let (mut rest, mut special) = (AgentSet::all(cluster.everyone()), Vec::new());
    for (title, agents) in traits {
        special.push((Some(title), agents.clone().and(&rest)));
        rest = rest.without(&agents);
    }
    special.retain(|(_, agents)| !agents.is_empty());

    let mut parts = Vec::from_iter((!rest.is_empty()).then_some(rest));
    for excluded in requests.clone().map(|request| request.failing(Step::Constraints)) {
        let halves = parts.iter().flat_map(|part| [part.clone().and(&excluded), part.clone().without(&excluded)]);
        let finer = halves.filter(|half| !half.is_empty()).collect_vec();
        if finer.len() + special.len() <= MOST_GROUPS {
            parts = finer;
        }
    }
    let constraints = requests.flat_map(|one| one.request().constraints.iter().flatten().flatten());
    let selectors = constraints.map(|one| &one.selector).unique().take(MOST_SELECTORS).collect_vec();
    let usual = parts.into_iter().ordered_by_key(|part| Reverse(part.count())).map(|part| (None, part));
    let group = |(title, agents): (Option<&str>, AgentSet)| LikeAgents {
        title: title.map_or_else(|| by_names(cluster, &agents), str::to_owned),
        detail: selectors.iter().filter_map(|selector| shared_value(cluster, &agents, selector)).join(", "),
        agents,
    };
    let mut groups = usual.chain(special.into_iter().rev()).map(group).collect_vec();
    let repeated = groups.iter().map(|group| group.title.clone()).duplicates().collect_vec();
    for group in groups.iter_mut().filter(|group| repeated.contains(&group.title)) {
        let first = group.agents.iter().next().map_or("", |agent| cluster.host_label(agent));
        group.title = if group.agents.count() == 1 { first.to_owned() } else { format!("like {first}") };
    }
    groups
}

/// "web", or "db, edge", where their names say as much.
fn by_names(cluster: &Analysis, agents: &AgentSet) -> String {
    const MOST_STEMS: usize = 2;
    let stems =
        agents.iter().map(|agent| stem(cluster.short_hostname(agent))).dedup().take(MOST_STEMS + 1).collect_vec();
    if stems.len() > MOST_STEMS || stems.iter().any(|stem| stem.len() < 2 || *stem == "ip") {
        return "Mixed".to_owned();
    }
    stems.join(", ")
}

fn shared_value(cluster: &Analysis, agents: &AgentSet, selector: &Selector) -> Option<String> {
    let column = cluster.evaluator().column(cluster, selector);
    let value = agents.iter().map(|agent| column.value(agent)).all_equal_value().ok()??;
    (column.values.len() > 1 && *selector != Selector::Hostname).then(|| cluster.texts[value.text].to_owned())
}
