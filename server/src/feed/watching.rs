//! A feed for a command, which watches for a while and then takes one last read.

use super::follower::UNWATCHED_AFTER;
use super::history::History;
use super::identity_feed::Feed;
use super::master::Master;
use super::prepared::Prepared;
use super::view::{Patience, View};
use crate::marathon::Marathons;
use crate::mesos::{Connection, Login, ReadError, Retries};
use model::snapshot::Watch;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// The least time between two reads.
pub const WATCH_INTERVAL: Duration = Duration::from_secs(5);
/// Each request has a deadline of its own.
const UNTIL_DONE: Patience = Patience::ForFresh(Duration::MAX);

pub struct Watcher(Arc<Feed>);

impl Watcher {
    pub fn new(connection: Connection, marathons: Marathons, login: Option<Login>, memory: Watch) -> Self {
        let mut master = Master::new(connection, marathons, login, WATCH_INTERVAL);
        master.retries = Retries::Some;
        Self(Feed::new(Arc::new(master), None, (History::unrecorded(), memory)))
    }

    /// At once, and with the metrics however lately they were read.
    pub async fn read(&self) -> Result<Arc<Prepared>, ReadError> {
        self.0.make_read_due();
        self.0.keep_up(UNTIL_DONE).await;
        let View { prepared, fault, .. } = self.0.current();
        fault.map_or_else(|| prepared.ok_or(ReadError::BrokeOff), Err)
    }

    /// Reads whenever that is due, but not so late that the last read would follow too soon.
    pub async fn watch(&self, length: Duration, on_failure: impl Fn(&ReadError)) {
        let end = Instant::now() + length;
        while let Some(left) = end.checked_duration_since(Instant::now()).filter(|left| !left.is_zero()) {
            let before = self.0.current();
            let due = Duration::from_millis(before.status.next_read_ms.unwrap_or(0).unsigned_abs() + 1);
            sleep(due.min(left).min(UNWATCHED_AFTER / 2)).await;
            if due >= left {
                self.0.note_look();
                continue;
            }
            self.0.keep_up(UNTIL_DONE).await;
            let after = self.0.current();
            after.fault.iter().filter(|_| after.reads > before.reads).for_each(&on_failure);
        }
    }
}
