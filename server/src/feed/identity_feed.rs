//! One identity's reads. They happen only when someone asks, and never two at once.

use super::background::in_background;
use super::history::History;
use super::master::Master;
use super::on_demand::OnDemand;
use super::prepared::Prepared;
use super::queue::Line;
use super::view::{Patience, View};
use crate::lock::lock;
use crate::mesos::rest_after;
use crate::mesos::{Credentials, LeaderId, Login, Read, ReadError, Reading, Retries, Visit};
use crate::printable::printable;
use model::history::Continuity;
use model::snapshot::Watch;
use model::status::{Origin, Status};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::watch;

const LONGEST_BACKOFF: Duration = Duration::from_secs(20);
/// A read that is asked for later than this after it was due ends a gap in the history.
const LONGEST_DELAY: Duration = Duration::from_secs(15);

pub struct Feed {
    master: Arc<Master>,
    /// Without one, it reads as the service account, or as nobody.
    person: Option<Login>,
    state: watch::Sender<State>,
    /// What the last minutes have shown this identity.
    memory: Mutex<Watch>,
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
    next_read: Instant,
    /// A read is due at once when the master is no longer this one.
    leader: Option<LeaderId>,
    last_used: Instant,
    reads: u64,
    failures: u64,
    failures_in_a_row: u32,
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
            next_read: now,
            leader: None,
            last_used: now,
            reads: 0,
            failures: 0,
            failures_in_a_row: 0,
        };
        let person = person.map(Login::Password);
        let on_demand = Arc::new(OnDemand::new(master.clone(), person.clone().or(master.service.clone())));
        Arc::new(Self { master, person, state: watch::Sender::new(state), memory: memory.into(), history, on_demand })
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
    pub(super) fn fault(&self) -> Option<ReadError> {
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

    /// Starts a read if one is due.
    pub(super) async fn view(self: &Arc<Self>, patience: Patience) -> View {
        let mut changes = self.state.subscribe();
        let is_reading_now = self.start_if_due() && self.master.queue.debt().is_zero();
        let probe = if is_reading_now { None } else { self.master.probe_if_due() };
        match patience {
            Patience::ForFirst(wait) => {
                let has_news = changes.wait_for(|state| state.latest.is_some() || state.fault.is_some());
                let _ = tokio::time::timeout(wait, has_news).await;
            }
            Patience::ForFresh(wait) => {
                let is_settled = async {
                    if let Some(probe) = probe {
                        let _ = probe.await;
                    }
                    let _ = changes.wait_for(|state| state.progress.is_none()).await;
                };
                let _ = tokio::time::timeout(wait, is_settled).await;
            }
        }
        self.current()
    }

    /// Tells whether a read is under way, or waiting for its turn.
    fn start_if_due(self: &Arc<Self>) -> bool {
        let (now, leader) = (Instant::now(), self.master.leader());
        self.state.send_if_modified(|state| {
            state.last_used = now;
            let has_new_leader = state.leader.is_some() && state.leader != leader;
            let starts = state.progress.is_none() && (state.next_read <= now || has_new_leader);
            if starts {
                if now > state.next_read + LONGEST_DELAY {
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

    fn current(&self) -> View {
        let outage = self.master.outage();
        if outage.is_some() {
            self.history.note_break(Continuity::Unreadable);
        }
        let state = self.state.borrow();
        let milliseconds = |time: Duration| time.as_millis() as i64;
        let (fault, reading) = (outage.clone().or(state.fault.clone()), state.latest.as_ref().map(|one| &one.reading));
        let until_next_read = state.next_read.saturating_duration_since(Instant::now()).max(self.master.queue.debt());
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
            progress: state.progress.clone(),
            ..Status::default()
        };
        View { prepared: state.latest.clone(), fault, status, reads: state.reads, failures: state.failures }
    }

    /// Decoding stays within the turn, so that only one cluster is ever in the making.
    async fn refresh(self: Arc<Self>) {
        let permit = self.master.queue.permit(Line::Refresh).await;
        self.master.marathons.start_due_reads();
        let report = |step| self.report(step);
        let login = self.person.as_ref().or(self.master.service.as_ref());
        let (outcome, master_time) = match Visit::begin(&self.master.connection, login, Retries::None, &report).await {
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
        let earlier = self.latest();
        let mut read = Read::new(visit, earlier.as_ref().map(|prepared| &prepared.reading));
        read.verdicts().await?;
        if earlier.is_none() && !read.reading.is_complete() {
            // Someone is looking at an empty page, which need not wait for the tasks.
            let first = self.prepare(read.reading.clone(), None).await?;
            self.state.send_modify(|state| (state.latest, state.fault) = (Some(first), None));
        }
        read.the_rest().await?;
        self.prepare(read.reading, earlier.clone()).await
    }

    async fn prepare(
        self: &Arc<Self>,
        mut reading: Reading,
        earlier: Option<Arc<Prepared>>,
    ) -> Result<Arc<Prepared>, ReadError> {
        self.report("Checking every framework against every agent".to_owned());
        reading.replies.marathons = self.master.marathons.latest().await;
        let feed = self.clone();
        in_background(move || {
            let earlier = earlier.as_ref().map(|prepared| &prepared.reading);
            let decoded =
                if feed.person.is_some() { reading.decode_for_person(earlier) } else { reading.decode(earlier) }?;
            Ok(Arc::new(Prepared::new(reading, decoded, Some(&mut lock(&feed.memory)))))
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
        let (interval, leader) = (self.master.interval, self.master.leader());
        self.state.send_modify(|state| {
            log_news(state, &outcome);
            let has_failed = outcome.as_ref().map_or(true, |prepared| prepared.reading.serious_failure().is_some());
            let mut pause = interval.max(rest_after(master_time));
            state.reads += 1;
            if has_failed {
                pause = pause.max((interval * (1 << state.failures_in_a_row.min(2))).min(LONGEST_BACKOFF));
                state.failures += 1;
                state.failures_in_a_row += 1;
            } else {
                state.failures_in_a_row = 0;
            }
            state.fault = outcome.map(|prepared| state.latest = Some(prepared)).err();
            state.next_read = Instant::now() + pause;
            state.leader = leader;
            state.progress = None;
        });
    }
}

/// Logs what this read has to say that the last one did not.
fn log_news(state: &State, outcome: &Result<Arc<Prepared>, ReadError>) {
    let remarks = |prepared: &Arc<Prepared>| -> Vec<String> {
        let failures = prepared.reading.replies.failures().map(|(endpoint, why)| format!("{endpoint} {why}"));
        failures.chain(prepared.reading.notice.clone()).collect()
    };
    match outcome {
        Ok(prepared) => {
            if state.fault.is_some() {
                tracing::info!("the master answers again");
            }
            let known = state.latest.as_ref().filter(|_| state.reads > 0).map(remarks).unwrap_or_default();
            for remark in remarks(prepared).iter().filter(|remark| !known.contains(remark)) {
                tracing::warn!("{}", printable(remark));
            }
        }
        Err(fault) if state.fault.as_ref() != Some(fault) => tracing::warn!("{}", printable(&fault.to_string())),
        Err(_) => {}
    }
}
