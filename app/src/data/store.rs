use super::kept::{KeptSnapshot, KeptTasks};
use crate::host;
use leptos::prelude::*;
use logic::source::Source;
use model::cluster::Timestamp;
use model::history::Timeline;
use model::moment::Moment;
use queries::routing::params::AtMoment;

use model::status::{Origin, Status};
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
    /// How many have passed while the tab was visible.
    seconds: RwSignal<u32>,
    pub file_activity: RwSignal<Option<FileActivity>>,
    /// What an exported file holds of its history.
    pub(super) timeline: StoredValue<Option<Timeline>>,
    /// The first snapshot is no longer one that the server had left over from before this tab.
    has_fresh_start: StoredValue<bool>,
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
    pub snapshot: Arc<KeptSnapshot>,
    /// They are fetched only for the pages that need them.
    pub tasks: Option<Arc<KeptTasks>>,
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
        let source = Memo::new(move |last: Option<&Source>| {
            let (held, AtMoment { at }) = (held.read(), when.get());
            if held.contains_key(&Source::Dropped) {
                Source::Dropped
            } else if held.get(&main).is_some_and(|main| main.status.other_moments.contains(&at)) {
                Source::Server(at)
            } else if matches!(at, Moment::Past(_)) && main != Source::Embedded {
                // From one past moment to the next, the first stays until the second is here.
                let stays = |last: &Source| last.is_past() && !held.contains_key(&Source::Server(at));
                last.copied().filter(stays).unwrap_or(Source::Server(at))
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
        let seconds = RwSignal::new(0);
        set_interval(move || *seconds.write() += u32::from(!document().hidden()), Duration::from_secs(1));
        Self {
            held,
            main,
            source,
            contents,
            status,
            origin: Memo::new(move |_| status.read().origin),
            heard_at: RwSignal::new(host::now()),
            seconds,
            file_activity: RwSignal::new(None),
            timeline: StoredValue::new(None),
            has_fresh_start: StoredValue::new(false),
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
        self.seconds.track();
        (host::now() - self.heard_at.get()) as i64
    }

    pub fn seconds_visible(self) -> u32 {
        self.seconds.get()
    }

    pub(super) fn held(self, source: Source) -> Held {
        self.held.read_untracked().get(&source).cloned().unwrap_or_default()
    }

    pub(super) fn hold(self, source: Source, new: Held) {
        if source == self.main {
            self.heard_at.set(host::now());
        }
        self.held.update(|held| {
            if let Some(contents) =
                new.contents.as_ref().filter(|_| source == self.main && !self.has_fresh_start.get_value())
            {
                let is_older_than_tab = new.status.age_ms.is_some_and(|age| age as f64 > host::now());
                self.has_fresh_start.set_value(!is_older_than_tab || new.status.progress.is_none());
                let contents = Some(Contents { tasks: None, ..contents.clone() });
                held.insert(Source::FirstSeen, Held { contents, ..new.clone() });
            }
            held.insert(source, new);
        });
    }

    pub(super) fn forget_etag(self, source: Source) {
        self.held.update_untracked(|held| held.get_mut(&source).map(|one| one.etag = None));
    }

    /// Each past moment is a whole cluster, so only those in use are kept.
    pub(super) fn forget_past_except(self, wanted: &[Moment]) {
        let shown = self.source.get_untracked();
        let stays = |source: &Source| {
            !source.is_past() || *source == shown || wanted.iter().any(|&one| *source == Source::Server(one))
        };
        if !self.held.read_untracked().keys().all(stays) {
            self.held.write().retain(|source, _| stays(source));
        }
    }

    /// Whether the moments of the history on screen can be opened.
    pub fn can_travel(self) -> bool {
        self.status.read().has_history && matches!(self.source.get(), Source::Server(_))
    }

    /// The time of the past moment on screen.
    pub fn past_time(self) -> Option<Timestamp> {
        self.status.read().read_at.filter(|_| self.source.get().is_past())
    }

    pub fn forget(self, source: Source) {
        self.held.write().remove(&source);
    }

    pub(super) fn forget_all(self) {
        self.held.write().clear();
    }
}
