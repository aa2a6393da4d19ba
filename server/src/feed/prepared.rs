//! One read, worked out once and ready for every tab.

use crate::mesos::{Reading, wall_clock};
use axum::body::Bytes;
use axum::http::StatusCode;
use flate2::Compression;
use flate2::write::GzEncoder;
use foldhash::quality::FixedState;
use ingest::decode::Decoded;
use ingest::events::Position;
use ingest::marathon::MarathonReplies;
use ingest::scrub::for_reader;
use ingest::{Body, Endpoint, Format, Refusal};
use model::cluster::{Clocks, Part, Timestamp, Workload};
use model::flow::Flow;
use model::gates::Analysis;
use model::services::{ServiceFilter, ServiceList, list_services};
use model::snapshot::{Snapshot, Watch};
use model::status::{PartState, PartStatus};
use moka::sync::Cache;
use std::hash::{BuildHasher, Hash};
use std::io::Write;
use std::sync::{Arc, OnceLock};

/// The services that have series of their own. Those that a finding names come first.
const MOST_MEASURED: usize = 1000;

pub struct Prepared {
    pub snapshot: Snapshot,
    pub workload: Workload,
    /// Its replies have their secrets, which are taken out on the way to a reader.
    pub reading: Reading,
    pub(super) clocks: Clocks,
    pub(super) heard: Heard,
    /// The same for the cluster and its tasks, and for equal reads.
    pub etag: String,
    cluster: OnceLock<Download>,
    tasks: OnceLock<Download>,
    measured: OnceLock<ServiceList>,
    /// Which those are, and how many there are in all, is settled once for each read.
    measured_names: Arc<OnceLock<(Vec<String>, [usize; 3])>>,
    redacted: Cache<Endpoint, Proxied>,
    /// Roughly, in memory.
    pub bytes: usize,
}

/// Where a read stands in the log of events.
#[derive(Clone, Copy, Default)]
pub(super) struct Heard {
    /// When its tasks were listed.
    pub tasks_at: Position,
    /// When its agents and frameworks were.
    pub read_at: Position,
    /// The events before this have been taken in.
    pub up_to: Position,
}

/// Bytes for a tab. They are compressed only if one needs them whole.
pub struct Download {
    pub plain: Bytes,
    gzip: OnceLock<Bytes>,
}

impl Download {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { plain: bytes.into(), gzip: OnceLock::new() }
    }

    pub fn gzip(&self) -> Bytes {
        self.gzip.get_or_init(|| gzip(&self.plain)).clone()
    }
}

pub fn etag_of(contents: impl Hash) -> String {
    format!("\"{:016x}\"", FixedState::default().hash_one(contents))
}

impl queries::commands::Read for Prepared {
    fn cluster(&self) -> &Analysis {
        &self.snapshot.cluster
    }

    fn workload(&self) -> &Workload {
        &self.workload
    }

    fn flow(&self) -> &Flow {
        &self.snapshot.report.flow
    }

    fn snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    fn time(&self) -> Option<Timestamp> {
        self.snapshot.now()
    }
}

/// A reply that may be handed on.
#[derive(Clone)]
pub enum Proxied {
    Gzip(Bytes),
    Refused(StatusCode, String),
}

impl Proxied {
    pub fn bytes(&self) -> usize {
        if let Self::Gzip(bytes) = self { bytes.len() } else { 0 }
    }
}

impl Prepared {
    pub fn new(mut reading: Reading, decoded: Decoded, mut watch: Option<&mut Watch>) -> Self {
        /// The decoded cluster and what is cached beside it, as a multiple of its encoding.
        const IN_MEMORY: usize = 6;
        const TASK_BYTES: usize = 800;
        reading.replies.compress();
        let clocks = decoded.clocks;
        let (snapshot, workload) = decoded.into_snapshot(watch.as_deref_mut());
        if let Some(watch) = watch {
            reading.replies.remember(watch);
        }
        let of_marathons: Vec<_> = reading.replies.marathons.iter().flat_map(MarathonReplies::bodies).collect();
        let (cluster, of_tasks) = rayon::join(
            || snapshot.to_bytes(),
            || etag_of((&workload.records, &workload.forgotten, workload.for_tab().to_bytes())),
        );
        Self {
            bytes: 2 * reading.replies.kept_bytes() + IN_MEMORY * cluster.len() + TASK_BYTES * workload.records.len(),
            etag: etag_of((&cluster, of_tasks, of_marathons)),
            cluster: Download::new(cluster).into(),
            snapshot,
            workload,
            reading,
            clocks,
            heard: Heard::default(),
            tasks: OnceLock::new(),
            measured: OnceLock::new(),
            measured_names: Arc::default(),
            redacted: Cache::builder().build(),
        }
    }

    pub(super) fn having(self, heard: Heard) -> Self {
        Self { heard, ..self }
    }

    /// The same read, after more events.
    pub(super) fn caught_up(&self, snapshot: Snapshot, workload: Workload, heard: Heard) -> Self {
        Self {
            etag: etag_of((&self.etag, heard.up_to, snapshot.now())),
            snapshot,
            workload,
            reading: self.reading.clone(),
            clocks: self.clocks,
            heard,
            cluster: OnceLock::new(),
            tasks: OnceLock::new(),
            measured: OnceLock::new(),
            measured_names: self.measured_names.clone(),
            redacted: self.redacted.clone(),
            bytes: self.bytes,
        }
    }

    /// The parts that are not of the same read as the agents.
    pub fn other_parts(&self) -> Vec<PartStatus> {
        let all = &self.reading.replies.marathons;
        let last_good = all.iter().filter(|one| one.fault.is_some()).filter_map(|one| one.read_at).min();
        let of_marathon = self.snapshot.cluster.coverage.why_missing(Part::Marathon).map(|why| {
            match all.iter().any(|one| one.fault.is_some()) || !all.iter().any(MarathonReplies::is_pending) {
                true => PartState::Failed {
                    why: why.to_owned(),
                    age_ms: wall_clock().zip(last_good).map(|(now, then)| now - then),
                },
                false => PartState::Coming,
            }
        });
        let of_marathon = of_marathon.map(|state| PartStatus { name: Part::Marathon.label().to_owned(), state });
        self.reading.other_parts().into_iter().chain(of_marathon).collect()
    }

    /// It blocks, as do the next two.
    pub fn cluster_download(&self) -> &Download {
        self.cluster.get_or_init(|| Download::new(self.snapshot.to_bytes()))
    }

    pub fn tasks_download(&self) -> &Download {
        self.tasks.get_or_init(|| Download::new(self.workload.for_tab().to_bytes()))
    }

    /// The services that `/metrics` gives series for.
    pub fn measured_services(&self) -> &ServiceList {
        self.measured.get_or_init(|| {
            let first: Vec<String> = self
                .snapshot
                .report
                .findings
                .iter()
                .flat_map(|finding| &finding.services)
                .take(MOST_MEASURED)
                .cloned()
                .collect();
            // Ranking all of a large cluster's services again would cost more than the events that it follows.
            let settled = self.measured_names.get().filter(|(names, _)| names.len() == MOST_MEASURED);
            let only = settled.map(|(names, _)| [&first[..], names].concat()).unwrap_or_default();
            let filter = ServiceFilter {
                first,
                only,
                now: self.snapshot.now(),
                most: Some(MOST_MEASURED),
                ..ServiceFilter::default()
            };
            let list = list_services(&self.snapshot.cluster, &self.workload, &filter).unwrap_or_default();
            self.measured_names
                .get_or_init(|| (list.services.iter().map(|one| one.name.clone()).collect(), list.counts));
            ServiceList { counts: settled.map_or(list.counts, |&(_, counts)| counts), ..list }
        })
    }

    /// Whether the read asked for this endpoint, and not in protobuf.
    pub fn can_answer(&self, endpoint: Endpoint) -> bool {
        let replies = &self.reading.replies;
        match replies.bodies.get(&endpoint) {
            Some(body) => body.format() == Format::Json,
            None => replies.refusals.get(&endpoint).is_some_and(|refusal| *refusal != Refusal::Pending),
        }
    }

    /// A crowd of callers unpacks a reply once.
    pub fn proxied(&self, endpoint: Endpoint) -> Proxied {
        let replies = &self.reading.replies;
        let redact = || match (replies.refusals.get(&endpoint), replies.bodies.get(&endpoint)) {
            (Some(why), _) => Proxied::Refused(status_of(why), format!("{endpoint} {why}")),
            (None, Some(body)) => self.redact(endpoint, body),
            (None, None) => {
                Proxied::Refused(StatusCode::NOT_FOUND, format!("the saved source has no reply to {endpoint}"))
            }
        };
        self.redacted.get_with(endpoint, redact)
    }

    pub fn redact(&self, endpoint: Endpoint, body: &Body) -> Proxied {
        let mut packer = packer();
        match for_reader(endpoint, body, self.reading.replies.max_bytes, &self.snapshot.cluster, &mut packer) {
            Ok(()) => Proxied::Gzip(packer.finish().unwrap_or_default().into()),
            Err(fault) => Proxied::Refused(StatusCode::BAD_GATEWAY, format!("the reply to {endpoint} {fault}")),
        }
    }
}

fn status_of(refusal: &Refusal) -> StatusCode {
    match *refusal {
        Refusal::NotServed { status } | Refusal::Forbidden { status } => {
            StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY)
        }
        _ => StatusCode::BAD_GATEWAY,
    }
}

/// It writes to memory, which cannot fail.
fn packer() -> GzEncoder<Vec<u8>> {
    GzEncoder::new(Vec::new(), Compression::new(2))
}

pub fn gzip(bytes: &[u8]) -> Bytes {
    let mut packer = packer();
    packer.write_all(bytes).and_then(|()| packer.finish()).unwrap_or_default().into()
}
