//! The tables. Times are milliseconds since 1970.

use crate::error::Error;
use rusqlite::Connection;

pub const FORMAT: i64 = 1;
/// "offs", which marks the file as ours.
const APPLICATION_ID: i64 = 0x6f66_6673;

const TABLES: &str = "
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

/// Tells whether the tables are there. They are not in a file that is new.
pub fn check(connection: &Connection) -> Result<bool, Error> {
    let number = |pragma| connection.pragma_query_value(None, pragma, |row| row.get::<_, i64>(0));
    let tables: i64 = connection.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    match (number("application_id")?, number("user_version")?) {
        (_, newer) if newer > FORMAT => Err(Error::Newer(newer)),
        (APPLICATION_ID, FORMAT) => Ok(true),
        (0, 0) if tables == 0 => Ok(false),
        _ => Err(Error::damaged("it is a database, but not one of offerscope's")),
    }
}

pub fn create(connection: &mut Connection) -> Result<(), Error> {
    // The file then shrinks when rows are deleted.
    connection.pragma_update(None, "auto_vacuum", "FULL")?;
    let transaction = connection.transaction()?;
    transaction.execute_batch(TABLES)?;
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT)?;
    Ok(transaction.commit()?)
}
