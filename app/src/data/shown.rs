//! The snapshot on screen, as context for the pages.

use super::derived::{Bound, Derived};
use super::polling::Polling;
use super::store::Contents;
use leptos::prelude::*;
use model::cluster::Workload;
use model::snapshot::Snapshot;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Shown {
    contents: Memo<Contents>,
    /// It does not change when only the tasks come.
    snapshot: Derived<Snapshot>,
}

pub fn provide_snapshot(contents: Memo<Contents>) {
    let snapshot = Memo::new(move |_| {
        let Contents { snapshot, .. } = contents.get();
        Bound::new(snapshot.clone(), snapshot)
    });
    provide_context(Shown { contents, snapshot: snapshot.into() });
}

pub fn use_snapshot() -> Derived<Snapshot> {
    expect_context::<Shown>().snapshot
}

/// [`Derived::map`], of the snapshot on screen.
pub fn derive<T: Send + Sync>(derive: impl Fn(&Snapshot) -> T + Send + Sync + 'static) -> Derived<T> {
    use_snapshot().map(move |snapshot, _| derive(snapshot))
}

/// [`Derived::show`], of the snapshot on screen.
pub fn show<V: PartialEq + Send + Sync + 'static>(
    describe: impl Fn(&Snapshot) -> V + Send + Sync + 'static,
) -> Memo<V> {
    use_snapshot().show(move |snapshot, _| describe(snapshot))
}

/// The kinds of finding that could not be looked for.
pub fn use_unjudged() -> Memo<Vec<&'static str>> {
    show(Snapshot::unjudged)
}

/// The tasks of the snapshot on screen. They are fetched while they are wanted, and are `None` until they come.
pub fn use_tasks(are_wanted: impl Fn() -> bool + 'static) -> Derived<Option<Arc<Workload>>> {
    let (Shown { contents, .. }, polling) = (expect_context(), expect_context::<Polling>());
    Effect::new(move || {
        if are_wanted() {
            polling.want_tasks(contents.read().tasks.is_some());
        }
    });
    let tasks = Memo::new(move |_| {
        let Contents { snapshot, tasks } = contents.get();
        Bound::new(snapshot, Arc::new(tasks))
    });
    tasks.into()
}
