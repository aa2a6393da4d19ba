//! Adds the time between two reads to the sums.

use super::rows::{self, DAYS};
use crate::error::Error;
use crate::samples::PAUSE_FOR_EACH_MS;
use foldhash::HashMap;
use model::cluster::Timestamp;
use model::history::Span;
use model::usage::{Account, Holdings, Ledger, Tally};
use rusqlite::Connection;

const HOUR_MS: i64 = 3_600_000;

#[derive(Default)]
pub struct Bookkeeper {
    /// The last read, with the numbers of its accounts.
    last: Option<(Timestamp, Holdings, Vec<u32>)>,
    /// `None` until the first read.
    numbers: Option<HashMap<Account, u32>>,
}

impl Bookkeeper {
    /// The time since the last read counts only if it `was_observed`, and both reads show the tasks.
    pub fn note(
        &mut self,
        connection: &Connection,
        time: Timestamp,
        holdings: Option<Holdings>,
        measured: &[(Account, Tally)],
        was_observed: bool,
    ) -> Result<(), Error> {
        let last = self.last.take().filter(|(since, ..)| was_observed && *since < time);
        let Some(holdings) = holdings else { return Ok(()) };
        let numbers =
            self.number(connection, time, holdings.accounts().chain(measured.iter().map(|(account, _)| account)))?;
        if let Some((since, earlier, earlier_numbers)) = last {
            let (mut step, half) = (Ledger::default(), (time - since) as f64 / 2.0);
            step.hold(&earlier, &earlier_numbers, half);
            step.hold(&holdings, &numbers, half);
            measured
                .iter()
                .rev()
                .zip(numbers.iter().rev())
                .for_each(|((_, tally), &number)| step.charge(number, tally, 1.0));
            add(connection, Span { from: since, to: time }, &step)?;
        }
        self.last = Some((time, holdings, numbers));
        Ok(())
    }

    fn number<'a>(
        &mut self,
        connection: &Connection,
        time: Timestamp,
        accounts: impl Iterator<Item = &'a Account>,
    ) -> Result<Vec<u32>, Error> {
        if self.numbers.is_none() {
            connection.execute_batch(rows::TABLES)?;
            connection.execute("UPDATE accounts SET last_seen = ? WHERE last_seen IS NULL", [time])?;
        }
        let mut earlier = self.numbers.take().unwrap_or_default();
        let (present, mut numbers) = (self.numbers.insert(HashMap::default()), Vec::new());
        for account in accounts {
            if let Some(&number) = present.get(account) {
                numbers.push(number);
                continue;
            }
            let (account, number) = match earlier.remove_entry(account) {
                Some(known) => known,
                None => (account.clone(), open(connection, account)?),
            };
            present.insert(account, number);
            numbers.push(number);
        }
        let mut close = connection.prepare_cached("UPDATE accounts SET last_seen = ? WHERE number = ?")?;
        earlier.into_values().try_for_each(|number| close.execute((time, number)).map(drop))?;
        Ok(numbers)
    }
}

/// Gives its number. `RETURNING` takes longer than the insert, so it is left for an account that is opened again.
fn open(connection: &Connection, account: &Account) -> Result<u32, Error> {
    let json = serde_json::to_string(account).map_err(Error::damaged)?;
    if connection.prepare_cached("INSERT OR IGNORE INTO accounts (account) VALUES (?)")?.execute([&json])? > 0 {
        return u32::try_from(connection.last_insert_rowid()).map_err(Error::damaged);
    }
    let mut reopen =
        connection.prepare_cached("UPDATE accounts SET last_seen = NULL WHERE account = ? RETURNING number")?;
    Ok(reopen.query_row([&json], |row| row.get(0))?)
}

/// Every level is written at each read, so a crash loses nothing. A step belongs to the hour and day in which it begins.
fn add(connection: &Connection, step: Span, ledger: &Ledger) -> Result<(), Error> {
    // After a clock has gone back, this time has been counted already.
    if rows::last_before(connection, DAYS, step.to)?.is_some_and(|day| day.to > step.from) {
        return Ok(());
    }
    for level in 0..=DAYS {
        let is_in_same = |row: &Span, length: i64| row.from.div_euclid(length) == step.from.div_euclid(length);
        let goes_on = |row: &Span| match level {
            0 => {
                is_in_same(row, HOUR_MS)
                    && row.to == step.from
                    && row.length() < ledger.tallies.len() as i64 * PAUSE_FOR_EACH_MS
            }
            DAYS => is_in_same(row, 24 * HOUR_MS),
            _ => is_in_same(row, HOUR_MS),
        };
        let (open, mut sum) = (rows::last_before(connection, level, step.to)?.filter(goes_on), ledger.clone());
        open.iter().try_for_each(|row| rows::add_to(&mut sum, connection, (level, row.from), 1.0))?;
        rows::write(connection, level, Span { from: open.unwrap_or(step).from, to: step.to }, &sum)?;
    }
    Ok(())
}
