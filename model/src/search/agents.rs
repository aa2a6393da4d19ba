//! The filter of the agent list: words, and terms such as `rack:r1`, all of which must match.

use super::terms::{separates_hosts, split, state_word, window_start};
use crate::cluster::*;
use crate::constraints::value_of;
use crate::lookup::Needle;
use crate::lookup::find_agent;
use crate::snapshot::Snapshot;
use itertools::Itertools;
use std::sync::{Mutex, PoisonError};

/// Shorter words would match nearly every agent's id by chance.
const SHORTEST_ID_PART: usize = 8;

const MOST_TERMS: usize = 16;
const MOST_CHOSEN: usize = 200;

pub struct AgentFilter {
    terms: Vec<Term>,
}

enum Term {
    Word(Needle),
    Keyed {
        key: String,
        value: Needle,
        exact: bool,
    },
    Lacks(String),
    /// As a constraint reads it: `rack==r1`, or `!rack` for no value.
    Reads {
        selector: Selector,
        value: Option<String>,
    },
}

/// Takes a key and a value, and returns whether to stop.
type Visit<'v> = dyn FnMut(&str, &str) -> bool + 'v;

impl Term {
    /// `is_exact` is for where a value that is only begun must not match other agents.
    fn new(snapshot: &Snapshot, word: &str, is_exact: bool) -> Self {
        if let Some((name, value)) = word.split_once("==").filter(|(name, _)| !name.contains(':')) {
            return Self::Reads { selector: Selector::parse(name), value: Some(value.to_owned()) };
        }
        if let Some(name) = word.strip_prefix('!').filter(|name| !name.is_empty()) {
            return Self::Reads { selector: Selector::parse(name), value: None };
        }
        match word.split_once(':').filter(|(key, _)| !key.is_empty()) {
            Some(("no", key)) => Self::Lacks(key.to_owned()),
            Some((key, value)) => {
                // `rack:r1` means r1 and not r10, but matches in part while no value is complete.
                let value = Needle::new(value);
                let is_it = |agent| facts(snapshot, agent, Some(key), &mut |_, text| value.is(text));
                Self::Keyed {
                    key: key.to_owned(),
                    exact: is_exact || snapshot.cluster.agents.indices().any(is_it),
                    value,
                }
            }
            None => Self::Word(Needle::new(word)),
        }
    }
}

impl AgentFilter {
    pub fn new(snapshot: &Snapshot, text: &str) -> Self {
        let words = split(text, char::is_whitespace);
        Self { terms: words.iter().take(MOST_TERMS).map(|word| Term::new(snapshot, word, false)).collect() }
    }

    pub fn all(&self, snapshot: &Snapshot) -> AgentSet {
        AgentSet::matching(snapshot.cluster.everyone(), |agent| self.matches(snapshot, agent))
    }

    fn matches(&self, snapshot: &Snapshot, agent: AgentId) -> bool {
        self.terms.iter().all(|term| test(snapshot, term, agent, &mut |_, _| {}))
    }

    /// What matched, where that is not the hostname.
    pub fn why(&self, snapshot: &Snapshot, agent: AgentId) -> String {
        let mut found = Vec::new();
        for term in &self.terms {
            test(snapshot, term, agent, &mut |key, value| found.push(format!("{key}:{value}")));
        }
        found.into_iter().filter(|fact| !fact.starts_with("host:")).unique().join(", ")
    }
}

/// Filters one snapshot key by key. A longer word need only look at the agents that the shorter one matched.
#[derive(Default)]
pub struct Narrowing(Mutex<Option<(String, AgentSet)>>);

impl Narrowing {
    pub fn matching(&self, snapshot: &Snapshot, text: &str) -> AgentSet {
        let (mut last, filter) =
            (self.0.lock().unwrap_or_else(PoisonError::into_inner), AgentFilter::new(snapshot, text));
        let found = match last.take().filter(|(before, _)| narrows(before, text)) {
            Some((_, before)) => AgentSet::matching(snapshot.cluster.everyone(), |id| {
                before.contains(id) && filter.matches(snapshot, id)
            }),
            None => filter.all(snapshot),
        };
        *last = Some((text.to_owned(), found.clone()));
        found
    }
}

/// A key or a word that has grown long enough to match ids can match more than before.
fn narrows(before: &str, after: &str) -> bool {
    let mut words = before.split_whitespace().zip(after.split_whitespace());
    let reaches_ids = words.any(|(old, new)| old.len() < SHORTEST_ID_PART && new.len() >= SHORTEST_ID_PART);
    after.is_ascii() && after.starts_with(before) && !after.contains([':', '=', '!', '"']) && !reaches_ids
}

fn test(snapshot: &Snapshot, term: &Term, agent: AgentId, found: &mut dyn FnMut(&str, &str)) -> bool {
    let mut report = |is_match: bool, key: &str, text: &str| {
        if is_match {
            found(key, text);
        }
        is_match
    };
    match term {
        Term::Word(word) => facts(snapshot, agent, None, &mut |key, text| {
            report((key != "id" || word.length() >= SHORTEST_ID_PART) && word.is_in(text), key, text)
        }),
        Term::Keyed { key, value, exact } => facts(snapshot, agent, Some(key), &mut |key, text| {
            report(if *exact { value.is(text) } else { value.is_in(text) }, key, text)
        }),
        Term::Lacks(key) => report(!facts(snapshot, agent, Some(key), &mut |_, _| true), "no", key),
        Term::Reads { selector, value } => {
            let read = value_of(&snapshot.cluster, agent, selector).map(|read| &snapshot.cluster.texts[read.text]);
            let (key, text) = read.map_or(("no", selector.noun()), |read| (selector.noun(), read));
            report(read == value.as_deref(), key, text)
        }
    }
}

/// The agents that any word names, by hostname, id or a term such as `zone:east`, and what was not found.
pub fn choose_agents(snapshot: &Snapshot, text: &str) -> (AgentSet, Vec<String>) {
    let (mut chosen, mut faults) = (AgentSet::none(snapshot.cluster.everyone()), Vec::new());
    let mut words = split(text, separates_hosts);
    // Each other word takes a pass over the agents.
    if words.len() > MOST_CHOSEN {
        let cluster = &snapshot.cluster;
        let names = |agent| {
            [cluster.hostname(agent), cluster.short_hostname(agent), cluster.mesos_id(agent)]
                .into_iter()
                .unique()
                .map(move |name| (name, agent))
        };
        let named = cluster.agents.indices().flat_map(names).into_group_map();
        words.retain(|word| match named.get(&**word).map(Vec::as_slice) {
            Some(&[agent]) => {
                chosen.insert(agent);
                false
            }
            _ => true,
        });
    }
    if words.len() > MOST_CHOSEN {
        return (
            chosen,
            vec![format!(
                "More than {MOST_CHOSEN} of these are not the whole name of a host. Use fewer terms, such as rack:r1."
            )],
        );
    }
    for word in words {
        match Term::new(snapshot, &word, true) {
            Term::Word(_) => match find_agent(&snapshot.cluster, &word) {
                Ok(agent) => chosen.insert(agent),
                Err(error) => faults.push(error.to_string()),
            },
            term => {
                let matching = AgentFilter { terms: vec![term] }.all(snapshot);
                if matching.is_empty() {
                    faults.push(format!("No agent matches {word}."));
                }
                chosen.add(&matching);
            }
        }
    }
    (chosen, faults)
}

/// Visits what can be searched of an agent: all that a plain word finds, or what stands under one key.
fn facts(snapshot: &Snapshot, id: AgentId, only: Option<&str>, visit: &mut Visit) -> bool {
    let (agent, texts) = (&snapshot.cluster.agents[id], &snapshot.cluster.texts);
    let is = |key: &str| only.is_some_and(|only| only.eq_ignore_ascii_case(key));
    let mut fact = |key: &str, text: &str| (only.is_none() || is(key)) && visit(key, text);
    let own = [("host", Some(agent.hostname)), ("id", Some(agent.id)), ("zone", agent.zone), ("region", agent.region)];
    let kinds = || snapshot.cluster.bags[agent.total].iter().map(|one| &snapshot.cluster.kinds[one.kind]);
    let start = || window_start(snapshot.cluster.windows.get(agent.window? as usize)?);
    own.into_iter().any(|(key, text)| text.is_some_and(|text| fact(key, &texts[text])))
        || snapshot.cluster.attributes_of(id).iter().any(|one| fact(&texts[one.name], &texts[one.value.text]))
        || fact("state", state_word(agent.state))
        || (agent.window.is_some() && fact("state", "maintenance"))
        || (is("state") && agent.state != AgentState::Recovered && fact("state", "registered"))
        || kinds().any(|kind| {
            kind.owner.is_some_and(|role| fact("role", &snapshot.cluster.roles[role].name))
                || kind.volume.is_some_and(|name| fact("volume", &texts[name]))
        })
        || (is("has") && kinds().any(|kind| fact("has", snapshot.cluster.resource_name(kind.name))))
        || (is("version") && agent.version.is_some_and(|version| fact("version", &texts[version])))
        || (is("capability")
            && snapshot.cluster.capabilities_of(id).into_iter().flatten().any(|name| fact("capability", name)))
        || (is("window") && agent.window.is_some_and(|window| fact("window", &(window + 1).to_string())))
        || (is("window") && start().is_some_and(|start| fact("window", &start)))
        || (is("stranded")
            && snapshot
                .report
                .stranded
                .iter()
                .flat_map(|stranded| stranded.on(id))
                .any(|(cause, _)| fact("stranded", cause.name())))
}
