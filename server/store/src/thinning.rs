//! Keeps a history within its limits. Old moments thin out first, and charts and events last longest.

use crate::error::Error;
use model::cluster::Timestamp;
use rusqlite::Connection;

#[derive(Clone, Copy)]
pub struct Limits {
    pub keep_ms: i64,
    pub max_bytes: u64,
}

/// Deletes all that is older than a time.
pub fn expire(connection: &Connection, cutoff: Timestamp) -> Result<(), Error> {
    connection.execute("DELETE FROM moments WHERE base < ?", [cutoff])?;
    let samples = "DELETE FROM samples WHERE sort IN ('cluster', 'role', 'framework', 'agent') AND time < ?";
    connection.execute(samples, [cutoff])?;
    connection.execute("DELETE FROM gaps WHERE until < ?", [cutoff])?;
    connection.execute("DELETE FROM things WHERE last_seen < ?", [cutoff])?;
    expire_events(connection, cutoff).map(drop)
}

fn expire_events(connection: &Connection, cutoff: Timestamp) -> Result<usize, Error> {
    let findings = connection.execute("DELETE FROM findings WHERE until < ?", [cutoff])?;
    let first_kept = "coalesce((SELECT number FROM events WHERE time >= ?1 ORDER BY number LIMIT 1), 1 << 62)";
    let events = connection.execute(&format!("DELETE FROM events WHERE number < {first_kept}"), [cutoff])?;
    if events > 0 {
        connection
            .execute("DELETE FROM mentions WHERE event < coalesce((SELECT min(number) FROM events), 1 << 62)", [])?;
    }
    Ok(findings + events)
}

fn number(connection: &Connection, query: &str) -> Result<u64, Error> {
    Ok(connection.query_row(query, [], |row| row.get::<_, Option<i64>>(0))?.unwrap_or(0).unsigned_abs())
}

pub fn size(connection: &Connection) -> Result<u64, Error> {
    let used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    number(connection, used)
}

/// The moments from `current_base` on are spared. It goes well below the limit, so that it is seldom needed.
pub fn shrink(connection: &Connection, max_bytes: u64, current_base: Timestamp) -> Result<(), Error> {
    // The journal takes room too, while a read is written.
    if size(connection)? <= max_bytes / 10 * 9 {
        return Ok(());
    }
    while let Some(size) = Some(size(connection)?).filter(|&size| size > max_bytes / 10 * 8) {
        let bytes_of = |condition| {
            number(connection, &format!("SELECT sum(length(layout) + length(text)) FROM moments WHERE {condition}"))
        };
        let (all_moments, bases) = (bytes_of("true")?, bytes_of("time = base")?);
        let has_freed = (size.saturating_sub(all_moments) > max_bytes / 2 && thin_the_rest(connection)?)
            || (bases > max_bytes / 4 && thin_bases(connection, current_base)?)
            || thin_chains(connection, current_base)?
            || thin_bases(connection, current_base)?
            || thin_the_rest(connection)?;
        if !has_freed {
            break;
        }
    }
    Ok(())
}

/// Leaves only their bases of the oldest tenth of the moments that have one.
fn thin_chains(connection: &Connection, current_base: Timestamp) -> Result<bool, Error> {
    let query = "DELETE FROM moments WHERE time > base AND base < ?1 AND base <= (
        SELECT base FROM moments WHERE time > base ORDER BY time LIMIT 1
        OFFSET (SELECT count(*) / 10 FROM moments WHERE time > base))";
    Ok(connection.execute(query, [current_base])? > 0)
}

/// Drops every second base of the older half, with whatever rests on it.
fn thin_bases(connection: &Connection, current_base: Timestamp) -> Result<bool, Error> {
    let query = "DELETE FROM moments WHERE base IN (
        SELECT base FROM (
            SELECT base, row_number() OVER (ORDER BY base) AS place, count(*) OVER () AS bases
            FROM moments WHERE time = base AND base < ?)
        WHERE bases = 1 OR (place % 2 = 0 AND place <= bases / 2 + 1))";
    Ok(connection.execute(query, [current_base])? > 0)
}

/// Whichever of the samples and the events takes more room.
fn thin_the_rest(connection: &Connection) -> Result<bool, Error> {
    let samples = number(connection, "SELECT sum(length(figures) + 50) FROM samples")?;
    let events = number(connection, "SELECT sum(length(message) + length(details) + 50) FROM events")?
        + number(connection, "SELECT sum(length(details)) FROM findings WHERE until IS NOT NULL")?;
    Ok((samples >= events && thin_samples(connection)?) || thin_events(connection)? || thin_samples(connection)?)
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
    let query =
        "SELECT max(time) FROM (SELECT time FROM events ORDER BY number LIMIT (SELECT count(*) / 4 FROM events))";
    let cutoff = number(connection, query)?.cast_signed().saturating_add(1);
    let things = connection.execute("DELETE FROM things WHERE last_seen < ?", [cutoff])?;
    Ok(things + expire_events(connection, cutoff)? > 0)
}
