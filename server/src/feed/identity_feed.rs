//! The one owner of what one identity knows of a cluster. It reads and follows the master only while someone asks, and
//! publishes one snapshot after another.

use super::background::in_background;
use super::follower::Follower;
use super::history::History;
use super::master::Master;
use super::on_demand::OnDemand;
use super::prepared::{Heard, Prepared};
use super::queue::{Line, Permit};
use super::refresh::Refresh;
use super::timetable::{CatchingUp, Reads, Step};
use super::view::{Patience, View};
use super::workshop::{CaughtUp, Workshop};
use crate::lock::lock;
use crate::mesos::{Credentials, LeaderId, Login, Pace, ReadError, Reading, Visit, Wants};
use crate::printable::printable;
use model::history::Continuity;
use model::snapshot::Watch;
use model::status::{Origin, Status};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

/// A read that is asked for later than this after it was due ends a gap in the history.
const LONGEST_DELAY: Duration = Duration::from_secs(15);
/// For events to be taken in, which must wait while a read is decoded.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(1);

pub struct Feed {
    master: Arc<Master>,
    /// Without one, it reads as the service account, or as nobody.
    person: Option<Login>,
    state: watch::Sender<State>,
    follower: Arc<Follower>,
    /// Held until its snapshot is published, so that each builds on the last.
    workshop: Arc<tokio::sync::Mutex<Workshop>>,
    catching_up: Mutex<CatchingUp>,
    pub history: Arc<History>,
    pub on_demand: Arc<OnDemand>,
}

struct State {
    latest: Option<Arc<Prepared>>,
    fault: Option<ReadError>,
    /// The master's last clear word on this identity was 401.
    is_shut_out: bool,
    /// What the read that is under way is doing.
    progress: Option<String>,
    timetable: Reads,
    /// Of the next read.
    wants: Wants,
    /// A read is due at once when the master is no longer this one.
    leader: Option<LeaderId>,
    last_used: Instant,
    reads: u64,
    failures: u64,
}

impl Feed {
    pub(super) fn new(
        master: Arc<Master>,
        person: Option<Credentials>,
        (history, memory): (Arc<History>, Watch),
    ) -> Arc<Self> {
        let now = Instant::now();
        let state = State {
            latest: None,
            fault: None,
            is_shut_out: false,
            progress: None,
            timetable: Reads::new(master.interval, now),
            wants: Wants::default(),
            leader: None,
            last_used: now,
            reads: 0,
            failures: 0,
        };
        let person = person.map(Login::Password);
        Arc::new(Self {
            on_demand: Arc::new(OnDemand::new(master.clone(), person.clone().or(master.service.clone()))),
            follower: Follower::new(master.queue.clone()),
            workshop: Arc::new(Workshop::new(memory, person.is_some()).into()),
            catching_up: Mutex::default(),
            state: watch::Sender::new(state),
            master,
            person,
            history,
        })
    }

    pub(super) fn last_used(&self) -> Instant {
        self.state.borrow().last_used
    }

    pub(super) fn bytes(&self) -> usize {
        self.on_demand.bytes() + self.history.bytes() + self.latest().map_or(0, |prepared| prepared.bytes)
    }

    pub fn latest(&self) -> Option<Arc<Prepared>> {
        self.state.borrow().latest.clone()
    }

    /// Why its latest read failed.
    pub fn fault(&self) -> Option<ReadError> {
        self.state.borrow().fault.clone()
    }

    pub(super) fn is_shut_out(&self) -> bool {
        self.state.borrow().is_shut_out
    }

    /// Any other fault says nothing of whether the master would let us in.
    pub(super) fn note_admission(&self, fault: Option<&ReadError>) {
        if fault.is_none_or(ReadError::is_unauthorized) {
            self.state.send_modify(|state| state.is_shut_out = fault.is_some());
        }
    }

    /// Starts a read if one is due, and takes in the events that have come.
    pub(super) async fn view(self: &Arc<Self>, patience: Patience) -> View {
        let (Patience::ForFirst(wait) | Patience::ForFresh(wait)) = patience;
        // On a large cluster a read can wait a minute for its turn, and events have the news meanwhile.
        let is_kept_fresh = self.follower.is_live()
            && self.latest().is_some_and(|one| one.reading.replies.is_followed && !one.reading.is_of_one_instant());
        self.keep_up(if is_kept_fresh { Patience::ForFirst(wait) } else { patience }).await;
        if !wait.is_zero() && self.next_step().is_some() {
            let _ = timeout(wait.min(LONGEST_CATCH_UP), tokio::spawn(self.clone().catch_up())).await;
        }
        self.current()
    }

    /// For whoever wants only the reads.
    pub(super) async fn keep_up(self: &Arc<Self>, patience: Patience) {
        let mut changes = self.state.subscribe();
        self.follower.note_look();
        let is_reading_now = self.start_if_due() && self.master.queue.debt().is_zero();
        let probe = if is_reading_now { None } else { self.master.probe_if_due() };
        match patience {
            Patience::ForFirst(wait) => {
                let _ = timeout(wait, changes.wait_for(|state| state.latest.is_some() || state.fault.is_some())).await;
            }
            Patience::ForFresh(wait) => {
                let is_settled = async {
                    if let Some(probe) = probe {
                        let _ = probe.await;
                    }
                    let _ = changes.wait_for(|state| state.progress.is_none()).await;
                };
                let _ = timeout(wait, is_settled).await;
            }
        }
    }

    /// Keeps the stream open, without a read.
    pub(super) fn note_look(&self) {
        self.follower.note_look();
    }

    /// Has the next look read the master, with its metrics, whatever is owed.
    pub(super) fn make_read_due(&self) {
        self.master.queue.forgive();
        self.state.send_modify(|state| {
            state.timetable.make_due(Instant::now());
            state.wants.metrics = Pace::AtOnce;
        });
    }

    /// Tells whether a read is under way, or waiting for its turn.
    fn start_if_due(self: &Arc<Self>) -> bool {
        let (now, leader, is_urgent) = (Instant::now(), self.master.leader(), self.follower.is_read_urgent());
        self.state.send_if_modified(|state| {
            state.last_used = now;
            let has_new_leader = state.leader.is_some() && state.leader != leader;
            let starts = state.progress.is_none() && (state.timetable.next(is_urgent) <= now || has_new_leader);
            if starts {
                if now > state.timetable.next(false) + LONGEST_DELAY {
                    self.history.note_break(Continuity::Unwatched);
                }
                state.progress = Some("Waiting for a turn to read the master".to_owned());
                tokio::spawn(self.clone().refresh());
            }
            state.leader = leader;
            starts
        });
        self.state.borrow().progress.is_some()
    }

    pub(super) fn current(&self) -> View {
        let outage = self.master.outage();
        if outage.is_some() {
            self.history.note_break(Continuity::Unreadable);
        }
        let following = self.follower.following();
        let state = self.state.borrow();
        let milliseconds = |time: Duration| time.as_millis() as i64;
        let (fault, reading) = (outage.clone().or(state.fault.clone()), state.latest.as_ref().map(|one| &one.reading));
        let until_next_read =
            state.timetable.next(false).saturating_duration_since(Instant::now()).max(self.master.queue.debt());
        let status = Status {
            origin: Origin::Live,
            source: reading
                .and_then(|reading| reading.replies.source.clone())
                .unwrap_or_else(|| self.master.connection.masters.to_string()),
            read_at: state.latest.as_ref().and_then(|prepared| prepared.snapshot.read_at),
            age_ms: reading.and_then(|reading| reading.at).map(|at| milliseconds(at.elapsed())),
            fault: fault.as_ref().map(ReadError::to_string),
            next_read_ms: Some(milliseconds(match outage {
                Some(_) => until_next_read.min(self.master.interval),
                None => until_next_read,
            })),
            notice: reading.and_then(|reading| reading.notice.clone()),
            other_parts: state.latest.as_deref().map(Prepared::other_parts).unwrap_or_default(),
            following,
            progress: state.progress.clone(),
            ..Status::default()
        };
        View { prepared: state.latest.clone(), fault, status, reads: state.reads, failures: state.failures }
    }

    fn next_step(&self) -> Option<(Arc<Prepared>, Step)> {
        let latest = self.latest().filter(|latest| latest.reading.can_take_events())?;
        let has_news = self.follower.with_log(|log| log.end()) > latest.heard.up_to;
        Some((latest, lock(&self.catching_up).step(Instant::now(), has_news)?))
    }

    async fn catch_up(self: Arc<Self>) {
        let mut workshop = self.workshop.clone().lock_owned().await;
        let Some((latest, step)) = self.next_step() else { return };
        let _ = in_background(move || {
            // What cannot be decoded now fails the next read too, which reports it.
            if let Ok(CaughtUp { prepared, taking_in, judging }) = workshop.catch_up(&latest, &self.follower, step) {
                lock(&self.catching_up).note(Instant::now(), taking_in, judging);
                self.state.send_modify(|state| state.latest = Some(Arc::new(prepared)));
            }
        })
        .await;
    }

    async fn turn(&self) -> Permit<'_> {
        let urgently = async {
            loop {
                let hurry = self.follower.hurry.notified();
                if self.follower.is_read_urgent() {
                    return self.master.queue.permit(Line::Urgent).await;
                }
                hurry.await;
            }
        };
        tokio::select! { biased; permit = self.master.queue.permit(Line::Refresh) => permit, permit = urgently => permit, }
    }

    /// Decoding stays within the turn, so that only one cluster is ever in the making.
    async fn refresh(self: Arc<Self>) {
        let permit = self.turn().await;
        self.master.marathons.start_due_reads();
        let report = |step| self.report(step);
        let login = self.person.as_ref().or(self.master.service.as_ref());
        let (outcome, master_time) =
            match Visit::begin(&self.master.connection, login, self.master.retries, &report).await {
                Ok(mut visit) => (self.read(&mut visit).await, visit.master_time()),
                Err(fault) => (Err(fault), Duration::ZERO),
            };
        self.master.note_read();
        permit.end(master_time);
        self.note_admission(outcome.as_ref().err());
        match &outcome {
            Ok(prepared) => self.history.note_read(prepared.clone()),
            Err(_) => self.history.note_break(Continuity::Unreadable),
        }
        self.record(outcome, master_time);
    }

    async fn read(self: &Arc<Self>, visit: &mut Visit<'_>) -> Result<Arc<Prepared>, ReadError> {
        if self.person.is_none() {
            self.master.note_leader(visit.leader_id());
        }
        let (earlier, wants) = (self.latest(), self.state.borrow().wants);
        let mut refresh = Refresh::new(visit, &self.master, &self.follower, earlier.as_deref(), wants);
        let (so_far, heard) = refresh.verdicts().await?;
        if earlier.is_none() && !so_far.is_complete() {
            // Someone is looking at an empty page, which need not wait for the tasks.
            self.publish(so_far.clone(), heard).await?;
        }
        let (reading, heard) = refresh.the_rest().await?;
        drop(earlier);
        self.publish(reading, heard).await
    }

    async fn publish(self: &Arc<Self>, mut reading: Reading, heard: Heard) -> Result<Arc<Prepared>, ReadError> {
        self.report("Checking every framework against every agent".to_owned());
        reading.replies.marathons = self.master.marathons.latest().await;
        let (feed, mut workshop) = (self.clone(), self.workshop.clone().lock_owned().await);
        in_background(move || {
            let earlier = feed.latest();
            let (prepared, is_in_doubt) = workshop.prepare(reading, heard, earlier.as_deref(), &feed.follower)?;
            let prepared = Arc::new(prepared);
            lock(&feed.catching_up).note_read();
            feed.state.send_modify(|state| {
                log_remarks(earlier.as_deref(), &prepared);
                state.wants =
                    Wants { tasks: if is_in_doubt { Pace::Doubted } else { Pace::Polled }, ..Wants::default() };
                if state.fault.take().is_some() {
                    tracing::info!("the master answers again");
                }
                state.latest = Some(prepared.clone());
            });
            Ok(prepared)
        })
        .await?
    }

    fn report(&self, step: String) {
        // Nobody waits for this, so nobody is woken.
        self.state.send_if_modified(|state| {
            state.progress = Some(step);
            false
        });
    }

    fn record(&self, outcome: Result<Arc<Prepared>, ReadError>, master_time: Duration) {
        let leader = self.master.leader();
        let has_failed = outcome.as_ref().map_or(true, |prepared| prepared.reading.serious_failure().is_some());
        self.state.send_modify(|state| {
            if let Some(fault) = outcome.as_ref().err().filter(|&fault| state.fault.as_ref() != Some(fault)) {
                tracing::warn!("{}", printable(&fault.to_string()));
            }
            state.timetable.note(Instant::now(), master_time, has_failed);
            state.reads += 1;
            state.failures += u64::from(has_failed);
            (state.fault, state.leader, state.progress) = (outcome.err(), leader, None);
        });
    }
}

/// Logs what this read has to say that the last one did not.
fn log_remarks(earlier: Option<&Prepared>, prepared: &Prepared) {
    let remarks = |prepared: &Prepared| -> Vec<String> {
        let failures = prepared.reading.replies.failures().map(|(endpoint, why)| format!("{endpoint} {why}"));
        failures.chain(prepared.reading.notice.clone()).collect()
    };
    let known = earlier.filter(|earlier| earlier.reading.is_complete()).map(remarks).unwrap_or_default();
    for remark in remarks(prepared).iter().filter(|remark| prepared.reading.is_complete() && !known.contains(remark)) {
        tracing::warn!("{}", printable(remark));
    }
}
