//! Events, the lifetimes of findings, and gaps.

use crate::error::Error;
use crate::packing::{pack, unpack};
use crate::samples;
use crate::sentences::{TaskMessages, Worded};
use model::cluster::Timestamp;
use model::diff::Topic;
use model::history::{Entry, Event, Lifetime, Span};
use rusqlite::{Connection, Params};

pub fn insert(connection: &Connection, entry: &Entry) -> Result<(), Error> {
    let mut add =
        connection.prepare_cached("INSERT INTO events (time, topic, message, details) VALUES (?, ?, ?, ?)")?;
    let mut mention = connection
        .prepare_cached("INSERT OR IGNORE INTO mentions SELECT number, ? FROM things WHERE sort = ? AND id = ?")?;
    for event in &entry.events {
        let details = pack(event.to_json()?.as_bytes())?;
        let number = add.insert((event.time, event.topic.name(), event.message.to_string(), details))?;
        for thing in &event.things {
            mention.execute((number, thing.sort.name(), &thing.id))?;
        }
    }
    for Lifetime { key, until, .. } in &entry.ended {
        connection.execute("UPDATE findings SET until = ? WHERE until IS NULL AND key = ?", (until, key))?;
    }
    for lifetime in &entry.begun {
        let details = lifetime.to_json()?;
        connection.execute("INSERT INTO findings VALUES (?, ?, NULL, ?)", (&lifetime.key, lifetime.since, details))?;
    }
    entry.gap_since.map_or(Ok(()), |since| insert_gap(connection, since, entry.time))
}

/// After a wrong clock, other reads can lie between the two or beyond them. A gap never covers a read.
fn insert_gap(connection: &Connection, last_read: Timestamp, time: Timestamp) -> Result<(), Error> {
    connection.execute("DELETE FROM gaps WHERE since < ?1 AND until > ?1", [time])?;
    let after_last = Some(last_read).zip(samples::first_from(connection, last_read.saturating_add(1))?);
    let before_this = samples::last_up_to(connection, time - 1)?.zip(Some(time));
    for gap in after_last.into_iter().chain(before_this) {
        connection.execute("REPLACE INTO gaps VALUES (?, ?)", gap)?;
    }
    Ok(())
}

/// Reads what has words.
#[derive(Clone, Copy)]
pub struct Chronology<'a> {
    pub connection: &'a Connection,
    pub messages: TaskMessages,
}

impl Chronology<'_> {
    fn select(self, query: &str, params: impl Params) -> Result<Vec<Event>, Error> {
        let mut query = self.connection.prepare_cached(query)?;
        let rows = query.query_map(params, |row| row.get::<_, Vec<u8>>(0))?;
        rows.map(|packed| Event::from_json(&unpack(&packed?)?, self.messages)).collect()
    }

    /// The oldest first.
    pub fn all(self, Span { from, to }: Span) -> Result<Vec<Event>, Error> {
        self.select("SELECT details FROM events WHERE time BETWEEN ? AND ? ORDER BY time, number", (from, to))
    }

    pub fn latest(self, topic: Topic, Span { from, to }: Span, most: usize) -> Result<Vec<Event>, Error> {
        let query = "SELECT details FROM events WHERE topic = ? AND time BETWEEN ? AND ? ORDER BY time DESC LIMIT ?";
        self.select(query, (topic.name(), from, to, most as i64))
    }

    pub fn latest_about(self, thing: u32, Span { from, to }: Span, most: usize) -> Result<Vec<Event>, Error> {
        let query = "SELECT details FROM mentions CROSS JOIN events ON number = event
                 WHERE thing = ? AND time BETWEEN ? AND ? ORDER BY event DESC LIMIT ?";
        self.select(query, (thing, from, to, most as i64))
    }

    /// Those that overlap the span and hold these words, the latest first.
    pub fn lifetimes(self, Span { from, to }: Span, words: &str, most: usize) -> Result<Vec<Lifetime>, Error> {
        let mut query = self.connection.prepare_cached("SELECT until, details FROM findings WHERE since <= ?2 AND (until IS NULL OR until >= ?1) AND instr(details, ?3)
         ORDER BY until IS NULL DESC, until DESC, rowid LIMIT ?4",
    )?;
        let rows =
            query.query_map((from, to, words, most as i64), |row| <(Option<Timestamp>, String)>::try_from(row))?;
        let lifetime =
            |(until, json): (_, String)| Ok(Lifetime { until, ..Lifetime::from_json(json.as_bytes(), self.messages)? });
        rows.map(|row| lifetime(row?)).collect()
    }
}

pub fn first_from(connection: &Connection, topic: Topic, time: Timestamp) -> Result<Option<Timestamp>, Error> {
    let mut query = connection.prepare_cached("SELECT min(time) FROM events WHERE topic = ? AND time >= ?")?;
    Ok(query.query_row((topic.name(), time), |row| row.get(0))?)
}

pub fn gaps(connection: &Connection, Span { from, to }: Span) -> Result<Vec<Span>, Error> {
    let mut query =
        connection.prepare_cached("SELECT since, until FROM gaps WHERE since < ? AND until > ? ORDER BY since")?;
    Ok(query.query_map((to, from), |row| Ok(Span { from: row.get(0)?, to: row.get(1)? }))?.collect::<Result<_, _>>()?)
}

pub fn unobserved_ms(connection: &Connection, span: Span) -> Result<i64, Error> {
    Ok(gaps(connection, span)?.into_iter().map(|gap| gap.overlap(span)).sum())
}
