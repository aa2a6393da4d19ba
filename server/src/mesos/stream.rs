//! `SUBSCRIBE`: when it is safe to open the master's stream of events, and reading it.

use super::failure::Failure;
use axum::body::Bytes;
use axum::http::StatusCode;
use futures_util::stream::{BoxStream, StreamExt};
use ingest::Fault;
use ingest::decode::MasterTraits;
use ingest::events::{Event, Framing, Subscribed};
use reqwest::RequestBuilder;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

/// Before this version the stream leaves out changes of health. Before 1.5 it also ignores ACLs.
const FIRST_VERSION: (u32, u32) = (1, 7);
/// From this version a new subscriber can take the place of the oldest.
const DROPS_SUBSCRIBERS: (u32, u32) = (1, 8);
/// The master sends its first record and a heartbeat at once, so a pause as long is a proxy's.
const LONGEST_STALL: Duration = Duration::from_secs(3);
const USUAL_HEARTBEAT: Duration = Duration::from_secs(15);
/// As Mesos's manual advises.
const MOST_MISSED_HEARTBEATS: u32 = 5;

/// Why tasks are polled. Each reads as a clause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotFollowed {
    #[error("the stream of events is complete and obeys ACLs only from Mesos 1.7")]
    OldVersion,
    #[error("the master does not give its version or its tasks by the v1 API")]
    NoV1,
    #[error("the master has {0} subscribers to its events, and with one more it might drop one of them")]
    Full(u64),
    #[error("the master does not say how many subscribe to its events, and with one more it might drop one of them")]
    Uncounted,
    #[error("this server already follows the events for as many users as it may")]
    NoPlace,
    #[error("the master answers SUBSCRIBE with HTTP {}", .0.as_u16())]
    Refused(StatusCode),
    #[error("something in front of the master holds back its stream of events")]
    Buffered,
    #[error("the answer to SUBSCRIBE {0}")]
    Garbled(Fault),
    #[error("the stream of events broke off")]
    Cut,
    #[error("the stream of events fell silent")]
    Silent,
    #[error("tasks change so fast that following them would cost the master more")]
    TooBusy,
    #[error("nobody was looking")]
    Unwatched,
    #[error("another master leads now")]
    Deposed,
}

impl NotFollowed {
    /// Trying again soon would only cost the master another first record, or another refusal.
    pub fn is_lasting(&self) -> bool {
        matches!(self, Self::OldVersion | Self::NoV1 | Self::Buffered | Self::Garbled(_) | Self::TooBusy)
            || matches!(self, Self::Refused(status) if !status.is_server_error())
    }
}

/// Whether the master's count of subscribers must be read first.
pub fn needs_count(traits: MasterTraits) -> Result<bool, NotFollowed> {
    match traits.version.ok_or(NotFollowed::NoV1)? {
        version if version < FIRST_VERSION => Err(NotFollowed::OldVersion),
        version => Ok(version >= DROPS_SUBSCRIBERS),
    }
}

/// A place is left free, so that whoever comes next pushes nobody out because of us.
pub fn has_room(subscribers: Option<u64>, most: Option<u64>) -> Result<(), NotFollowed> {
    match (subscribers.ok_or(NotFollowed::Uncounted)?, most) {
        (0, _) => Ok(()),
        (number, Some(most)) if number.saturating_add(1) < most => Ok(()),
        (number, _) => Err(NotFollowed::Full(number)),
    }
}

/// The request, ready to be sent after its visit has ended.
pub struct Subscription {
    pub(super) call: RequestBuilder,
    /// A cheap read, which the master answers only once it has served the call.
    pub(super) probe: RequestBuilder,
    pub(super) timeout: Duration,
    pub(super) max_bytes: u64,
}

pub struct Opened {
    pub first: Subscribed,
    pub events: EventStream,
}

pub struct EventStream {
    chunks: BoxStream<'static, Result<Bytes, Failure>>,
    framing: Framing,
    pub heartbeat: Duration,
    /// It came with the first record.
    waiting: Option<Event>,
}

impl Subscription {
    /// With how long the master has worked for it.
    pub async fn open(self) -> (Result<Opened, NotFollowed>, Duration) {
        let (began, mut served) = (Instant::now(), None);
        let is_held_back = async {
            sleep(LONGEST_STALL / 3).await;
            let _ = self.probe.send().await;
            served = Some(began.elapsed());
            sleep(LONGEST_STALL).await;
        };
        let response = tokio::select! { response = self.call.send() => response.map_err(|_| NotFollowed::Cut), () = is_held_back => Err(NotFollowed::Buffered), };
        let cost = if response.is_ok() { began.elapsed() } else { served.unwrap_or_default() };
        let opened = async {
            let response = response?;
            if response.status() != StatusCode::OK {
                return Err(NotFollowed::Refused(response.status()));
            }
            let chunks = futures_util::stream::try_unfold(response, move |mut response| async move {
                let chunk = response.chunk().await.map_err(|error| Failure::of_request(&error, self.timeout))?;
                Ok(chunk.map(|chunk| (chunk, response)))
            });
            timeout(self.timeout, EventStream::open(chunks.boxed(), self.max_bytes))
                .await
                .unwrap_or(Err(NotFollowed::Silent))
        };
        (opened.await, cost)
    }
}

impl EventStream {
    pub async fn open(
        chunks: BoxStream<'static, Result<Bytes, Failure>>,
        max_bytes: u64,
    ) -> Result<Opened, NotFollowed> {
        let mut events = Self { chunks, framing: Framing::new(max_bytes), heartbeat: USUAL_HEARTBEAT, waiting: None };
        let held_back = |why| if why == NotFollowed::Silent { NotFollowed::Buffered } else { why };
        let first = events.record(LONGEST_STALL, Subscribed::read).await.map_err(held_back)?;
        events.waiting = Some(events.record(LONGEST_STALL, Event::read).await.map_err(held_back)?);
        let heartbeat = first.heartbeat_seconds.map(|seconds| Duration::from_secs_f64(seconds.clamp(0.1, 60.0)));
        events.heartbeat = heartbeat.unwrap_or(USUAL_HEARTBEAT);
        Ok(Opened { first, events })
    }

    pub async fn next(&mut self) -> Result<Event, NotFollowed> {
        match self.waiting.take() {
            Some(event) => Ok(event),
            None => self.record(self.heartbeat * MOST_MISSED_HEARTBEATS, Event::read).await,
        }
    }

    async fn record<T>(&mut self, patience: Duration, read: fn(&[u8]) -> Result<T, Fault>) -> Result<T, NotFollowed> {
        loop {
            if let Some(record) = self.framing.next_record().map_err(NotFollowed::Garbled)? {
                return read(record).map_err(NotFollowed::Garbled);
            }
            let chunk = timeout(patience, self.chunks.next()).await.map_err(|_| NotFollowed::Silent)?;
            self.framing.push(&chunk.and_then(Result::ok).ok_or(NotFollowed::Cut)?);
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use futures_util::stream::{iter, pending};

    pub const FIRST: &[u8] = b"4\n\x12\x02\x0a\x00";
    pub const HEARTBEAT: &[u8] = b"2\n\x08\x09";

    /// The bytes come one by one, and then nothing does.
    async fn open(bytes: &[u8]) -> Result<Opened, NotFollowed> {
        let chunks: Vec<_> = bytes.iter().map(|&byte| Ok(Bytes::from(vec![byte]))).collect();
        EventStream::open(iter(chunks).chain(pending()).boxed(), 1000).await
    }

    #[tokio::test(start_paused = true)]
    async fn records_are_put_together_across_chunks_and_silence_ends_the_stream() {
        let mut events = open(&[FIRST, HEARTBEAT].concat()).await.unwrap().events;
        assert!(matches!(events.next().await, Ok(Event::Heartbeat)));
        let began = Instant::now();
        assert_eq!(events.next().await.err(), Some(NotFollowed::Silent));
        assert_eq!(began.elapsed(), Duration::from_secs(75));
    }

    #[tokio::test(start_paused = true)]
    async fn a_first_record_without_its_heartbeat_has_been_held_back() {
        assert_eq!(open(FIRST).await.err(), Some(NotFollowed::Buffered));
        assert_eq!(open(&FIRST[..4]).await.err(), Some(NotFollowed::Buffered));
    }

    #[tokio::test(start_paused = true)]
    async fn what_is_no_stream_or_too_large_is_refused_at_once() {
        let began = Instant::now();
        assert!(matches!(open(b"{\"type\"").await, Err(NotFollowed::Garbled(_))));
        assert_eq!(open(b"1001\n").await.err(), Some(NotFollowed::Garbled(Fault::TooLarge { max_bytes: 1000 })));
        assert_eq!(began.elapsed(), Duration::ZERO);
    }

    #[test]
    fn no_other_subscriber_is_put_at_risk() {
        assert_eq!(
            [has_room(Some(0), None), has_room(Some(0), Some(1)), has_room(Some(998), Some(1000))],
            [Ok(()), Ok(()), Ok(())]
        );
        assert_eq!(has_room(Some(999), Some(1000)), Err(NotFollowed::Full(999)));
        assert_eq!(has_room(Some(1), None), Err(NotFollowed::Full(1)));
        assert_eq!(has_room(None, Some(1000)), Err(NotFollowed::Uncounted));
    }
}
