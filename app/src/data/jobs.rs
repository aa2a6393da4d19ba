//! Long work for the page on screen. A drawing begins it, timers go on with it, and its end asks for a new drawing.

use super::loaded::Outcome;
use super::{Data, Errand, Loaded};
use crate::host;
use leptos::prelude::*;
use model::pace::{Job, Pace};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const SLICE_MS: f64 = 30.0;
/// A hidden tab has no keys to answer, and its timers fire once a second.
const HIDDEN_SLICE_MS: f64 = 1000.0;

/// What is being done, such as "Sorting", and the part that is done.
pub type Progress = (&'static str, f64);

#[derive(Default)]
pub(super) struct Jobs {
    /// Those that the next drawing does not ask for are given up.
    begun: VecDeque<Begun>,
    /// By the drawing that is being made.
    wanted: VecDeque<Begun>,
    is_slice_due: bool,
}

struct Begun {
    loaded: Arc<Loaded>,
    key: (String, String),
    job: Job<Outcome>,
    progress: Progress,
}

impl Data {
    /// Also tells whether the view is whole. If not, whatever called this runs again when there is more to draw.
    pub fn drawing<V>(self, draw: impl FnOnce() -> V) -> (V, bool) {
        self.job_ended.track();
        let view = draw();
        self.jobs.update_value(|jobs| jobs.begun = std::mem::take(&mut jobs.wanted));
        self.carry_on();
        (view, self.progress.read_untracked().is_none())
    }

    fn carry_on(self) {
        let progress = self.jobs.read_value().begun.front().map(|begun| begun.progress);
        if progress != self.progress.get_untracked() {
            self.progress.set(progress);
        }
        if progress.is_some() && !std::mem::replace(&mut self.jobs.write_value().is_slice_due, true) {
            set_timeout(move || self.next_slice(), Duration::ZERO);
        }
    }

    fn next_slice(self) {
        self.jobs.write_value().is_slice_due = false;
        let Some(mut begun) = self.jobs.write_value().begun.pop_front() else { return };
        if begun.go_on().is_some() {
            return self.job_ended.notify();
        }
        self.jobs.write_value().begun.push_front(begun);
        self.carry_on();
    }

    /// As [`Loaded::remember`], but `None` while the work goes on.
    pub fn gradually<T: Send + Sync + 'static>(
        self,
        loaded: &Arc<Loaded>,
        (slot, inputs): (&str, &str),
        doing: &'static str,
        work: impl AsyncFnOnce(&Pace) -> T + 'static,
    ) -> Option<Arc<T>> {
        let outcome = loaded.recall(slot, inputs).or_else(|| {
            let key = (slot.to_owned(), inputs.to_owned());
            let is_it = |one: &Begun| Arc::ptr_eq(&one.loaded, loaded) && one.key == key;
            let place = self.jobs.read_value().begun.iter().position(is_it);
            let earlier = place.and_then(|place| self.jobs.write_value().begun.remove(place));
            let mut begun = earlier.unwrap_or_else(|| {
                let job = Job::new(async |pace| Arc::new(work(pace).await) as Outcome);
                Begun { loaded: loaded.clone(), key, job, progress: (doing, 0.0) }
            });
            let outcome = begun.go_on();
            self.jobs.write_value().wanted.extend(outcome.is_none().then_some(begun));
            outcome
        });
        outcome?.downcast().ok()
    }

    /// Saves a text that can take long to write, whichever pages are opened meanwhile.
    pub fn download(self, name: String, mut text: Job<String>) {
        const WRITING: Option<Errand> = Some(Errand::Running("Writing the file…"));
        let (written, errand) = (slice(&mut text), self.errand.get_untracked());
        match (&written, errand) {
            (Ok(_), errand) if errand == WRITING => self.errand.set(None),
            (Err(_), None) => self.errand.set(WRITING),
            _ => {}
        }
        match written {
            Ok(text) => host::download(&name, text.as_bytes()),
            Err(_) => set_timeout(move || self.download(name, text), Duration::ZERO),
        }
    }
}

impl Begun {
    /// Does a slice, and remembers the outcome if that was the last.
    fn go_on(&mut self) -> Option<Outcome> {
        let outcome = slice(&mut self.job).map_err(|done| self.progress.1 = done).ok()?;
        self.loaded.keep(&self.key.0, &self.key.1, outcome.clone());
        Some(outcome)
    }
}

fn slice<T>(job: &mut Job<T>) -> Result<T, f64> {
    let deadline = host::now() + if document().hidden() { HIDDEN_SLICE_MS } else { SLICE_MS };
    job.run_while(|| host::now() < deadline)
}
