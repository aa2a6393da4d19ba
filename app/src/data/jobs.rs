//! Long work for the page on screen. Each drawing does a slice of it, and asks for another drawing until it is done.

use super::loaded::Outcome;
use super::{Data, Errand, Loaded};
use crate::host;
use leptos::prelude::*;
use model::pace::{Job, Pace};
use std::sync::Arc;
use std::time::Duration;

const SLICE_MS: f64 = 30.0;

/// What is being done, such as "Sorting", and the part that is done.
pub type Progress = (&'static str, f64);

#[derive(Default)]
pub(super) struct Jobs {
    /// Left by the last drawing. Those that this one does not ask for are given up.
    earlier: Vec<Begun>,
    wanted: Vec<Begun>,
    is_slice_due: bool,
}

struct Begun {
    loaded: Arc<Loaded>,
    key: (String, String),
    job: Job<Outcome>,
    progress: Progress,
}

impl Data {
    /// Also tells whether the view is whole. If not, `next_slice` will ask for it again.
    pub fn drawing<V>(self, draw: impl FnOnce() -> V) -> (V, bool) {
        self.next_slice.track();
        let view = draw();
        let progress = self.jobs.try_update_value(|jobs| {
            jobs.earlier = std::mem::take(&mut jobs.wanted);
            jobs.earlier.first().map(|begun| begun.progress)
        });
        let progress = progress.flatten();
        if progress != self.progress.get_untracked() {
            self.progress.set(progress);
        }
        if progress.is_some() && !std::mem::replace(&mut self.jobs.write_value().is_slice_due, true) {
            let next = move || {
                self.jobs.write_value().is_slice_due = false;
                self.next_slice.notify();
            };
            set_timeout(next, Duration::ZERO);
        }
        (view, progress.is_none())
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
            let job = Job::new(async |pace| Arc::new(work(pace).await) as Outcome);
            let key = (slot.to_owned(), inputs.to_owned());
            self.go_on(Begun { loaded: loaded.clone(), key, job, progress: (doing, 0.0) })
        });
        outcome?.downcast().ok()
    }

    /// Saves a text that can take long to write, whichever pages are opened meanwhile.
    pub fn download(self, name: String, mut text: Job<String>) {
        const WRITING: Option<Errand> = Some(Errand::Running("Writing the file…"));
        let (written, is_told) = (slice(&mut text), *self.errand.read_untracked() == WRITING);
        if written.is_ok() == is_told {
            self.errand.set(WRITING.filter(|_| !is_told));
        }
        match written {
            Ok(text) => host::download(&name, text.as_bytes()),
            Err(_) => set_timeout(move || self.download(name, text), Duration::ZERO),
        }
    }

    fn go_on(self, fresh: Begun) -> Option<Outcome> {
        let is_same = |one: &mut Begun| Arc::ptr_eq(&one.loaded, &fresh.loaded) && one.key == fresh.key;
        let earlier = self.jobs.write_value().earlier.extract_if(.., is_same).next();
        let mut begun = earlier.unwrap_or(fresh);
        match slice(&mut begun.job) {
            Ok(outcome) => {
                begun.loaded.keep(&begun.key.0, &begun.key.1, outcome.clone());
                Some(outcome)
            }
            Err(done) => {
                begun.progress.1 = done;
                self.jobs.write_value().wanted.push(begun);
                None
            }
        }
    }
}

fn slice<T>(job: &mut Job<T>) -> Result<T, f64> {
    let deadline = host::now() + SLICE_MS;
    job.run_while(|| host::now() < deadline)
}
