//! Asks our server for news, while the tab is visible.

use super::jobs::Jobs;
use super::kept::{Kept, KeptSnapshot, KeptTasks};
use super::server::{Known, Response, ServerFault, fetch, go_to_login};
use super::store::{Contents, Data, Held};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::source::Source;
use queries::tab::address;

use model::moment::{Moment, TypedTime};

use model::status::Status;
use std::sync::Arc;
use std::time::Duration;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{BroadcastChannel, MessageEvent};

const INTERVAL: Duration = Duration::from_secs(2);
/// The server answers within a second whatever its master does, so a longer silence is its own.
const PATIENCE: Duration = Duration::from_secs(6);

/// What tabs tell each other. They share a cookie, and a hidden one would not notice that it has changed.
const SIGNED_IN: &str = "signed in";
const SIGNED_OUT: &str = "signed out";

#[derive(Clone, Copy)]
pub struct Polling {
    data: Data,
    pub fault: RwSignal<Option<ServerFault>>,
    state: StoredValue<State>,
    other_tabs: StoredValue<Option<BroadcastChannel>, LocalStorage>,
}

#[derive(Default)]
struct State {
    is_busy: bool,
    is_due: bool,
    /// The queries on screen that need the tasks. With any, a new snapshot is shown only once its tasks are here too.
    task_lists: usize,
    /// The past moments that are on screen, or are compared with it.
    past: Vec<Moment>,
    /// Whose view this tab holds, once the server has said.
    user: Option<Option<String>>,
}

impl Polling {
    pub fn new(data: Data) -> Self {
        Self {
            data,
            fault: RwSignal::new(None),
            state: StoredValue::default(),
            other_tabs: StoredValue::new_local(None),
        }
    }

    pub fn start(self, jobs: Jobs) {
        self.refresh();
        let tick = move || {
            // A new snapshot would start the page's long work again, which might then never end.
            let is_busy = self.state.read_value().is_busy || untrack(|| jobs.progress()).is_some();
            if !document().hidden() && self.data.source.get_untracked() != Source::Dropped && !is_busy {
                self.refresh();
            }
        };
        set_interval(tick, INTERVAL);
        window_event_listener(ev::visibilitychange, move |_| {
            if !document().hidden() {
                self.refresh();
            }
        });
        self.listen_to_other_tabs();
    }

    fn listen_to_other_tabs(self) {
        let Ok(channel) = BroadcastChannel::new("offerscope") else { return };
        let hear = Closure::<dyn Fn(MessageEvent)>::new(move |message: MessageEvent| {
            if message.data() == SIGNED_OUT { self.data.forget_all() } else { self.refresh() }
        });
        channel.set_onmessage(Some(hear.into_js_value().unchecked_ref()));
        self.other_tabs.set_value(Some(channel));
    }

    fn tell_other_tabs(self, news: &str) {
        if let Some(channel) = &*self.other_tabs.read_value() {
            let _ = channel.post_message(&news.into());
        }
    }

    pub fn note_signing_out(self) {
        self.tell_other_tabs(SIGNED_OUT);
    }

    /// Until the current owner is cleaned up.
    pub(super) fn want_tasks(self, are_here: bool) {
        self.state.write_value().task_lists += 1;
        on_cleanup(move || self.state.write_value().task_lists -= 1);
        if !are_here {
            self.refresh();
        }
    }

    /// The same for a past moment.
    pub(super) fn want_past(self, moment: Moment, is_here: bool) {
        self.state.write_value().past.push(moment);
        on_cleanup(move || {
            let past = &mut self.state.write_value().past;
            past.iter().position(|&one| one == moment).map(|place| past.remove(place));
        });
        if !is_here {
            self.refresh();
        }
    }

    fn refresh(self) {
        self.state.write_value().is_due = true;
        if std::mem::replace(&mut self.state.write_value().is_busy, true) {
            return;
        }
        spawn_local(async move {
            while std::mem::take(&mut self.state.write_value().is_due) {
                let alarm = set_timeout_with_handle(move || self.fault.set(Some(ServerFault::Slow)), PATIENCE);
                let fault = self.poll_all().await.err();
                alarm.iter().for_each(TimeoutHandle::clear);
                self.note(fault);
            }
            self.state.write_value().is_busy = false;
        });
    }

    fn note(self, fault: Option<ServerFault>) {
        match fault {
            Some(ServerFault::WantsLogin) => {
                let user = untrack(|| self.data.status_of(self.data.main)).and_then(|status| status.user);
                crate::host::leaving("Your session has ended. Sign in again to go back to where you were.", user);
                self.data.forget_all();
                go_to_login();
            }
            Some(ServerFault::OtherUser) => {
                self.data.forget_all();
                let _ = window().location().reload();
            }
            Some(ServerFault::Upgraded) => _ = window().location().reload(),
            _ if fault != *self.fault.read_untracked() => self.fault.set(fault),
            _ => {}
        }
    }

    /// Other moments never change, so each is fetched only until it is whole.
    async fn poll_all(self) -> Result<(), ServerFault> {
        let past = self.state.read_value().past.clone();
        for &moment in &past {
            // The last read gains a next one. A time such as 15m would come to mean another read.
            let is_last =
                self.data.held(Source::Server(moment)).status.neighbours.is_some_and(|one| one.next.is_none());
            if !self.is_whole(moment) || (is_last && matches!(moment, Moment::Past(TypedTime::At(_)))) {
                self.poll(moment).await?;
            }
        }
        self.data.forget_past_except(&past);
        self.poll(Moment::Latest).await?;
        for moment in self.data.held(self.data.main).status.other_moments {
            if !self.is_whole(moment) {
                self.poll(moment).await?;
            }
        }
        Ok(())
    }

    fn is_whole(self, moment: Moment) -> bool {
        let contents = self.data.held(Source::Server(moment)).contents;
        contents.is_some_and(|contents| contents.tasks.is_some() || !self.wants_tasks())
    }

    fn wants_tasks(self) -> bool {
        self.state.read_value().task_lists > 0
    }

    async fn poll(self, moment: Moment) -> Result<(), ServerFault> {
        let source = Source::Server(moment);
        let Held { contents: known, etag, .. } = self.data.held(source);
        let response = fetch(&address::cluster(moment), etag.as_deref().map_or(Known::Nothing, Known::Latest)).await?;
        let status = response.status()?;
        self.check_user(&status)?;
        let unchanged = known.clone().filter(|_| response.is_unchanged());
        if unchanged.is_none() && !response.is_new() {
            self.state.write_value().is_due |= response.is_pending();
            // A server that has restarted has nothing yet. What we hold is then as old as it was.
            if known.is_some() {
                return Err(status.fault.map_or(ServerFault::Restarted, ServerFault::Reported));
            }
            self.data.hold(source, Held { status, ..Held::default() });
            return Ok(());
        }
        // They are asked for before the cluster is downloaded, so that the server has no time to move on to another.
        let lacks_tasks = self.wants_tasks() && unchanged.as_ref().is_none_or(|known| known.tasks.is_none());
        let old_tasks = known.as_ref().and_then(|known| known.tasks.clone());
        let has = etag.as_deref().filter(|_| old_tasks.is_some()).map_or(Known::Nothing, Known::Earlier);
        let tasks = if lacks_tasks { Some(fetch(&address::tasks(moment), has).await?) } else { None };
        let (mut contents, etag) = match unchanged {
            Some(known) => (with_clock(known, &status), etag),
            None => {
                let old = known.as_ref().map(|known| &*known.snapshot.bytes);
                (cluster_in(&self.whole(source, &response, old, response.buffer()).await?, &status)?, response.etag())
            }
        };
        if let Some(tasks) = tasks {
            if !tasks.is_new() && !tasks.is_pending() {
                return Err(ServerFault::Reported(format!(
                    "the tasks could not be fetched, because {}",
                    tasks.refusal()
                )));
            }
            if tasks.is_pending() || tasks.etag() != etag {
                self.state.write_value().is_due = true;
                return Ok(());
            }
            contents.tasks = Some(Arc::new(KeptTasks::new(
                &self.whole(source, &tasks, old_tasks.as_ref().map(|old| &old.bytes), tasks.blob()).await?,
            )));
        }
        self.data.hold(source, Held { contents: Some(contents), status, etag });
        Ok(())
    }

    /// `sent` is the response's own bytes, for when it is no patch. After a patch that does not fit, the next poll asks
    /// for everything.
    async fn whole(
        self,
        source: Source,
        response: &Response,
        old: Option<&Kept>,
        sent: impl Future<Output = Result<JsValue, ServerFault>>,
    ) -> Result<JsValue, ServerFault> {
        let Some(old) = old.filter(|_| response.is_patch()) else { return sent.await };
        let new = response.patching(&old.read().await?).await.inspect_err(|_| self.data.forget_etag(source))?;
        Ok(js_sys::Uint8Array::from(&new[..]).buffer().into())
    }

    fn check_user(self, status: &Status) -> Result<(), ServerFault> {
        let earlier = self.state.read_value().user.clone();
        match earlier {
            Some(user) if user != status.user => return Err(ServerFault::OtherUser),
            Some(_) => {}
            None => {
                self.state.write_value().user = Some(status.user.clone());
                if status.user.is_some() {
                    self.tell_other_tabs(SIGNED_IN);
                }
            }
        }
        Ok(())
    }
}

fn cluster_in(bytes: &JsValue, status: &Status) -> Result<Contents, ServerFault> {
    let snapshot = KeptSnapshot::decode(bytes, status.read_at).ok_or(ServerFault::Damaged)?;
    Ok(Contents { snapshot: Arc::new(snapshot), tasks: None })
}

/// An unchanged cluster is drawn again every few seconds at most, for times such as "no offer for 30 s".
fn with_clock(contents: Contents, status: &Status) -> Contents {
    let tick = |time: Option<i64>| time.map(|time| time / 10_000);
    if tick(contents.snapshot.read_at) == tick(status.read_at) {
        return contents;
    }
    Contents { snapshot: Arc::new(contents.snapshot.at(status.read_at)), ..contents }
}
