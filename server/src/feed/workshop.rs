//! The one thread on which snapshots are made. Allocators keep what a thread has freed for that thread, so on
//! changing threads the server would hold the scraps of several reads.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use tokio::sync::oneshot;

type Work = Box<dyn FnOnce() + Send>;

pub struct Workshop(Sender<Work>);

impl Workshop {
    pub fn new() -> Self {
        let (sender, orders) = channel::<Work>();
        std::thread::spawn(move || orders.into_iter().for_each(|work| drop(catch_unwind(AssertUnwindSafe(work)))));
        Self(sender)
    }

    /// `None` if the work panicked.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
        let (sender, outcome) = oneshot::channel();
        self.0.send(Box::new(move || drop(sender.send(work())))).ok()?;
        outcome.await.ok()
    }
}
