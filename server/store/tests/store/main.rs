//! A history gives back what was recorded, within its limits, and tells of damage.
#![allow(clippy::unwrap_used)]

mod backups;
mod clocks;
mod limits;
mod moments;
#[path = "../../../../model/tests/model/recordings.rs"]
#[allow(dead_code)]
mod recordings;
mod task_messages;
mod usage;

use ingest::decode::decode;
use ingest::files::Opener;
use ingest::{Body, Endpoint, Replies};
use model::cluster::Timestamp;
use model::history::{Continuity, Span};
use model::snapshot::{Snapshot, Watch};
use offerscope_store::{Error, Limits, Recorder, Store, Thinned};
use std::sync::Arc;

const START: Timestamp = 1_800_000_000_000;
const MINUTE: i64 = 60_000;
const AMPLE: Limits = Limits { keep_ms: 1_000_000 * MINUTE, max_bytes: 1 << 30 };
const EVER: Span = Span { from: 0, to: Timestamp::MAX };
const RELEASED: &[u8] = include_bytes!("../../../../tests/fixtures/history-1/history.sqlite");

fn replies(recording: &str) -> Replies {
    let mut opener = Opener::default();
    for (name, bytes) in recordings::files(&recordings::folder(recording)) {
        opener.add(&name, bytes).unwrap();
    }
    opener.finish().unwrap()
}

fn edited(replies: &Replies, from: &str, to: &str) -> Replies {
    let edit = |body: &Body| Body::Json(Arc::new(body.text(u64::MAX).unwrap().replace(from, to)));
    Replies {
        bodies: replies.bodies.iter().map(|(&endpoint, body)| (endpoint, edit(body))).collect(),
        ..replies.clone()
    }
}

fn record(recorder: &mut Recorder, replies: &Replies, minute: i64, watch: &mut Watch) -> Snapshot {
    let time = Some(START + minute * MINUTE);
    let mut replies = Replies { read_at: time, metrics_read_at: time, ..replies.clone() };
    let (snapshot, workload) = decode(&replies).unwrap().into_snapshot(Some(watch));
    replies.remember(watch);
    recorder.record(&replies, (&snapshot, &workload), Continuity::Unbroken).unwrap();
    snapshot
}

fn recall(store: &Store, minute: i64) -> Snapshot {
    decode(&store.moment(START + minute * MINUTE + 1).unwrap().replies).unwrap().into_snapshot(None).0
}

/// Records a small cluster at each of these times.
fn record_at(recorder: &mut Recorder, times: impl IntoIterator<Item = Timestamp>) -> Vec<Result<Thinned, Error>> {
    let mut small = replies("rule-owed");
    small.bodies.retain(|endpoint, _| *endpoint == Endpoint::GetState);
    let one = |time| {
        let replies = Replies { read_at: Some(time), ..small.clone() };
        let (snapshot, workload) = decode(&replies).unwrap().into_snapshot(None);
        recorder.record(&replies, (&snapshot, &workload), Continuity::Unbroken)
    };
    times.into_iter().map(one).collect()
}

fn minutes(range: std::ops::Range<i64>) -> impl Iterator<Item = Timestamp> + Clone {
    range.map(|minute| START + minute * MINUTE)
}

fn has_all(store: &Store, mut times: impl Iterator<Item = Timestamp>) -> bool {
    times.all(|time| store.moment(time).is_ok_and(|one| one.time == time))
}
