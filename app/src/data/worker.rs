//! One query to the worker.

use super::ask::Asked;
use super::jobs::{Jobs, next_task};
use super::kept::{KeptSnapshot, KeptTasks};
use super::server::Abort;
use super::unanswered::Unanswered;
use crate::host;
use futures_util::FutureExt;
use js_sys::Uint8Array;
use model::wire::{from_bytes, to_bytes};
use queries::tab::worker::WorkerQuery;
use std::sync::Arc;
use wasm_bindgen::closure::Closure;

/// `reads` are the one in question and an earlier one. With `jobs`, the page shows its progress.
pub fn ask_worker<Q: WorkerQuery>(
    query: &Q,
    reads: [Arc<KeptSnapshot>; 2],
    tasks: Option<Arc<KeptTasks>>,
    jobs: Option<Jobs>,
) -> Asked<Arc<Q::Answer>> {
    let (query, underway) = (to_bytes(query), jobs.map(|jobs| jobs.begin(Q::DOING)));
    let answer = async move {
        let report = underway.as_ref().map(|underway| underway.reporter());
        let progress = Closure::<dyn Fn(f64)>::new(move |done| report.iter().for_each(|report| report(done)));
        let ([cluster, earlier], abort) = (reads.each_ref().map(|read| read.bytes.number()), Abort::new());
        let tasks = tasks.as_ref().map(|tasks| tasks.bytes.number());
        let bytes = host::ask_worker(Q::NAME, &query, cluster, earlier, tasks, &progress, abort.signal()).await;
        let bytes = bytes.map_err(|why| Unanswered::Browser(why.as_string().unwrap_or_default()))?;
        let answer = from_bytes(&Uint8Array::new(&bytes).to_vec());
        // A long answer is decoded and drawn in two tasks, so that keys are answered between them.
        next_task().await;
        answer.map(Arc::new).ok_or_else(|| Unanswered::Browser("the answer is damaged".to_owned()))
    };
    answer.boxed_local()
}
