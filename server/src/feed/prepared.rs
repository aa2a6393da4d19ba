//! One read, worked out once and ready for every tab.

use crate::lock::lock;
use crate::mesos::Reading;
use crate::mesos::wall_clock;
use axum::body::Bytes;
use axum::http::StatusCode;
use flate2::Compression;
use flate2::write::GzEncoder;
use ingest::decode::{Decoded, decode};
use ingest::marathon::MarathonReplies;
use ingest::scrub::for_reader;
use ingest::{Body, Endpoint, Format, Refusal, Replies, RunningTasks};
use model::cluster::Workload;
use model::cluster::{Marathon, Part};
use model::gates::Analysis;
use model::services::{OneService, ServiceLookupError, find_service};
use model::snapshot::{Snapshot, Watch};
use model::status::{PartState, PartStatus};
use model::tasks::{OneTask, TaskKey, TaskLookupError, find_task};
use model::wire::{from_bytes, to_bytes};
use moka::sync::Cache;
use queries::tab::server::FindService;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::{Mutex, OnceLock};

const MOST_DECODED_SERVICES: u64 = 32;

pub struct Prepared {
    pub snapshot: Snapshot,
    /// Its replies have their secrets, which are taken out on the way to a reader.
    pub reading: Reading,
    /// The same for the cluster and its tasks, and for equal clusters.
    pub etag: String,
    pub cluster_gzip: Bytes,
    tasks: Vec<u8>,
    tasks_gzip: OnceLock<Bytes>,
    /// Tabs do not download these, but ask about them.
    records: Vec<u8>,
    marathons: Vec<Marathon>,
    /// All of them, once anyone has asked.
    workload: OnceLock<Workload>,
    /// By the ids of the framework and the task.
    decoded_tasks: Cache<(String, String), OneTask>,
    decoded_services: Cache<FindService, OneService>,
    /// Held meanwhile, so that the replies are unpacked for one caller at a time.
    decoding: Mutex<()>,
    redacted: Cache<Endpoint, Proxied>,
    /// Roughly, in memory.
    pub bytes: usize,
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
        reading.replies.compress();
        let (snapshot, mut workload) = decoded.into_snapshot(watch.as_deref_mut());
        if let Some(watch) = watch {
            reading.replies.remember(watch);
        }
        let records = to_bytes(&std::mem::take(&mut workload.records));
        let (marathons, cluster) = (std::mem::take(&mut workload.marathons), snapshot.to_bytes());
        workload.marathons = marathons.iter().map(Marathon::for_plans).collect();
        let tag_with_tasks = || {
            let (tasks, mut hasher) = (workload.to_bytes(), DefaultHasher::new());
            (&cluster, &tasks, &records).hash(&mut hasher);
            reading.replies.marathons.iter().flat_map(MarathonReplies::bodies).for_each(|body| body.hash(&mut hasher));
            (format!("\"{:016x}\"", hasher.finish()), tasks)
        };
        let (cluster_gzip, (etag, tasks)) = rayon::join(|| gzip(&cluster), tag_with_tasks);
        Self {
            bytes: 2 * reading.replies.kept_bytes() + IN_MEMORY * cluster.len() + 2 * (tasks.len() + records.len()),
            etag,
            cluster_gzip,
            snapshot,
            reading,
            tasks,
            tasks_gzip: OnceLock::new(),
            records,
            marathons,
            workload: OnceLock::new(),
            decoded_tasks: Cache::builder().build(),
            decoded_services: Cache::new(MOST_DECODED_SERVICES),
            decoding: Mutex::default(),
            redacted: Cache::builder().build(),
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

    pub fn tasks_gzip(&self) -> Bytes {
        self.tasks_gzip.get_or_init(|| gzip(&self.tasks)).clone()
    }

    pub fn workload(&self) -> &Workload {
        self.workload.get_or_init(|| Workload {
            records: from_bytes(&self.records).unwrap_or_default(),
            marathons: self.marathons.clone(),
            ..Workload::from_bytes(&self.tasks).unwrap_or_default()
        })
    }

    /// With its details, for which the replies of a large cluster are decoded again.
    pub fn task(&self, key: &TaskKey) -> Result<OneTask, TaskLookupError> {
        let task = find_task(&self.snapshot.cluster, self.workload(), key)?;
        if task.details.is_some() {
            return Ok(task);
        }
        let key = TaskKey { id: task.row.id.clone(), framework: Some(task.framework_id.clone()), ended: None };
        Ok(self.decoded_tasks.get_with((task.framework_id.clone(), key.id.clone()), || {
            self.decode_again([key.id.clone()].into(), |cluster, workload| find_task(cluster, workload, &key).ok())
                .unwrap_or(task)
        }))
    }

    /// With the details of its tasks, in the same way.
    pub fn service(&self, asked: &FindService) -> Result<OneService, ServiceLookupError> {
        let find = |cluster: &Analysis, workload: &Workload| {
            find_service(cluster, workload, &asked.name, asked.framework.as_deref(), asked.now)
        };
        let service = find(&self.snapshot.cluster, self.workload())?;
        if service.tasks.iter().all(|task| task.network.is_some()) {
            return Ok(service);
        }
        let ids = service.tasks.iter().map(|task| task.id.clone()).collect();
        Ok(self.decoded_services.get_with_by_ref(asked, || {
            self.decode_again(ids, |cluster, workload| find(cluster, workload).ok()).unwrap_or(service)
        }))
    }

    fn decode_again<T>(&self, ids: BTreeSet<String>, ask: impl FnOnce(&Analysis, &Workload) -> Option<T>) -> Option<T> {
        let _alone = lock(&self.decoding);
        let again =
            decode(&Replies { running_tasks: RunningTasks::WithIds(ids), ..self.reading.replies.clone() }).ok()?;
        ask(&self.snapshot.cluster, &Workload { forgotten: self.workload().forgotten.clone(), ..again.workload })
    }

    /// On a large cluster, only the first running tasks have their details until the replies are decoded again.
    pub fn detailed_workload(&self) -> Option<Workload> {
        let replies = || Replies { running_tasks: RunningTasks::All, ..self.reading.replies.clone() };
        let lacks_details = self.workload().tasks.iter().any(|task| task.record.is_none());
        Some(Workload {
            forgotten: self.workload().forgotten.clone(),
            ..lacks_details.then(|| decode(&replies()))?.ok()?.workload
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
