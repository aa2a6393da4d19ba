//! The live master as all identities share it: its budget, and whether it is there.

use super::queue::Queue;
use crate::lock::lock;
use crate::marathon::Marathons;
use crate::mesos::{Connection, LeaderId, Login, ReadError, Retries, Visit};
use crate::printable::printable;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;
use tokio::task::JoinHandle;

const MOST_STREAMS: usize = 8;

pub struct Master {
    pub connection: Connection,
    pub marathons: Marathons,
    pub queue: Arc<Queue>,
    /// The shortest time between two reads of the master for one user.
    pub interval: Duration,
    /// The service account.
    pub service: Option<Login>,
    pub retries: Retries,
    /// The master sends each event to each stream.
    pub streams: Arc<Semaphore>,
    /// When the last of ours was opened. It is held while one is, so that each is counted before the next.
    pub last_stream: Arc<tokio::sync::Mutex<Option<Instant>>>,
    contact: Mutex<Contact>,
}

struct Contact {
    /// When the master was last asked anything. `None` while a probe is under way.
    at: Option<Instant>,
    leader: Option<LeaderId>,
    /// Why the last probe failed.
    outage: Option<ReadError>,
}

impl Master {
    pub fn new(connection: Connection, marathons: Marathons, service: Option<Login>, interval: Duration) -> Self {
        let contact = Contact { at: Some(Instant::now()), leader: None, outage: None };
        Self {
            connection,
            marathons,
            queue: Arc::new(Queue::new()),
            interval,
            service,
            retries: Retries::None,
            streams: Arc::new(Semaphore::new(MOST_STREAMS)),
            last_stream: Arc::default(),
            contact: Mutex::new(contact),
        }
    }

    pub fn outage(&self) -> Option<ReadError> {
        lock(&self.contact).outage.clone()
    }

    /// The leader as the service account, or nobody, last saw it.
    pub fn leader(&self) -> Option<LeaderId> {
        lock(&self.contact).leader.clone()
    }

    /// A read has just ended, and tells more than a probe would.
    pub fn note_read(&self) {
        let mut contact = lock(&self.contact);
        contact.at = contact.at.map(|_| Instant::now());
        contact.outage = None;
    }

    /// Reads can be minutes apart, so in between we ask who leads, which costs the master nothing.
    pub fn probe_if_due(self: &Arc<Self>) -> Option<JoinHandle<()>> {
        if self.queue.is_reading() {
            return None;
        }
        lock(&self.contact).at.take_if(|at| at.elapsed() >= self.interval)?;
        let master = self.clone();
        Some(tokio::spawn(async move { master.probe().await }))
    }

    async fn probe(&self) {
        let visit = Visit::begin(&self.connection, self.service.as_ref(), Retries::None, &drop).await;
        let found = visit.map(|visit| visit.leader_id());
        match (&found, self.outage()) {
            (Err(fault), known) if known.as_ref() != Some(fault) => tracing::warn!("{}", printable(&fault.to_string())),
            (Ok(_), Some(_)) => tracing::info!("the master answers again"),
            _ => {}
        }
        let outage = found.map(|leader| self.note_leader(leader)).err();
        let mut contact = lock(&self.contact);
        contact.at = Some(Instant::now());
        contact.outage = outage;
    }

    /// Logins are told different things, so `leader` must be as the service account, or nobody, sees it.
    pub fn note_leader(&self, leader: LeaderId) {
        let earlier = lock(&self.contact).leader.replace(leader.clone());
        if earlier.is_some_and(|earlier| earlier != leader) {
            self.queue.forgive();
        }
    }
}
