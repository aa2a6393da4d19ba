//! One history: the reads that go into it, and the moments that are opened from it.

use super::prepared::Prepared;
use super::retention::{say_spared, say_thinned};
use crate::lock::lock;
use crate::mesos::wall_clock;
use crate::printable::printable;
use ingest::decode::decode;
use model::cluster::Timestamp;
use model::history::{Continuity, Event, Span};
use model::moment::TypedTime;
use model::snapshot::Watch;
use model::status::Neighbours;
use model::usage::{Account, Tally, Usage, UsageKey};
use model::words::utc_exact;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;
use store::{Error, Limits, Lowering, Opened, Recorder, Store, Thinned};
use tokio::sync::Notify;

const IN_MEMORY: Limits = Limits { keep_ms: 7 * 86_400_000, max_bytes: 64 << 20 };
/// A history that nobody asked for takes no more than one part in this many of a processor.
const SHARE: u32 = 100;
/// Enough for a page that compares two moments.
const MOST_OPEN: u64 = 2;
/// By this much the clock may gain on the time that has really passed between two reads, before that is a jump.
const DRIFT_MS: i64 = 60_000;

/// Recording waits for nobody and nobody waits for it, so it has a thread of its own.
static THREAD: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(1).panic_handler(drop).build().ok());

/// Where and how `--history` is to record.
pub struct Folder {
    pub path: PathBuf,
    pub limits: Limits,
    pub lowering: Lowering,
    pub hides_task_messages: bool,
}

pub struct History {
    /// As the subject of a sentence.
    name: String,
    /// That it is not under the limits that were asked for.
    pub notice: Option<String>,
    is_on_disk: bool,
    is_recorded: bool,
    /// Until it has a first read, one in memory has neither.
    store: Mutex<Option<Store>>,
    recorder: Mutex<Option<Recorder>>,
    inbox: Mutex<Inbox>,
    /// The lock is held while one is decoded, so that a crowd of tabs opens it once.
    open: Cache<Timestamp, Arc<Prepared>>,
    /// Its first read showed that the folder is another cluster's.
    pub refused: Notify,
}

#[derive(Default)]
struct Inbox {
    /// A later read replaces one that is still waiting.
    waiting: Option<Arc<Prepared>>,
    /// The worst break since the last read that was taken.
    continuity: Option<Continuity>,
    /// By agents, since the last read that was taken.
    measured: HashMap<Account, Tally>,
    rest_until: Option<Instant>,
    has_recorded: bool,
    /// When the last read was made, by this machine's clock and by one that is never set.
    last_read: Option<(Timestamp, Instant)>,
    fault: Option<String>,
    /// Why the folder that was asked for is not used at all.
    lasting_fault: Option<String>,
}

/// With the time that the whole history covers, if it has a read.
pub fn events_in(store: &Store, span: Span) -> Result<(Option<Span>, Vec<Event>), Error> {
    match store.recorded() {
        Err(Error::Empty) => Ok(Default::default()),
        recorded => Ok((Some(recorded?), store.events(span)?)),
    }
}

impl History {
    fn new(name: String, store: Option<Store>, recorder: Option<Recorder>) -> Self {
        Self {
            name,
            notice: None,
            is_on_disk: store.is_some(),
            is_recorded: true,
            store: store.into(),
            recorder: recorder.into(),
            inbox: Mutex::default(),
            open: Cache::builder().max_capacity(MOST_OPEN).eviction_policy(EvictionPolicy::lru()).build(),
            refused: Notify::new(),
        }
    }

    pub fn in_memory() -> Arc<Self> {
        Arc::new(Self::new("the history".to_owned(), None, None))
    }

    /// For a command, which never looks back.
    pub(super) fn unrecorded() -> Arc<Self> {
        Arc::new(Self { is_recorded: false, ..Self::new("the history".to_owned(), None, None) })
    }

    pub fn read_only(store: Store) -> Arc<Self> {
        Arc::new(Self::new("the history".to_owned(), Some(store), None))
    }

    /// With a full disk or a damaged file the dashboard goes on, and says so.
    pub fn in_folder(folder: &Folder) -> anyhow::Result<(Arc<Self>, Watch)> {
        let name = format!("the history in {}", folder.path.display());
        match Recorder::in_folder(&folder.path, folder.limits, folder.lowering, wall_clock().unwrap_or_default()) {
            Ok(Opened { recorder, watch, spared, trimmed }) => {
                let notice = spared.map(|spared| say_spared(folder.limits, &spared));
                notice.iter().for_each(|notice| tracing::warn!("{notice}"));
                if let Some(gone) = say_thinned(trimmed) {
                    tracing::warn!("--history-trim has deleted {gone} from {}", printable(&name));
                }
                let store = recorder.store().hiding_task_messages(folder.hides_task_messages);
                Ok((Arc::new(Self { notice, ..Self::new(name, Some(store), Some(recorder)) }), watch))
            }
            Err(error @ (Error::Damaged(_) | Error::Full)) => {
                let fault = format!("{name} {error}. Until offerscope is restarted, reads are kept in memory only");
                tracing::error!("{}", printable(&fault));
                let history = Self::in_memory();
                lock(&history.inbox).lasting_fault = Some(fault);
                Ok((history, Watch::default()))
            }
            Err(error) => anyhow::bail!("{name} {error}"),
        }
    }

    /// A fault is a clause.
    pub fn events(&self, span: Span) -> Result<(Option<Span>, Vec<Event>), String> {
        let store = lock(&self.store).clone();
        store
            .map_or(Ok(Default::default()), |store| events_in(&store, span))
            .map_err(|error| format!("the history {error}"))
    }

    pub fn usage(&self, span: Span, by: &UsageKey) -> Result<Usage, String> {
        let store = lock(&self.store).clone();
        store
            .map_or(Ok(Usage::default()), |store| store.usage(span, by))
            .map_err(|error| format!("the history {error}"))
    }

    pub fn fault(&self) -> Option<String> {
        let inbox = lock(&self.inbox);
        inbox.lasting_fault.clone().or(inbox.fault.clone())
    }

    /// Roughly, in memory.
    pub(super) fn bytes(&self) -> usize {
        let open: usize = self.open.iter().map(|(_, prepared)| prepared.bytes).sum();
        open + lock(&self.store).as_ref().filter(|_| !self.is_on_disk).map_or(0, Store::last_known_bytes)
    }

    pub fn note_use(&self, measured: Vec<(Account, Tally)>) {
        let mut inbox = lock(&self.inbox);
        measured.into_iter().for_each(|(account, tally)| inbox.measured.entry(account).or_default().add(&tally, 1.0));
    }

    pub(super) fn note_break(&self, cause: Continuity) {
        let mut inbox = lock(&self.inbox);
        inbox.continuity = inbox.continuity.max(Some(cause));
    }

    pub(super) fn note_read(self: &Arc<Self>, prepared: Arc<Prepared>) {
        let mut inbox = lock(&self.inbox);
        let read = prepared.snapshot.read_at.zip(prepared.reading.at);
        if let Some(((was, then), (is, now))) = std::mem::replace(&mut inbox.last_read, read).zip(read)
            && is - was - now.duration_since(then).as_millis() as i64 > DRIFT_MS
        {
            inbox.continuity = Some(Continuity::ClockJumped);
            if self.is_on_disk {
                tracing::warn!(
                    "this machine's clock has jumped ahead to {}. Nothing is deleted for that",
                    utc_exact(is)
                );
            }
        }
        let is_resting = inbox.rest_until.is_some_and(|until| Instant::now() < until);
        if let Some(thread) = THREAD.as_ref().filter(|_| self.is_recorded && !is_resting)
            && inbox.waiting.replace(prepared).is_none()
        {
            let history = self.clone();
            thread.spawn(move || history.record_waiting());
        }
    }

    fn record_waiting(&self) {
        let (waiting, continuity) = {
            let mut inbox = lock(&self.inbox);
            (inbox.waiting.take(), inbox.continuity.take().unwrap_or(Continuity::Unbroken))
        };
        let (Some(prepared), began) = (waiting, Instant::now()) else { return };
        let outcome = self.record(&prepared, continuity);
        let fault = outcome.as_ref().err().map(|error| format!("{} {error}", self.name));
        let mut inbox = lock(&self.inbox);
        match (&fault, &outcome) {
            (_, Err(Error::OtherCluster)) if !inbox.has_recorded => self.refused.notify_one(),
            (Some(fault), _) if inbox.fault.as_ref() != Some(fault) => tracing::error!("{}", printable(fault)),
            (None, _) if inbox.fault.is_some() => tracing::info!("{} is being recorded again", printable(&self.name)),
            _ => {}
        }
        if let Some(gone) = outcome.as_ref().ok().filter(|_| self.is_on_disk).copied().and_then(say_thinned) {
            tracing::info!("thinned {} by {gone}, to stay within its limits", printable(&self.name));
        }
        inbox.has_recorded |= outcome.is_ok();
        inbox.rest_until = (!self.is_on_disk).then(|| began + began.elapsed() * SHARE);
        inbox.fault = fault;
    }

    fn record(&self, prepared: &Prepared, continuity: Continuity) -> Result<Thinned, Error> {
        let mut recorder = lock(&self.recorder);
        let record = |recorder: &mut Recorder| {
            recorder.note_use(std::mem::take(&mut lock(&self.inbox).measured).into_iter().collect());
            recorder.record(&prepared.reading.replies, (&prepared.snapshot, &prepared.workload), continuity)
        };
        match recorder.as_mut().map(record) {
            // What is only in memory gives way.
            Some(Err(Error::OtherCluster)) if !self.is_on_disk => {}
            Some(outcome) => return outcome,
            None => {}
        }
        let recorder = recorder.insert(Recorder::in_memory(IN_MEMORY)?);
        *lock(&self.store) = Some(recorder.store());
        record(recorder)
    }

    fn store(&self) -> Result<Store, Error> {
        lock(&self.store).clone().ok_or(Error::Empty)
    }

    /// It blocks. The fault is a clause.
    pub fn moment(&self, time: TypedTime) -> Result<(Arc<Prepared>, Neighbours), String> {
        self.recall(|store, now| store.find(time.resolve(now))).and_then(|(time, neighbours)| {
            let open = |store: &Store, _| {
                let replies = store.moment(time)?.replies;
                let decoded = decode(&replies).map_err(|error| Error::Damaged(error.to_string()))?;
                Ok(Arc::new(Prepared::new(replies.into(), decoded, None)))
            };
            let prepared = self.open.try_get_with(time, || self.recall(open)).map_err(Arc::unwrap_or_clone)?;
            self.open.run_pending_tasks();
            Ok((prepared, neighbours))
        })
    }

    /// It blocks. `read` is given the time now, and the fault is a clause.
    pub fn recall<T>(&self, read: impl FnOnce(&Store, Timestamp) -> Result<T, Error>) -> Result<T, String> {
        let answer = self.store().and_then(|store| read(&store, wall_clock().unwrap_or_default()));
        answer.map_err(|error| format!("{} {error}", self.name))
    }
}
