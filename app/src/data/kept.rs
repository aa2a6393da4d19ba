//! Snapshots and tasks with the bytes that they came in, which is what the worker is given.

use super::server::ServerFault;
use super::unanswered::Unanswered;
use crate::host;
use js_sys::Uint8Array;
use model::cluster::{Timestamp, Workload};
use model::snapshot::Snapshot;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};
use wasm_bindgen::JsValue;

/// Bytes that the browser keeps for us, outside the page's own memory.
pub struct Kept(u32);

impl Kept {
    /// From an array of bytes, a buffer or a blob.
    fn new(bytes: &JsValue) -> Self {
        Self(host::keep(bytes))
    }

    pub async fn read(&self) -> Result<Vec<u8>, ServerFault> {
        Ok(Uint8Array::new(&host::kept(self.0).await.map_err(|_| ServerFault::BrokeOff)?).to_vec())
    }

    /// It is never used again.
    pub fn number(&self) -> u32 {
        self.0
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        host::release(self.0);
    }
}

/// One read of a cluster.
pub struct KeptSnapshot {
    snapshot: Snapshot,
    pub bytes: Arc<Kept>,
}

impl KeptSnapshot {
    pub fn decode(bytes: &JsValue, read_at: Option<Timestamp>) -> Option<Self> {
        let snapshot = Snapshot::from_bytes(&Uint8Array::new(bytes).to_vec(), read_at)?;
        Some(Self { snapshot, bytes: Arc::new(Kept::new(bytes)) })
    }

    /// The same cluster, read again.
    pub fn at(&self, read_at: Option<Timestamp>) -> Self {
        Self { snapshot: Snapshot { read_at, ..self.snapshot.clone() }, bytes: self.bytes.clone() }
    }
}

impl Deref for KeptSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

/// They are decoded here only if a page lists them. A plan leaves that to the worker.
pub struct KeptTasks {
    pub bytes: Kept,
    decoded: OnceLock<Arc<Workload>>,
}

impl KeptTasks {
    pub fn new(bytes: &JsValue) -> Self {
        Self { bytes: Kept::new(bytes), decoded: OnceLock::new() }
    }

    pub async fn decoded(&self) -> Result<Arc<Workload>, Unanswered> {
        if let Some(known) = self.decoded.get() {
            return Ok(known.clone());
        }
        let bytes = host::kept(self.bytes.0).await.map_err(|_| ServerFault::BrokeOff)?;
        let decode = || Workload::from_bytes(&Uint8Array::new(&bytes).to_vec()).map(Arc::new);
        let tasks = self.decoded.get().cloned().or_else(decode).ok_or(ServerFault::Damaged)?;
        Ok(self.decoded.get_or_init(|| tasks).clone())
    }
}
