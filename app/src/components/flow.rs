//! Control flow for data that moves. What is drawn for a thing stays that thing's, and is told of its changes.

use crate::data::{Bound, Derived};
use leptos::prelude::*;
use std::collections::HashMap;
use std::hash::Hash;

/// What can be kept in a memo.
pub trait Value: Clone + PartialEq + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Value for T {}

/// One part of a memo, for a component that needs only that.
pub fn part<T: Value, P: Send + Sync + 'static>(whole: Memo<T>, of: fn(&T) -> P) -> Signal<P> {
    Signal::derive(move || whole.with(of))
}

/// Keeps the last value when the thing goes, since a child may run once more before it is removed.
fn latest<T: Value>(first: T, next: impl Fn() -> Option<T> + Send + Sync + 'static) -> Memo<T> {
    let last = StoredValue::new(first);
    Memo::new(move |_| {
        if let Some(value) = next() {
            last.set_value(value);
        }
        last.get_value()
    })
}

/// Numbers the keys that repeat, since `For` needs each to be unique.
pub fn numbered<K: Clone + Eq + Hash>(keys: impl IntoIterator<Item = K>) -> Vec<(K, u32)> {
    let mut seen = HashMap::new();
    keys.into_iter().map(|key| (key.clone(), *seen.entry(key).and_modify(|number| *number += 1).or_insert(0))).collect()
}

/// Like `For`, but a child follows its item from one snapshot to the next.
#[component]
pub fn Each<T: Value, V: IntoView + 'static>(
    #[prop(into)] items: Signal<Vec<T>>,
    /// Made of Mesos's ids or names, never of a place in a list.
    key: fn(&T) -> String,
    children: impl Fn(Memo<T>) -> V + Clone + Send + Sync + 'static,
) -> impl IntoView {
    let keyed = Memo::new(move |_| {
        let items = items.get();
        numbered(items.iter().map(key)).into_iter().zip(items).collect::<Vec<_>>()
    });
    let keys = Signal::derive(move || keyed.read().iter().map(|(key, _)| key.clone()).collect());
    let child = move |key: Key| {
        let find = move || keyed.read().iter().find(|(its_key, _)| *its_key == key).map(|(_, item)| item.clone());
        untrack(&find).map_or_else(|| ().into_any(), |first| children(latest(first, find)).into_any())
    };
    by_key(keys, Callback::new(child))
}

type Key = (String, u32);

/// Apart from `Each`, so that `For` is compiled once for all of its uses.
fn by_key(keys: Signal<Vec<Key>>, child: Callback<Key, AnyView>) -> AnyView {
    view! { <For each=move || keys.get() key=Clone::clone children=move |key| untrack(|| child.run(key)) /> }.into_any()
}

/// Draws its children afresh, with new state, whenever `on` changes.
#[component]
pub fn Afresh(#[prop(into)] on: Signal<String>, children: ChildrenFn) -> impl IntoView {
    by_key(Signal::derive(move || vec![(on.get(), 0)]), Callback::new(move |_| children()))
}

/// Like `Show`, for a value that may be absent. The children last for as long as there is one.
#[component]
pub fn Present<T: Value, V: IntoView + 'static>(
    #[prop(into)] value: Signal<Option<T>>,
    #[prop(optional, into)] fallback: ViewFn,
    children: impl Fn(Memo<T>) -> V + Send + Sync + 'static,
) -> impl IntoView {
    let is_there = Memo::new(move |_| value.read().is_some());
    let child = move |_| match value.get_untracked() {
        Some(first) => children(latest(first, move || value.get())).into_any(),
        None => fallback.run(),
    };
    by_key(Signal::derive(move || vec![(String::new(), is_there.get().into())]), Callback::new(child))
}

/// `Present`, for a value that holds indexes.
#[component]
pub fn Found<T: Send + Sync + 'static, V: IntoView + 'static>(
    #[prop(into)] value: Signal<Option<Bound<T>>>,
    #[prop(optional, into)] fallback: ViewFn,
    children: impl Fn(Derived<T>) -> V + Send + Sync + 'static,
) -> impl IntoView {
    view! { <Present value fallback children=move |bound| children(bound.into()) /> }
}

/// `Show`, compiled once for all of its uses.
#[component]
pub fn When(
    #[prop(into)] holds: Signal<bool>,
    #[prop(optional, into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    let holds = Memo::new(move |_| holds.get());
    let child = move |_| if holds.get_untracked() { children() } else { fallback.run() };
    by_key(Signal::derive(move || vec![(String::new(), holds.get().into())]), Callback::new(child))
}

/// True from the first time that the condition is, so that nothing vanishes from under the user.
pub fn ever(condition: impl Fn() -> bool + Send + Sync + 'static) -> Memo<bool> {
    Memo::new(move |was: Option<&bool>| was == Some(&true) || condition())
}
