//! One search over hosts, ids, frameworks, roles, attributes, principals, labels and volumes.

use super::Needle;
use crate::cluster::*;
use crate::order::Ordered;
use itertools::Itertools;

const MOST_OF_A_SORT: usize = 6;

#[derive(Clone, PartialEq)]
pub enum Target {
    Agent(AgentId),
    Framework(FrameworkId),
    Role(RoleId),
    /// The agent list, with this filter.
    Agents(String),
    /// The ledger, with this filter.
    Reservations(String),
}

#[derive(Clone, PartialEq)]
pub struct Hit {
    pub target: Target,
    /// Such as "Agent" or "Volume".
    pub sort: &'static str,
    pub title: String,
    /// What matched, where that is not the title.
    pub matched: Option<String>,
}

/// Exact matches first. A line pasted from a log finds the agents and frameworks whose ids it holds.
pub fn search(cluster: &Cluster, typed: &str) -> Vec<Hit> {
    let typed = typed.trim().trim_matches(['"', '\'']);
    let (needle, texts) = (Needle::new(typed), &cluster.texts);
    if typed.is_empty() {
        return Vec::new();
    }
    let pasted =
        typed.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| word.len() > 20).take(8).collect_vec();
    let is_last_part = |id: &str| id.strip_suffix(typed).is_some_and(|rest| rest.ends_with('-'));
    let is_id = |id: &str| pasted.contains(&id) || is_last_part(id) || (typed.len() >= 8 && needle.is_in(id));
    let hit =
        |target, sort, title: &str, matched: Option<String>| Hit { target, sort, title: title.to_owned(), matched };
    let best = |hits: &mut dyn Iterator<Item = Hit>| {
        hits.take(2000)
            .ordered_by_key(|hit| (!needle.is(&hit.title), hit.title.len(), hit.title.clone()))
            .take(MOST_OF_A_SORT)
            .collect_vec()
    };

    let mut agents = cluster.agents.indices().filter_map(|id| {
        let by_name = needle.is_in(cluster.hostname(id));
        (by_name || is_id(cluster.mesos_id(id))).then(|| {
            hit(Target::Agent(id), "Agent", cluster.hostname(id), (!by_name).then(|| cluster.mesos_id(id).to_owned()))
        })
    });
    let mut frameworks = cluster.frameworks.iter_enumerated().filter_map(|(id, one)| {
        let matched = match one.principal.as_deref() {
            _ if needle.is_in(&one.label) => None,
            Some(principal) if needle.is_in(principal) => Some(format!("principal {principal}")),
            _ => Some(is_id(&one.id).then(|| one.id.clone())?),
        };
        Some(hit(
            Target::Framework(id),
            if one.state == FrameworkState::Completed { "Removed framework" } else { "Framework" },
            &one.label,
            matched,
        ))
    });
    let mut roles = cluster
        .roles
        .iter_enumerated()
        .filter(|(_, role)| needle.is_in(&role.name))
        .map(|(id, role)| hit(Target::Role(id), "Role", &role.name, None));
    let zones =
        cluster.agents.iter().filter_map(|agent| agent.zone).unique().map(|zone| format!("zone:{}", &texts[zone]));
    let attributes = cluster.attributes.all_items().iter().map(|one| (one.name, one.value.text)).unique();
    let attributes = attributes.map(|(name, value)| format!("{}:{}", &texts[name], &texts[value])).chain(zones);
    let mut attributes = attributes
        .filter(|term| needle.is_in(term))
        .map(|term| hit(Target::Agents(term.clone()), "Agents with", &term, None));
    let reservations = || cluster.stacks.iter().filter_map(|stack| stack.last());
    let principals =
        reservations().filter_map(|one| one.principal).unique().map(|name| ("Principal", texts[name].to_owned()));
    let labels = reservations()
        .flat_map(|one| &one.labels)
        .map(|&(key, value)| ("Label", [key].into_iter().chain(value).map(|part| &texts[part]).join("=")));
    let volumes = cluster.kinds.iter().filter_map(|kind| kind.volume).map(|name| ("Volume", texts[name].to_owned()));
    let reserved = volumes.chain(principals).chain(labels).filter(|(_, text)| needle.is_in(text)).unique();
    let mut reserved = reserved.map(|(sort, text)| hit(Target::Reservations(text.clone()), sort, &text, None));

    let all = [best(&mut frameworks), best(&mut roles), best(&mut agents), best(&mut attributes), best(&mut reserved)]
        .concat();
    all.into_iter().ordered_by_key(|hit| !needle.is(&hit.title)).collect()
}
