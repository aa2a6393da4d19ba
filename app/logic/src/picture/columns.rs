//! The groups of agents that are the grid's columns.

use itertools::Itertools;
use model::cluster::{AgentSet, Selector};
use model::gates::{Analysis, Explanation};
use model::order::Ordered;
use model::rollups::{LikeAgents, fleet, like_agents, usual_grouping};
use model::search::GroupTerms;
use model::words::count;
use std::cmp::Reverse;

const MOST_GROUPS: usize = 12;

pub(super) struct AgentGroup {
    pub agents: AgentSet,
    pub title: String,
    pub detail: String,
    /// Finds just these in the list of agents.
    pub term: Option<String>,
}

/// Without `by`, like agents stand together. Where nearly all are alike, those stand by zone or rack.
pub(super) fn columns<'a>(
    cluster: &Analysis,
    rows: impl Iterator<Item = &'a Explanation> + Clone,
    by: Option<&Selector>,
) -> Vec<AgentGroup> {
    if let Some(by) = by {
        return grouped_by(cluster, by);
    }
    let group = |LikeAgents { agents, title, detail }| AgentGroup { agents, title, detail, term: None };
    let mut alike = like_agents(cluster, rows).into_iter().map(group).collect_vec();
    let Some(most) = alike.first().filter(|first| first.agents.count() * 10 > cluster.agents.len() * 9) else {
        return alike;
    };
    let (places, is_everyone) = (grouped_by(cluster, &usual_grouping(cluster)), alike.len() == 1);
    let within = |place: AgentGroup| AgentGroup {
        agents: place.agents.and(&most.agents),
        term: place.term.filter(|_| is_everyone),
        ..place
    };
    let places = places.into_iter().map(within).filter(|place| !place.agents.is_empty()).collect_vec();
    if places.len() > 1 && places.len() + alike.len() <= MOST_GROUPS + 1 {
        alike.splice(..1, places);
    }
    alike
}

fn grouped_by(cluster: &Analysis, by: &Selector) -> Vec<AgentGroup> {
    let (all, terms) = (fleet(cluster, by), GroupTerms::new(cluster, by.clone()));
    let most = if all.len() > MOST_GROUPS { MOST_GROUPS - 1 } else { MOST_GROUPS };
    let largest = (0..all.len()).ordered_by_key(|&place| Reverse(all[place].agents.len())).take(most).ordered();
    let group = |place: usize| {
        let (value, mut agents) = (&all[place].value, AgentSet::none(cluster.everyone()));
        all[place].agents.iter().for_each(|&agent| agents.insert(agent));
        let title = value.clone().unwrap_or_else(|| format!("no {}", by.noun()));
        AgentGroup { agents, title, detail: String::new(), term: Some(terms.term(value.as_deref())) }
    };
    let mut groups = largest.map(group).collect_vec();
    let agents = groups.iter().fold(AgentSet::all(cluster.everyone()), |rest, group| rest.without(&group.agents));
    let title = format!("{} more", count(all.len() - groups.len()));
    groups.extend((!agents.is_empty()).then_some(AgentGroup { agents, title, detail: String::new(), term: None }));
    groups
}
