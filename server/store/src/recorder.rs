//! Writes one read after another, each in one transaction.

use crate::clock::{Clock, MOST_DOUBTED_READS};
use crate::error::Error;
use crate::events;
use crate::limits::{Holdings, Limits, Remembered};
use crate::moments::{self, Chain};
use crate::samples::{self, Figures, PAUSE_FOR_EACH_MS};
use crate::store::{FILE_NAME, Store, private_file};
use crate::things::{self, Present};
use crate::thinning::{self, Thinned};
use crate::usage::Bookkeeper;
use ingest::Replies;
use ingest::decode::decode;
use model::cluster::Timestamp;
use model::cluster::Workload;
use model::history::{Chronicle, Continuity, Entry, Measure, Series, Span};
use model::snapshot::{Snapshot, Watch};
use model::usage::{self, Account, Tally};
use model::words::Sort;
use rusqlite::Connection;
use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::atomic::Ordering;

/// After a longer stop, trimming counts back from the history's own age, as the clock may be wrong.
const LONGEST_BELIEVED_STOP_MS: i64 = 86_400_000;

pub struct Recorder {
    store: Store,
    limits: Limits,
    /// `None` after a write has failed, when it no longer matches the store.
    progress: Option<Progress>,
    /// What agents have measured since the last read.
    measured: Vec<(Account, Tally)>,
    /// The system lets go of it however the process ends.
    _lock: Option<File>,
}

/// What becomes of a limit that would delete more than the store's earlier one does.
#[derive(Clone, Copy, PartialEq)]
pub enum Lowering {
    Waits,
    Trims,
}

pub struct Opened {
    pub recorder: Recorder,
    /// What the last recorded read had left of it.
    pub watch: Watch,
    /// If a limit that was asked for is not in force.
    pub spared: Option<Spared>,
    pub trimmed: Thinned,
}

/// What the limits that were asked for would have deleted.
pub struct Spared {
    pub in_force: Limits,
    pub too_old: Thinned,
    /// The size of the store.
    pub bytes: u64,
}

struct Read<'a> {
    replies: &'a Replies,
    snapshot: &'a Snapshot,
    workload: &'a Workload,
    measured: Vec<(Account, Tally)>,
}

#[derive(Default)]
struct Progress {
    clock: Clock,
    chronicle: Chronicle,
    present: Present,
    bookkeeper: Bookkeeper,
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
        Ok(Self { store, limits, progress: Some(Progress::default()), measured: Vec::new(), _lock: None })
    }

    pub fn in_folder(folder: &Path, asked: Limits, lowering: Lowering, now: Timestamp) -> Result<Opened, Error> {
        let path = private_file(folder, FILE_NAME)?;
        let lock = File::open(folder)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Taken,
            TryLockError::Error(error) => error.into(),
        })?;
        let store = Store::open(&path)?;
        store.create_tables()?;
        let (progress, watch) = Progress::load(&store, Continuity::Restarted)?;
        let mut recorder =
            Self { store, limits: asked, progress: Some(progress), measured: Vec::new(), _lock: Some(lock) };
        let (spared, trimmed) = recorder.settle_limits(lowering, now)?;
        Ok(Opened { recorder, watch, spared, trimmed })
    }

    fn settle_limits(&mut self, lowering: Lowering, now: Timestamp) -> Result<(Option<Spared>, Thinned), Error> {
        let (recorded, bytes, remembered) = self.store.transact(|connection| {
            Ok((samples::recorded(connection)?, thinning::size(connection)?, Remembered::load(connection)?))
        })?;
        let Some(Span { from, to }) = recorded else { return Ok(Default::default()) };
        let (asked, holdings) = (self.limits, Holdings { first_read: from, last_read: to, bytes });
        let earlier = remembered.map_or_else(|| Limits::keeping_all(holdings), |one| one.limits);
        let in_force = asked.unless_deleting(earlier, holdings, now);
        if in_force == asked {
            return Ok(Default::default());
        }
        let is_plausible = (to..to.saturating_add(LONGEST_BELIEVED_STOP_MS)).contains(&now);
        let cutoff = if is_plausible { now } else { remembered.map_or(to, |one| one.aged_to.min(to)) }
            .saturating_sub(asked.keep_ms);
        if lowering == Lowering::Trims {
            let cut = thinning::cut_chain(&self.store, cutoff)?;
            let last_base = self.store.transact(|connection| moments::base_of(connection, to))?.unwrap_or(to);
            let rest = thinning::thin(&self.store, asked, Some(cutoff), last_base, None)?;
            return Ok((None, Thinned { moments: rest.moments + cut, ..rest }));
        }
        self.limits = in_force;
        let cutoff = now.max(to).saturating_sub(asked.keep_ms);
        let too_old = self.store.transact(|connection| Thinned::before(connection, cutoff))?;
        Ok((Some(Spared { in_force, too_old, bytes }), Thinned::default()))
    }

    pub fn store(&self) -> Store {
        self.store.clone()
    }

    /// It is written with the next read.
    pub fn note_use(&mut self, measured: Vec<(Account, Tally)>) {
        self.measured = measured;
    }

    /// `snapshot` and `workload` must have been made from `replies`. Tells what has gone to keep the history within its limits.
    pub fn record(
        &mut self,
        replies: &Replies,
        (snapshot, workload): (&Snapshot, &Workload),
        continuity: Continuity,
    ) -> Result<Thinned, Error> {
        let measured = std::mem::take(&mut self.measured);
        let Some(time) = replies.read_at else { return Ok(Thinned::default()) };
        let progress = match &mut self.progress {
            Some(progress) => progress,
            none => none.insert(Progress::load(&self.store, Continuity::Unrecorded)?.0),
        };
        let mut continuity = progress.break_since.map_or(continuity, |earlier| earlier.max(continuity));
        progress.break_since = Some(continuity.max(Continuity::Unrecorded));
        if let Some(last) = progress.chronicle.last_read().filter(|&last| last >= time) {
            let later_reads =
                self.store.transact(|connection| samples::count_from(connection, time, MOST_DOUBTED_READS))?;
            if last == time || !progress.clock.outvotes(later_reads) {
                return Err(Error::ClockBehind { last });
            }
            continuity = Continuity::ClockJumped;
        }
        // A wrong clock may have given an earlier read this very time.
        if self.store.transact(|connection| samples::first_from(connection, time))? == Some(time) {
            progress.break_since = Some(continuity).filter(|&one| one != Continuity::Unbroken);
            return Ok(Thinned::default());
        }
        match self.store.transact(|connection| things::is_of(connection, &snapshot.cluster))? {
            Some(true) => progress.break_since = None,
            Some(false) => return Err(Error::OtherCluster),
            None => return Ok(Thinned::default()),
        }
        let written =
            progress.write(&self.store, self.limits, time, Read { replies, snapshot, workload, measured }, continuity);
        self.progress.take_if(|_| !matches!(written, Ok(_) | Err(Error::TooSmall { .. })));
        written
    }
}

impl Progress {
    fn load(store: &Store, cause: Continuity) -> Result<(Self, Watch), Error> {
        let last = match store.recorded() {
            Err(Error::Empty) => return Ok(Default::default()),
            recorded => recorded?.to,
        };
        let (present, lasting, figures, remembered) = store.transact(|connection| {
            let now = Span { from: Timestamp::MAX, to: Timestamp::MAX };
            let lasting = store.chronology(connection).lifetimes(now, "", i32::MAX as usize)?;
            Ok((
                Present::load(connection)?,
                lasting,
                samples::at(connection, None, last)?,
                Remembered::load(connection)?,
            ))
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
        let clock = Clock::aged_to(remembered.map_or(last, |one| one.aged_to));
        Ok((Self { clock, chronicle, present, break_since: Some(cause), ..Self::default() }, watch))
    }

    fn write(
        &mut self,
        store: &Store,
        limits: Limits,
        time: Timestamp,
        Read { replies, snapshot, workload, measured }: Read,
        continuity: Continuity,
    ) -> Result<Thinned, Error> {
        let last_read = self.chronicle.last_read();
        let mut aged_to = self.clock.advance(last_read, time);
        // Until most reads agree with a clock that has gone back, the history keeps its age for when it is put right.
        if aged_to > time && store.transact(|connection| samples::are_most_before(connection, time))? {
            aged_to = time;
            self.clock.set_age(time);
        }
        let entry = self.chronicle.note(snapshot, time, continuity);
        let chain = self.chain.take().filter(|chain| chain.has_room(time, limits));
        let mut chain = chain.unwrap_or_else(|| Chain::starting_at(time, store.effort()));
        let delta = chain.extend(time, replies, &snapshot.cluster)?;
        let bytes = (delta.layout.len() + delta.text.len()) as u64;
        let holdings = usage::Holdings::of(&snapshot.cluster, workload);
        let fits = bytes <= limits.max_bytes / 2;
        store.transact(|connection| {
            things::note_leader(connection, &snapshot.cluster)?;
            self.write_sample(connection, &entry, last_read)?;
            events::insert(connection, &entry)?;
            self.bookkeeper.note(connection, time, holdings, &measured, entry.gap_since.is_none())?;
            if fits {
                moments::insert(connection, time, chain.base(), &delta)?;
            }
            Remembered { limits, last_read: time, aged_to }.save(connection)
        })?;
        // Looking for what has expired goes through some whole tables.
        let is_due = aged_to.abs_diff(self.expired) >= (limits.keep_ms / 32).min(600_000).unsigned_abs();
        if is_due {
            self.expired = aged_to;
        }
        let cutoff = is_due.then(|| aged_to.min(time).saturating_sub(limits.keep_ms));
        let (base, now) = (if fits { chain.base() } else { time }, (aged_to <= time).then_some(time));
        let thinned = thinning::thin(store, limits, cutoff, base, now)?;
        store.bytes.store(store.transact(|connection| thinning::size(connection))? as usize, Ordering::Relaxed);
        self.chain = fits.then_some(chain);
        if fits { Ok(thinned) } else { Err(Error::TooSmall { bytes }) }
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
