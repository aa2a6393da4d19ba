//! Long work, done in slices so that the page answers keys meanwhile.

use crate::host;
use leptos::prelude::*;
use model::pace::Job;
use std::collections::BTreeMap;
use std::time::Duration;

const SLICE_MS: f64 = 30.0;
/// A hidden tab has no keys to answer, and its timers fire once a second.
const HIDDEN_SLICE_MS: f64 = 1000.0;

#[derive(Clone, Copy, Default)]
pub struct Jobs {
    /// Those that took more than one slice.
    running: RwSignal<BTreeMap<JobId, Progress>>,
    started: StoredValue<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobId(u32);

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    /// Such as "Comparing".
    pub doing: &'static str,
    pub percent: u8,
}

pub fn use_jobs() -> Jobs {
    expect_context()
}

impl Jobs {
    /// Of the oldest.
    pub fn progress(self) -> Option<Progress> {
        self.running.read().values().next().copied()
    }

    /// Does the first slice now, which for most work is all of it.
    pub fn start<T: 'static>(self, doing: &'static str, job: Job<T>, finish: impl FnOnce(T) + 'static) -> JobId {
        *self.started.write_value() += 1;
        let id = JobId(self.started.get_value());
        self.go_on(id, doing, job, Box::new(finish));
        id
    }

    pub fn is_running(self, id: JobId) -> bool {
        self.running.read_untracked().contains_key(&id)
    }

    pub fn give_up(self, id: JobId) {
        if self.is_running(id) {
            self.running.write().remove(&id);
        }
    }

    fn go_on<T: 'static>(self, id: JobId, doing: &'static str, mut job: Job<T>, finish: Box<dyn FnOnce(T)>) {
        let deadline = host::now() + if document().hidden() { HIDDEN_SLICE_MS } else { SLICE_MS };
        match job.run_while(|| host::now() < deadline) {
            Ok(result) => {
                self.give_up(id);
                finish(result);
            }
            Err(done) => {
                self.running.write().insert(id, Progress { doing, percent: (done * 100.0) as u8 });
                let next_slice = move || {
                    if self.is_running(id) {
                        self.go_on(id, doing, job, finish);
                    }
                };
                set_timeout(next_slice, Duration::ZERO);
            }
        }
    }
}
