//! Opening a history, and reading it.

use crate::error::Error;
use crate::moments::{self, Stored};
use crate::{events, samples, schema, things, timeline};
use model::cluster::Timestamp;
use model::history::{Event, Inquiry, Lifetime, Outcome, Span, Timeline};
use model::moment::TypedTime;
use model::status::Neighbours;
use model::words::{Phrase, Thing};
use rusqlite::{Connection, OpenFlags, Transaction};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub(crate) const FILE_NAME: &str = "history.sqlite";
/// A reader and the recorder each wait this long for the other.
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_LASTING: usize = 100_000;

/// A clone shares it.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    is_on_disk: bool,
    /// Its size after the last write, for those who cannot wait for the connection.
    pub(crate) bytes: Arc<AtomicUsize>,
}

impl Store {
    /// The database, if this is a history's folder or the database itself.
    pub fn file_at(path: &Path) -> Option<PathBuf> {
        [path.join(FILE_NAME), path.to_owned()].into_iter().find(|file| file.ends_with(FILE_NAME) && file.is_file())
    }

    /// It is opened for writing where that is allowed, so that a write which was cut off can be rolled back.
    pub fn open(file: &Path) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        connection.busy_timeout(PATIENCE)?;
        Self::new(connection, true)
    }

    /// From the bytes of a database.
    pub fn embedded(bytes: &'static [u8]) -> Result<Self, Error> {
        let mut connection = Connection::open_in_memory()?;
        connection.deserialize_bytes(rusqlite::MAIN_DB, bytes)?;
        Self::new(connection, true)
    }

    pub(crate) fn in_memory() -> Result<Self, Error> {
        Self::new(Connection::open_in_memory()?, false)
    }

    fn new(connection: Connection, is_on_disk: bool) -> Result<Self, Error> {
        schema::check(&connection)?;
        // A history may come from anyone, and its triggers and views are then theirs.
        connection.pragma_update(None, "trusted_schema", false)?;
        Ok(Self { connection: Arc::new(Mutex::new(connection)), is_on_disk, bytes: Arc::default() })
    }

    pub fn last_known_bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn create_tables(&self) -> Result<(), Error> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        if schema::check(&connection)? { Ok(()) } else { schema::create(&mut connection) }
    }

    /// All of the work or none of it is seen, by others and after a crash.
    pub(crate) fn transact<T>(&self, work: impl FnOnce(&Transaction) -> Result<T, Error>) -> Result<T, Error> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction = connection.transaction()?;
        if !schema::check(&transaction)? {
            return Err(Error::Empty);
        }
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// The last read at or before a time, and those beside it.
    pub fn find(&self, time: Timestamp) -> Result<(Timestamp, Neighbours), Error> {
        self.transact(|connection| moments::find(connection, time))
    }

    /// The last read at or before a time.
    pub fn moment(&self, time: Timestamp) -> Result<Stored, Error> {
        let (time, chain) = self.transact(|connection| {
            let (time, _) = moments::find(connection, time)?;
            Ok((time, moments::chain_up_to(connection, time)?))
        })?;
        moments::assemble(time, chain)
    }

    /// From the first read to the last.
    pub fn recorded(&self) -> Result<Span, Error> {
        self.transact(|connection| samples::recorded(connection)?.ok_or(Error::Empty))
    }

    /// The oldest first.
    pub fn events(&self, span: Span) -> Result<Vec<Event>, Error> {
        self.transact(|connection| events::all(connection, span))
    }

    pub fn answer(&self, inquiry: &Inquiry, now: Timestamp) -> Result<Outcome, Error> {
        Ok(match inquiry {
            Inquiry::Timeline { from, to, of } => {
                Outcome::Timeline(Box::new(self.timeline(*from, *to, of.as_ref(), now)?))
            }
            Inquiry::Findings(at) => {
                let time = at.unwrap_or(Timestamp::MAX);
                let span = Span { from: time, to: time };
                let lasting = self.transact(|connection| events::lifetimes(connection, span, "", MOST_LASTING))?;
                // The page that asks has the findings themselves.
                let dates = |one| Lifetime { message: Phrase::default(), things: Vec::new(), ..one };
                Outcome::Findings(lasting.into_iter().map(dates).collect())
            }
            Inquiry::Gone(words) => Outcome::Gone(self.transact(|connection| things::gone(connection, words))?),
        })
    }

    /// Without an end it ends at the last read, and without a start it starts at the first.
    pub fn timeline(
        &self,
        from: Option<TypedTime>,
        to: Option<TypedTime>,
        of: Option<&Thing>,
        now: Timestamp,
    ) -> Result<Timeline, Error> {
        self.transact(|connection| {
            let recorded = samples::recorded(connection)?.ok_or(Error::Empty)?;
            let range = recorded.narrowed(from, to, now);
            Ok(Timeline { is_on_disk: self.is_on_disk, ..timeline::read(connection, recorded, range, of)? })
        })
    }
}
