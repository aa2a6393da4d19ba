//! Answers the heavy queries.

use model::cluster::Workload;
use model::pace::Job;
use model::snapshot::Snapshot;
use queries::tab::worker::{Given, begin};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

const DAMAGED: &str = "the data is damaged";

#[wasm_bindgen]
pub struct DecodedCluster(Snapshot);

#[wasm_bindgen]
impl DecodedCluster {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, String> {
        Ok(Self(Snapshot::from_bytes(bytes, None).ok_or(DAMAGED)?))
    }
}

#[wasm_bindgen]
pub struct DecodedTasks(Arc<Workload>);

#[wasm_bindgen]
impl DecodedTasks {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Option<Vec<u8>>) -> Result<Self, String> {
        let tasks = bytes.map_or(Some(Workload::default()), |bytes| Workload::from_bytes(&bytes));
        Ok(Self(Arc::new(tasks.ok_or(DAMAGED)?)))
    }
}

#[wasm_bindgen]
pub struct Work {
    job: Job<Vec<u8>>,
    /// From 0 to 1.
    pub done: f64,
}

#[wasm_bindgen]
impl Work {
    #[wasm_bindgen(constructor)]
    pub fn new(
        name: &str,
        query: &[u8],
        cluster: &DecodedCluster,
        earlier: &DecodedCluster,
        tasks: &DecodedTasks,
    ) -> Result<Self, String> {
        let given = Given { snapshot: cluster.0.clone(), earlier: earlier.0.clone(), tasks: tasks.0.clone() };
        Ok(Self { job: begin(name, query, given).ok_or(DAMAGED)?, done: 0.0 })
    }

    /// Gives the answer, if it comes within the time.
    pub fn go_on(&mut self, milliseconds: f64) -> Option<Vec<u8>> {
        let deadline = js_sys::Date::now() + milliseconds;
        self.job.run_while(|| js_sys::Date::now() < deadline).map_err(|done| self.done = done).ok()
    }
}
