//! The tables. Times are milliseconds since 1970.

use crate::error::Error;
use rusqlite::Connection;

pub const FORMAT: i64 = 2;
/// "offs", which marks the file as ours.
const APPLICATION_ID: i32 = 0x6f66_6673;
/// The start of a database, up to the end of that mark.
pub const HEADER_BYTES: u64 = 72;

const TABLES_OF_FORMAT_1: &str = "
    -- What tells this cluster from another, beside the ids of its things.
    CREATE TABLE leader (cluster_name TEXT, elected INTEGER);
    -- A moment is put together from all those since its base, which stands alone.
    CREATE TABLE moments (time INTEGER PRIMARY KEY, base INTEGER NOT NULL, layout BLOB NOT NULL, text BLOB NOT NULL);
    CREATE INDEX moments_by_base ON moments (base);
    -- last_seen is null while the thing exists.
    CREATE TABLE things (
        number INTEGER PRIMARY KEY AUTOINCREMENT, sort TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
        last_seen INTEGER, UNIQUE (sort, id)
    );
    CREATE TABLE samples (sort TEXT NOT NULL, time INTEGER NOT NULL, figures BLOB NOT NULL, PRIMARY KEY (sort, time));
    CREATE TABLE events (
        number INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, topic TEXT NOT NULL, message TEXT NOT NULL,
        details BLOB NOT NULL
    );
    CREATE INDEX events_by_topic ON events (topic, time);
    CREATE TABLE mentions (thing INTEGER NOT NULL, event INTEGER NOT NULL, PRIMARY KEY (thing, event)) WITHOUT ROWID;
    -- until is null while the finding lasts.
    CREATE TABLE findings (key TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER, details TEXT NOT NULL);
    CREATE INDEX findings_by_end ON findings (until, key);
    CREATE TABLE gaps (since INTEGER PRIMARY KEY, until INTEGER NOT NULL);
";

const ADDED_IN_FORMAT_2: &str = "
    -- One row. last_read is the latest to be written, which after a wrong clock need not have the highest time.
    CREATE TABLE recording (
        keep_ms INTEGER NOT NULL, max_bytes INTEGER NOT NULL, last_read INTEGER NOT NULL, aged_to INTEGER NOT NULL
    );
";

pub fn is_header_of_ours(header: &[u8]) -> bool {
    header.starts_with(b"SQLite format 3\0") && header.ends_with(&APPLICATION_ID.to_be_bytes())
}

/// `None` for a file that is new, and has no tables.
pub fn format(connection: &Connection) -> Result<Option<i64>, Error> {
    let tables: i64 = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    let application = connection.pragma_query_value(None, "application_id", |row| row.get(0))?;
    match (application, connection.pragma_query_value(None, "user_version", |row| row.get(0))?) {
        (_, found) if found > FORMAT => Err(Error::Newer { found, known: FORMAT }),
        (APPLICATION_ID, found @ 1..) => Ok(Some(found)),
        (0, 0) if tables == 0 => Ok(None),
        _ => Err(Error::damaged("it is a database, but not one of offerscope's")),
    }
}

/// In format 1, which the first write upgrades.
pub fn create(connection: &mut Connection) -> Result<(), Error> {
    // The file then shrinks when rows are deleted.
    connection.pragma_update(None, "auto_vacuum", "FULL")?;
    let transaction = connection.transaction()?;
    transaction.execute_batch(TABLES_OF_FORMAT_1)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", 1)?;
    Ok(transaction.commit()?)
}

/// No row is rewritten, so a store that cannot be written to is read as it is.
pub fn upgrade(connection: &Connection) -> Result<(), Error> {
    if format(connection)? == Some(1) {
        connection.execute_batch(ADDED_IN_FORMAT_2)?;
        connection.pragma_update(None, "user_version", 2)?;
    }
    Ok(())
}
