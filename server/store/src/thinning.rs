//! Keeps a history within its limits. Old moments thin out first, and charts and events last longest.

use crate::error::Error;
use crate::limits::Limits;
use crate::moments;
use crate::store::Store;
use crate::usage;
use model::cluster::Timestamp;
use rusqlite::Connection;

/// How many of each have been deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Thinned {
    pub moments: u64,
    pub events: u64,
    /// The reads that charts are drawn from.
    pub samples: u64,
}

impl Thinned {
    /// All that a cutoff would delete.
    pub(crate) fn before(connection: &Connection, cutoff: Timestamp) -> Result<Self, Error> {
        let count = |rows: &str| number(connection, &format!("SELECT count(*) FROM {rows} < {cutoff}"));
        Ok(Self {
            moments: count("moments WHERE time")?,
            events: count("events WHERE time")?,
            samples: count("samples WHERE sort = 'cluster' AND time")?,
        })
    }
}

/// Deletes what is older than the cutoff, if there is one, and what does not fit. The chain of `current_base` is spared
/// the second. If `now` is known, the moments that a wrong clock dated later are the first to make room.
pub fn thin(
    store: &Store,
    limits: Limits,
    cutoff: Option<Timestamp>,
    current_base: Timestamp,
    now: Option<Timestamp>,
) -> Result<Thinned, Error> {
    let is_over = |bytes: u64| store.transact(|connection| Ok(size(connection)? > bytes));
    if cutoff.is_none() && !is_over(limits.high_water())? {
        return Ok(Thinned::default());
    }
    let count_all = || store.transact(|connection| Thinned::before(connection, Timestamp::MAX));
    let before = count_all()?;
    if let Some(cutoff) = cutoff {
        store.transact_to_free(|connection| expire(connection, cutoff))?;
    }
    if let Some(now) = now
        && is_over(limits.high_water())?
    {
        store.transact_to_free(|connection| Ok(connection.execute("DELETE FROM moments WHERE base > ?", [now])?))?;
    }
    let mut goes_on = is_over(limits.high_water())?;
    while goes_on {
        goes_on = store.transact_to_free(|connection| shrink(connection, limits.max_bytes, current_base))?
            && is_over(limits.low_water())?;
    }
    let after = count_all()?;
    Ok(Thinned {
        moments: before.moments.saturating_sub(after.moments),
        events: before.events.saturating_sub(after.events),
        samples: before.samples.saturating_sub(after.samples),
    })
}

/// For a limit that has been lowered, when one chain may span all that is to be kept. Tells how many moments have gone.
pub fn cut_chain(store: &Store, cutoff: Timestamp) -> Result<u64, Error> {
    let kept = store.transact(|connection| moments::rebased(connection, cutoff))?;
    let Some(&(base, _)) = kept.first() else { return Ok(0) };
    store.transact_to_free(|connection| {
        let deleted = connection.execute("DELETE FROM moments WHERE base < ?", [cutoff])?;
        kept.iter().try_for_each(|(time, delta)| moments::insert(connection, *time, base, delta))?;
        Ok(deleted.saturating_sub(kept.len()) as u64)
    })
}

fn expire(connection: &Connection, cutoff: Timestamp) -> Result<(), Error> {
    connection.execute("DELETE FROM moments WHERE base < ?", [cutoff])?;
    let samples = "DELETE FROM samples WHERE sort IN ('cluster', 'role', 'framework', 'agent') AND time < ?";
    connection.execute(samples, [cutoff])?;
    connection.execute("DELETE FROM gaps WHERE until < ?", [cutoff])?;
    usage::expire(connection, cutoff)?;
    expire_events(connection, cutoff).map(drop)
}

/// With the things that had gone by then.
fn expire_events(connection: &Connection, cutoff: Timestamp) -> Result<usize, Error> {
    let things = connection.execute("DELETE FROM things WHERE last_seen < ?", [cutoff])?;
    let findings = connection.execute("DELETE FROM findings WHERE until < ?", [cutoff])?;
    let events = connection.execute("DELETE FROM events WHERE time < ?", [cutoff])?;
    if events > 0 {
        connection.execute("DELETE FROM mentions WHERE event NOT IN (SELECT number FROM events)", [])?;
    }
    Ok(things + findings + events)
}

fn number(connection: &Connection, query: &str) -> Result<u64, Error> {
    Ok(connection.query_row(query, [], |row| row.get::<_, Option<i64>>(0))?.unwrap_or(0).unsigned_abs())
}

pub fn size(connection: &Connection) -> Result<u64, Error> {
    let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    number(connection, used)
}

/// One step. Tells whether it has freed anything.
fn shrink(connection: &Connection, max_bytes: u64, current_base: Timestamp) -> Result<bool, Error> {
    let bytes_of = |condition| {
        number(connection, &format!("SELECT sum(length(layout) + length(text)) FROM moments WHERE {condition}"))
    };
    let (all_moments, bases) = (bytes_of("true")?, bytes_of("time = base")?);
    Ok((size(connection)?.saturating_sub(all_moments) > max_bytes / 2 && thin_the_rest(connection)?)
        || (bases > max_bytes / 4 && thin_bases(connection, current_base)?)
        || thin_chains(connection, current_base)?
        || thin_bases(connection, current_base)?
        || thin_the_rest(connection)?)
}

/// Leaves only their bases of the oldest tenth of the moments that have one.
fn thin_chains(connection: &Connection, current_base: Timestamp) -> Result<bool, Error> {
    let query = "DELETE FROM moments WHERE time > base AND base != ?1 AND base <= (
        SELECT base FROM moments WHERE time > base ORDER BY time LIMIT 1
        OFFSET (SELECT count(*) / 10 FROM moments WHERE time > base))";
    Ok(connection.execute(query, [current_base])? > 0)
}

/// Drops every second base of the older half, with whatever rests on it.
fn thin_bases(connection: &Connection, current_base: Timestamp) -> Result<bool, Error> {
    let query = "DELETE FROM moments WHERE base IN (
        SELECT base FROM (
            SELECT base, row_number() OVER (ORDER BY base) AS place, count(*) OVER () AS bases
            FROM moments WHERE time = base AND base != ?)
        WHERE bases = 1 OR (place % 2 = 0 AND place <= bases / 2 + 1))";
    Ok(connection.execute(query, [current_base])? > 0)
}

/// Whichever of the samples, the events and the sums of usage takes more room.
fn thin_the_rest(connection: &Connection) -> Result<bool, Error> {
    let samples = number(connection, "SELECT sum(length(figures) + 50) FROM samples")?;
    let events = number(connection, "SELECT sum(length(message) + length(details) + 50) FROM events")?
        + number(connection, "SELECT sum(length(details)) FROM findings WHERE until IS NOT NULL")?;
    Ok((usage::bytes(connection)? > samples.max(events) && usage::thin(connection)?)
        || (samples >= events && thin_samples(connection)?)
        || thin_events(connection)?
        || thin_samples(connection)?
        || usage::thin(connection)?)
}

/// Drops every second sample of the older half, but for those that end a gap.
fn thin_samples(connection: &Connection) -> Result<bool, Error> {
    let query = "DELETE FROM samples WHERE time NOT IN (SELECT until FROM gaps) AND rowid IN (
        SELECT id FROM (
            SELECT rowid AS id, row_number() OVER (PARTITION BY sort ORDER BY time) AS place,
                count(*) OVER (PARTITION BY sort) AS samples
            FROM samples)
        WHERE place % 2 = 0 AND place <= samples / 2)";
    Ok(connection.execute(query, [])? > 0)
}

/// Drops the oldest quarter, and the things that had gone by then.
fn thin_events(connection: &Connection) -> Result<bool, Error> {
    let query = "SELECT max(time) FROM (SELECT time FROM events ORDER BY time LIMIT (SELECT count(*) / 4 FROM events))";
    let cutoff = number(connection, query)?.cast_signed().saturating_add(1);
    Ok(expire_events(connection, cutoff)? > 0)
}
