//! Questions about tasks and about the past. The server answers them, or the tab itself if it holds a file.

use super::server::{ServerFault, fetch};
use super::store::{Data, use_data};
use crate::host;
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::source::{Fetch, Source};
use model::history::{Inquiry, Outcome};
use model::moment::Moment;
use model::status::Origin;
use model::tasks::{Question, Reply, answer};
use model::wire::from_bytes;
use serde::de::DeserializeOwned;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Asker(Data);

impl Asker {
    pub fn new() -> Self {
        Self(use_data())
    }

    pub async fn ask(self, question: Question) -> Reply {
        self.try_asking(question).await.unwrap_or_else(|fault| Reply::Refused(failed(&fault)))
    }

    async fn try_asking(self, question: Question) -> Result<Reply, ServerFault> {
        if let Source::Server(moment) = self.0.source.get_untracked() {
            return ask_server(Fetch::Answer(question), moment).await;
        }
        Ok(match self.0.contents.get_untracked().and_then(|contents| Some((contents.snapshot, contents.tasks?))) {
            Some((snapshot, tasks)) => answer(&snapshot.cluster, &tasks, &question),
            None => Reply::Refused("this source has no tasks".to_owned()),
        })
    }

    async fn recall(self, inquiry: Inquiry) -> Result<Outcome, ServerFault> {
        if self.0.main == Source::Embedded {
            let answer = self.0.timeline.read_value().as_ref().map(|timeline| timeline.answer(&inquiry));
            return Ok(answer.unwrap_or_else(|| Outcome::Refused("this file has no history".to_owned())));
        }
        ask_server(Fetch::History(inquiry), Moment::Latest).await
    }

    /// Where the file that a question is about can be downloaded.
    pub fn address_of_file(question: Question) -> String {
        host::base().unwrap_or_default() + &Fetch::File(question).address(Moment::Latest)
    }
}

fn failed(fault: &ServerFault) -> String {
    format!("the request to the offerscope server failed, because {fault}")
}

async fn ask_server<T: DeserializeOwned>(what: Fetch, moment: Moment) -> Result<T, ServerFault> {
    let reply = fetch(what, moment, None).await?;
    from_bytes(&reply.body_if_new().await?).ok_or(ServerFault::Damaged)
}

/// Like [`use_answer`], but the answer about one thing is never shown for the next.
pub fn use_own_answer(
    question: impl Fn() -> Question + Send + Sync + 'static,
    every: Option<Duration>,
) -> Memo<Option<Reply>> {
    let question = Memo::new(move |_| question());
    let latest = use_answer(move || Some(question.get()), every);
    Memo::new(move |_| latest.get().filter(|(asked, _)| *asked == *question.read()).map(|(_, reply)| reply))
}

pub fn use_answer(
    question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    every: Option<Duration>,
) -> Signal<Option<(Question, Reply)>> {
    keep_asking(Memo::new(move |_| question()), every, Asker::try_asking, Reply::Refused)
}

/// Nothing is asked of a source that has no history.
pub fn use_history(
    inquiry: impl Fn() -> Option<Inquiry> + Send + Sync + 'static,
) -> Signal<Option<(Inquiry, Outcome)>> {
    /// A read is recorded a moment after it is shown.
    const EVERY: Duration = Duration::from_secs(4);
    let data = use_data();
    let inquiry = Memo::new(move |_| inquiry().filter(|_| data.status.read().has_history));
    let is_growing = data.origin.get_untracked() == Origin::Live && !data.source.get_untracked().is_past();
    keep_asking(inquiry, is_growing.then_some(EVERY), Asker::recall, Outcome::Refused)
}

/// Asks whenever the question or the snapshot changes, and also `every` so often. The last reply stays until the next
/// has come, and through an outage of the server. Only one question is under way at a time.
fn keep_asking<Q, R, F>(
    question: Memo<Option<Q>>,
    every: Option<Duration>,
    put: fn(Asker, Q) -> F,
    refusal: fn(String) -> R,
) -> Signal<Option<(Q, R)>>
where
    Q: Clone + PartialEq + Send + Sync + 'static,
    R: PartialEq + Send + Sync + 'static,
    F: Future<Output = Result<R, ServerFault>> + 'static,
{
    let (asker, latest) = (Asker::new(), RwSignal::new(None));
    let (is_busy, is_due) = (StoredValue::new(false), StoredValue::new(false));
    let ask = move || {
        is_due.set_value(true);
        if std::mem::replace(&mut *is_busy.write_value(), true) {
            return;
        }
        spawn_local(async move {
            // Each of these is gone once the page is.
            while is_due.try_update_value(std::mem::take) == Some(true) {
                let Some(asked) = question.try_get_untracked().flatten() else { continue };
                let reply = put(asker, asked.clone()).await;
                let is_answered = latest.try_with_untracked(|latest: &Option<(Q, R)>| {
                    latest.as_ref().is_some_and(|(last, _)| *last == asked)
                });
                if is_answered == Some(true) && reply.as_ref().is_err_and(ServerFault::is_outage) {
                    continue;
                }
                let news = Some((asked, reply.unwrap_or_else(|fault| refusal(failed(&fault)))));
                if latest.try_with_untracked(|latest| *latest != news) == Some(true) {
                    latest.set(news);
                }
            }
            is_busy.try_set_value(false);
        });
    };
    Effect::new(move || {
        asker.0.contents.track();
        question.track();
        ask();
    });
    let tick = move || {
        if !document().hidden() {
            ask();
        }
    };
    if let Some(Ok(timer)) = every.map(|every| set_interval_with_handle(tick, every)) {
        on_cleanup(move || timer.clear());
    }
    latest.into()
}
