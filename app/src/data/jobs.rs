//! The work that is under way, and a way to do long work in slices so that the page answers keys meanwhile.

use crate::host;
use futures_channel::oneshot;
use leptos::prelude::*;
use model::pace::Job;
use std::collections::BTreeMap;
use std::time::Duration;

const SLICE_MS: f64 = 30.0;
/// A hidden tab has no keys to answer, and its timers fire once a second.
const HIDDEN_SLICE_MS: f64 = 1000.0;

#[derive(Clone, Copy, Default)]
pub struct Jobs {
    running: RwSignal<BTreeMap<u32, Progress>>,
    begun: StoredValue<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    /// Such as "Comparing".
    pub doing: &'static str,
    pub percent: u8,
}

/// Its work is listed until it is dropped.
pub struct Underway(Jobs, u32);

pub fn use_jobs() -> Jobs {
    expect_context()
}

impl Jobs {
    /// Of the oldest.
    pub fn progress(self) -> Option<Progress> {
        self.running.read().values().next().copied()
    }

    pub fn begin(self, doing: &'static str) -> Underway {
        *self.begun.write_value() += 1;
        self.running.write().insert(self.begun.get_value(), Progress { doing, percent: 0 });
        Underway(self, self.begun.get_value())
    }

    /// Most work ends within its first slice, and is never listed.
    pub async fn in_slices<T>(self, doing: &'static str, mut job: Job<T>) -> T {
        let mut underway = None;
        loop {
            let deadline = host::now() + if document().hidden() { HIDDEN_SLICE_MS } else { SLICE_MS };
            match job.run_while(|| host::now() < deadline) {
                Ok(result) => return result,
                Err(done) => underway.get_or_insert_with(|| self.begin(doing)).reporter()(done),
            }
            next_task().await;
        }
    }
}

impl Underway {
    /// Takes the part that is done.
    pub fn reporter(&self) -> impl Fn(f64) + use<> {
        /// Each step is a frame to draw.
        const STEP: u8 = 5;
        let Self(jobs, id) = *self;
        move |done| {
            let percent = (done * 100.0) as u8 / STEP * STEP;
            jobs.running.maybe_update(|all| {
                all.get_mut(&id).is_some_and(|one| std::mem::replace(&mut one.percent, percent) != percent)
            });
        }
    }
}

impl Drop for Underway {
    fn drop(&mut self) {
        self.0.running.write().remove(&self.1);
    }
}

pub async fn next_task() {
    let (sender, receiver) = oneshot::channel();
    set_timeout(move || _ = sender.send(()), Duration::ZERO);
    let _ = receiver.await;
}
