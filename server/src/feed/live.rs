//! The live master, and one feed for each identity that reads it.

use super::Feed;
use super::queue::Queue;
use super::workshop::Workshop;
use crate::lock::lock;
use crate::mesos::{Client, Credentials, ReadError, Reader};
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const MAX_FEEDS: usize = 256;

pub struct Live {
    pub(super) client: Client,
    queue: Queue,
    workshop: Workshop,
    pub(super) interval: Duration,
    max_kept: usize,
    /// Reads as the service account, or as nobody.
    shared: Arc<Feed>,
    personal: Mutex<HashMap<[u8; 32], Arc<Feed>>>,
    wants_login: AtomicBool,
}

impl Live {
    pub fn new(client: Client, service: Option<Credentials>, interval: Duration, max_kept: usize) -> Arc<Self> {
        let (shared, queue) = (Feed::new(service), Queue::new());
        Arc::new(Self {
            client,
            queue,
            workshop: Workshop::new(),
            interval,
            max_kept,
            shared,
            personal: Mutex::default(),
            wants_login: false.into(),
        })
    }

    pub fn feed(&self, login: Option<&Credentials>) -> Arc<Feed> {
        let Some(login) = login else { return self.shared.clone() };
        lock(&self.personal).entry(login.fingerprint()).or_insert_with(|| Feed::new(Some(login.clone()))).clone()
    }

    pub fn forget(&self, login: &Credentials) {
        lock(&self.personal).remove(&login.fingerprint());
    }

    /// The master answers 401, and we have no service account to give it.
    pub fn wants_login(&self) -> bool {
        self.wants_login.load(Ordering::Relaxed)
    }

    pub fn has_service_account(&self) -> bool {
        self.shared.credentials.is_some()
    }

    pub(super) fn note_outcome(&self, feed: &Feed, fault: Option<&ReadError>) {
        if feed.credentials.is_none() && fault.is_none_or(|fault| fault.unauthorized) {
            self.wants_login.store(fault.is_some(), Ordering::Relaxed);
        }
    }

    /// For a cheap read, which waits for no other.
    pub async fn visit<T: Send + 'static>(
        self: &Arc<Self>,
        credentials: Option<Credentials>,
        read: impl FnOnce(&Reader) -> Result<T, ReadError> + Send + 'static,
    ) -> Result<T, ReadError> {
        let live = self.clone();
        let visit = tokio::task::spawn_blocking(move || read(&Reader::new(&live.client, credentials.as_ref(), &drop)));
        visit.await.unwrap_or_else(|_| Err(broke_off()))
    }

    /// For a read that takes the master's time, of which it returns how much.
    pub(super) async fn visit_in_turn<T: Send + 'static>(
        self: &Arc<Self>,
        credentials: Option<Credentials>,
        progress: impl Fn(String) + Send + Sync + 'static,
        read: impl FnOnce(&Reader) -> Result<T, ReadError> + Send + 'static,
    ) -> (Result<T, ReadError>, Duration) {
        let (turn, live) = (self.queue.turn().await, self.clone());
        let visit = self.workshop.run(move || {
            let reader = Reader::new(&live.client, credentials.as_ref(), &progress);
            (read(&reader), reader.master_time())
        });
        let (outcome, master_time) = visit.await.unwrap_or_else(|| (Err(broke_off()), Duration::ZERO));
        turn.end(master_time);
        (outcome, master_time)
    }

    /// One cheap read at start, so that a wrong address shows in the terminal before anyone opens a tab.
    pub async fn probe(self: &Arc<Self>) -> Result<(), ReadError> {
        let read = |reader: &Reader| reader.one(model::decode::Endpoint::MaintenanceStatus).map(drop);
        let outcome = self.visit(self.shared.credentials.clone(), read).await;
        self.note_outcome(&self.shared, outcome.as_ref().err());
        outcome
    }

    /// Drops the feeds that have gone longest unused, until the rest are within the caps. The newest always stays.
    pub(super) fn trim(&self) {
        let mut personal = lock(&self.personal);
        let mut feeds: Vec<_> = personal.iter().map(|(key, feed)| (feed.last_used(), *key, feed.bytes())).collect();
        feeds.sort_unstable_by(|a, b| b.cmp(a));
        let mut kept = self.shared.bytes();
        for (index, (_, key, bytes)) in feeds.into_iter().enumerate() {
            kept += bytes;
            if index > 0 && (kept > self.max_kept || index >= MAX_FEEDS) {
                personal.remove(&key);
            }
        }
    }
}

fn broke_off() -> ReadError {
    ReadError::new("the read broke off. The server's log says more".to_owned())
}
