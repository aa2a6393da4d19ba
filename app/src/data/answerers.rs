//! Who answers each sort of query: the server, the worker, or the page itself.

use super::ask::{Answered, Ask, Asked, Round, Tab};
use super::derived::{Bound, Derived};
use super::kept::{KeptSnapshot, KeptTasks};
use super::server::{Known, ServerFault, fetch};
use super::shown::use_snapshot;
use super::store::Contents;
use super::unanswered::Unanswered;
use super::worker::ask_worker;
use futures_util::FutureExt;
use futures_util::future::ready;
use leptos::prelude::*;
use logic::source::Source;
use model::cluster::Workload;
use model::moment::Moment;
use model::snapshot::Snapshot;
use model::status::Origin;
use model::wire::from_bytes;
use queries::tab::address;
use queries::tab::server::{self, About, ServerQuery};
use queries::tab::worker::{Compare, Comparison, Prepare, WorkerQuery};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// A read is recorded a moment after it is shown.
const HISTORY_EVERY_S: u32 = 4;

/// The bytes of an answer, after their tag.
type Tagged = Rc<(String, Vec<u8>)>;

thread_local! {
    /// To each sort of question, so that the server need send only what has changed.
    static LAST_ANSWERS: RefCell<HashMap<&'static str, Tagged>> = RefCell::default();
}

impl<Q: ServerQuery> Ask for Q {
    type Answer = Arc<Q::Answer>;

    fn round(&self, Tab { data, .. }: Tab) -> Round {
        let is_growing = || data.origin.get() == Origin::Live && !data.source.get().is_past();
        let every = match Q::ABOUT {
            About::Tasks(_) => None,
            // A history that has just begun changes from one read to the next.
            About::Sums => {
                return Round {
                    tick: if is_growing() {
                        (data.seconds_visible() / 10).min(6) + data.seconds_visible() / 60
                    } else {
                        0
                    },
                    ..Round::default()
                };
            }
            About::History(_) => is_growing().then_some(HISTORY_EVERY_S),
            About::Live { every } => every,
        };
        let tick = every.map_or(0, |every| data.seconds_visible() / every);
        Round { has_history: data.status.read().has_history, tick, ..round_of(data.contents.get()) }
    }

    fn ask(self, Tab { data, .. }: Tab) -> Option<Asked<Self::Answer>> {
        let refused = |why: &str| Some(ready(Err(Unanswered::Refused(why.to_owned()))).boxed_local());
        match (Q::ABOUT, data.source.get()) {
            (About::History(_), _) if !data.status.read().has_history => None,
            (About::History(answer), _) if data.main == Source::Embedded => match &*data.timeline.read_value() {
                Some(whole) => Some(ready(Ok(Arc::new(answer(&self, whole)))).boxed_local()),
                None => refused("this file has no history"),
            },
            (About::History(_) | About::Sums, _) => Some(ask_server(self, Moment::Latest).boxed_local()),
            (_, Source::Server(moment)) => Some(ask_server(self, moment).boxed_local()),
            (About::Live { .. }, _) => refused("a saved source has no master or agents to ask"),
            (About::Tasks(answer), _) => {
                let Contents { snapshot, tasks } = data.contents.get()?;
                let Some(tasks) = tasks else { return refused("this source has no tasks") };
                let work = async move {
                    answer(&self, &snapshot.cluster, &*tasks.decoded().await?).map_err(Unanswered::Refused)
                };
                Some(work.map(|answer| answer.map(Arc::new)).boxed_local())
            }
        }
    }
}

async fn ask_server<Q: ServerQuery>(query: Q, moment: Moment) -> Result<Arc<Q::Answer>, Unanswered> {
    let last = LAST_ANSWERS.with_borrow(|all| all.get(Q::NAME).cloned());
    let response =
        fetch(&address::answer(&query, moment), last.as_deref().map_or(Known::Nothing, |(tag, _)| Known::Earlier(tag)))
            .await?;
    let bytes = match last.as_deref().filter(|_| response.is_patch()) {
        Some((_, old)) => response.patching(old).await,
        None => response.body_if_new().await,
    };
    let answer = bytes.as_ref().ok().and_then(|bytes| from_bytes::<server::Answered<Q>>(bytes));
    LAST_ANSWERS.with_borrow_mut(|all| all.remove(Q::NAME));
    let (bytes, answer) = (bytes?, answer.ok_or(ServerFault::Damaged)?);
    LAST_ANSWERS.with_borrow_mut(|all| all.extend(response.etag().map(|tag| (Q::NAME, Rc::new((tag, bytes))))));
    answer.map(Arc::new).map_err(Unanswered::Refused)
}

fn round_of(contents: Option<Contents>) -> Round {
    contents.map_or_else(Round::default, |Contents { snapshot, tasks }| Round {
        cluster: Some(snapshot.bytes.number()),
        tasks: tasks.map(|tasks| tasks.bytes.number()),
        read_at: snapshot.read_at,
        ..Round::default()
    })
}

/// A query about one snapshot. It and its answer may hold indexes, and so are each [`Bound`] to that snapshot.
pub trait AskAbout: Send + Sync + 'static {
    type Answer: Send + Sync;

    /// They are then fetched first, and with each refresh.
    fn needs_tasks(&self, _: &Snapshot) -> bool {
        false
    }

    /// What can be done while they come.
    fn prepare(&self, _: &Arc<KeptSnapshot>) {}

    fn ask(
        self: Arc<Self>,
        read: Arc<KeptSnapshot>,
        tasks: Option<Arc<KeptTasks>>,
        tab: Tab,
    ) -> Asked<Arc<Self::Answer>>;
}

impl<Q: AskAbout> Ask for Bound<Q> {
    type Answer = Bound<Q::Answer>;

    const GRACE: Duration = Duration::from_millis(200);

    fn is_same_question(&self, earlier: &Self) -> bool {
        self == earlier || !Arc::ptr_eq(self.read(), earlier.read())
    }

    fn round(&self, tab: Tab) -> Round {
        let needs_tasks = self.value().needs_tasks(self.read());
        Round { tasks: needs_tasks.then(|| round_of(tab.data.contents.get()).tasks).flatten(), ..Round::default() }
    }

    fn ask(self, tab: Tab) -> Option<Asked<Self::Answer>> {
        let (read, query, mut tasks) = (self.read().clone(), self.value().clone(), None);
        if query.needs_tasks(&read) {
            let shown = tab.data.contents.get()?;
            tab.polling.want_tasks(shown.tasks.is_some());
            tasks = shown.tasks.filter(|_| Arc::ptr_eq(&shown.snapshot.bytes, &read.bytes));
            if tasks.is_none() {
                query.prepare(&read);
                return None;
            }
        }
        Some(query.ask(read.clone(), tasks, tab).map(|answer| Ok(Bound::new(read, answer?))).boxed_local())
    }
}

impl<Q: WorkerQuery> AskAbout for Q {
    type Answer = Q::Answer;

    fn needs_tasks(&self, snapshot: &Snapshot) -> bool {
        WorkerQuery::needs_tasks(self, snapshot)
    }

    fn prepare(&self, read: &Arc<KeptSnapshot>) {
        let preparing = ask_worker(&Prepare, [read, read].map(Arc::clone), None, None);
        leptos::task::spawn_local(preparing.map(drop));
    }

    fn ask(self: Arc<Self>, read: Arc<KeptSnapshot>, tasks: Option<Arc<KeptTasks>>, tab: Tab) -> Asked<Arc<Q::Answer>> {
        ask_worker(&*self, [read.clone(), read], tasks, Some(tab.jobs))
    }
}

/// What has changed since this earlier read.
pub struct CompareWith(pub Arc<KeptSnapshot>);

impl AskAbout for CompareWith {
    type Answer = Comparison;

    fn ask(self: Arc<Self>, read: Arc<KeptSnapshot>, _: Option<Arc<KeptTasks>>, tab: Tab) -> Asked<Arc<Comparison>> {
        ask_worker(&Compare, [read, self.0.clone()], None, Some(tab.jobs))
    }
}

pub struct AllTasks;

impl AskAbout for AllTasks {
    type Answer = Workload;

    fn needs_tasks(&self, _: &Snapshot) -> bool {
        true
    }

    fn ask(self: Arc<Self>, _: Arc<KeptSnapshot>, tasks: Option<Arc<KeptTasks>>, _: Tab) -> Asked<Arc<Workload>> {
        async move { tasks.ok_or(ServerFault::Damaged)?.decoded().await }.boxed_local()
    }
}

impl<T: Send + Sync> Answered<Bound<T>> {
    /// With its own snapshot, or else nothing with the snapshot on screen.
    pub fn or_nothing(self) -> Derived<Option<Arc<T>>> {
        let (shown, latest) = (use_snapshot(), Memo::new(move |_| self.latest()));
        let bound = Memo::new(move |_| match latest.get() {
            Some(answer) => Bound::new(answer.read().clone(), Arc::new(Some(answer.value().clone()))),
            None => Bound::new(shown.bound().read().clone(), Arc::new(None)),
        });
        bound.into()
    }
}

/// Another read than the latest. A past one is kept at hand for as long as it is asked for.
#[derive(Clone, Copy, PartialEq)]
pub struct ReadOf(pub Source);

impl Ask for ReadOf {
    type Answer = Contents;

    fn round(&self, tab: Tab) -> Round {
        round_of(tab.data.contents_of(self.0))
    }

    fn ask(self, Tab { data, polling, .. }: Tab) -> Option<Asked<Contents>> {
        let contents = data.contents_of(self.0);
        if let (Source::Server(moment @ Moment::Past(_)), false) = (self.0, data.main == Source::Embedded) {
            polling.want_past(moment, contents.is_some());
        }
        Some(ready(Ok(contents?)).boxed_local())
    }
}
