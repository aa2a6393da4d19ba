//! Writes one read after another, each in one transaction.

use crate::error::Error;
use crate::events;
use crate::moments::{self, Chain};
use crate::samples::{self, Figures, PAUSE_FOR_EACH_MS};
use crate::store::{FILE_NAME, Store};
use crate::things::{self, Present};
use crate::thinning::{self, Limits};
use ingest::Replies;
use ingest::decode::decode;
use model::cluster::Timestamp;
use model::history::{Chronicle, Continuity, Entry, Measure, Series, Span};
use model::snapshot::{Snapshot, Watch};
use model::words::Sort;
use rusqlite::Connection;
use std::collections::HashMap;
use std::fs::{self, DirBuilder, File, OpenOptions, Permissions, TryLockError};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::sync::atomic::Ordering;

pub struct Recorder {
    store: Store,
    limits: Limits,
    /// `None` after a write has failed, when it no longer matches the store.
    progress: Option<Progress>,
    /// The system lets go of it however the process ends.
    _lock: Option<File>,
}

#[derive(Default)]
struct Progress {
    chronicle: Chronicle,
    present: Present,
    chain: Option<Chain>,
    sampled: HashMap<Sort, Timestamp>,
    expired: Timestamp,
    /// How the next read follows the last one, at best.
    break_since: Option<Continuity>,
}

impl Recorder {
    pub fn in_memory(limits: Limits) -> Result<Self, Error> {
        let store = Store::in_memory()?;
        store.create_tables()?;
        Ok(Self { store, limits, progress: Some(Progress::default()), _lock: None })
    }

    /// Also gives what the last recorded read had left of its watch.
    pub fn in_folder(folder: &Path, limits: Limits) -> Result<(Self, Watch), Error> {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        let lock = File::open(folder)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Taken,
            TryLockError::Error(error) => error.into(),
        })?;
        // A folder that has other things in it, or another owner, is not ours to close. The file always is.
        if fs::read_dir(folder)?.next().is_none() {
            let _ = lock.set_permissions(Permissions::from_mode(0o700));
        }
        let path = folder.join(FILE_NAME);
        OpenOptions::new()
            .create(true)
            .append(true)
            .mode(0o600)
            .open(&path)?
            .set_permissions(Permissions::from_mode(0o600))?;
        let store = Store::open(&path)?;
        store.create_tables()?;
        let (progress, watch) = Progress::load(&store, Continuity::Restarted)?;
        Ok((Self { store, limits, progress: Some(progress), _lock: Some(lock) }, watch))
    }

    pub fn store(&self) -> Store {
        self.store.clone()
    }

    /// `snapshot` must have been made from `replies`.
    pub fn record(&mut self, replies: &Replies, snapshot: &Snapshot, continuity: Continuity) -> Result<(), Error> {
        let Some(time) = replies.read_at else { return Ok(()) };
        let progress = match &mut self.progress {
            Some(progress) => progress,
            none => none.insert(Progress::load(&self.store, Continuity::Unrecorded)?.0),
        };
        let continuity = progress.break_since.map_or(continuity, |earlier| earlier.max(continuity));
        progress.break_since = Some(continuity.max(Continuity::Unrecorded));
        if let Some(last) = progress.chronicle.last_read().filter(|&last| last >= time) {
            return Err(Error::ClockBehind { last });
        }
        match self.store.transact(|connection| things::is_of(connection, &snapshot.cluster))? {
            Some(true) => progress.break_since = None,
            Some(false) => return Err(Error::OtherCluster),
            None => return Ok(()),
        }
        let written = progress.write(&self.store, self.limits, time, (replies, snapshot), continuity);
        self.progress.take_if(|_| !matches!(written, Ok(()) | Err(Error::TooSmall { .. })));
        written
    }
}

impl Progress {
    fn load(store: &Store, cause: Continuity) -> Result<(Self, Watch), Error> {
        let last = match store.recorded() {
            Err(Error::Empty) => return Ok(Default::default()),
            recorded => recorded?.to,
        };
        let (present, lasting, figures) = store.transact(|connection| {
            let now = Span { from: Timestamp::MAX, to: Timestamp::MAX };
            let lasting = events::lifetimes(connection, now, "", i32::MAX as usize)?;
            Ok((Present::load(connection)?, lasting, samples::at(connection, None, last)?))
        })?;
        let failures = Series { of: None, values: vec![figures.at(0)] }.of_measure(Measure::Failures)[0];
        let (mut snapshot, mut watch) = (None, Watch::default());
        match store.moment(last) {
            Ok(stored) if stored.time == last => {
                let mut decoded = decode(&stored.replies).map_err(Error::damaged)?;
                watch = decoded.watch.take().unwrap_or_default();
                snapshot = Some(decoded.into_snapshot(Some(&mut watch)).0);
            }
            Ok(_) | Err(Error::Empty) => {}
            Err(error) => return Err(error),
        }
        let chronicle = Chronicle::resumed(last, snapshot, lasting, failures.unwrap_or(0));
        Ok((Self { chronicle, present, break_since: Some(cause), ..Self::default() }, watch))
    }

    fn write(
        &mut self,
        store: &Store,
        limits: Limits,
        time: Timestamp,
        (replies, snapshot): (&Replies, &Snapshot),
        continuity: Continuity,
    ) -> Result<(), Error> {
        let last_read = self.chronicle.last_read();
        let entry = self.chronicle.note(snapshot, time, continuity);
        let chain = self.chain.take().filter(|chain| chain.has_room(time, limits));
        let mut chain = chain.unwrap_or_else(|| Chain::starting_at(time));
        let delta = chain.extend(time, replies, &snapshot.cluster)?;
        let bytes = (delta.layout.len() + delta.text.len()) as u64;
        let fits = bytes <= limits.max_bytes / 2;
        store.transact(|connection| {
            things::note_leader(connection, &snapshot.cluster)?;
            self.write_sample(connection, &entry, last_read)?;
            events::insert(connection, &entry)?;
            if fits {
                moments::insert(connection, time, chain.base(), &delta)?;
            }
            // Looking for what has expired goes through some whole tables.
            if time - self.expired >= (limits.keep_ms / 32).min(600_000) {
                thinning::expire(connection, time - limits.keep_ms)?;
                self.expired = time;
            }
            thinning::shrink(connection, limits.max_bytes, if fits { chain.base() } else { time })?;
            store.bytes.store(thinning::size(connection)? as usize, Ordering::Relaxed);
            Ok(())
        })?;
        self.chain = fits.then_some(chain);
        if fits { Ok(()) } else { Err(Error::TooSmall { bytes }) }
    }

    fn write_sample(
        &mut self,
        connection: &Connection,
        entry: &Entry,
        last_read: Option<Timestamp>,
    ) -> Result<(), Error> {
        let Entry { time, sample, .. } = entry;
        samples::insert(connection, None, *time, &Figures::new(vec![(0, &sample.cluster)]))?;
        let numbers = self.present.update(connection, sample.things.iter().map(|(thing, _)| thing), last_read)?;
        for sort in Sort::ALL {
            let of_sort = numbers.iter().zip(&sample.things).filter(|(_, (thing, _))| thing.sort == sort);
            let of_sort: Vec<_> = of_sort.map(|(&number, (_, values))| (number, &values[..])).collect();
            let is_resting = |last: &Timestamp| time - last < of_sort.len() as i64 * PAUSE_FOR_EACH_MS;
            if entry.gap_since.is_some() || !self.sampled.get(&sort).is_some_and(is_resting) {
                samples::insert(connection, Some(sort), *time, &Figures::new(of_sort))?;
                self.sampled.insert(sort, *time);
            }
        }
        Ok(())
    }
}
