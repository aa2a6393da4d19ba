//! Hands out replies, and keeps the account of what was missing or odd.

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::Replies;
use model::cluster::{Coverage, Gap, Part};
use model::words::count;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

const MAX_WARNINGS: usize = 20;

pub struct Reader<'r> {
    pub replies: &'r Replies,
    pub coverage: Coverage,
    unlisted_warnings: usize,
    unusable: BTreeMap<Endpoint, Fault>,
    /// The sorts of record, such as "agent", of which any was left out.
    spoilt: BTreeSet<String>,
}

/// The records of one list, and why the first few were left out.
#[derive(Clone, Default)]
pub struct Tally {
    records: usize,
    faults: BTreeMap<usize, Fault>,
    unlisted: usize,
}

impl Tally {
    /// Returns what was read of the next record, with its place.
    pub fn count<T>(&mut self, record: Result<T, Fault>) -> Option<(usize, T)> {
        self.records += 1;
        record.map(|read| (self.records, read)).map_err(|fault| self.refuse(self.records, fault)).ok()
    }

    pub fn refuse(&mut self, place: usize, fault: Fault) {
        self.faults.insert(place, fault);
        if self.faults.len() > MAX_WARNINGS {
            self.faults.pop_last();
            self.unlisted += 1;
        }
    }
}

impl<'r> Reader<'r> {
    pub fn new(replies: &'r Replies) -> Self {
        let mut reader = Self {
            replies,
            coverage: Coverage::default(),
            unlisted_warnings: 0,
            unusable: BTreeMap::new(),
            spoilt: BTreeSet::new(),
        };
        replies.warnings.iter().for_each(|warning| reader.warn(warning.clone()));
        reader
    }

    /// Fails with why there is none.
    pub fn text(&mut self, endpoint: Endpoint) -> Result<Cow<'r, str>, String> {
        let body = self.replies.bodies.get(&endpoint).ok_or_else(|| self.why_absent(endpoint))?;
        body.text(self.replies.max_bytes).map_err(|fault| self.bad(endpoint, fault))
    }

    pub fn why_absent(&self, endpoint: Endpoint) -> String {
        let refusal = self.replies.refusals.get(&endpoint);
        refusal.map_or_else(|| format!("the source has no {endpoint}"), |refusal| format!("{endpoint} {refusal}"))
    }

    /// Warns of a reply that cannot be used, and returns the reason.
    pub fn bad(&mut self, endpoint: Endpoint, fault: Fault) -> String {
        self.warn(format!("Left out the reply to {endpoint}, which {fault}."));
        let why = format!("the reply to {endpoint} {fault}");
        self.unusable.insert(endpoint, fault);
        why
    }

    pub fn warn(&mut self, warning: String) {
        if self.coverage.warnings.len() < MAX_WARNINGS {
            self.coverage.warnings.push(warning);
        } else {
            self.unlisted_warnings += 1;
        }
    }

    pub fn warn_of(&mut self, what: &str, Tally { records, faults, unlisted }: Tally) {
        self.spoilt.extend((!faults.is_empty()).then(|| what.to_owned()));
        for (place, fault) in faults {
            self.warn(format!("Left out {what} {place} of {records}, which {fault}."));
        }
        self.unlisted_warnings += unlisted;
    }

    /// For a list that has come out empty. If that is because its records are unreadable, its parts are unknown.
    pub fn doubt_if_spoilt(&mut self, what: &str, parts: &[Part]) -> bool {
        let is_spoilt = self.spoilt.contains(what);
        parts
            .iter()
            .filter(|_| is_spoilt)
            .for_each(|&part| self.lacks(part, format!("no record of any {what} could be read")));
        is_spoilt
    }

    pub fn lacks(&mut self, part: Part, why: impl Into<String>) {
        if self.coverage.why_missing(part).is_none() {
            self.coverage.gaps.push(Gap { part, why: why.into() });
        }
    }

    /// With the replies that could not be used.
    pub fn finish(mut self) -> (Coverage, BTreeMap<Endpoint, Fault>) {
        let replies = self.replies;
        self.coverage.has_failed_input =
            replies.failures().any(|(endpoint, _)| !replies.has(endpoint) && replies.verdicts_rest_on(endpoint));
        if self.unlisted_warnings > 0 {
            self.coverage.warnings.push(format!("Left out {} more.", count(self.unlisted_warnings)));
        }
        (self.coverage, self.unusable)
    }
}
