//! Snapshots that need no server: the one in an exported page, and files that are decoded in the browser.

use super::{Data, Errand, Loaded, Saved};
use crate::host;
use js_sys::{Array, Promise, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::status::Status;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

#[derive(Clone, Copy)]
pub enum Purpose {
    View,
    Compare,
}

impl Data {
    pub(super) fn open_embedded(self) {
        spawn_local(async move {
            let part = async |name| host::embedded(name).await.map_err(|_| "part of it is missing".to_owned());
            let open = async { saved(&part("cluster").await?, &part("tasks").await?, host::setting("status")) };
            match open.await {
                Ok(saved) => {
                    self.hear(saved.status);
                    self.show(saved.loaded);
                }
                Err(why) => {
                    let fault = Some(format!("this file cannot be read, as {why}. Export it again"));
                    self.hear(Status { fault, ..Status::default() });
                }
            }
        });
    }

    /// `decoding` gives the parts that `bin/decoder.rs` returns. On a failure, what is on screen stays.
    pub fn open(self, decoding: Promise, purpose: Purpose) {
        self.errand.set(Some(Errand::Running("Reading the file in this browser…")));
        spawn_local(async move {
            let parts = JsFuture::from(decoding).await.map(|parts| Array::from(&parts));
            let parts = parts.map_err(|why| why.as_string().unwrap_or("the decoder could not be loaded".to_owned()));
            let opened = parts.and_then(|parts| saved(&parts.get(0), &parts.get(1), parts.get(2).as_string()));
            let place = match purpose {
                Purpose::View => self.dropped,
                Purpose::Compare => self.baseline,
            };
            let fault = opened.map(|saved| place.set(Some(saved))).err();
            self.errand.set(fault.map(|why| Errand::Failed(format!("Not opened: {why}"))));
        });
    }
}

fn saved(cluster: &JsValue, tasks: &JsValue, status: Option<String>) -> Result<Saved, String> {
    let loaded = Loaded::new(&Uint8Array::new(cluster).to_vec(), String::new())?;
    loaded.add_tasks(&Uint8Array::new(tasks).to_vec())?;
    Ok(Saved { loaded, status: status.and_then(|hex| Status::from_hex(&hex)).ok_or("its status is damaged")? })
}
