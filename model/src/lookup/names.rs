//! Finds what a person typed, or says what they may have meant.

use crate::cluster::{AgentId, Cluster, FrameworkId, FrameworkState, RoleId, role_name_fault};
use crate::gates::RolePath;
use crate::words::near_misses;
use itertools::Itertools;

const SUGGESTED: usize = 12;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}{}", if .choices.is_empty() { String::new() } else { format!(" {}", .choices.join(", ")) })]
pub struct LookupError {
    /// A sentence that leads up to the choices.
    pub problem: String,
    pub choices: Vec<String>,
    /// Several things have the name, where otherwise none has.
    pub is_ambiguous: bool,
}

fn unknown<'a>(what: &str, typed: &str, names: impl Iterator<Item = &'a str> + Clone) -> LookupError {
    let holding = names.clone().filter(|name| typed.len() > 2 && name.contains(typed));
    let near = near_misses(typed, names.clone()).into_iter().chain(holding).unique().take(SUGGESTED).collect_vec();
    let all = names.unique().take(SUGGESTED + 1).collect_vec();
    let (lead, choices) = match () {
        () if !near.is_empty() => (" Did you mean:", near),
        () if (1..=SUGGESTED).contains(&all.len()) => (" There are:", all),
        () => ("", Vec::new()),
    };
    LookupError {
        problem: format!("There is no {what} \"{typed}\".{lead}"),
        choices: choices.into_iter().map(str::to_owned).collect(),
        is_ambiguous: false,
    }
}

fn only<'a, T: Copy>(
    what: &str,
    typed: &str,
    found: &[T],
    id: impl Fn(T) -> &'a str,
) -> Option<Result<T, LookupError>> {
    Some(match found {
        [] => return None,
        [one] => Ok(*one),
        several => Err(LookupError {
            problem: format!("{} {what}s are called \"{typed}\". Give one of their ids:", several.len()),
            choices: several.iter().take(50).map(|&one| id(one).to_owned()).collect(),
            is_ambiguous: true,
        }),
    })
}

/// By id or name. A completed framework is found only if no live one has the name.
pub fn find_framework(cluster: &Cluster, typed: &str) -> Result<FrameworkId, LookupError> {
    let all = &cluster.frameworks;
    let live = cluster.live_frameworks().filter(|(_, one)| one.name == typed).map(|(id, _)| id).collect_vec();
    let any = all.indices().filter(|&id| all[id].name == typed).collect_vec();
    let by_name = || only("framework", typed, if live.is_empty() { &any } else { &live }, |id| &all[id].id);
    let found = all.position(|one| one.id == typed).map(Ok).or_else(by_name);
    found.unwrap_or_else(|| Err(unknown("framework", typed, all.iter().map(|one| &*one.name))))
}

/// By id or hostname, with or without the domain that all hosts share.
pub fn find_agent(cluster: &Cluster, typed: &str) -> Result<AgentId, LookupError> {
    let agents = || cluster.agents.indices();
    let is_named = |&id: &AgentId| {
        [cluster.hostname(id), cluster.short_hostname(id)].iter().any(|name| name.eq_ignore_ascii_case(typed))
    };
    let by_name = || only("agent", typed, &agents().filter(is_named).collect_vec(), |id| cluster.mesos_id(id));
    let found = agents().find(|&id| cluster.mesos_id(id) == typed).map(Ok).or_else(by_name);
    let name = |id| if typed.contains('.') { cluster.hostname(id) } else { cluster.short_hostname(id) };
    found.unwrap_or_else(|| Err(unknown("agent", typed, agents().map(name))))
}

/// What finds this agent again: its hostname, unless another has it too or a URL could not hold it.
pub fn agent_key(cluster: &Cluster, agent: AgentId) -> &str {
    let hostname = cluster.hostname(agent);
    let neighbours = [agent.index().wrapping_sub(1), agent.index() + 1].into_iter();
    let mut neighbours = neighbours.filter(|&at| at < cluster.agents.len()).map(AgentId::new);
    let is_shared = neighbours.any(|other| cluster.hostname(other).eq_ignore_ascii_case(hostname));
    if is_shared || !suits_a_path(hostname) { cluster.mesos_id(agent) } else { hostname }
}

/// The same for a framework.
pub fn framework_key(cluster: &Cluster, framework: FrameworkId) -> &str {
    let one = &cluster.frameworks[framework];
    let is_hidden = || one.state == FrameworkState::Completed && find_framework(cluster, &one.name) != Ok(framework);
    if one.label != one.name || !suits_a_path(&one.name) || is_hidden() { &one.id } else { &one.name }
}

/// Browsers and proxies resolve dots and merge slashes, escaped or not.
fn suits_a_path(name: &str) -> bool {
    !name.split('/').any(|part| ["", ".", ".."].contains(&part))
}

pub fn find_role(cluster: &Cluster, typed: &str) -> Result<RoleId, LookupError> {
    cluster.role_named(typed).ok_or_else(|| unknown("role", typed, cluster.roles.iter().map(|role| &*role.name)))
}

/// A role that nothing uses yet is accepted, unless it looks like a slip for one that exists and is not insisted on.
pub fn find_or_imagine_role(cluster: &Cluster, typed: &str, is_meant_as_new: bool) -> Result<RolePath, LookupError> {
    if let Some(fault) = role_name_fault(typed).filter(|_| cluster.role_named(typed).is_none()) {
        return Err(LookupError {
            problem: format!("\"{typed}\" cannot be a role: {fault}."),
            choices: Vec::new(),
            is_ambiguous: false,
        });
    }
    let path = RolePath::named(cluster, typed);
    let siblings = cluster.roles.iter().filter(|role| role.parent == path.nearest || path.nearest.is_none());
    let leaf = |name: &'_ str| name.rsplit('/').next().unwrap_or_default().to_owned();
    let is_slip = siblings.map(|role| &*role.name).any(|name| {
        !near_misses(typed, [name].into_iter()).is_empty()
            && (path.nearest.is_none() || !near_misses(&leaf(typed), [&*leaf(name)].into_iter()).is_empty())
    });
    match find_role(cluster, typed) {
        Err(error) if is_slip && !is_meant_as_new => Err(error),
        _ => Ok(path),
    }
}
