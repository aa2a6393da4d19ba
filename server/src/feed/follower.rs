//! One identity's stream of the master's events. It only drains the stream into a log, since the master queues without
//! limit for a reader that is slow.

use super::queue::Queue;
use super::timetable::Subscribing;
use crate::lock::lock;
use crate::mesos::{EventStream, LeaderId, NotFollowed};
use crate::printable::printable;
use ingest::events::{Event, EventLog};
use model::status::Following;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use tokio::sync::{Notify, OwnedSemaphorePermit};
use tokio::task::AbortHandle;
use tokio::time::Instant;

/// Longer than Prometheus's usual interval, so that scrapes do not each cost a first record.
pub const UNWATCHED_AFTER: Duration = Duration::from_secs(70);
/// What sending one costs the master, as measured on Mesos 1.11. Before 1.10 it also asks its authorizer.
const EVENT_COST: Duration = Duration::from_micros(200);
/// Beyond this part of the master's time, after a burst that has cost it so much, polling is the cheaper.
const MOST_OF_MASTER: f64 = 0.035;
const LONGEST_BURST: Duration = Duration::from_secs(4);
/// From half of it the tasks are read again, which empties the log.
const MOST_LOG_BYTES: usize = 64 << 20;

pub struct Follower {
    state: Mutex<State>,
    queue: Arc<Queue>,
    /// A read should not wait for its usual turn.
    pub hurry: Notify,
}

struct State {
    log: EventLog,
    stream: Stream,
    subscribing: Subscribing,
    leader: Option<LeaderId>,
    looked_at: Instant,
    has_lost_agent: bool,
}

enum Stream {
    Untried,
    Open(Open),
    Closed { why: NotFollowed, was_open: bool },
}

struct Open {
    task: AbortHandle,
    since: Instant,
    heard_at: Instant,
    heartbeat: Duration,
    /// What its events have cost the master beyond their share.
    overspent: Duration,
    _place: OwnedSemaphorePermit,
}

impl Drop for Open {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Follower {
    pub fn new(queue: Arc<Queue>) -> Arc<Self> {
        let state = State {
            log: EventLog::default(),
            stream: Stream::Untried,
            subscribing: Subscribing::default(),
            leader: None,
            looked_at: Instant::now(),
            has_lost_agent: false,
        };
        Arc::new(Self { state: state.into(), queue, hurry: Notify::new() })
    }

    pub fn with_log<T>(&self, work: impl FnOnce(&mut EventLog) -> T) -> T {
        work(&mut lock(&self.state).log)
    }

    pub fn note_look(&self) {
        lock(&self.state).looked_at = Instant::now();
    }

    /// What held for another leader says nothing of this one.
    pub fn note_leader(&self, leader: LeaderId) {
        let mut state = lock(&self.state);
        if state.leader.replace(leader.clone()).is_some_and(|earlier| earlier != leader) {
            state.close(NotFollowed::Deposed);
        }
    }

    /// Open, and not behind with its heartbeats.
    pub fn is_live(&self) -> bool {
        matches!(&lock(&self.state).stream, Stream::Open(open) if open.heard_at.elapsed() < open.heartbeat * 2)
    }

    pub fn wants_stream(&self) -> bool {
        lock(&self.state).wants_stream()
    }

    /// An agent has gone, a stream that worked can be opened again, or the log is filling up.
    pub fn is_read_urgent(&self) -> bool {
        let state = lock(&self.state);
        state.has_lost_agent
            || state.is_log_long()
            || (matches!(state.stream, Stream::Closed { was_open: true, .. }) && state.wants_stream())
    }

    pub fn is_log_long(&self) -> bool {
        lock(&self.state).is_log_long()
    }

    pub fn take_lost_agent(&self) -> bool {
        std::mem::take(&mut lock(&self.state).has_lost_agent)
    }

    pub fn following(&self) -> Option<Following> {
        let is_live = self.is_live();
        let polled = |why: &NotFollowed| Some(Following::Polled { why: why.to_string() });
        match &lock(&self.state).stream {
            Stream::Untried => None,
            Stream::Open(_) if is_live => Some(Following::Live),
            Stream::Open(_) => polled(&NotFollowed::Silent),
            Stream::Closed { why, .. } => polled(why),
        }
    }

    pub fn give_up(&self, why: NotFollowed) {
        lock(&self.state).close(why);
    }

    /// The stream ends with the follower. `weight` is what each event costs the master, as a multiple of the usual.
    pub fn follow(self: &Arc<Self>, events: EventStream, weight: u32, place: OwnedSemaphorePermit) {
        let (mut state, now, heartbeat) = (lock(&self.state), Instant::now(), events.heartbeat);
        let task = tokio::spawn(drain(Arc::downgrade(self), events, EVENT_COST * weight)).abort_handle();
        state.stream =
            Stream::Open(Open { task, since: now, heard_at: now, heartbeat, overspent: Duration::ZERO, _place: place });
    }

    /// Tells whether the stream goes on.
    fn hear(&self, heard: Result<Event, NotFollowed>, cost: Duration) -> bool {
        self.queue.charge(cost);
        let mut state = lock(&self.state);
        let was_urgent = state.has_lost_agent;
        let outcome = heard.and_then(|event| state.add(event, cost));
        if outcome.is_err() || (state.has_lost_agent && !was_urgent) {
            self.hurry.notify_waiters();
        }
        outcome.map_err(|why| state.close(why)).is_ok()
    }
}

async fn drain(follower: Weak<Follower>, mut events: EventStream, cost: Duration) {
    loop {
        let heard = events.next().await;
        if !follower.upgrade().is_some_and(|follower| follower.hear(heard, cost)) {
            return;
        }
    }
}

impl State {
    fn wants_stream(&self) -> bool {
        !matches!(self.stream, Stream::Open(_)) && self.subscribing.is_due(Instant::now())
    }

    fn is_log_long(&self) -> bool {
        self.log.bytes() > MOST_LOG_BYTES / 2
    }

    fn add(&mut self, event: Event, cost: Duration) -> Result<(), NotFollowed> {
        let Stream::Open(open) = &mut self.stream else { return Ok(()) };
        let pause = std::mem::replace(&mut open.heard_at, Instant::now()).elapsed();
        open.overspent = open.overspent.saturating_sub(pause.mul_f64(MOST_OF_MASTER)) + cost;
        self.has_lost_agent |= event.tells_of_lost_agent();
        self.log.push(event);
        match self.looked_at.elapsed() {
            unwatched if unwatched > UNWATCHED_AFTER => Err(NotFollowed::Unwatched),
            _ if open.overspent > LONGEST_BURST || self.log.bytes() > MOST_LOG_BYTES => Err(NotFollowed::TooBusy),
            _ => Ok(()),
        }
    }

    fn close(&mut self, why: NotFollowed) {
        let lasted = if let Stream::Open(open) = &self.stream { Some(open.since.elapsed()) } else { None };
        let is_news = !matches!(&self.stream, Stream::Closed { why: known, .. } if *known == why);
        if is_news && !matches!(why, NotFollowed::Unwatched | NotFollowed::Deposed) {
            tracing::info!("tasks are polled, because {}", printable(&why.to_string()));
        }
        self.subscribing.note_end(Instant::now(), &why, lasted);
        if why == NotFollowed::Deposed {
            self.subscribing = Subscribing::default();
        }
        self.stream = Stream::Closed { why, was_open: lasted.is_some() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesos::stream_records::{FIRST, HEARTBEAT};
    use futures_util::StreamExt;
    use futures_util::stream::{once, repeat};
    use tokio::sync::Semaphore;
    use tokio::time::sleep;

    const SECOND: Duration = Duration::from_secs(1);

    /// On a stream that has so many records each second.
    async fn following(rate: usize) -> (Arc<Follower>, Arc<Semaphore>) {
        let later = repeat(HEARTBEAT.repeat(rate)).then(|chunk| async {
            sleep(SECOND).await;
            chunk
        });
        let chunks = once(async { [FIRST, HEARTBEAT].concat() }).chain(later).map(|chunk| Ok(chunk.into()));
        let (follower, places) = (Follower::new(Arc::new(Queue::new())), Arc::new(Semaphore::new(1)));
        follower.follow(
            EventStream::open(chunks.boxed(), 100).await.unwrap().events,
            1,
            places.clone().try_acquire_owned().unwrap(),
        );
        (follower, places)
    }

    async fn look_for(follower: &Follower, seconds: u32) {
        for _ in 0..seconds {
            follower.note_look();
            sleep(SECOND).await;
        }
    }

    #[tokio::test(start_paused = true)]
    async fn the_stream_lasts_while_someone_looks() {
        let (follower, places) = following(1).await;
        look_for(&follower, 600).await;
        assert_eq!(follower.following(), Some(Following::Live));
        sleep(UNWATCHED_AFTER + 2 * SECOND).await;
        assert!(!follower.is_live() && follower.wants_stream() && places.available_permits() == 1);
    }

    #[tokio::test(start_paused = true)]
    async fn the_stream_ends_with_its_owner() {
        let (follower, places) = following(1).await;
        drop(follower);
        assert_eq!(places.available_permits(), 1);
    }

    #[tokio::test(start_paused = true)]
    async fn events_are_charged_to_the_budget_and_a_flood_is_left_to_polling() {
        let (steady, _) = following(200).await;
        look_for(&steady, 300).await;
        assert!(steady.is_live());
        let (flooded, _) = following(2000).await;
        look_for(&flooded, 20).await;
        assert_eq!(flooded.following(), Some(Following::Polled { why: NotFollowed::TooBusy.to_string() }));
        assert!(!flooded.wants_stream() && flooded.queue.debt() > 30 * SECOND);
    }
}
