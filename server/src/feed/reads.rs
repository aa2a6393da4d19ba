//! One identity's reads. They happen only when someone asks, and never two at once.

use super::queue::SHARE;
use super::{Live, Patience, Prepared, Proxied, View};
use crate::lock::lock;
use crate::mesos::{Credentials, ReadError, Reader, Reading, Reply};
use crate::printable::printable;
use model::decode::Endpoint;
use model::findings::OfferAges;
use model::snapshot::{Origin, Status};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::watch;

const LONGEST_BACKOFF: Duration = Duration::from_secs(20);

pub struct Feed {
    pub(super) credentials: Option<Credentials>,
    state: Mutex<State>,
    is_reading: watch::Sender<bool>,
    extras: tokio::sync::Mutex<BTreeMap<Endpoint, Extra>>,
}

/// A proxied endpoint that is no part of a snapshot: when it may be read again, and its last answer.
type Extra = (Instant, Result<Proxied, ReadError>);

struct State {
    latest: Option<(Arc<Prepared>, Instant)>,
    fault: Option<ReadError>,
    notice: Option<String>,
    progress: Option<String>,
    next_read: Instant,
    last_used: Instant,
    started: Instant,
    offer_ages: OfferAges,
    extra_bytes: usize,
    reads: u64,
    failures: u64,
    failures_in_a_row: u32,
}

impl Feed {
    pub(super) fn new(credentials: Option<Credentials>) -> Arc<Self> {
        let state = State {
            latest: None,
            fault: None,
            notice: None,
            progress: None,
            next_read: Instant::now(),
            last_used: Instant::now(),
            started: Instant::now(),
            offer_ages: OfferAges::default(),
            extra_bytes: 0,
            reads: 0,
            failures: 0,
            failures_in_a_row: 0,
        };
        Arc::new(Self {
            credentials,
            state: Mutex::new(state),
            is_reading: watch::Sender::new(false),
            extras: tokio::sync::Mutex::default(),
        })
    }

    pub(super) fn last_used(&self) -> Instant {
        lock(&self.state).last_used
    }

    pub(super) fn bytes(&self) -> usize {
        let state = lock(&self.state);
        state.extra_bytes + state.latest.as_ref().map_or(0, |(prepared, _)| prepared.bytes)
    }

    pub fn latest(&self) -> Option<Arc<Prepared>> {
        lock(&self.state).latest.as_ref().map(|(prepared, _)| prepared.clone())
    }

    /// Starts a read if one is due.
    pub async fn view(self: &Arc<Self>, live: &Arc<Live>, patience: Patience) -> View {
        let wait = {
            let mut state = lock(&self.state);
            state.last_used = Instant::now();
            if state.next_read <= state.last_used && !self.is_reading.send_replace(true) {
                state.progress = Some("Waiting for a turn to read the master".to_owned());
                tokio::spawn(self.clone().refresh(live.clone()));
            }
            match patience {
                Patience::ForFirst(_) if state.latest.is_some() || state.fault.is_some() => Duration::ZERO,
                Patience::ForFirst(wait) | Patience::ForFresh(wait) => wait,
            }
        };
        if !wait.is_zero() {
            let _ = tokio::time::timeout(wait, self.is_reading.subscribe().wait_for(|is_reading| !is_reading)).await;
        }
        let state = lock(&self.state);
        let milliseconds = |time: Duration| time.as_millis() as i64;
        let prepared = state.latest.as_ref().map(|(prepared, _)| prepared.clone());
        let status = Status {
            origin: Origin::Live,
            source: prepared
                .as_ref()
                .and_then(|one| one.replies.source.clone())
                .unwrap_or_else(|| live.client.masters.to_string()),
            read_at: prepared.as_ref().and_then(|prepared| prepared.read_at),
            age_ms: state.latest.as_ref().map(|(_, at)| milliseconds(at.elapsed())),
            fault: state.fault.as_ref().map(ReadError::to_string),
            next_read_ms: Some(milliseconds(state.next_read.saturating_duration_since(Instant::now()))),
            notice: state.notice.clone(),
            progress: state.progress.clone(),
            ..Status::default()
        };
        View { prepared, fault: state.fault.clone(), status, reads: state.reads, failures: state.failures }
    }

    async fn refresh(self: Arc<Self>, live: Arc<Live>) {
        let (feed, reporter) = (self.clone(), self.clone());
        let report = move |step| lock(&reporter.state).progress = Some(step);
        // Decoding stays within the turn, so that only one cluster is ever in the making.
        let read = move |reader: &Reader| reader.snapshot().map(|reading| feed.prepare(reading));
        let (outcome, master_time) = live.visit_in_turn(self.credentials.clone(), report, read).await;
        live.note_outcome(&self, outcome.as_ref().err());
        self.record(outcome, live.interval, master_time);
        live.trim();
    }

    fn prepare(&self, Reading { answers, decoded, at, notice }: Reading) -> (Prepared, Instant, Option<String>) {
        let old_offers = {
            let mut state = lock(&self.state);
            state.progress = Some("Judging every framework against every agent".to_owned());
            let now = at - state.started;
            state.offer_ages.held(&decoded.cluster, now)
        };
        let mut prepared = Prepared::new(answers.replies, decoded, &old_offers);
        prepared.statuses = answers.statuses;
        (prepared, at, notice)
    }

    fn record(
        &self,
        outcome: Result<(Prepared, Instant, Option<String>), ReadError>,
        interval: Duration,
        master_time: Duration,
    ) {
        let mut state = lock(&self.state);
        let mut pause = interval.max(master_time * (SHARE - 1));
        state.reads += 1;
        match outcome {
            Ok((prepared, read_at, notice)) => {
                if state.fault.take().is_some() {
                    tracing::info!("the master answers again");
                }
                notice
                    .iter()
                    .filter(|_| notice != state.notice)
                    .for_each(|notice| tracing::warn!("{}", printable(notice)));
                (state.latest, state.notice, state.failures_in_a_row) =
                    (Some((Arc::new(prepared), read_at)), notice, 0);
            }
            Err(fault) => {
                if state.fault.as_ref().is_none_or(|known| known.message != fault.message) {
                    tracing::warn!("{}", printable(&fault.message));
                }
                pause = pause.max((interval * (1 << state.failures_in_a_row.min(2))).min(LONGEST_BACKOFF));
                state.fault = Some(fault);
                state.failures += 1;
                state.failures_in_a_row += 1;
            }
        }
        (state.next_read, state.progress) = (Instant::now() + pause, None);
        self.is_reading.send_replace(false);
    }

    /// Reads an endpoint for the proxy, with the same restraint as a snapshot. It goes on if the caller gives up.
    pub async fn extra(
        self: Arc<Self>,
        live: Arc<Live>,
        endpoint: Endpoint,
        seen: Arc<Prepared>,
    ) -> Result<Proxied, ReadError> {
        let mut extras = self.extras.lock().await;
        if let Some((_, known)) = extras.get(&endpoint).filter(|(due, _)| *due > Instant::now()) {
            return known.clone();
        }

        let read = move |reader: &Reader| {
            Ok(match reader.one(endpoint)? {
                Reply::Body(body) => seen.redact(endpoint, &body),
                Reply::Status(status) => {
                    Proxied::Refused(status, format!("the master answers {endpoint} with HTTP {status}"))
                }
                Reply::Redirect(_) => Proxied::Refused(502, "the leader has changed".to_owned()),
            })
        };
        let (outcome, master_time) = live.visit_in_turn(self.credentials.clone(), drop, read).await;
        extras.retain(|_, (due, _)| *due > Instant::now());
        extras.insert(endpoint, (Instant::now() + live.interval.max(master_time * (SHARE - 1)), outcome.clone()));
        let size = |(_, kept): &Extra| if let Ok(Proxied::Gzip(bytes)) = kept { bytes.len() } else { 0 };
        lock(&self.state).extra_bytes = extras.values().map(size).sum();
        outcome
    }
}
