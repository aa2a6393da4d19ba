//! The snapshot on screen, as context for the pages.

use super::derived::{Bound, Derived};
use logic::picture::Hues;

use super::store::Contents;
use leptos::prelude::*;

use model::snapshot::Snapshot;
use std::sync::Arc;

#[derive(Clone, Copy)]
struct Shown(Derived<()>);

/// What is derived from it does not run again when only the tasks come.
pub fn provide_snapshot(contents: Memo<Contents>) {
    let snapshot = Memo::new(move |last: Option<&Bound<()>>| {
        let Contents { snapshot, .. } = contents.get();
        let unchanged = last.filter(|last| Arc::ptr_eq(last.read(), &snapshot)).cloned();
        unchanged.unwrap_or_else(|| Bound::new(snapshot, Arc::default()))
    });
    provide_context(Shown(snapshot.into()));
}

pub fn use_snapshot() -> Derived<()> {
    expect_context::<Shown>().0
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

/// It stands above the pages, so that a role keeps its colour from one to the next.
pub fn provide_hues(contents: Memo<Option<Contents>>) {
    provide_context(Memo::new(move |last: Option<&Hues>| {
        let last = last.cloned().unwrap_or_default();
        contents.get().map(|shown| last.following(&shown.snapshot)).unwrap_or(last)
    }));
}

pub fn use_hues() -> Memo<Hues> {
    expect_context()
}
