//! The filter of the agent list: words, and terms such as `rack:r1`, all of which must match.

use super::{Needle, find_agent};
use crate::cluster::*;
use crate::snapshot::Snapshot;
use itertools::Itertools;
use std::sync::{Mutex, PoisonError};

/// Shorter words would match nearly every agent's id by chance.
const SHORTEST_ID_PART: usize = 8;

const MOST_CHOSEN: usize = 200;

pub struct AgentFilter {
    terms: Vec<Term>,
}

enum Term {
    Word(Needle),
    Keyed { key: String, value: Needle, exact: bool },
    Lacks(String),
}

/// Takes a key and a value, and returns whether to stop.
type Visit<'v> = dyn FnMut(&str, &str) -> bool + 'v;

impl AgentFilter {
    pub fn new(snapshot: &Snapshot, text: &str) -> Self {
        let term = |word: &str| match word.split_once(':').filter(|(key, _)| !key.is_empty()) {
            Some(("no", key)) => Term::Lacks(key.to_owned()),
            Some((key, value)) => {
                // `rack:r1` means r1 and not r10, but matches in part while no value is complete.
                let value = Needle::new(value);
                let is_it = |agent| facts(snapshot, agent, Some(key), &mut |_, text| value.is(text));
                Term::Keyed { key: key.to_owned(), exact: snapshot.agents.indices().any(is_it), value }
            }
            None => Term::Word(Needle::new(word)),
        };
        Self { terms: text.split_whitespace().take(16).map(term).collect() }
    }

    pub fn all(&self, snapshot: &Snapshot) -> AgentSet {
        AgentSet::matching(snapshot.everyone(), |agent| self.matches(snapshot, agent))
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
            Some((_, before)) => {
                AgentSet::matching(snapshot.everyone(), |id| before.contains(id) && filter.matches(snapshot, id))
            }
            None => filter.all(snapshot),
        };
        last.insert((text.to_owned(), found)).1.clone()
    }
}

/// A key or a word that has grown long enough to match ids can match more than before.
fn narrows(before: &str, after: &str) -> bool {
    let mut words = before.split_whitespace().zip(after.split_whitespace());
    let reaches_ids = words.any(|(old, new)| old.len() < SHORTEST_ID_PART && new.len() >= SHORTEST_ID_PART);
    after.is_ascii() && after.starts_with(before) && !after.contains(':') && !reaches_ids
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
            report((key != "id" || word.0.len() >= SHORTEST_ID_PART) && word.is_in(text), key, text)
        }),
        Term::Keyed { key, value, exact } => facts(snapshot, agent, Some(key), &mut |key, text| {
            report(if *exact { value.is(text) } else { value.is_in(text) }, key, text)
        }),
        Term::Lacks(key) => report(!facts(snapshot, agent, Some(key), &mut |_, _| true), "no", key),
    }
}

/// The agents that any word names, by hostname, id or a term such as `zone:east`, and what was not found.
pub fn choose_agents(snapshot: &Snapshot, text: &str) -> (AgentSet, Vec<String>) {
    let (mut chosen, mut faults) = (AgentSet::none(snapshot.everyone()), Vec::new());
    let words = text.split([',', ' ', '\n', '\t']).filter(|word| !word.is_empty()).collect_vec();
    if words.len() > MOST_CHOSEN {
        return (chosen, vec![format!("Name at most {MOST_CHOSEN} hosts, or use a term such as rack:r1.")]);
    }
    for word in words {
        if word.contains(':') {
            let mut filter = AgentFilter::new(snapshot, word);
            // Here a value that is only begun must not take other agents out with it.
            if let [Term::Keyed { exact, .. }] = &mut filter.terms[..] {
                *exact = true;
            }
            let matching = filter.all(snapshot);
            faults.extend(matching.is_empty().then(|| format!("No agent matches {word}.")));
            chosen.add(&matching);
        } else {
            find_agent(snapshot, word)
                .map_or_else(|error| faults.push(error.to_string()), |agent| chosen.insert(agent));
        }
    }
    (chosen, faults)
}

/// Finds the agents in this state.
pub fn state_term(state: AgentState) -> String {
    format!("state:{}", state_word(state).to_lowercase())
}

fn state_word(state: AgentState) -> &'static str {
    if state == AgentState::Recovered { "recovered" } else { state.label() }
}

/// Finds the agents of a place in [`Cluster::windows`].
pub fn window_term(window: usize) -> String {
    format!("window:{}", window + 1)
}

/// Visits what can be searched of an agent: all that a plain word finds, or what stands under one key.
fn facts(snapshot: &Snapshot, id: AgentId, only: Option<&str>, visit: &mut Visit) -> bool {
    let (agent, texts) = (&snapshot.agents[id], &snapshot.texts);
    let is = |key: &str| only.is_some_and(|only| only.eq_ignore_ascii_case(key));
    let mut fact = |key: &str, text: &str| (only.is_none() || is(key)) && visit(key, text);
    let own = [("host", Some(agent.hostname)), ("id", Some(agent.id)), ("zone", agent.zone), ("region", agent.region)];
    let kinds = || snapshot.bags[agent.total].iter().map(|one| &snapshot.kinds[one.kind]);
    own.into_iter().any(|(key, text)| text.is_some_and(|text| fact(key, &texts[text])))
        || snapshot.attributes_of(id).iter().any(|one| fact(&texts[one.name], &texts[one.value.text]))
        || fact("state", state_word(agent.state))
        || (agent.window.is_some() && fact("state", "maintenance"))
        || kinds().any(|kind| {
            kind.owner.is_some_and(|role| fact("role", &snapshot.roles[role].name))
                || kind.volume.is_some_and(|name| fact("volume", &texts[name]))
        })
        || (is("has") && kinds().any(|kind| fact("has", snapshot.resource_name(kind.name))))
        || (is("version") && agent.version.is_some_and(|version| fact("version", &texts[version])))
        || (is("capability") && snapshot.capabilities_of(id).into_iter().flatten().any(|name| fact("capability", name)))
        || (is("window") && agent.window.is_some_and(|window| fact("window", &(window + 1).to_string())))
        || (is("stranded")
            && snapshot
                .report
                .stranded
                .iter()
                .flat_map(|stranded| stranded.on(id))
                .any(|(cause, _)| fact("stranded", cause.name())))
}
