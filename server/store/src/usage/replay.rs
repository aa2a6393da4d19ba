//! Works out usage from the moments themselves, for a time that has no sums, as in a history of format 1.

use crate::error::Error;
use crate::events::unobserved_ms;
use crate::moments;
use crate::store::Store;
use foldhash::HashMap;
use ingest::decode::decode;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::history::Span;
use model::usage::{Account, Holdings, Period};
use std::ops::RangeInclusive;

/// Each must be unpacked and decoded, so of a long range or a large cluster only some are taken, evenly spread.
const MOMENTS: RangeInclusive<usize> = 12..=400;
const MOST_BYTES: usize = 400 << 20;

pub struct Replay<'a> {
    store: &'a Store,
    /// They count down, and so never meet those of the store.
    numbers: HashMap<Account, u32>,
}

impl<'a> Replay<'a> {
    pub fn new(store: &'a Store) -> Self {
        Self { store, numbers: HashMap::default() }
    }

    pub fn add_up_to(&mut self, end: Timestamp, period: &mut Period) -> Result<(), Error> {
        let span = period.span.within(Span { from: Timestamp::MIN, to: end });
        let times = if span.length() > 0 {
            self.store.transact(|connection| moments::around(connection, span))?
        } else {
            Vec::new()
        };
        let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return Ok(()) };
        let bytes = self.store.moment(last)?.replies.kept_bytes();
        let stride = times.len().div_ceil((MOST_BYTES / bytes.max(1)).clamp(*MOMENTS.start(), *MOMENTS.end()));
        let reads = self
            .store
            .transact(|connection| crate::samples::count_between(connection, Span { from: first, to: last }))?;
        period.is_approximate |= stride > 1 || reads > times.len();
        let mut earlier: Option<(Timestamp, Holdings, Vec<u32>)> = None;
        for time in times.iter().copied().step_by(stride).chain([last]).dedup() {
            let decoded = decode(&self.store.moment(time)?.replies).map_err(Error::damaged)?;
            let read = Holdings::of(&decoded.cluster, &decoded.workload)
                .map(|holdings| self.numbered(time, holdings.doubting_labels()));
            if let Some((one, other)) = earlier.as_ref().zip(read.as_ref()) {
                let step = Span { from: one.0, to: time }.within(span);
                let observed = step.length() - self.store.transact(|connection| unobserved_ms(connection, step))?;
                for (_, holdings, numbers) in [one, other].into_iter().filter(|_| observed > 0) {
                    period.ledger.hold(holdings, numbers, observed as f64 / 2.0);
                }
            }
            earlier = read;
        }
        Ok(())
    }

    fn numbered(&mut self, time: Timestamp, holdings: Holdings) -> (Timestamp, Holdings, Vec<u32>) {
        let number = |account: &Account| {
            let next = u32::MAX - self.numbers.len() as u32;
            *self.numbers.entry(account.clone()).or_insert(next)
        };
        let numbers = holdings.accounts().map(number).collect();
        (time, holdings, numbers)
    }

    pub fn into_accounts(self) -> impl Iterator<Item = (u32, Account)> {
        self.numbers.into_iter().map(|(account, number)| (number, account))
    }
}
