use crate::body::{Body, MAX_REPLY_BYTES};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::marathon::MarathonReplies;
use model::cluster::Timestamp;
use model::snapshot::Watch;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What one master said to one reader.
#[derive(Clone)]
pub struct Replies {
    pub bodies: BTreeMap<Endpoint, Body>,
    /// The endpoints that were wanted and gave nothing new. One that failed may still have its last good body.
    pub refusals: BTreeMap<Endpoint, Refusal>,
    /// The bodies that are left from an earlier read.
    pub kept: BTreeSet<Endpoint>,
    /// What the metrics gave away while they were new. Old ones name much that has simply left since.
    pub hidden_earlier: Hidden,
    /// When the agents were read.
    pub read_at: Option<Timestamp>,
    /// When a live master's metrics were.
    pub metrics_read_at: Option<Timestamp>,
    /// The master's URL.
    pub source: Option<String>,
    pub warnings: Vec<String>,
    pub max_bytes: u64,
    /// Events kept the tasks current up to the read, however old their list is.
    pub is_followed: bool,
    /// No status message is to be decoded.
    pub hides_messages: bool,
    /// The [`Watch`] as this read left it, in JSON.
    pub watch: Option<Arc<RawValue>>,
    /// What the Marathons on it said, one for each address.
    pub marathons: Vec<MarathonReplies>,
}

/// Why an endpoint gave no body. It reads as the end of "GET_STATE …".
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("is not served by this master ({status})")]
    NotServed { status: u16 },
    #[error("is forbidden to this reader ({status})")]
    Forbidden { status: u16 },
    #[error("sent a reply that {}. Raise it with --max-reply", Fault::TooLarge { max_bytes: *max_bytes })]
    TooLarge { max_bytes: u64 },
    /// Unlike the others, this says nothing about the master or the reader: the next try may work.
    #[error("failed: the master {0}")]
    Failed(String),
    #[error("is still being read")]
    Pending,
    /// As a saved snapshot words it.
    #[error("{0}")]
    Recorded(String),
}

/// Signs that ACLs hide something from the reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hidden {
    pub names: bool,
    pub guarantees: bool,
}

impl Default for Replies {
    fn default() -> Self {
        Self {
            bodies: BTreeMap::new(),
            refusals: BTreeMap::new(),
            kept: BTreeSet::new(),
            hidden_earlier: Hidden::default(),
            read_at: None,
            metrics_read_at: None,
            source: None,
            warnings: Vec::new(),
            max_bytes: MAX_REPLY_BYTES,
            is_followed: false,
            hides_messages: false,
            watch: None,
            marathons: Vec::new(),
        }
    }
}

impl Replies {
    pub fn has(&self, endpoint: Endpoint) -> bool {
        self.bodies.contains_key(&endpoint)
    }

    pub fn has_asked(&self, endpoint: Endpoint) -> bool {
        self.has(endpoint) || self.refusals.contains_key(&endpoint)
    }

    pub fn has_failed(&self, endpoint: Endpoint) -> bool {
        matches!(self.refusals.get(&endpoint), Some(Refusal::Failed(_)))
    }

    pub fn failures(&self) -> impl Iterator<Item = (Endpoint, &Refusal)> {
        self.refusals.iter().filter(|(endpoint, _)| self.has_failed(**endpoint)).map(|(&endpoint, why)| (endpoint, why))
    }

    /// Whether another reply from this endpoint could turn a verdict.
    pub fn verdicts_rest_on(&self, endpoint: Endpoint) -> bool {
        use Endpoint::*;
        match endpoint {
            Flags | GetMaster | Slaves | Roles | GetRoles | Quota | GetQuota | ConstraintsDebug => true,
            // Before Mesos 1.11 only they tell which roles are suppressed.
            Metrics => !self.has(ConstraintsDebug),
            _ => false,
        }
    }

    /// So that they are judged later as they were now.
    pub fn remember(&mut self, watch: &Watch) {
        self.watch = to_raw_value(watch).ok().map(Arc::from);
    }

    pub fn kept_bytes(&self) -> usize {
        let of_marathons = self.marathons.iter().flat_map(MarathonReplies::bodies).map(|(_, body)| body.len());
        self.bodies.values().map(Body::kept_bytes).chain(of_marathons).sum()
    }

    /// For replies that will be kept.
    pub fn compress(&mut self) {
        for body in self.bodies.values_mut() {
            if let Body::Json(text) = body {
                *body = Body::gzip_of(text.as_bytes());
            }
        }
    }
}
