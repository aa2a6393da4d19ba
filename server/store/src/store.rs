//! Opening a history, and reading it.

use crate::error::Error;
use crate::events::Chronology;
use crate::moments::{self, Stored};
use crate::packing::Effort;
use crate::sentences::TaskMessages;
use crate::{samples, schema, things, timeline};
use itertools::Itertools;
use model::cluster::Timestamp;
use model::history::{Event, Gone, Lifetime, Span, Timeline};
use model::moment::TypedTime;
use model::status::Neighbours;
use model::words::{StoredText, Thing};
use rusqlite::{Connection, OpenFlags, Transaction};
use std::fs::{self, DirBuilder, File, OpenOptions, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub(crate) const FILE_NAME: &str = "history.sqlite";
/// A reader and the recorder each wait this long for the other.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);
const MOST_LASTING: usize = 100_000;

/// A clone shares it.
#[derive(Clone)]
pub struct Store {
    connection: Arc<Mutex<Connection>>,
    is_on_disk: bool,
    messages: TaskMessages,
    /// Its size after the last write, for those who cannot wait for the connection.
    pub(crate) bytes: Arc<AtomicUsize>,
}

impl Store {
    /// The database, if this is the database itself or a folder that has just one. A copy may have any name.
    pub fn file_at(path: &Path) -> Option<PathBuf> {
        let is_store = |file: &PathBuf| file.is_file() && (file.ends_with(FILE_NAME) || has_our_header(file));
        let only_copy =
            || fs::read_dir(path).ok()?.flatten().map(|entry| entry.path()).filter(is_store).exactly_one().ok();
        [path.join(FILE_NAME), path.to_owned()].into_iter().find(is_store).or_else(only_copy)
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
        schema::format(&connection)?;
        // A history may come from anyone, and its triggers and views are then theirs.
        connection.pragma_update(None, "trusted_schema", false)?;
        // What a statement would spill to a file must not need room on a disk that is full.
        connection.pragma_update(None, "temp_store", "MEMORY")?;
        let connection = Arc::new(Mutex::new(connection));
        Ok(Self { connection, is_on_disk, messages: TaskMessages::Shown, bytes: Arc::default() })
    }

    /// Whether it leaves the messages of tasks out of all that it gives: moments, events and findings.
    pub fn hiding_task_messages(self, hides: bool) -> Self {
        Self { messages: if hides { TaskMessages::Hidden } else { TaskMessages::Shown }, ..self }
    }

    pub(crate) fn chronology<'a>(&self, connection: &'a Connection) -> Chronology<'a> {
        Chronology { connection, messages: self.messages }
    }

    pub(crate) fn effort(&self) -> Effort {
        if self.is_on_disk { Effort::Thorough } else { Effort::Quick }
    }

    pub fn last_known_bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }

    pub(crate) fn create_tables(&self) -> Result<(), Error> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        if schema::format(&connection)?.is_some() { Ok(()) } else { schema::create(&mut connection) }
    }

    /// All of the work or none of it is seen, by others and after a crash.
    pub(crate) fn transact<T>(&self, work: impl FnOnce(&Transaction) -> Result<T, Error>) -> Result<T, Error> {
        let mut connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        let transaction = connection.transaction()?;
        if schema::format(&transaction)?.is_none() {
            return Err(Error::Empty);
        }
        let outcome = work(&transaction)?;
        transaction.commit()?;
        Ok(outcome)
    }

    /// For work that frees room. If the disk has none even for the journal, that is kept in memory for this once.
    pub(crate) fn transact_to_free<T>(&self, work: impl Fn(&Transaction) -> Result<T, Error>) -> Result<T, Error> {
        let keep_journal = |place| {
            self.connection.lock().unwrap_or_else(PoisonError::into_inner).pragma_update(None, "journal_mode", place)
        };
        match self.transact(&work) {
            Err(Error::Full) => {
                keep_journal("MEMORY")?;
                let outcome = self.transact(&work);
                keep_journal("DELETE")?;
                outcome
            }
            outcome => outcome,
        }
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
        let mut stored = moments::assemble(time, chain)?;
        stored.replies.hides_messages = self.messages == TaskMessages::Hidden;
        Ok(stored)
    }

    /// From the first read to the last.
    pub fn recorded(&self) -> Result<Span, Error> {
        self.transact(|connection| samples::recorded(connection)?.ok_or(Error::Empty))
    }

    /// The oldest first.
    pub fn events(&self, span: Span) -> Result<Vec<Event>, Error> {
        self.transact(|connection| self.chronology(connection).all(span))
    }

    /// When each finding began that stood at a time, or that stands now. Whoever asks has the findings themselves.
    pub fn lasting(&self, at: Option<Timestamp>) -> Result<Vec<Lifetime>, Error> {
        let time = at.unwrap_or(Timestamp::MAX);
        let span = Span { from: time, to: time };
        let lasting = self.transact(|connection| self.chronology(connection).lifetimes(span, "", MOST_LASTING))?;
        Ok(lasting
            .into_iter()
            .map(|one| Lifetime { message: StoredText::default(), things: Vec::new(), ..one })
            .collect())
    }

    pub fn gone(&self, words: &str) -> Result<Vec<Gone>, Error> {
        self.transact(|connection| things::gone(connection, words))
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
            Ok(Timeline {
                is_on_disk: self.is_on_disk,
                ..timeline::read(self.chronology(connection), recorded, range, of)?
            })
        })
    }
}

fn has_our_header(file: &Path) -> bool {
    let mut header = Vec::new();
    let read = File::open(file).and_then(|file| file.take(schema::HEADER_BYTES).read_to_end(&mut header));
    read.is_ok() && schema::is_header_of_ours(&header)
}

/// Makes the folder and a file in it, unless they are there, so that only this user can read them.
pub(crate) fn private_file(folder: &Path, name: &str) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    // A folder that has other things in it, or another owner, is not ours to close. The file always is.
    if fs::read_dir(folder)?.next().is_none() {
        let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    }
    let path = folder.join(name);
    let file = OpenOptions::new().create(true).append(true).mode(0o600).open(&path)?;
    file.set_permissions(Permissions::from_mode(0o600)).map(|()| path)
}
