//! Snapshots as files: the one in an exported page, those that are decoded in the browser, and those that are saved.

use super::kept::{KeptSnapshot, KeptTasks};
use super::server::{Known, ServerFault, fetch};
use super::store::{Contents, Data, FileActivity, Held};
use crate::host;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::source::Source;
use queries::tab::address;

use model::moment::Moment;

use model::status::Status;
use model::wire::from_bytes;
use std::sync::Arc;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

impl Data {
    pub fn open_embedded(self) {
        spawn_local(async move {
            let part = async |name| host::embedded(name).await.ok();
            let whole = async { unpack(&part("cluster").await?, &part("tasks").await?, host::setting("status")) };
            let damaged = || {
                let fault =
                    Some("this file cannot be read, as part of it is missing or damaged. Export it again".to_owned());
                Held { status: Status { fault, ..Status::default() }, ..Held::default() }
            };
            let timeline = part("timeline").await.and_then(|bytes| from_bytes(&Uint8Array::new(&bytes).to_vec()));
            self.timeline.set_value(timeline);
            self.hold(Source::Embedded, whole.await.unwrap_or_else(damaged));
        });
    }

    /// `decoding` gives the parts that `bin/worker/files.rs` returns. On a failure, what is on screen stays.
    pub fn open(self, decoding: Promise, source: Source) {
        self.file_activity.set(Some(FileActivity::Running("Reading the file in this browser…")));
        spawn_local(async move {
            let opened = match JsFuture::from(decoding).await.map(|parts| Array::from(&parts)) {
                Ok(parts) => unpack(&parts.get(0), &parts.get(1), parts.get(2).as_string())
                    .ok_or_else(|| "its data is damaged".to_owned()),
                Err(why) => Err(why.as_string().unwrap_or_else(|| "the worker could not be loaded".to_owned())),
            };
            self.file_activity.set(opened.map(|held| self.hold(source, held)).err().map(FileActivity::NotOpened));
        });
    }

    pub fn save(self, moment: Moment, is_anonymous: bool) {
        self.file_activity.set(Some(FileActivity::Running("Saving the snapshot…")));
        spawn_local(async move {
            let fault = download_archive(moment, is_anonymous).await.err();
            self.file_activity.set(fault.map(|why| FileActivity::NotSaved(why.to_string())));
        });
    }
}

fn unpack(cluster: &JsValue, tasks: &JsValue, status: Option<String>) -> Option<Held> {
    let status = Status::from_hex(&status?)?;
    let snapshot = Arc::new(KeptSnapshot::decode(cluster, status.read_at)?);
    let tasks = Arc::new(KeptTasks::new(tasks));
    Some(Held { contents: Some(Contents { snapshot, tasks: Some(tasks) }), status, etag: None })
}

async fn download_archive(moment: Moment, is_anonymous: bool) -> Result<(), ServerFault> {
    loop {
        // The master is read for it, and that waits for a turn.
        let response = fetch(&address::archive(moment, is_anonymous), Known::Nothing).await?;
        if response.is_pending() {
            continue;
        }
        let bytes = response.body().await?;
        if !response.is_new() {
            return Err(ServerFault::Reported(String::from_utf8_lossy(&bytes).into_owned()));
        }
        host::download(&response.file_name().ok_or(ServerFault::Damaged)?, &bytes);
        return Ok(());
    }
}
