//! The part of a host's name that differs from the others, for where there is no room for all of it.

use serde::{Deserialize, Serialize};

/// Names up to this long are shown whole.
const SHORT: usize = 10;
const SEPARATORS: [char; 3] = ['-', '.', '_'];

/// What a label leaves out of a short hostname.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SharedAffixes {
    /// Of three hosts in four at least, so that a few odd ones do not spoil the labels of the rest.
    pub(super) start: String,
    /// Of all.
    end: String,
}

impl SharedAffixes {
    /// `names` are in natural order. Names are cut only between words.
    pub fn of(names: &[&str]) -> Self {
        let odd = names.len() / 8;
        let usual = &names[odd..names.len() - odd];
        let [first, _, ..] = usual else { return Self::default() };
        if usual.iter().all(|name| name.len() <= SHORT) {
            return Self::default();
        }
        let cuts = || first.match_indices(SEPARATORS).map(|(at, _)| at);
        let ends_all = |end: &&str| names.iter().all(|name| name.len() > end.len() && name.ends_with(end));
        let end = cuts().map(|at| &first[at..]).find(ends_all).unwrap_or_default();
        let starts_all =
            |start: &&str| usual.iter().all(|name| name.len() > start.len() + end.len() && name.starts_with(start));
        let start = cuts().map(|at| &first[..=at]).take_while(starts_all).last().unwrap_or_default();
        Self { start: start.to_owned(), end: end.to_owned() }
    }

    pub(super) fn strip<'a>(&self, name: &'a str) -> &'a str {
        let name = name.strip_suffix(&*self.end).unwrap_or(name);
        name.strip_prefix(&*self.start).filter(|rest| !rest.is_empty()).unwrap_or(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels<'a>(names: &[&'a str]) -> Vec<&'a str> {
        let affixes = SharedAffixes::of(names);
        names.iter().map(|name| affixes.strip(name)).collect()
    }

    #[test]
    fn a_label_is_the_part_that_differs() {
        assert_eq!(labels(&["ip-10-0-1-23", "ip-10-0-1-44", "ip-10-0-2-30"]), ["1-23", "1-44", "2-30"]);
        assert_eq!(labels(&["mesos-agent-1-prod", "mesos-agent-12-prod"]), ["1", "12"]);
    }

    #[test]
    fn short_names_and_a_lone_one_stay_whole() {
        assert_eq!(labels(&["web-1", "web-2"]), ["web-1", "web-2"]);
        assert_eq!(labels(&["ip-10-0-1-23"]), ["ip-10-0-1-23"]);
        assert_eq!(labels(&[]), [""; 0]);
    }

    #[test]
    fn an_odd_host_keeps_its_name_and_spoils_no_other() {
        let usual = (1..=8).map(|number| format!("ip-10-0-1-10{number}")).collect::<Vec<_>>();
        let names = ["gpu-box"].into_iter().chain(usual.iter().map(String::as_str)).collect::<Vec<_>>();
        assert_eq!(labels(&names)[..3], ["gpu-box", "101", "102"]);
    }
}
