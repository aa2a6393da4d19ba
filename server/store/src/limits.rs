//! How much a history may keep. It remembers its limits, so that a slip in a flag deletes nothing.

use crate::error::Error;
use crate::schema;
use model::cluster::Timestamp;
use rusqlite::{Connection, OptionalExtension};

/// A time to keep that is shorter by less than this part is the same limit.
const SLACK: i64 = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub keep_ms: i64,
    pub max_bytes: u64,
}

/// What a store holds, as far as its limits care.
#[derive(Clone, Copy)]
pub struct Holdings {
    pub first_read: Timestamp,
    pub last_read: Timestamp,
    pub bytes: u64,
}

/// What a store remembers of the recorder that last wrote to it.
#[derive(Clone, Copy)]
pub struct Remembered {
    pub limits: Limits,
    pub last_read: Timestamp,
    /// The time from which what is too old is counted back.
    pub aged_to: Timestamp,
}

impl Limits {
    pub const DEFAULT: Self = Self { keep_ms: 30 * 86_400_000, max_bytes: 2048 << 20 };

    /// Above this size thinning begins. The journal takes room too, while a read is written.
    pub(crate) fn high_water(self) -> u64 {
        self.max_bytes / 10 * 9
    }

    /// Thinning goes well below the limit, so that it is seldom needed.
    pub fn low_water(self) -> u64 {
        self.max_bytes / 10 * 8
    }

    /// For a store of format 1, which does not say what its limits were.
    pub(crate) fn keeping_all(holdings: Holdings) -> Self {
        let span = holdings.last_read.saturating_sub(holdings.first_read);
        Self {
            keep_ms: Self::DEFAULT.keep_ms.max(span.saturating_add(span / SLACK / 2)),
            max_bytes: Self::DEFAULT.max_bytes.max(holdings.bytes / 8 * 10),
        }
    }

    /// Each of these that deletes no more than the earlier one does, and the earlier one in place of any other.
    pub(crate) fn unless_deleting(self, earlier: Self, holdings: Holdings, now: Timestamp) -> Self {
        let is_shorter = self.keep_ms < earlier.keep_ms - earlier.keep_ms / SLACK;
        let cuts_by_age = is_shorter && holdings.first_read < now.max(holdings.last_read).saturating_sub(self.keep_ms);
        let cuts_by_size = self.max_bytes < earlier.max_bytes && holdings.bytes > self.high_water();
        Self {
            keep_ms: if cuts_by_age { earlier.keep_ms } else { self.keep_ms },
            max_bytes: if cuts_by_size { earlier.max_bytes } else { self.max_bytes },
        }
    }
}

impl Remembered {
    /// `None` in format 1.
    pub fn load(connection: &Connection) -> Result<Option<Self>, Error> {
        if schema::format(connection)? == Some(1) {
            return Ok(None);
        }
        let query = "SELECT keep_ms, max_bytes, last_read, aged_to FROM recording";
        let row = connection.query_row(query, [], |row| row.try_into()).optional()?;
        Ok(row.map(|(keep_ms, max_bytes, last_read, aged_to): (i64, i64, _, _)| Self {
            limits: Limits { keep_ms: keep_ms.max(1), max_bytes: max_bytes.unsigned_abs() },
            last_read,
            aged_to,
        }))
    }

    pub fn save(self, connection: &Connection) -> Result<(), Error> {
        schema::upgrade(connection)?;
        let row = (self.limits.keep_ms, self.limits.max_bytes.cast_signed(), self.last_read, self.aged_to);
        connection.execute(
            "REPLACE INTO recording (rowid, keep_ms, max_bytes, last_read, aged_to) VALUES (1, ?, ?, ?, ?)",
            row,
        )?;
        Ok(())
    }
}
