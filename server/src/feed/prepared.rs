//! One read, worked out once and ready for every tab.

use crate::lock::lock;
use axum::body::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use model::cluster::Timestamp;
use model::decode::{Body, Decoded, Endpoint, Replies};
use model::scrub::for_reader;
use model::snapshot::Snapshot;
use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::sync::{Mutex, OnceLock};

pub struct Prepared {
    pub snapshot: Snapshot,
    /// With their secrets, which are taken out on the way to a reader.
    pub replies: Replies,
    pub statuses: BTreeMap<Endpoint, u16>,
    pub read_at: Option<Timestamp>,
    /// The same for the cluster and its tasks, and for equal clusters.
    pub etag: String,
    pub cluster_gzip: Bytes,
    tasks: Vec<u8>,
    tasks_gzip: OnceLock<Bytes>,
    redacted: Mutex<BTreeMap<Endpoint, Proxied>>,
    /// Roughly, in memory.
    pub bytes: usize,
}

/// A reply that may be handed on.
#[derive(Clone)]
pub enum Proxied {
    Gzip(Bytes),
    Refused(u16, String),
}

impl Prepared {
    pub fn new(mut replies: Replies, decoded: Decoded, old_offers: &HashSet<String>) -> Self {
        /// The decoded cluster and what is cached beside it, as a multiple of its encoding.
        const IN_MEMORY: usize = 6;
        replies.compress();
        let read_at = decoded.read_at;
        let (snapshot, workload) = Snapshot::new(decoded, old_offers);
        let cluster = snapshot.to_bytes();
        let tag_with_tasks = || {
            let (tasks, mut hasher) = (workload.to_bytes(), DefaultHasher::new());
            (&cluster, &tasks).hash(&mut hasher);
            (format!("\"{:016x}\"", hasher.finish()), tasks)
        };
        let (cluster_gzip, (etag, tasks)) = rayon::join(|| gzip(&cluster), tag_with_tasks);
        Self {
            bytes: 2 * replies.kept_bytes() + IN_MEMORY * cluster.len() + tasks.len(),
            etag,
            cluster_gzip,
            snapshot,
            replies,
            statuses: BTreeMap::new(),
            read_at,
            tasks,
            tasks_gzip: OnceLock::new(),
            redacted: Mutex::default(),
        }
    }

    pub fn tasks_gzip(&self) -> Bytes {
        self.tasks_gzip.get_or_init(|| gzip(&self.tasks)).clone()
    }

    pub fn has_asked(&self, endpoint: Endpoint) -> bool {
        self.replies.has(endpoint) || self.replies.refusals.contains_key(&endpoint)
    }

    /// The lock is held while a reply is redacted, so that a crowd of callers unpacks it once.
    pub fn proxied(&self, endpoint: Endpoint) -> Proxied {
        let redact = || match (self.replies.bodies.get(&endpoint), self.replies.refusals.get(&endpoint)) {
            (Some(body), _) => self.redact(endpoint, body),
            (_, Some(why)) => {
                Proxied::Refused(self.statuses.get(&endpoint).copied().unwrap_or(502), format!("{endpoint} {why}"))
            }
            _ => Proxied::Refused(404, format!("the saved source has no reply to {endpoint}")),
        };
        lock(&self.redacted).entry(endpoint).or_insert_with(redact).clone()
    }

    pub fn redact(&self, endpoint: Endpoint, body: &Body) -> Proxied {
        match body.text(self.replies.max_bytes).and_then(|text| for_reader(endpoint, &text, &self.snapshot)) {
            Ok(safe) => Proxied::Gzip(gzip(safe.as_bytes())),
            Err(fault) => Proxied::Refused(502, format!("the reply to {endpoint} {fault}")),
        }
    }
}

pub fn gzip(bytes: &[u8]) -> Bytes {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(2));
    // Writing to memory cannot fail.
    encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap_or_default().into()
}
