//! Sums a range from the coarsest rows that lie within it.

use super::replay::Replay;
use super::rows::{self, DAYS};
use crate::error::Error;
use crate::events::unobserved_ms;
use crate::store::Store;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::history::Span;
use model::usage::{Account, Ledger, Period, Usage, UsageKey};
use rusqlite::{Connection, OptionalExtension};

impl Store {
    /// The span is cut to what has been recorded.
    pub fn usage(&self, asked: Span, by: &UsageKey) -> Result<Usage, Error> {
        let recorded = match self.recorded() {
            Err(Error::Empty) => return Ok(Usage::default()),
            recorded => recorded?,
        };
        let span = asked.within(recorded);
        let before = Span { from: span.from.saturating_sub(span.length()), to: span.from }.within(recorded);
        let mut periods = [span, before].map(|span| Period { span, ..Period::default() });
        let (summed_from, mut accounts) = self.transact(|connection| {
            if !rows::exist(connection)? {
                return Ok(Default::default());
            }
            for period in &mut periods {
                let last = gather(connection, DAYS, period.span, period)?;
                last.into_iter()
                    .try_for_each(|row| rows::add_to(&mut period.latest, connection, finest(connection, row)?, 1.0))?;
            }
            Ok((rows::first(connection, DAYS)?, accounts(connection, periods.each_ref().map(|period| &period.ledger))?))
        })?;
        let mut replay = Replay::new(self);
        periods.iter_mut().try_for_each(|period| replay.add_up_to(summed_from.unwrap_or(Timestamp::MAX), period))?;
        accounts.extend(replay.into_accounts());
        Ok(Usage::of(&accounts, &periods[0], &periods[1], by))
    }
}

/// Gives the level and the span of the last row that it has taken.
fn gather(connection: &Connection, level: u8, wanted: Span, period: &mut Period) -> Result<Option<(u8, Span)>, Error> {
    let mut last = None;
    for row in rows::overlapping(connection, level, wanted)? {
        let part = wanted.within(row);
        // Finer rows go from the oldest on.
        if part != row && level > 0 && rows::first(connection, level - 1)?.is_some_and(|first| first <= part.from) {
            last = gather(connection, level - 1, part, period)?.or(last);
            continue;
        }
        let observed = |span: Span| Ok::<_, Error>((span.length() - unobserved_ms(connection, span)?) as f64);
        let weight = if part == row { 1.0 } else { observed(part)? / observed(row)?.max(1.0) };
        if weight > 0.0 {
            rows::add_to(&mut period.ledger, connection, (level, row.from), weight)?;
            period.is_approximate |= part != row && level > 0;
            last = Some((level, row));
        }
    }
    Ok(last)
}

/// The shortest row that ends where this one does.
fn finest(connection: &Connection, (level, row): (u8, Span)) -> Result<(u8, Timestamp), Error> {
    for finer in 0..level {
        if let Some(last) = rows::last_before(connection, finer, row.to)?.filter(|last| last.to == row.to) {
            return Ok((finer, last.from));
        }
    }
    Ok((level, row.from))
}

fn accounts(connection: &Connection, ledgers: [&Ledger; 2]) -> Result<HashMap<u32, Account>, Error> {
    let (mut query, mut accounts) =
        (connection.prepare_cached("SELECT account FROM accounts WHERE number = ?")?, HashMap::default());
    for &number in ledgers.into_iter().flat_map(|ledger| ledger.tallies.keys()).sorted_unstable().dedup() {
        if let Some(json) = query.query_row([number], |row| row.get::<_, String>(0)).optional()? {
            accounts.insert(number, serde_json::from_str(&json).map_err(Error::damaged)?);
        }
    }
    Ok(accounts)
}
