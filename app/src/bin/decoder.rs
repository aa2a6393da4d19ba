//! Decodes dropped files in a worker. It is a module of its own, so that pages load without the JSON decoders.

use ingest::MAX_REPLY_BYTES;
use ingest::decode::decode;
use ingest::files::Opener;
use js_sys::Uint8Array;
use model::status::{Origin, Status};
use model::words::plural;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Files {
    opener: Opener,
    names: Vec<String>,
}

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Asked before a file is read, so that one past the limit is refused at once.
    pub fn wants(&self, name: &str, size: f64) -> Result<bool, String> {
        if size >= MAX_REPLY_BYTES as f64 {
            return Err(format!("{name} is past the limit of {} GiB", MAX_REPLY_BYTES >> 30));
        }
        Ok(!Opener::ignores(name))
    }

    pub fn add(&mut self, name: String, bytes: Vec<u8>) -> Result<(), String> {
        self.opener.add(&name, bytes).map_err(|error| error.to_string())?;
        self.names.push(name);
        Ok(())
    }

    /// The cluster, its tasks and its status, as the server would send them.
    pub fn decode(self) -> Result<Vec<JsValue>, String> {
        let replies = self.opener.finish().map_err(|error| error.to_string())?;
        let decoded = decode(&replies).map_err(|error| error.to_string())?;
        let source = if let [only] = &self.names[..] { only.clone() } else { plural(self.names.len(), "file") };
        let status = Status { origin: Origin::File, source, read_at: decoded.clocks.read_at, ..Status::default() };
        let (snapshot, workload) = decoded.into_snapshot(None);
        let bytes = |bytes: Vec<u8>| Uint8Array::from(&bytes[..]).into();
        Ok(vec![bytes(snapshot.to_bytes()), bytes(workload.to_bytes()), status.to_hex().into()])
    }
}

fn main() {}
