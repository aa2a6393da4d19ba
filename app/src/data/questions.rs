//! Questions about tasks. The server answers them, or the tab itself if it holds a file.

use super::server::{ServerFault, fetch};
use super::store::{Data, use_data};
use crate::host;
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::source::{Fetch, Source};
use model::status::Moment;
use model::tasks::{Question, Reply, answer};
use model::wire::from_bytes;
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Asker(Data);

impl Asker {
    pub fn new() -> Self {
        Self(use_data())
    }

    pub async fn ask(self, question: Question) -> Reply {
        if let Source::Server(moment) = self.0.source.get_untracked() {
            let failed = |fault| Reply::Refused(format!("the offerscope server cannot tell, as {fault}"));
            return ask_server(question, moment).await.unwrap_or_else(failed);
        }
        match self.0.contents.get_untracked().and_then(|contents| Some((contents.snapshot, contents.tasks?))) {
            Some((snapshot, tasks)) => answer(&snapshot.cluster, &tasks, &question),
            None => Reply::Refused("this source has no tasks".to_owned()),
        }
    }

    /// Where the file that a question is about can be downloaded.
    pub fn address_of_file(question: Question) -> String {
        host::base().unwrap_or_default() + &Fetch::File(question).address(Moment::Latest)
    }
}

async fn ask_server(question: Question, moment: Moment) -> Result<Reply, ServerFault> {
    let reply = fetch(Fetch::Answer(question), moment, None).await?;
    from_bytes(&reply.body_if_new().await?).ok_or(ServerFault::Damaged)
}

/// Asks whenever the question or the snapshot changes, and also `every` so often. The last reply stays until the next
/// has come, and only one question is under way at a time.
pub fn use_answer(
    question: impl Fn() -> Option<Question> + Send + Sync + 'static,
    every: Option<Duration>,
) -> Signal<Option<(Question, Reply)>> {
    let (asker, question, latest) = (Asker::new(), Memo::new(move |_| question()), RwSignal::new(None));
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
                let news = Some((asked.clone(), asker.ask(asked).await));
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
