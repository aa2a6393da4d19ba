//! A state read blocks the master, so all identities take turns and share one budget of its time.

use std::time::Duration;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, sleep_until};

/// The master works for us during one part in this many.
pub const SHARE: u32 = 20;
/// Credit that quiet spells build up, so that a few people on a small cluster need not wait for each other.
const SLACK: Duration = Duration::from_secs(2);

/// Holds the moment at which all the master's time that we have used is paid off.
pub struct Queue(Mutex<Instant>);

pub struct Turn<'a>(MutexGuard<'a, Instant>, Instant);

impl Queue {
    pub fn new() -> Self {
        Self(Mutex::new(Instant::now()))
    }

    /// First come, first served.
    pub async fn turn(&self) -> Turn<'_> {
        let paid_off = self.0.lock().await;
        sleep_until(paid_off.checked_sub(SLACK).unwrap_or_else(Instant::now)).await;
        Turn(paid_off, Instant::now())
    }
}

impl Turn<'_> {
    pub fn end(mut self, master_time: Duration) {
        *self.0 = self.0.max(self.1) + master_time * SHARE;
    }
}
