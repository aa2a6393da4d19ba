//! Memos whose values hold indexes into a snapshot.

use super::kept::KeptSnapshot;
use leptos::prelude::*;
use model::snapshot::Snapshot;
use std::sync::Arc;

/// A value with the snapshot that it was worked out from.
pub struct Bound<T> {
    snapshot: Arc<KeptSnapshot>,
    value: Arc<T>,
}

impl<T> Bound<T> {
    pub(super) fn new(snapshot: Arc<KeptSnapshot>, value: Arc<T>) -> Self {
        Self { snapshot, value }
    }

    pub(super) fn read(&self) -> &Arc<KeptSnapshot> {
        &self.snapshot
    }

    pub(super) fn value(&self) -> &Arc<T> {
        &self.value
    }

    pub fn holds(&self, test: impl FnOnce(&T) -> bool) -> bool {
        test(&self.value)
    }
}

impl<T> Clone for Bound<T> {
    fn clone(&self) -> Self {
        Self::new(self.snapshot.clone(), self.value.clone())
    }
}

impl<T> PartialEq for Bound<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.value, &other.value)
    }
}

/// A memo of something that may hold indexes, which are valid only in their own snapshot.
///
/// Its value can be read only together with that snapshot, so an index never meets another, even while one part of a
/// page is still of the last refresh. What reaches a view comes out of [`Self::show`], in names and ids.
pub struct Derived<T: Send + Sync + 'static>(Memo<Bound<T>>);

impl<T: Send + Sync> Clone for Derived<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Derived<T> {}

impl<T: Send + Sync> From<Memo<Bound<T>>> for Derived<T> {
    fn from(memo: Memo<Bound<T>>) -> Self {
        Self(memo)
    }
}

/// Works something out from a value and its snapshot. Like any memo, it runs again when a signal that it read changes.
pub trait Derivation<T, U>: Fn(&Snapshot, &Arc<T>) -> U + Send + Sync + 'static {}

impl<T, U, F: Fn(&Snapshot, &Arc<T>) -> U + Send + Sync + 'static> Derivation<T, U> for F {}

impl<T: Send + Sync> Derived<T> {
    pub fn map<U: Send + Sync>(self, derive: impl Derivation<T, U>) -> Derived<U> {
        self.bind(Box::new(derive))
    }

    // Boxed, here and below, so that a memo's code is compiled once for each type and not for each use.
    fn bind<U: Send + Sync>(self, derive: Box<dyn Derivation<T, U>>) -> Derived<U> {
        Derived(Memo::new(move |_| {
            let Bound { snapshot, value } = self.0.get();
            let value = Arc::new(derive(&snapshot, &value));
            Bound { snapshot, value }
        }))
    }

    /// For `Found`.
    pub fn filter_map<U: Send + Sync + 'static>(self, derive: impl Derivation<T, Option<U>>) -> Memo<Option<Bound<U>>> {
        let bound = self.query(derive);
        Memo::new(move |_| bound())
    }

    /// What a view needs. It must hold no index.
    pub fn show<V: PartialEq + Send + Sync + 'static>(self, describe: impl Derivation<T, V>) -> Memo<V> {
        self.describe(Box::new(describe))
    }

    fn describe<V: PartialEq + Send + Sync + 'static>(self, describe: Box<dyn Derivation<T, V>>) -> Memo<V> {
        Memo::new(move |_| {
            let Bound { snapshot, value } = self.0.get();
            describe(&snapshot, &value)
        })
    }

    /// The same for a moment, such as a click.
    pub fn peek<V>(self, look: impl FnOnce(&Snapshot, &Arc<T>) -> V) -> V {
        let Bound { snapshot, value } = self.0.get_untracked();
        look(&snapshot, &value)
    }

    /// For `use_answer`.
    pub fn query<Q>(self, query: impl Derivation<T, Option<Q>>) -> impl Fn() -> Option<Bound<Q>> + Send + Sync {
        move || {
            let Bound { snapshot, value } = self.0.get();
            let value = Arc::new(query(&snapshot, &value)?);
            Some(Bound { snapshot, value })
        }
    }

    pub(super) fn bound(self) -> Bound<T> {
        self.0.get()
    }
}
