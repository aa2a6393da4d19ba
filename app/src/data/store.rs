use crate::host;
use leptos::prelude::*;
use logic::routing::params::AtMoment;
use logic::source::Source;
use model::cluster::Workload;
use model::snapshot::Snapshot;
use model::status::{Moment, Origin, Status};
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

/// All that a tab holds.
#[derive(Clone, Copy)]
pub struct Data {
    held: RwSignal<HashMap<Source, Held>>,
    /// The server's latest read, or what the exported file holds.
    pub main: Source,
    /// The one on screen.
    pub source: Memo<Source>,
    pub contents: Memo<Option<Contents>>,
    pub status: Memo<Status>,
    pub origin: Memo<Origin>,
    /// When the main status came, by [`host::now`].
    heard_at: RwSignal<f64>,
    second: Trigger,
    pub file_activity: RwSignal<Option<FileActivity>>,
}

#[derive(Clone, Default)]
pub(super) struct Held {
    /// `None` until the server has read its master.
    pub contents: Option<Contents>,
    pub status: Status,
    pub etag: Option<String>,
}

#[derive(Clone)]
pub struct Contents {
    pub snapshot: Arc<Snapshot>,
    /// They are fetched only for the pages that list them.
    pub tasks: Option<Arc<Workload>>,
}

impl PartialEq for Contents {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot) && self.tasks.is_some() == other.tasks.is_some()
    }
}

/// Opening or saving a file.
#[derive(Clone, PartialEq)]
pub enum FileActivity {
    Running(&'static str),
    NotOpened(String),
    NotSaved(String),
}

pub fn use_data() -> Data {
    expect_context()
}

impl Data {
    pub fn new(when: Memo<AtMoment>) -> Self {
        let held = RwSignal::new(HashMap::<Source, Held>::new());
        let main = if host::base().is_some() { Source::Server(Moment::Latest) } else { Source::Embedded };
        let source = Memo::new(move |_| {
            let (held, AtMoment { at }) = (held.read(), when.get());
            if held.contains_key(&Source::Dropped) {
                Source::Dropped
            } else if held.get(&main).is_some_and(|main| main.status.other_moments.contains(&at)) {
                Source::Server(at)
            } else {
                main
            }
        });
        let status = Memo::new(move |_| {
            let (source, held) = (source.get(), held.read());
            held.get(&source).map(|shown| shown.status.clone()).unwrap_or_default()
        });
        let contents = Memo::new(move |_| {
            let (source, held) = (source.get(), held.read());
            held.get(&source)?.contents.clone()
        });
        let second = Trigger::new();
        set_interval(move || second.notify(), Duration::from_secs(1));
        Self {
            held,
            main,
            source,
            contents,
            status,
            origin: Memo::new(move |_| status.read().origin),
            heard_at: RwSignal::new(host::now()),
            second,
            file_activity: RwSignal::new(None),
        }
    }

    pub fn contents_of(self, source: Source) -> Option<Contents> {
        self.held.read().get(&source)?.contents.clone()
    }

    pub fn status_of(self, source: Source) -> Option<Status> {
        Some(self.held.read().get(&source)?.status.clone())
    }

    /// Milliseconds since the status came. Whatever reads this runs again each second.
    pub fn since_heard(self) -> i64 {
        self.second.track();
        (host::now() - self.heard_at.get()) as i64
    }

    pub(super) fn held(self, source: Source) -> Held {
        self.held.read_untracked().get(&source).cloned().unwrap_or_default()
    }

    pub(super) fn hold(self, source: Source, new: Held) {
        if source == self.main {
            self.heard_at.set(host::now());
        }
        self.held.update(|held| {
            if let Some(contents) = new.contents.as_ref().filter(|_| source == self.main) {
                held.entry(Source::FirstSeen).or_insert_with(|| Held {
                    contents: Some(Contents { tasks: None, ..contents.clone() }),
                    ..new.clone()
                });
            }
            held.insert(source, new);
        });
    }

    pub fn forget(self, source: Source) {
        self.held.write().remove(&source);
    }

    pub(super) fn forget_all(self) {
        self.held.write().clear();
    }
}
