//! The snapshot that pages draw, whether it is live, embedded in an exported file, or dropped on the page.

mod feed;
mod files;
mod jobs;
mod loaded;

pub use files::Purpose;
pub use loaded::Loaded;

use crate::host;
use crate::routing::{Route, Router};
use leptos::prelude::*;
use model::snapshot::Snapshot;
use model::status::{Origin, Status};
use std::sync::Arc;
use std::time::Duration;

/// A snapshot that never changes, with where it came from.
#[derive(Clone)]
pub struct Saved {
    pub loaded: Arc<Loaded>,
    pub status: Status,
}

#[derive(Clone, Copy)]
pub struct Data {
    /// The one snapshot signal.
    pub current: Memo<Option<Arc<Loaded>>>,
    pub status: Memo<Status>,
    /// The server's own snapshot, or the exported one.
    pub main: RwSignal<Option<Arc<Loaded>>>,
    main_status: RwSignal<Status>,
    pub origin: Memo<Origin>,
    pub shows_sequel: Memo<bool>,
    /// When the server's status came, by [`host::now`].
    heard_at: RwSignal<f64>,
    second: Trigger,
    /// Why our own server gave no answer.
    pub unreachable: RwSignal<Option<String>>,
    /// The first snapshot of this tab.
    pub first: StoredValue<Option<(Arc<Snapshot>, Status)>>,
    pub sequel: RwSignal<Option<Saved>>,
    pub dropped: RwSignal<Option<Saved>>,
    /// A file to compare with.
    pub baseline: RwSignal<Option<Saved>>,
    pub errand: RwSignal<Option<Errand>>,
    /// Tells the page that the tasks it asked for have come.
    pub tasks_came: Trigger,
    /// Of the page's long work, while there is any.
    pub progress: RwSignal<Option<jobs::Progress>>,
    job_ended: Trigger,
    jobs: StoredValue<jobs::Jobs, LocalStorage>,
    polling: StoredValue<feed::Polling>,
}

/// Opening or saving a file.
#[derive(Clone, PartialEq)]
pub enum Errand {
    Running(&'static str),
    Failed(String),
}

impl Data {
    pub fn start(router: Router) -> Self {
        let (main, main_status) = (RwSignal::new(None), RwSignal::new(Status::default()));
        let (sequel, dropped) = (RwSignal::new(None::<Saved>), RwSignal::new(None::<Saved>));
        let shows_sequel =
            Memo::new(move |_| router.route.read().get(Route::SEQUEL).is_some() && sequel.read().is_some());
        let instead = move || dropped.get().or_else(|| sequel.get().filter(|_| shows_sequel.get()));
        let status = Memo::new(move |_| instead().map_or_else(|| main_status.get(), |saved| saved.status));
        let data = Self {
            current: Memo::new_with_compare(
                move |_| instead().map(|saved| saved.loaded).or_else(|| main.get()),
                |old, new| {
                    let address = |one: Option<&Option<Arc<Loaded>>>| one?.as_ref().map(Arc::as_ptr);
                    address(old) != address(new)
                },
            ),
            status,
            origin: Memo::new(move |_| status.read().origin),
            shows_sequel,
            second: Trigger::new(),
            main,
            main_status,
            heard_at: RwSignal::new(host::now()),
            unreachable: RwSignal::new(None),
            first: StoredValue::new(None),
            sequel,
            dropped,
            baseline: RwSignal::new(None),
            errand: RwSignal::new(None),
            tasks_came: Trigger::new(),
            progress: RwSignal::new(None),
            job_ended: Trigger::new(),
            jobs: StoredValue::new_local(jobs::Jobs::default()),
            polling: StoredValue::default(),
        };
        set_interval(move || data.second.notify(), Duration::from_secs(1));
        if host::base().is_some() {
            data.follow_server()
        } else {
            data.open_embedded()
        }
        data
    }

    /// Milliseconds since the status came. Whatever reads this runs again each second.
    pub fn since_heard(self) -> i64 {
        self.second.track();
        (host::now() - self.heard_at.get()) as i64
    }

    fn hear(self, status: Status) {
        self.heard_at.set(host::now());
        self.main_status.set(status);
    }

    fn show(self, loaded: Arc<Loaded>) {
        if self.first.read_value().is_none() {
            self.first.set_value(Some((loaded.snapshot.clone(), self.main_status.get_untracked())));
        }
        self.main.set(Some(loaded));
    }
}
