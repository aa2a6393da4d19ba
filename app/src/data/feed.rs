//! Asks our server for news, while the tab is visible.

use super::{Data, Errand, Loaded, Saved};
use crate::host;
use gloo_net::http::{Request, Response};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::status::{Origin, Status};
use std::time::Duration;
use web_sys::AbortSignal;

const INTERVAL: Duration = Duration::from_secs(2);
/// The server answers within a second whatever its master does, so a longer silence is its own.
const PATIENCE: Duration = Duration::from_secs(6);
const DEADLINE_MS: u32 = 120_000;

#[derive(Default)]
pub(super) struct Polling {
    is_busy: bool,
    is_due: bool,
    /// The page on screen lists tasks, so a new snapshot is shown only once its tasks are here too.
    wants_tasks: bool,
}

impl Data {
    pub(super) fn follow_server(self) {
        self.refresh();
        let look = move || {
            // A new snapshot would start the page's long work again, which might then never end.
            let is_busy = self.polling.read_value().is_busy || self.progress.read_untracked().is_some();
            if !document().hidden() && self.dropped.read_untracked().is_none() && !is_busy {
                self.refresh();
            }
        };
        set_interval(look, INTERVAL);
        window_event_listener(ev::visibilitychange, move |_| look());
    }

    pub fn want_tasks(self, wanted: bool) {
        self.polling.write_value().wants_tasks = wanted;
        let are_here = || self.current.read_untracked().as_ref().is_none_or(|one| one.tasks.get().is_some());
        if wanted && !are_here() {
            self.refresh();
        }
    }

    fn refresh(self) {
        let mut polling = self.polling.write_value();
        polling.is_due = true;
        if std::mem::replace(&mut polling.is_busy, true) {
            return;
        }
        drop(polling);
        spawn_local(async move {
            while std::mem::take(&mut self.polling.write_value().is_due) {
                let give_up_hope = move || self.unreachable.set(Some("it is slow to answer".to_owned()));
                let alarm = set_timeout_with_handle(give_up_hope, PATIENCE);
                let fault = self.poll().await.err();
                alarm.iter().for_each(TimeoutHandle::clear);
                if fault != *self.unreachable.read_untracked() {
                    self.unreachable.set(fault);
                }
            }
            self.polling.write_value().is_busy = false;
        });
    }

    async fn poll(self) -> Result<(), String> {
        let known = self.main.get_untracked();
        let reply = get("cluster", known.as_ref().map(|known| &*known.etag)).await?;
        let status = status_of(&reply)?;
        let is_demo = status.origin == Origin::Demo;
        let lacks_tasks = match reply.status() {
            200 => true,
            code => code == 304 && known.as_ref().is_some_and(|known| known.tasks.get().is_none()),
        };
        // Asked for before the cluster is downloaded, so that the server has no time to move on to another.
        let tasks =
            if lacks_tasks && self.polling.read_value().wants_tasks { Some(get("tasks", None).await?) } else { None };
        let loaded = match (reply.status(), &known) {
            (200, _) => Loaded::new(&body(&reply).await?, etag_of(&reply))?,
            (304, Some(known)) => known.clone(),
            (code, _) => {
                // The server holds each of these for a while, and answers as soon as its first read ends.
                self.polling.write_value().is_due |= code == 202;
                // A server that has restarted has nothing yet. What we hold is then as old as it was.
                match known {
                    Some(_) => return Err(status.fault.unwrap_or("it is reading the master again".to_owned())),
                    None => self.hear(status),
                }
                return Ok(());
            }
        };
        if let Some(tasks) = tasks {
            if etag_of(&tasks) != loaded.etag {
                self.polling.write_value().is_due = tasks.ok();
                return Ok(());
            }
            loaded.add_tasks(&body(&tasks).await?)?;
            self.tasks_came.notify();
        }
        self.hear(status);
        if reply.status() == 200 {
            self.show(loaded);
        }
        if is_demo && self.sequel.read_untracked().is_none() {
            self.sequel.set(Some(sequel().await?));
        }
        Ok(())
    }

    pub fn save_snapshot(self, anonymous: bool) {
        self.errand.set(Some(Errand::Running("Saving the snapshot…")));
        let is_sequel = self.shows_sequel.get_untracked();
        let options =
            [(anonymous, "anonymize=1&"), (is_sequel, "sequel=1")].map(|(on, text)| if on { text } else { "" });
        spawn_local(async move {
            let save = async {
                let path = format!("snapshot?{}", options.concat());
                let mut reply = get(&path, None).await?;
                // The master is read for it, and that waits for a turn. The server holds each request meanwhile.
                while reply.status() == 202 {
                    reply = get(&path, None).await?;
                }
                let bytes = body(&reply).await?;
                if !reply.ok() {
                    return Err(String::from_utf8_lossy(&bytes).into_owned());
                }
                host::download("offerscope-snapshot.tar.gz", &bytes);
                Ok(())
            };
            self.errand.set(save.await.err().map(|why| Errand::Failed(format!("Nothing was saved: {why}"))));
        });
    }
}

async fn sequel() -> Result<Saved, String> {
    let reply = get("cluster?sequel=1", None).await?;
    let loaded = Loaded::new(&body(&reply).await?, etag_of(&reply))?;
    loaded.add_tasks(&body(&get("tasks?sequel=1", None).await?).await?)?;
    Ok(Saved { loaded, status: status_of(&reply)? })
}

/// Leaves the page if the login has ended or the server has been upgraded.
async fn get(path: &str, etag: Option<&str>) -> Result<Response, String> {
    let (base, location) = (host::base().unwrap_or_default(), window().location());
    let deadline = AbortSignal::timeout_with_u32(DEADLINE_MS);
    let request = Request::get(&format!("{base}/api/{path}")).abort_signal(Some(&deadline));
    let request = if let Some(etag) = etag { request.header("if-none-match", etag) } else { request };
    let reply = request.send().await.map_err(|_| "it does not answer")?;
    if reply.status() == 401 {
        let here = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
        let _ = location.assign(&format!("{base}/login?next={}", js_sys::encode_uri_component(&here)));
        return Err("it asks for a login".to_owned());
    }
    if reply.headers().get("offerscope-build").is_some_and(|build| Some(build) != host::setting("build")) {
        let _ = location.reload();
        return Err("it has been upgraded".to_owned());
    }
    Ok(reply)
}

async fn body(reply: &Response) -> Result<Vec<u8>, String> {
    reply.binary().await.map_err(|_| "its answer broke off".to_owned())
}

fn status_of(reply: &Response) -> Result<Status, String> {
    let status = reply.headers().get("offerscope-status").and_then(|hex| Status::from_hex(&hex));
    status.ok_or_else(|| format!("something in its place answers HTTP {}", reply.status()))
}

/// A proxy that compresses marks the tag as weak.
fn etag_of(reply: &Response) -> String {
    reply.headers().get("etag").unwrap_or_default().trim_start_matches("W/").to_owned()
}
