//! The words of a filter: how typed text is split into them, and the ones that links are made of.

use crate::cluster::{AgentState, Cluster, Selector, Window};
use itertools::Itertools;

/// The keys that mean something other than an attribute.
const OWN_KEYS: [&str; 14] = [
    "host",
    "id",
    "zone",
    "region",
    "state",
    "role",
    "volume",
    "has",
    "version",
    "capability",
    "window",
    "stranded",
    "no",
    "",
];

/// Finds all agents but those that are not back after a failover.
pub const REGISTERED_TERM: &str = "state:registered";

/// Splits at separators, except between double quotes. There a backslash keeps the next character as it is.
pub(super) fn split(text: &str, is_separator: fn(char) -> bool) -> Vec<String> {
    let (mut terms, mut term, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => is_quoted = !is_quoted,
            '\\' if is_quoted => term.extend(letters.next()),
            _ if is_separator(letter) && !is_quoted => terms.push(std::mem::take(&mut term)),
            _ => term.push(letter),
        }
    }
    terms.into_iter().chain([term]).filter(|term| !term.is_empty()).collect()
}

pub(super) fn separates_hosts(letter: char) -> bool {
    letter == ',' || letter.is_whitespace()
}

pub(super) fn quoted(term: &str) -> String {
    if term.contains(separates_hosts) || term.contains('"') {
        format!("\"{}\"", term.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        term.to_owned()
    }
}

/// A list of hosts with the term taken out, or else added, and whether it was there.
pub fn toggle_term(list: &str, term: &str) -> (String, bool) {
    let mut terms = split(list, separates_hosts).iter().map(|one| quoted(one)).collect_vec();
    let was_there = terms.extract_if(.., |one| one == term).count() > 0;
    if !was_there {
        terms.push(term.to_owned());
    }
    (terms.join(", "), was_there)
}

/// Finds the agents in this state.
pub fn state_term(state: AgentState) -> String {
    format!("state:{}", state_word(state).to_lowercase())
}

pub(super) fn state_word(state: AgentState) -> &'static str {
    if state == AgentState::Recovered { "recovered" } else { state.label() }
}

/// Finds the agents of a place in [`Cluster::windows`]. It goes by the start, which outlasts other windows' ends.
pub fn window_term(cluster: &Cluster, place: usize) -> String {
    let start = cluster.windows.get(place).and_then(window_start);
    let is_unique =
        |start: &String| cluster.windows.iter().filter_map(window_start).filter(|one| one == start).count() == 1;
    format!("window:{}", start.filter(is_unique).unwrap_or_else(|| (place + 1).to_string()))
}

pub(super) fn window_start(window: &Window) -> Option<String> {
    Some(jiff::Timestamp::from_second(window.start? / 1000).ok()?.to_string())
}

/// Writes the terms that find exactly the agents on which a selector reads one value.
pub struct GroupTerms {
    selector: Selector,
    /// `rack:r1` is easier to read than `rack==r1`, but looks at more and ignores case.
    is_plain_exact: bool,
}

impl GroupTerms {
    pub fn new(cluster: &Cluster, selector: Selector) -> Self {
        let (texts, key) = (&cluster.texts, selector.noun());
        let names = cluster.attributes.all_items().iter().map(|one| one.name).unique();
        let namesakes = names.filter(|&name| texts[name].eq_ignore_ascii_case(key)).collect_vec();
        let is_key_clear = match (&selector, &namesakes[..]) {
            (Selector::Attribute(_), &[name]) => {
                let repeats = |agent| cluster.attributes_of(agent).iter().filter(|one| one.name == name).count() > 1;
                !OWN_KEYS.iter().any(|own| own.eq_ignore_ascii_case(key))
                    && !key.contains([':', '=', '!'])
                    && !cluster.agents.indices().any(repeats)
            }
            (Selector::Zone | Selector::Region, []) => true,
            _ => false,
        };
        let values =
            cluster.agents.indices().filter_map(|agent| crate::constraints::value_of(cluster, agent, &selector));
        let is_plain_exact =
            is_key_clear && values.map(|value| value.text).unique().map(|text| texts[text].to_lowercase()).all_unique();
        Self { selector, is_plain_exact }
    }

    /// `None` is for the agents that have no value.
    pub fn term(&self, value: Option<&str>) -> String {
        let (selector, key) = (&self.selector, self.selector.noun());
        quoted(&match value {
            Some(value) if self.is_plain_exact => format!("{key}:{value}"),
            None if self.is_plain_exact => format!("no:{key}"),
            Some(value) => format!("{selector}=={value}"),
            None => format!("!{selector}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_term_comes_back_whole() {
        for term in ["rack:r1", "room:a, b", r#"say:"hi" \ there"#, r"path:c:\temp"] {
            assert_eq!(split(&format!("web-1,{} db", quoted(term)), separates_hosts), ["web-1", term, "db"]);
        }
    }

    #[test]
    fn a_term_is_toggled_among_others() {
        assert_eq!(toggle_term("db-2", "\"zone:a b\""), ("db-2, \"zone:a b\"".to_owned(), false));
        assert_eq!(toggle_term("db-2 \"zone:a b\"", "\"zone:a b\""), ("db-2".to_owned(), true));
    }
}
