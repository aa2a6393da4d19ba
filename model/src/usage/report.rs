//! The sums of one period by service, framework, role or label, beside those of the period before.

use super::accounts::{Account, UsageKey};
use super::ledger::{Ledger, Tally};
use super::sizing::Sizing;
use crate::history::Span;
use crate::words::{decimal, duration, plural};
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

const HOUR_MS: f64 = 3_600_000.0;
const MOST_KEYS: usize = 30;
/// Of the time observed in a period, the one before must have this part to be compared with it.
const LEAST_COMPARED: f64 = 0.5;

/// What a history has of one span.
#[derive(Default)]
pub struct Period {
    pub span: Span,
    pub ledger: Ledger,
    /// Its last stretch, which tells how large each service is at its end.
    pub latest: Ledger,
    /// Some of it comes from coarser figures than those of each read.
    pub is_approximate: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub by: UsageKey,
    pub span: Span,
    /// The span, less its gaps.
    pub observed_ms: i64,
    /// Of the same length of time before it.
    pub earlier_observed_ms: i64,
    pub is_approximate: bool,
    /// Those that held the most CPU first.
    pub lines: Vec<UsageLine>,
    /// Also of the lines that have been left out.
    pub total: Hours,
    pub more_lines: usize,

    /// Of the labels that the most accounts have.
    pub label_keys: Vec<String>,
    pub sizing: Sizing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UsageLine {
    /// In brackets if it stands for those without a name.
    pub name: String,
    pub is_named: bool,
    /// Only a service has one.
    pub framework: Option<String>,
    pub allocated: Hours,
    /// With what was allocated while it was measured.
    pub used: Option<(Hours, Hours)>,
    pub sampled_share: f64,
    /// `None` if too little of the period before was observed.
    pub earlier: Option<Hours>,
    /// Of CPU and memory for each hour observed, in percent. `None` also if it held nothing before.
    pub change: [Option<f64>; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hours {
    pub cpu: f64,
    pub gib: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Name<'a> {
    Of(&'a str, Option<&'a str>),
    Unlabelled,
    Unknown,
}

impl From<[f64; 2]> for Hours {
    fn from([cpus, mem]: [f64; 2]) -> Self {
        Self { cpu: cpus / HOUR_MS, gib: mem / 1024.0 / HOUR_MS }
    }
}

impl Usage {
    pub fn of(accounts: &HashMap<u32, Account>, now: &Period, before: &Period, by: &UsageKey) -> Self {
        let mut groups: HashMap<Name, [Tally; 2]> = HashMap::default();
        let (observed, earlier_observed) = (now.ledger.observed_ms, before.ledger.observed_ms);
        let compares = observed > 0.0 && earlier_observed >= observed * LEAST_COMPARED;
        for (place, period) in [now, before].into_iter().enumerate().take(if compares { 2 } else { 1 }) {
            for (number, tally) in &period.ledger.tallies {
                groups.entry(accounts.get(number).map_or(Name::Unknown, |account| name(account, by))).or_default()
                    [place]
                    .add(tally, 1.0);
            }
        }
        let line = |(name, [tally, earlier]): (Name, [Tally; 2])| {
            let change = |at: usize| {
                (earlier.allocated[at] > 0.0).then(|| {
                    100.0 * (tally.allocated[at] / observed / (earlier.allocated[at] / earlier_observed) - 1.0)
                })
            };
            let (text, framework) = match name {
                Name::Of(text, framework) => (text.to_owned(), framework.map(str::to_owned)),
                Name::Unlabelled => (format!("(no {})", by.noun()), None),
                Name::Unknown => (format!("(unknown {})", by.noun()), None),
            };
            UsageLine {
                name: text,
                is_named: matches!(name, Name::Of(..)),
                framework,
                allocated: tally.allocated.into(),
                used: (tally.sampled != [0.0; 2]).then(|| (tally.used.into(), tally.sampled.into())),
                sampled_share: tally.sampled_share(),
                earlier: compares.then(|| earlier.allocated.into()),
                change: [change(0), change(1)],
            }
        };
        let total = [0, 1].map(|at| groups.values().map(|[tally, _]| tally.allocated[at]).sum());
        let mut lines = groups.into_iter().map(line).collect_vec();
        lines.sort_by(|a, b| {
            b.allocated
                .cpu
                .total_cmp(&a.allocated.cpu)
                .then_with(|| (&a.name, &a.framework).cmp(&(&b.name, &b.framework)))
        });

        Self {
            by: by.clone(),
            span: now.span,
            observed_ms: observed.round() as i64,
            earlier_observed_ms: earlier_observed.round() as i64,
            is_approximate: now.is_approximate || (compares && before.is_approximate),
            lines,
            total: total.into(),
            more_lines: 0,
            label_keys: label_keys(now.ledger.tallies.keys().filter_map(|number| accounts.get(number))),
            sizing: Sizing::of(accounts, now),
        }
    }

    pub fn cut_to(mut self, most: usize) -> Self {
        self.more_lines = self.lines.len().saturating_sub(most);
        self.lines.truncate(most);
        self.sizing.oversized.truncate(most);
        self
    }

    pub fn is_compared(&self) -> bool {
        self.lines.iter().any(|line| line.earlier.is_some())
    }

    pub fn is_sampled(&self) -> bool {
        self.lines.iter().any(|line| line.used.is_some())
    }

    /// What the figures rest on, in sentences.
    pub fn limits(&self) -> Vec<String> {
        let (length, observed) = (self.span.length(), duration(self.observed_ms));
        let coverage = match length - self.observed_ms {
            _ if self.observed_ms == 0 => {
                return vec!["No two reads of the tasks were recorded in this time.".to_owned()];
            }
            ..1000 => format!("All of these {observed} were observed."),
            gaps => format!(
                "Of these {}, {observed} were observed. The other {} are left out.",
                duration(length),
                duration(gaps)
            ),
        };
        let comparison = match self.is_compared() {
            true => format!(
                "The change is for each hour observed, against the {} before, of which {} were observed.",
                duration(length),
                duration(self.earlier_observed_ms)
            ),
            false => "The history has too little of the period before to give a change.".to_owned(),
        };
        let approximate = self.is_approximate.then(|| {
            "Some of this time is worked out from sums or reads that are further apart than the server's were."
                .to_owned()
        });
        let more = (self.more_lines > 0).then(|| {
            format!("The smallest {} are not listed. offerscope usage lists them all.", plural(self.more_lines, "row"))
        });
        [coverage, comparison].into_iter().chain(approximate).chain(more).collect()
    }
}

impl UsageLine {
    /// Of CPU or of memory, as in "+12%".
    pub fn say_change(&self, at: usize) -> String {
        let is_held = [self.allocated.cpu, self.allocated.gib][at] > 0.0;
        match (self.earlier, self.change[at].map(f64::round)) {
            (None, _) => "unknown".to_owned(),
            (_, None) if is_held => "new".to_owned(),
            (_, None | Some(0.0)) => "0%".to_owned(),
            (_, Some(change)) => format!("{change:+}%"),
        }
    }

    /// Of what was allocated while use was measured, in percent.
    pub fn used_percent(&self) -> [Option<f64>; 2] {
        let (used, sampled) = self.used.unwrap_or_default();
        [(used.cpu, sampled.cpu), (used.gib, sampled.gib)].map(|(used, of)| (of > 0.0).then(|| 100.0 * used / of))
    }
}

/// With three digits or more, so that a few minutes of a small task are not 0.
pub fn say_hours(hours: f64) -> String {
    decimal(hours, [100.0, 10.0, 1.0, 0.1].into_iter().filter(|&least| hours < least).count() as u32)
}

fn name<'a>(account: &'a Account, by: &UsageKey) -> Name<'a> {
    match (by, &account.labels) {
        (UsageKey::Service, _) => Name::Of(&account.service, Some(&account.framework)),
        (UsageKey::Framework, _) => Name::Of(&account.framework, None),
        (UsageKey::Role, _) => account.role.as_ref().map_or(Name::Unknown, |role| Name::Of(role, None)),
        (UsageKey::Label(_), None) => Name::Unknown,
        (UsageKey::Label(wanted), Some(labels)) => {
            let label =
                labels.iter().filter(|(key, _)| key.eq_ignore_ascii_case(wanted)).min_by_key(|(key, _)| key != wanted);
            label
                .and_then(|(_, value)| value.as_deref())
                .filter(|value| !value.is_empty())
                .map_or(Name::Unlabelled, |value| Name::Of(value, None))
        }
    }
}

fn label_keys<'a>(accounts: impl Iterator<Item = &'a Account>) -> Vec<String> {
    let counts = accounts.filter_map(|account| account.labels.as_deref()).flatten().counts_by(|(key, _)| key);
    counts
        .into_iter()
        .k_smallest_by_key(MOST_KEYS, |&(key, accounts)| (Reverse(accounts), key))
        .map(|(key, _)| key.clone())
        .sorted()
        .collect()
}
