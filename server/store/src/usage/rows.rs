//! Ledgers as rows. Each time is in one row of each level, so that a long range takes few rows and a short one is exact.

use crate::error::Error;
use crate::packing::{pack, unpack};
use itertools::Itertools;
use model::cluster::Timestamp;
use model::history::Span;
use model::usage::{Ledger, Tally};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};

/// A history that was begun without them gains them with its next read.
pub const TABLES: &str = "
    -- account is JSON. last_seen is null while it holds something.
    CREATE TABLE IF NOT EXISTS accounts (number INTEGER PRIMARY KEY AUTOINCREMENT, account TEXT NOT NULL UNIQUE, last_seen INTEGER);
    -- Level 0 is a read or a few, 1 an hour and 2 a day.
    CREATE TABLE IF NOT EXISTS usage (
        level INTEGER NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL, ledger BLOB NOT NULL, PRIMARY KEY (level, since)
    );
";
pub const DAYS: u8 = 2;
/// These come first among a tally's columns, and the peaks after them.
const SUMS: usize = 8;

/// Sums are kept as means, which repeat from one account to the next and so compress well.
#[derive(Serialize, Deserialize)]
struct Packed {
    observed_ms: f64,
    capacity: [f64; 3],
    /// In order, each as its distance from the last.
    numbers: Vec<u32>,
    /// One that has only zeros is empty.
    columns: [Vec<f64>; SUMS + 2],
}

pub fn exist(connection: &Connection) -> Result<bool, Error> {
    Ok(connection.prepare_cached("SELECT 1 FROM sqlite_schema WHERE name = 'usage'")?.exists([])?)
}

pub fn write(connection: &Connection, level: u8, span: Span, ledger: &Ledger) -> Result<(), Error> {
    let tallies = ledger.tallies.iter().sorted_unstable_by_key(|(number, _)| **number).collect_vec();
    let values = |one: &Tally| [one.allocated, [one.instances, one.held_ms], one.used, one.sampled, one.peak];
    let column = |at: usize| {
        let time = if at < SUMS { ledger.observed_ms } else { 1.0 };
        let column = tallies.iter().map(|(_, tally)| values(tally)[at / 2][at % 2] / time).collect_vec();
        if column.iter().all(|&value| value == 0.0) { Vec::new() } else { column }
    };
    let numbers = [0]
        .into_iter()
        .chain(tallies.iter().map(|(number, _)| **number))
        .tuple_windows()
        .map(|(last, next)| next - last);
    let packed = Packed {
        observed_ms: ledger.observed_ms,
        capacity: ledger.capacity,
        numbers: numbers.collect(),
        columns: std::array::from_fn(column),
    };
    let bytes = pack(&postcard::to_allocvec(&packed).map_err(Error::damaged)?)?;
    connection.prepare_cached("REPLACE INTO usage VALUES (?, ?, ?, ?)")?.execute((level, span.from, span.to, bytes))?;
    Ok(())
}

/// Adds this part of one row to a ledger.
pub fn add_to(
    ledger: &mut Ledger,
    connection: &Connection,
    (level, since): (u8, Timestamp),
    weight: f64,
) -> Result<(), Error> {
    let mut query = connection.prepare_cached("SELECT ledger FROM usage WHERE level = ? AND since = ?")?;
    let bytes = unpack(&query.query_row((level, since), |row| row.get::<_, Vec<u8>>(0))?)?;
    let Packed { observed_ms, capacity, numbers, columns } = postcard::from_bytes(&bytes).map_err(Error::damaged)?;
    ledger.add(&Ledger { observed_ms, capacity, ..Ledger::default() }, weight);
    let mut number = 0_u32;
    for (place, distance) in numbers.into_iter().enumerate() {
        number = number.wrapping_add(distance);
        let pair = |first: usize| [first, first + 1].map(|at| columns[at].get(place).copied().unwrap_or(0.0));
        let [instances, held_ms] = pair(2);
        ledger.charge(
            number,
            &Tally { allocated: pair(0), instances, held_ms, used: pair(4), sampled: pair(6), peak: pair(SUMS) },
            observed_ms * weight,
        );
    }
    Ok(())
}

fn span(row: &rusqlite::Row) -> rusqlite::Result<Span> {
    Ok(Span { from: row.get(0)?, to: row.get(1)? })
}

pub fn first(connection: &Connection, level: u8) -> Result<Option<Timestamp>, Error> {
    Ok(connection
        .prepare_cached("SELECT min(since) FROM usage WHERE level = ?")?
        .query_row([level], |row| row.get(0))?)
}

/// The last that begins before a time.
pub fn last_before(connection: &Connection, level: u8, time: Timestamp) -> Result<Option<Span>, Error> {
    let mut query = connection
        .prepare_cached("SELECT since, until FROM usage WHERE level = ? AND since < ? ORDER BY since DESC LIMIT 1")?;
    Ok(query.query_row((level, time), span).optional()?)
}

pub fn overlapping(connection: &Connection, level: u8, wanted: Span) -> Result<Vec<Span>, Error> {
    let first = last_before(connection, level, wanted.from)?.map_or(wanted.from, |row| row.from);
    let mut query = connection.prepare_cached(
        "SELECT since, until FROM usage WHERE level = ? AND since >= ? AND since < ? AND until > ? ORDER BY since",
    )?;
    Ok(query.query_map((level, first, wanted.to, wanted.from), span)?.collect::<Result<_, _>>()?)
}

pub fn bytes(connection: &Connection) -> Result<u64, Error> {
    let query =
        "SELECT (SELECT total(length(ledger) + 50) FROM usage) + (SELECT total(2 * length(account)) FROM accounts)";
    Ok(if exist(connection)? { connection.query_row(query, [], |row| row.get::<_, f64>(0))? as u64 } else { 0 })
}

/// Tells how many rows have gone.
pub fn expire(connection: &Connection, cutoff: Timestamp) -> Result<usize, Error> {
    if !exist(connection)? {
        return Ok(0);
    }
    Ok(connection.execute("DELETE FROM usage WHERE until < ?", [cutoff])?
        + connection.execute("DELETE FROM accounts WHERE last_seen < ?", [cutoff])?)
}

/// Drops the older half of the finest level that has any to spare, which changes no total. The days go last, one by one.
pub fn thin(connection: &Connection) -> Result<bool, Error> {
    if !exist(connection)? {
        return Ok(false);
    }
    let older_half = "DELETE FROM usage WHERE level = ?1 AND since IN (
        SELECT since FROM usage WHERE level = ?1 ORDER BY since LIMIT (SELECT count(*) / 2 FROM usage WHERE level = ?1))";
    if connection.execute(older_half, [0])? > 0 || connection.execute(older_half, [1])? > 0 {
        return Ok(true);
    }
    let second_day = "SELECT since FROM usage WHERE level = ? ORDER BY since LIMIT 1 OFFSET 1";
    match connection.query_row(second_day, [DAYS], |row| row.get::<_, Timestamp>(0)).optional()? {
        // The accounts of the read that both days share stay.
        Some(since) => {
            Ok(connection.execute("DELETE FROM usage WHERE until <= ?", [since])? + expire(connection, since)? > 0)
        }
        None => Ok(false),
    }
}
