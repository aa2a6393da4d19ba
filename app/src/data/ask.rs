//! The one way for a page to ask for what is not at hand.

use super::jobs::Jobs;
use super::polling::Polling;
use super::store::{Data, use_data};
use super::unanswered::Unanswered;
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::page_text::PageText;
use model::cluster::Timestamp;
use model::words::sentence;
use std::time::Duration;

/// How a query is put to whoever answers it.
pub trait Ask: Clone + PartialEq + Send + Sync + 'static {
    type Answer: Clone + PartialEq + Send + Sync + 'static;

    /// How long the answer to the last question may stay, rather than flash a gap where the next will be.
    const GRACE: Duration = Duration::ZERO;

    /// If so, the last answer stays until the next has come.
    fn is_same_question(&self, earlier: &Self) -> bool {
        self == earlier
    }

    /// It is asked again whenever this changes.
    fn round(&self, _: Tab) -> Round {
        Round::default()
    }

    /// `None` if it must wait for another round. Dropping the future abandons the work.
    fn ask(self, tab: Tab) -> Option<Asked<Self::Answer>>;
}

pub type Asked<A> = LocalBoxFuture<'static, Result<A, Unanswered>>;

#[derive(Clone, Copy)]
pub struct Tab {
    pub data: Data,
    pub jobs: Jobs,
    pub polling: Polling,
}

/// What an answer rests on.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Round {
    /// The numbers under which the bytes of a cluster and of its tasks are kept.
    pub cluster: Option<u32>,
    pub tasks: Option<u32>,
    pub read_at: Option<Timestamp>,
    pub has_history: bool,
    pub tick: u32,
}

pub struct Answered<A: 'static> {
    latest: RwSignal<Option<Result<A, Unanswered>>>,
    /// The latest is the answer to an earlier question.
    is_outdated: RwSignal<bool>,
    is_under_way: RwSignal<bool>,
    /// The latest has stayed through an outage of the server.
    is_silent: RwSignal<bool>,
    /// How often it has been.
    settled: StoredValue<u32>,
}

/// Asks whenever the query changes, and abandons the work when it changes again or the page goes. A refresh lets the
/// work under way end first, so that slow work is not starved.
pub fn use_answer<Q: Ask>(query: impl Fn() -> Option<Q> + Send + Sync + 'static) -> Answered<Q::Answer> {
    keep_asking(Box::new(query))
}

/// Boxed, so that this is compiled once for each type of query and not for each use.
fn keep_asking<Q: Ask>(query: Box<dyn Fn() -> Option<Q> + Send + Sync>) -> Answered<Q::Answer> {
    let tab = Tab { data: use_data(), jobs: expect_context(), polling: expect_context() };
    let answered = Answered {
        latest: RwSignal::new(None),
        is_outdated: RwSignal::new(false),
        is_under_way: RwSignal::new(false),
        is_silent: RwSignal::new(false),
        settled: StoredValue::new(0),
    };
    let query = Memo::new(move |_| query());
    // One memo for both. An effect that read `query` and a memo of it would miss its changes.
    let asking = Memo::new(move |last: Option<&(Option<Q>, Round)>| {
        let (query, is_under_way) = (query.get(), answered.is_under_way.get());
        let now = query.as_ref().map(|query| query.round(tab)).unwrap_or_default();
        let round = last.filter(|(earlier, _)| is_under_way && *earlier == query).map_or(now, |&(_, round)| round);
        (query, round)
    });
    // A render effect runs at once, so quick work is done before the first frame.
    let effect = RenderEffect::new(move |earlier: Option<Option<Q>>| {
        let (asked, _) = asking.get();
        let is_same = asked.as_ref().zip(earlier.flatten()).is_some_and(|(now, then)| now.is_same_question(&then));
        untrack(|| match asked.clone() {
            Some(query) => answered.follow(query.ask(tab), is_same, Q::GRACE),
            None => answered.settle(None),
        });
        asked
    });
    StoredValue::new_local(effect);
    answered
}

fn update<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if signal.try_with_untracked(|old| *old != value) == Some(true) {
        signal.set(value);
    }
}

impl<A: Clone + PartialEq + Send + Sync> Answered<A> {
    /// To the present question.
    pub fn get(self) -> Option<A> {
        self.latest().filter(|_| !self.is_outdated.get())
    }

    /// Even to an earlier question, for a list that is not to go blank at each key.
    pub fn latest(self) -> Option<A> {
        self.latest.get()?.ok()
    }

    /// Why the present question has no answer. It is empty if there is one, or may yet be.
    pub fn refusal(self) -> PageText {
        match &*self.latest.read() {
            Some(Err(why)) if !self.is_outdated.get() => sentence(&why.to_string()).into(),
            _ => PageText::default(),
        }
    }

    /// The present question has had neither an answer nor a refusal.
    pub fn is_awaited(self) -> bool {
        self.latest.read().is_none() || self.is_outdated.get()
    }

    pub fn is_silent(self) -> bool {
        self.is_silent.get()
    }

    pub fn is_under_way(self) -> bool {
        self.is_under_way.get_untracked()
    }

    /// Until the current owner is cleaned up.
    fn follow(self, mut asked: Option<Asked<A>>, is_same_question: bool, grace: Duration) {
        if let Some(result) = asked.as_mut().and_then(FutureExt::now_or_never) {
            return self.settle(Some(result));
        }
        update(self.is_under_way, asked.is_some());
        if !is_same_question {
            self.outdate_after(grace);
        }
        let Some((asked, handle)) = asked.map(abortable) else { return };
        on_cleanup(move || handle.abort());
        spawn_local(async move {
            let Ok(result) = asked.await else { return };

            // Through an outage of the server, a banner says that the page shows the last good data.
            let stays = matches!(&result, Err(Unanswered::Server(fault)) if fault.is_outage())
                && self.latest.try_with_untracked(Option::is_some) == Some(true)
                && self.is_outdated.try_get_untracked() == Some(false);
            update(self.is_silent, stays);
            if stays { update(self.is_under_way, false) } else { self.settle(Some(result)) }
        });
    }

    /// Unless an answer comes first.
    fn outdate_after(self, grace: Duration) {
        if grace.is_zero() {
            return update(self.is_outdated, true);
        }
        let settled = self.settled.get_value();
        let outdate = move || {
            if self.settled.try_get_value() == Some(settled) {
                update(self.is_outdated, true);
            }
        };
        set_timeout(outdate, grace);
    }

    fn settle(self, result: Option<Result<A, Unanswered>>) {
        self.settled.try_update_value(|times| *times += 1);
        update(self.latest, result);
        update(self.is_outdated, false);
        update(self.is_under_way, false);
    }
}

impl<A> Clone for Answered<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Answered<A> {}

impl<A: Clone + PartialEq + Send + Sync> From<Answered<A>> for Signal<Option<A>> {
    fn from(answered: Answered<A>) -> Self {
        Self::derive(move || answered.get())
    }
}
