//! Reads that no refresh makes: JSON for the proxy and for a saved snapshot. They keep to the same budget.

use super::background::in_background;
use super::master::Master;
use super::prepared::{Prepared, Proxied};
use super::queue::{Line, rest_after};
use crate::lock::lock;
use crate::mesos::{Login, Need, Read, ReadError, Reading, Reply, Request, Retries, Visit};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub struct OnDemand {
    master: Arc<Master>,
    login: Option<Login>,
    /// Held during a read, so that a crowd of callers causes one.
    reading: tokio::sync::Mutex<()>,
    proxied: Mutex<BTreeMap<Request, Cached<Proxied>>>,
    for_saving: Mutex<Option<Cached<Reading>>>,
}

struct Cached<T> {
    outcome: Result<T, ReadError>,
    expires: Instant,
}

impl<T: Clone> Cached<T> {
    fn get(&self) -> Option<Result<T, ReadError>> {
        (self.expires > Instant::now()).then(|| self.outcome.clone())
    }
}

impl OnDemand {
    pub(super) fn new(master: Arc<Master>, login: Option<Login>) -> Self {
        Self {
            master,
            login,
            reading: tokio::sync::Mutex::default(),
            proxied: Mutex::default(),
            for_saving: Mutex::default(),
        }
    }

    /// Drops what has expired, and measures the rest.
    pub(super) fn bytes(&self) -> usize {
        let (mut proxied, mut for_saving, now) = (lock(&self.proxied), lock(&self.for_saving), Instant::now());
        proxied.retain(|_, cached| cached.expires > now);
        for_saving.take_if(|cached| cached.expires <= now);
        let replies = for_saving.iter().flat_map(|cached| &cached.outcome).map(|reading| reading.replies.kept_bytes());
        proxied.values().flat_map(|cached| &cached.outcome).map(Proxied::bytes).chain(replies).sum()
    }

    /// One endpoint, less its secrets. `seen` is what the same identity sees.
    pub async fn proxied(self: Arc<Self>, request: Request, seen: Arc<Prepared>) -> Result<Proxied, ReadError> {
        let known = || lock(&self.proxied).get(&request).and_then(Cached::get);
        if let Some(known) = known() {
            return known;
        }
        let _reading = self.reading.lock().await;
        if let Some(known) = known() {
            return known;
        }
        let endpoint = request.endpoint;
        let permit = self.master.queue.permit(Line::OnDemand).await;
        let (reply, master_time) = match self.visit().await {
            Ok(mut visit) => (visit.one(&request).await, visit.master_time()),
            Err(fault) => (Err(fault), Duration::ZERO),
        };
        permit.end(master_time);
        let outcome = match reply {
            Ok(Reply::Body(body)) => in_background(move || seen.redact(endpoint, &body)).await,
            Ok(Reply::Status(status)) => {
                Ok(Proxied::Refused(status, format!("the master answers {endpoint} with HTTP {}", status.as_u16())))
            }
            Err(fault) => Err(fault),
        };
        let mut proxied = lock(&self.proxied);
        proxied.retain(|_, cached| cached.expires > Instant::now());
        proxied.insert(request, self.cache(outcome.clone(), master_time));
        outcome
    }

    pub async fn for_saving(self: Arc<Self>) -> Result<Reading, ReadError> {
        let _reading = self.reading.lock().await;
        if let Some(known) = lock(&self.for_saving).as_ref().and_then(Cached::get) {
            return known;
        }
        let permit = self.master.queue.permit(Line::OnDemand).await;
        let (outcome, master_time) = match self.visit().await {
            Ok(mut visit) => (Read::new(&mut visit, None).all_for(Need::ForSaving).await, visit.master_time()),
            Err(fault) => (Err(fault), Duration::ZERO),
        };
        permit.end(master_time);
        *lock(&self.for_saving) = Some(self.cache(outcome.clone(), master_time));
        outcome
    }

    async fn visit(&self) -> Result<Visit<'_>, ReadError> {
        Visit::begin(&self.master.connection, self.login.as_ref(), Retries::None, &drop).await
    }

    fn cache<T>(&self, outcome: Result<T, ReadError>, master_time: Duration) -> Cached<T> {
        Cached { outcome, expires: Instant::now() + self.master.interval.max(rest_after(master_time)) }
    }
}
