//! One search over hosts, ids, frameworks, roles, attributes, principals, labels and volumes.

use super::agents::AgentFilter;
use super::terms::quoted;
use crate::cluster::*;
use crate::lookup::Needle;
use crate::order::{Ordered, natural_key};
use crate::snapshot::Snapshot;
use crate::words::{agree, plural};
use itertools::Itertools;

/// Of each sort. A last hit then leads to all of them.
const MOST_SHOWN: usize = 8;
const MOST_RANKED: usize = 2000;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Agent(AgentId),
    Framework(FrameworkId),
    Role(RoleId),
    /// Each of these is a list, with this filter.
    Agents(String),
    Frameworks(String),
    Roles(String),
    Reservations(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub target: Target,
    /// Such as "Agent" or "Volume".
    pub sort: &'static str,
    pub title: String,
    /// What matched, where that is not the title.
    pub matched: Option<String>,
    /// What was typed is the whole of its name or id.
    is_exact: bool,
}

struct Query<'a> {
    typed: &'a str,
    needle: Needle,
    /// The words of it that are long enough to be ids.
    pasted: Vec<&'a str>,
}

/// Exact matches first. A line pasted from a log finds the agents and frameworks whose ids it holds.
pub fn search(snapshot: &Snapshot, typed: &str) -> Vec<Hit> {
    let typed = typed.trim().trim_matches(['"', '\'']);
    if typed.is_empty() {
        return Vec::new();
    }
    let words = typed.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let pasted = words.filter(|word| word.len() > 20).take(8).collect();
    let (query, cluster) = (Query { typed, needle: Needle::new(typed), pasted }, &snapshot.cluster);
    let more = |target, sort: &str| Some(query.hit(target, "List", &format!("All {sort} that match “{typed}”")));

    let mut hits = best(query.frameworks(cluster), || more(Target::Frameworks(typed.to_owned()), "frameworks"));
    hits.extend(best(query.roles(cluster), || more(Target::Roles(typed.to_owned()), "roles")));
    hits.extend(best(query.agents(cluster), || query.agent_list(snapshot)));
    hits.extend(best(query.attributes(cluster), || query.agent_list(snapshot)));
    hits.extend(best(query.reservations(cluster), || more(Target::Reservations(typed.to_owned()), "reservations")));
    let is_a_filter = typed.contains([':', '=', '!', ' ']);
    if is_a_filter && !hits.iter().any(|hit| hit.is_exact) {
        hits.extend(query.agent_list(snapshot));
    }
    let once = hits.into_iter().unique_by(|hit| (hit.sort, hit.title.clone(), hit.matched.clone(), hit.target.index()));
    once.ordered_by_key(|hit| !hit.is_exact).collect()
}

/// The closest few, and then `all` if there are more.
fn best(hits: impl Iterator<Item = Hit>, all: impl FnOnce() -> Option<Hit>) -> Vec<Hit> {
    let mut inexact = 0;
    let ranked = hits.filter(|hit| {
        inexact += usize::from(!hit.is_exact);
        hit.is_exact || inexact <= MOST_RANKED
    });
    let mut hits = ranked.ordered_by_key(|hit| (!hit.is_exact, hit.title.len(), natural_key(&hit.title))).collect_vec();
    if hits.len() > MOST_SHOWN {
        hits.truncate(MOST_SHOWN);
        hits.extend(all());
    }
    hits
}

impl Target {
    /// Tells namesakes apart.
    fn index(&self) -> Option<usize> {
        match self {
            Self::Agent(id) => Some(id.index()),
            Self::Framework(id) => Some(id.index()),
            _ => None,
        }
    }
}

impl Query<'_> {
    fn hit(&self, target: Target, sort: &'static str, title: &str) -> Hit {
        Hit { target, sort, title: title.to_owned(), matched: None, is_exact: self.needle.is(title) }
    }

    /// `…-S1` is a part of `…-S10` too, so only a whole id, or its whole last part, is exact.
    fn hit_by_id(&self, target: Target, sort: &'static str, title: &str, id: &str) -> Option<Hit> {
        let is_last_part =
            id.strip_suffix(self.typed).is_some_and(|rest| rest.ends_with('-') || self.typed.starts_with('-'));
        let is_exact = self.needle.is(id) || self.pasted.contains(&id) || is_last_part;
        let is_hit = is_exact || (self.typed.len() >= 8 && self.needle.is_in(id));
        is_hit.then(|| Hit { matched: Some(id.to_owned()), is_exact, ..self.hit(target, sort, title) })
    }

    fn agents(&self, cluster: &Cluster) -> impl Iterator<Item = Hit> {
        cluster.agents.indices().filter_map(|id| {
            let (target, hostname) = (Target::Agent(id), cluster.hostname(id));
            if self.needle.is_in(hostname) {
                let is_exact = self.needle.is(hostname) || self.needle.is(cluster.short_hostname(id));
                Some(Hit { is_exact, ..self.hit(target, "Agent", hostname) })
            } else {
                self.hit_by_id(target, "Agent", hostname, cluster.mesos_id(id))
            }
        })
    }

    fn agent_list(&self, snapshot: &Snapshot) -> Option<Hit> {
        let agents = AgentFilter::new(snapshot, self.typed).all(snapshot).count();
        let title = format!("{} that {} “{}”", plural(agents, "agent"), agree(agents, "matches", "match"), self.typed);
        (agents > 0).then(|| self.hit(Target::Agents(self.typed.to_owned()), "List", &title))
    }

    fn frameworks(&self, cluster: &Cluster) -> impl Iterator<Item = Hit> {
        cluster.frameworks.iter_enumerated().filter_map(|(id, one)| {
            let target = Target::Framework(id);
            let sort = if one.state == FrameworkState::Completed { "Removed framework" } else { "Framework" };
            match one.principal.as_deref() {
                _ if self.needle.is_in(&one.label) => Some(self.hit(target, sort, &one.label)),
                Some(principal) if self.needle.is_in(principal) => {
                    Some(Hit { matched: Some(format!("principal {principal}")), ..self.hit(target, sort, &one.label) })
                }
                _ => self.hit_by_id(target, sort, &one.label, &one.id),
            }
        })
    }

    fn roles(&self, cluster: &Cluster) -> impl Iterator<Item = Hit> {
        let roles = cluster.roles.iter_enumerated().filter(|(_, role)| self.needle.is_in(&role.name));
        roles.map(|(id, role)| self.hit(Target::Role(id), "Role", &role.name))
    }

    fn attributes(&self, cluster: &Cluster) -> impl Iterator<Item = Hit> {
        let texts = &cluster.texts;
        let attributes = cluster.attributes.all_items().iter().map(|one| (one.name, one.value.text)).unique();
        let attributes = attributes.map(|(name, value)| format!("{}:{}", &texts[name], &texts[value]));
        let zones = cluster.agents.iter().filter_map(|agent| agent.zone).unique();
        let terms = attributes.chain(zones.map(|zone| format!("zone:{}", &texts[zone])));
        let found = terms.filter(|term| self.needle.is_in(term));
        found.map(|term| self.hit(Target::Agents(quoted(&term)), "Agents with", &term))
    }

    fn reservations(&self, cluster: &Cluster) -> impl Iterator<Item = Hit> {
        let texts = &cluster.texts;
        let owners = || cluster.stacks.iter().filter_map(|stack| stack.last());
        let volumes =
            cluster.kinds.iter().filter_map(|kind| kind.volume).map(|name| ("Volume", texts[name].to_owned()));
        let principals =
            owners().filter_map(|one| one.principal).unique().map(|name| ("Principal", texts[name].to_owned()));
        let labels = owners()
            .flat_map(|one| &one.labels)
            .map(|&(key, value)| ("Label", [key].into_iter().chain(value).map(|part| &texts[part]).join("=")));
        let found = volumes.chain(principals).chain(labels).filter(|(_, text)| self.needle.is_in(text)).unique();
        found.map(|(sort, text)| self.hit(Target::Reservations(text.clone()), sort, &text))
    }
}
