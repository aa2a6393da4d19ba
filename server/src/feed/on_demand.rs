//! Reads that no refresh makes: JSON for the proxy and for a saved snapshot. They keep to the same budget.

use super::background::in_background;
use super::master::Master;
use super::prepared::{Prepared, Proxied};
use super::queue::Line;
use crate::mesos::rest_after;
use futures_util::future::BoxFuture;

use crate::mesos::{Login, MasterReply, Need, Read, ReadError, Reading, Request, Retries, Visit};
use futures_util::FutureExt;
use moka::Expiry;
use moka::future::Cache;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;

pub struct OnDemand {
    master: Arc<Master>,
    login: Option<Login>,
    /// Held during a read, so that one identity has one place in the queue.
    reading: Mutex<()>,
    proxied: Cache<Request, Cached<Proxied>>,
    for_saving: Cache<(), Cached<Reading>>,
}

#[derive(Clone)]
struct Cached<T> {
    result: Result<T, ReadError>,
    /// The longer it took the master, the longer it is kept.
    lifetime: Duration,
}

struct OwnLifetime;

impl<K, T> Expiry<K, Cached<T>> for OwnLifetime {
    fn expire_after_create(&self, _: &K, cached: &Cached<T>, _: Instant) -> Option<Duration> {
        Some(cached.lifetime)
    }
}

impl OnDemand {
    pub(super) fn new(master: Arc<Master>, login: Option<Login>) -> Self {
        Self {
            master,
            login,
            reading: Mutex::default(),
            proxied: Cache::builder().expire_after(OwnLifetime).build(),
            for_saving: Cache::builder().expire_after(OwnLifetime).build(),
        }
    }

    /// Drops what has expired, and measures the rest.
    pub(super) fn bytes(&self) -> usize {
        self.proxied.run_pending_tasks().now_or_never();
        self.for_saving.run_pending_tasks().now_or_never();
        let proxied = self.proxied.iter().flat_map(|(_, cached)| cached.result).map(|reply| reply.bytes());
        let saved = self.for_saving.iter().flat_map(|(_, cached)| cached.result).map(|one| one.replies.kept_bytes());
        proxied.chain(saved).sum()
    }

    /// One endpoint, less its secrets. `seen` is what the same identity sees.
    pub async fn proxied(self: Arc<Self>, request: Request, seen: Arc<Prepared>) -> Result<Proxied, ReadError> {
        let read = async {
            let (endpoint, same) = (request.endpoint, request.clone());
            let Cached { result, lifetime } = self.read(|visit| async move { visit.one(&same).await }.boxed()).await;
            let result = match result {
                Ok(MasterReply::Body(body)) => in_background(move || seen.redact(endpoint, &body)).await,
                Ok(MasterReply::Status(status)) => {
                    Ok(Proxied::Refused(status, format!("the master answers {endpoint} with HTTP {}", status.as_u16())))
                }
                Err(fault) => Err(fault),
            };
            Cached { result, lifetime }
        };
        self.proxied.get_with_by_ref(&request, read).await.result
    }

    pub async fn for_saving(self: Arc<Self>) -> Result<Reading, ReadError> {
        let read = self.read(|visit| async { Read::new(visit, None).all_for(Need::ForSaving).await }.boxed());
        self.for_saving.get_with((), read).await.result
    }

    async fn read<'a, T>(
        &'a self,
        read: impl for<'v> FnOnce(&'v mut Visit<'a>) -> BoxFuture<'v, Result<T, ReadError>>,
    ) -> Cached<T> {
        let _reading = self.reading.lock().await;
        let permit = self.master.queue.permit(Line::OnDemand).await;
        let (result, master_time) =
            match Visit::begin(&self.master.connection, self.login.as_ref(), Retries::None, &drop).await {
                Ok(mut visit) => (read(&mut visit).await, visit.master_time()),
                Err(fault) => (Err(fault), Duration::ZERO),
            };
        permit.end(master_time);
        Cached { result, lifetime: self.master.interval.max(rest_after(master_time)) }
    }
}
