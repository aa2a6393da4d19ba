//! One feed for each identity that reads the live master.

use super::follower::UNWATCHED_AFTER;
use super::history::History;
use super::identity_feed::Feed;
use super::master::Master;
use super::view::{Patience, View};
use crate::lock::lock;
use crate::marathon::Marathons;
use crate::mesos::{Connection, Credentials, Login, MasterReply, ReadError, Request, Retries, Visit};
use ingest::Endpoint;
use itertools::Itertools;
use model::snapshot::Watch;
use model::status::ReadCosts;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const MAX_FEEDS: usize = 256;

pub struct Live {
    master: Arc<Master>,
    max_kept: usize,
    /// Reads as the service account, or as nobody.
    shared: Arc<Feed>,
    personal: Mutex<HashMap<[u8; 32], Arc<Feed>>>,
    /// The shared feed is read with nobody looking. These principals may see its history.
    recording_for: Option<Vec<String>>,
}

/// A history that `--history` asks for.
pub struct Recording {
    pub history: Arc<History>,
    pub watch: Watch,
    pub readers: Vec<String>,
}

impl Live {
    pub fn new(
        connection: Connection,
        marathons: Marathons,
        service: Option<Login>,
        interval: Duration,
        max_kept: usize,
        recording: Option<Recording>,
    ) -> Arc<Self> {
        let master = Arc::new(Master::new(connection, marathons, service, interval));
        let (memory, recording_for) = recording.map(|one| ((one.history, one.watch), one.readers)).unzip();
        let shared = Feed::new(master.clone(), None, memory.unwrap_or_else(fresh_memory));
        Arc::new(Self { shared, master, max_kept, personal: Mutex::default(), recording_for })
    }

    /// Someone who reads the master as themselves sees what the service account has seen only if they are listed.
    pub fn history(&self, login: Option<&Credentials>) -> Arc<History> {
        let is_listed = |login: &&Credentials| self.recording_for.iter().flatten().any(|name| *name == login.principal);
        self.feed(login.filter(|login| !is_listed(login))).history.clone()
    }

    /// Why reads are not being recorded. Everyone is told that `--history` fails, and those who may see it are told why.
    pub fn history_fault(&self, login: Option<&Credentials>) -> Option<String> {
        let (own, recorded) = (self.history(login), &self.shared.history);
        let unread = || Some(format!("nothing is being recorded, because {}", self.shared.fault()?));
        match self.recording_for.as_ref().and_then(|_| recorded.fault().or_else(unread)) {
            Some(fault) if Arc::ptr_eq(&own, recorded) => Some(fault),
            Some(_) => Some("the server's own history is not being recorded. Its log says why".to_owned()),
            None => own.fault(),
        }
    }

    /// There is a recording, and this person is not among its readers.
    pub fn withholds_recording(&self, login: Option<&Credentials>) -> bool {
        self.recording_for.is_some() && !Arc::ptr_eq(&self.history(login), &self.shared.history)
    }

    /// Reads whenever a read is due, if there is a recording. It ends only with why that is refused.
    pub async fn keep_recording(&self) -> String {
        let pause = self.master.interval.min(UNWATCHED_AFTER / 3);
        let read = async {
            while self.recording_for.is_some() {
                self.shared.keep_up(Patience::ForFresh(pause)).await;
                let due =
                    Duration::from_millis(self.shared.current().status.next_read_ms.unwrap_or(0).unsigned_abs() + 1);
                tokio::time::sleep(due.min(pause)).await;
            }
            std::future::pending().await
        };
        tokio::select! { () = read => {}, () = self.shared.history.refused.notified() => {} }
        self.shared.history.fault().unwrap_or_default()
    }

    pub fn feed(&self, login: Option<&Credentials>) -> Arc<Feed> {
        let Some(login) = login else { return self.shared.clone() };
        let new_feed = || Feed::new(self.master.clone(), Some(login.clone()), fresh_memory());
        lock(&self.personal).entry(login.fingerprint()).or_insert_with(new_feed).clone()
    }

    pub async fn view(&self, login: Option<&Credentials>, patience: Patience) -> View {
        let view = self.feed(login).view(patience).await;
        self.trim();
        view
    }

    pub fn forget(&self, login: &Credentials) {
        lock(&self.personal).remove(&login.fingerprint());
    }

    /// The master answers 401, and we have no service account to give it.
    pub fn wants_login(&self) -> bool {
        !self.has_service_account() && self.shared.is_shut_out()
    }

    /// As whom the master is read for this person.
    pub fn login_for(&self, person: Option<&Credentials>) -> Option<Login> {
        person.cloned().map(Login::Password).or(self.master.service.clone())
    }

    pub fn is_recording(&self) -> bool {
        self.recording_for.is_some()
    }

    pub fn costs(&self) -> ReadCosts {
        let ((spent, running), costs) = (self.master.queue.spent(), lock(&self.master.connection.costs).clone());
        let requests = costs
            .into_iter()
            .sorted_by_key(|&(_, cost)| Reverse(cost))
            .map(|(endpoint, cost)| (endpoint.to_string(), cost.as_secs_f64() * 1000.0));
        ReadCosts {
            running_ms: running.as_millis() as i64,
            master_ms: spent.as_millis() as i64,
            requests: requests.collect(),
        }
    }

    pub fn has_service_account(&self) -> bool {
        self.master.service.is_some()
    }

    /// For a cheap read, which waits for no other.
    pub async fn ask(&self, login: Option<&Login>, endpoint: Endpoint) -> Result<MasterReply, ReadError> {
        let mut visit = Visit::begin(&self.master.connection, login, Retries::None, &drop).await?;
        visit.one(&Request::json(endpoint)).await
    }

    /// One cheap read at start, so that a wrong address shows in the terminal before anyone opens a tab.
    pub async fn try_out(&self) -> Result<(), ReadError> {
        self.master.marathons.start_due_reads();
        let outcome = self.ask(self.master.service.as_ref(), Endpoint::Flags).await.map(drop);
        self.shared.note_admission(outcome.as_ref().err());
        outcome
    }

    /// Drops the feeds that have gone longest unused, until the rest are within the caps. The newest always stays.
    fn trim(&self) {
        let mut personal = lock(&self.personal);
        let mut feeds: Vec<_> = personal.iter().map(|(key, feed)| (feed.last_used(), *key, feed.bytes())).collect();
        feeds.sort_unstable_by_key(|&(last_used, ..)| Reverse(last_used));
        let mut kept = self.shared.bytes();
        for (index, (_, key, bytes)) in feeds.into_iter().enumerate() {
            kept += bytes;
            // One that has nothing yet is waiting for its first read.
            if index >= MAX_FEEDS || (index > 0 && bytes > 0 && kept > self.max_kept) {
                personal.remove(&key);
            }
        }
    }
}

fn fresh_memory() -> (Arc<History>, Watch) {
    (History::in_memory(), Watch::default())
}
