//! The master's records at each read.

use crate::delta::{Delta, MOST_BYTES, Outline, Reader, Writer};
use crate::error::Error;
use crate::limits::{Limits, Remembered};
use crate::packing::Effort;
use ingest::decode::decode;
use ingest::manifest::{self, Manifest};
use ingest::marathon::Route;
use ingest::trim::trim_marathon;
use ingest::trim::{Trimmer, Untrimmed};
use ingest::{Body, Endpoint, Replies};
use model::cluster::{Cluster, Timestamp};
use model::history::Span;
use model::status::Neighbours;
use rusqlite::{Connection, OptionalExtension};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

/// Opening a moment goes through all those since its base.
const MOST_AFTER_BASE: u32 = 300;
/// It unpacks all their text, which may be this many times the base's. More would save disk and open more slowly.
const MOST_BASES_OF_TEXT: u64 = 5;
/// Old moments go a base at a time, so none may take more than this part of the time or the size.
const SHARE: u64 = 8;

/// One read, as it was recorded.
pub struct Stored {
    pub time: Timestamp,
    pub replies: Replies,
}

/// A base, and the moments that have been written after it.
pub struct Chain {
    base: Timestamp,
    last: Timestamp,
    effort: Effort,
    trimmer: Trimmer,
    outline: Outline,
    length: u32,
    base_bytes: u64,
    /// Both with the base's, before and after compression.
    bytes: u64,
    stored_bytes: u64,
}

impl Chain {
    pub fn starting_at(base: Timestamp, effort: Effort) -> Self {
        let (trimmer, outline) = Default::default();
        Self { base, last: base, effort, trimmer, outline, length: 0, base_bytes: 0, bytes: 0, stored_bytes: 0 }
    }

    pub fn base(&self) -> Timestamp {
        self.base
    }

    pub fn has_room(&self, time: Timestamp, limits: Limits) -> bool {
        self.length <= MOST_AFTER_BASE
            && self.bytes <= (MOST_BASES_OF_TEXT * self.base_bytes).min(MOST_BYTES / 2)
            && self.stored_bytes <= limits.max_bytes / SHARE
            && time > self.last
            && time.abs_diff(self.base) <= limits.keep_ms.unsigned_abs() / SHARE
    }

    pub fn extend(&mut self, time: Timestamp, replies: &Replies, cluster: &Cluster) -> Result<Delta, Error> {
        let mut writer = Writer::after(std::mem::take(&mut self.outline), self.effort)?;
        for (&endpoint, body) in &replies.bodies {
            let reply = Untrimmed { endpoint, body, replies, cluster };
            writer.part(endpoint.name(), reply.fingerprint(), |take| self.trimmer.trim(reply, take));
        }
        for (place, marathon) in replies.marathons.iter().enumerate() {
            for (route, body) in marathon.bodies() {
                let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(body);
                writer.part(&route.stored_as(place), fingerprint, |take| {
                    trim_marathon(route, body, replies.hides_messages, take)
                });
            }
        }
        writer.part(manifest::NAME, time.unsigned_abs(), |take| {
            let json = serde_json::to_string(&Manifest::of(replies));
            json.map(|json| json.split_inclusive('}').for_each(|piece| take(piece.as_bytes())))
        });
        let delta;
        (delta, self.outline) = writer.finish()?;
        if self.length == 0 {
            self.base_bytes = delta.new_bytes;
        }
        (self.last, self.length) = (time, self.length + 1);
        self.bytes += delta.new_bytes;
        self.stored_bytes += (delta.layout.len() + delta.text.len()) as u64;
        Ok(delta)
    }
}

pub fn insert(connection: &Connection, time: Timestamp, base: Timestamp, delta: &Delta) -> Result<(), Error> {
    connection.execute("INSERT INTO moments VALUES (?, ?, ?, ?)", (time, base, &delta.layout, &delta.text))?;
    Ok(())
}

pub fn first(connection: &Connection) -> Result<Option<Timestamp>, Error> {
    Ok(connection.query_row("SELECT min(time) FROM moments", [], |row| row.get(0))?)
}

/// The last read at or before a time.
pub fn find(connection: &Connection, asked: Timestamp) -> Result<(Timestamp, Neighbours), Error> {
    let one = |query, time| connection.query_row(query, [time], |row| row.get::<_, Option<Timestamp>>(0));
    // A read that a wrong clock dated ahead of the last one is found only by its own time.
    let end = Remembered::load(connection)?.map_or(Timestamp::MAX, |remembered| remembered.last_read);
    let up_to = if asked == Timestamp::MAX { end } else { asked };
    let Some(time) = one("SELECT max(time) FROM moments WHERE time <= ?", up_to)? else {
        return Err(first(connection)?.map_or(Error::Empty, |first| Error::TooEarly { asked, first }));
    };
    let previous = one("SELECT max(time) FROM moments WHERE time < ?", time)?;
    let next = one("SELECT min(time) FROM moments WHERE time > ?", time)?.filter(|&next| next <= end || time > end);
    Ok((time, Neighbours { previous, next }))
}

/// The times of those in a span, and of the one on either side.
pub fn around(connection: &Connection, Span { from, to }: Span) -> Result<Vec<Timestamp>, Error> {
    let mut query = connection.prepare(
        "SELECT time FROM moments WHERE time >= ifnull((SELECT max(time) FROM moments WHERE time <= ?1), ?1)
         AND time <= ifnull((SELECT min(time) FROM moments WHERE time >= ?2), ?2) ORDER BY time",
    )?;
    Ok(query.query_map((from, to), |row| row.get(0))?.collect::<Result<_, _>>()?)
}

/// A moment's layout and text.
type Packed = (Vec<u8>, Vec<u8>);

pub fn base_of(connection: &Connection, time: Timestamp) -> Result<Option<Timestamp>, Error> {
    Ok(connection.query_row("SELECT base FROM moments WHERE time = ?", [time], |row| row.get(0)).optional()?)
}

/// From the moment's base up to it.
pub fn chain_up_to(connection: &Connection, time: Timestamp) -> Result<Vec<Packed>, Error> {
    let base = base_of(connection, time)?;
    let mut query =
        connection.prepare("SELECT layout, text FROM moments WHERE base = ? AND time <= ? ORDER BY time")?;
    Ok(query.query_map((base, time), |row| row.try_into())?.collect::<Result<_, _>>()?)
}

/// Makes a chain of their own of the moments from `cutoff` on whose base is before it, so that they outlive that base.
pub fn rebased(connection: &Connection, cutoff: Timestamp) -> Result<Vec<(Timestamp, Delta)>, Error> {
    let mut query = connection.prepare("SELECT time FROM moments WHERE base < ?1 AND time >= ?1 ORDER BY time")?;
    let times: Vec<Timestamp> = query.query_map([cutoff], |row| row.get(0))?.collect::<Result<_, _>>()?;
    let mut chain = Chain::starting_at(times.first().copied().unwrap_or(cutoff), Effort::Thorough);
    let anew = |time| {
        let Stored { replies, .. } = assemble(time, chain_up_to(connection, time)?)?;
        let cluster = decode(&replies).map_err(Error::damaged)?.cluster;
        Ok((time, chain.extend(time, &replies, &cluster)?))
    };
    times.into_iter().map(anew).collect()
}

pub fn assemble(time: Timestamp, chain: Vec<Packed>) -> Result<Stored, Error> {
    let (mut reader, mut replies) = (Reader::default(), Replies::default());
    chain.into_iter().try_for_each(|(layout, text)| reader.add(&layout, text))?;
    let mut others = HashMap::new();
    for (name, text) in reader.finish()? {
        if name == manifest::NAME {
            Manifest::parse(&text).map_err(|fault| Error::Damaged(format!("a manifest {fault}")))?.apply(&mut replies);
        } else if let Some(endpoint) = Endpoint::named(&name) {
            replies.bodies.insert(endpoint, Body::Json(Arc::new(text)));
        } else {
            others.insert(name, text);
        }
    }
    for (place, marathon) in replies.marathons.iter_mut().enumerate() {
        for (route, text) in
            Route::ALL.into_iter().filter_map(|route| Some((route, others.get(&route.stored_as(place))?)))
        {
            marathon.add(route, text).map_err(|fault| Error::Damaged(format!("a reply of Marathon {fault}")))?;
        }
    }
    // A moment that is missing from the chain would give another's records.
    if replies.read_at == Some(time) {
        Ok(Stored { time, replies })
    } else {
        Err(Error::damaged("a moment is missing"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_ends_while_a_reader_could_still_take_one_more_whole_moment() {
        let has_room = |base_bytes, bytes| {
            Chain { base_bytes, bytes, ..Chain::starting_at(0, Effort::Quick) }.has_room(1, Limits::DEFAULT)
        };
        let largest = ingest::MAX_REPLY_BYTES;
        assert!(has_room(1000, 4000) && has_room(largest, largest));
        assert!(!has_room(1000, 6000) && !has_room(largest, MOST_BYTES - largest + 1));
    }
}
