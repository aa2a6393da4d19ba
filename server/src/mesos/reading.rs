//! What one identity has read of a cluster, each part with its own age.

use super::error::ReadError;
use super::leader::LeaderId;
use ingest::decode::{Decoded, Tracker, decode_next};
use ingest::marathon::MarathonReplies;
use ingest::{Body, Endpoint, Fault, Refusal, Replies};
use itertools::Itertools;
use model::cluster::Timestamp;
use model::status::{PartState, PartStatus};
use std::collections::BTreeMap;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

/// A part that costs less is read every time.
const CHEAP_PART: Duration = Duration::from_millis(100);
const TASKS: &str = "tasks";

/// How soon a dear part is read again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    #[default]
    Polled,
    /// Events keep it current, but for the little that they leave out.
    Followed,
    /// The master's counts speak against what we hold.
    Doubted,
    AtOnce,
}

impl Pace {
    /// It may cost the master one part in this many of its time.
    fn share(self) -> u32 {
        match self {
            Self::Polled => 100,
            Self::Followed => 300,
            Self::Doubted => 25,
            Self::AtOnce => 0,
        }
    }
}

#[derive(Clone, Default)]
pub struct Reading {
    pub replies: Replies,
    /// Something that the reader had to work around.
    pub notice: Option<String>,
    /// When the agents came.
    pub at: Option<Instant>,
    pub(super) leader: Option<LeaderId>,
    pub(super) timings: BTreeMap<Endpoint, Timing>,
    /// The master serves `GET_STATE`, but not all of its parts.
    pub(super) lacks_parts: bool,
    pub(super) view: View,
}

/// How much of the cluster ACLs let the reader see.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum View {
    #[default]
    Full,
    Partial,
    AssumedPartial,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    pub at: Instant,
    pub cost: Duration,
}

impl From<Replies> for Reading {
    fn from(replies: Replies) -> Self {
        Self { replies, ..Self::default() }
    }
}

impl Reading {
    pub(super) fn store(&mut self, endpoint: Endpoint, body: Body, cost: Duration) {
        self.remove(endpoint);
        self.replies.bodies.insert(endpoint, body);
        self.timings.insert(endpoint, Timing { at: Instant::now(), cost });
        if endpoint == Endpoint::Metrics {
            self.replies.metrics_read_at = wall_clock();
        }
    }

    pub(super) fn remove(&mut self, endpoint: Endpoint) {
        self.replies.bodies.remove(&endpoint);
        self.replies.refusals.remove(&endpoint);
        self.replies.kept.remove(&endpoint);
        self.timings.remove(&endpoint);
    }

    /// Takes over what an earlier reading has of an endpoint, which may be nothing.
    pub(super) fn keep(&mut self, endpoint: Endpoint, earlier: Option<&Self>) {
        self.remove(endpoint);
        let Some(earlier) = earlier else { return };
        if let (Some(body), Some(&timing)) = (earlier.replies.bodies.get(&endpoint), earlier.timings.get(&endpoint)) {
            self.replies.bodies.insert(endpoint, body.clone());
            self.replies.kept.insert(endpoint);
            self.timings.insert(endpoint, timing);
            if endpoint == Endpoint::Metrics {
                self.replies.metrics_read_at = earlier.replies.metrics_read_at;
            }
        }
    }

    /// The last good reply stands in for one that failed.
    pub(super) fn refuse(&mut self, endpoint: Endpoint, refusal: Refusal, earlier: Option<&Self>) {
        self.keep(endpoint, earlier.filter(|_| matches!(refusal, Refusal::Failed(_))));
        self.replies.refusals.insert(endpoint, refusal);
    }

    /// Whether a part that is read at its own pace is still too young to be read again.
    pub(super) fn is_resting(&self, endpoint: Endpoint, pace: Pace) -> bool {
        let is_young = |timing: &Timing| timing.cost > CHEAP_PART && timing.at.elapsed() < timing.cost * pace.share();
        !self.replies.has_failed(endpoint) && self.timings.get(&endpoint).is_some_and(is_young)
    }

    /// Has the next read take the metrics again, however dear they are.
    pub fn forget_metrics(&mut self) {
        self.remove(Endpoint::Metrics);
    }

    /// Its tasks are in a form that events can add to.
    pub fn can_take_events(&self) -> bool {
        self.replies.has(Endpoint::GetState) || self.replies.has(Endpoint::GetTasks)
    }

    /// A small cluster is read so.
    pub fn is_of_one_instant(&self) -> bool {
        self.replies.has(Endpoint::GetState) || self.replies.has(Endpoint::State)
    }

    pub fn has_earlier_tasks(&self) -> bool {
        self.replies.kept.contains(&Endpoint::GetTasks)
    }

    pub fn is_complete(&self) -> bool {
        !self.replies.refusals.values().contains(&Refusal::Pending)
    }

    pub fn serious_failure(&self) -> Option<(Endpoint, &Refusal)> {
        self.replies.failures().find(|&(endpoint, _)| self.is_serious(endpoint))
    }

    /// Whether the data is short of what it claims to be if this read fails. The signs of ACLs are not such a read:
    /// without them the view is taken to be partial.
    pub(super) fn is_serious(&self, endpoint: Endpoint) -> bool {
        !matches!(endpoint, Endpoint::Metrics | Endpoint::StateSummary) || self.replies.verdicts_rest_on(endpoint)
    }

    /// A live master's reply that turns out to be unusable counts as a failed read.
    pub fn decode(&mut self, earlier: Option<&Self>, tracker: &mut Tracker) -> Result<Decoded, ReadError> {
        let master = self.replies.source.clone().unwrap_or_default();
        let undecodable = |error| ReadError::Undecodable { master: master.clone(), error };
        let mut decoded = decode_next(&self.replies, tracker).map_err(undecodable)?;
        let mut unusable = decoded.unusable.clone();
        // One that is too large would be so the next time too.
        unusable.retain(|_, fault| self.leader.is_some() && !matches!(fault, Fault::TooLarge { .. }));
        if !unusable.is_empty() {
            for (endpoint, fault) in unusable {
                self.refuse(endpoint, Refusal::Failed(format!("sent a reply that {fault}")), earlier);
            }
            drop(decoded);
            decoded = decode_next(&self.replies, tracker).map_err(undecodable)?;
        }
        self.replies.hidden_earlier = decoded.hidden;
        self.view = match &decoded.cluster.coverage {
            coverage if coverage.partial_view_is_assumed => View::AssumedPartial,
            coverage if coverage.partial_view => View::Partial,
            _ => View::Full,
        };
        Ok(decoded)
    }

    /// Of Marathon's replies it keeps only what the master's own ACLs let this reader see.
    pub fn decode_for_person(&mut self, earlier: Option<&Self>, tracker: &mut Tracker) -> Result<Decoded, ReadError> {
        let decoded = self.decode(earlier, tracker)?;
        if !MarathonReplies::narrow_all(&mut self.replies.marathons, &decoded.cluster, &decoded.workload) {
            return Ok(decoded);
        }
        drop(decoded);
        self.decode(earlier, tracker)
    }

    /// The parts that are not of the same read as the agents.
    pub fn other_parts(&self) -> Vec<PartStatus> {
        let age_ms = |endpoint| self.timings.get(&endpoint).map(|timing| timing.at.elapsed().as_millis() as i64);
        let state = |endpoint| match self.replies.refusals.get(&endpoint) {
            Some(Refusal::Pending) => Some(PartState::Coming),
            Some(why @ Refusal::Failed(_)) => {
                Some(PartState::Failed { why: format!("{endpoint} {why}"), age_ms: age_ms(endpoint) })
            }
            _ if self.replies.is_followed && part_name(endpoint) == TASKS => None,
            _ if self.replies.kept.contains(&endpoint) => Some(PartState::Older { age_ms: age_ms(endpoint)? }),
            _ => None,
        };
        // Where two replies make one part, the one that failed speaks for it.
        let endpoints = self.replies.refusals.keys().chain(&self.replies.kept);
        let parts =
            endpoints.filter_map(|&one| Some(PartStatus { name: part_name(one).to_owned(), state: state(one)? }));
        parts.unique_by(|part| part.name.clone()).collect()
    }
}

pub fn wall_clock() -> Option<Timestamp> {
    SystemTime::now().duration_since(UNIX_EPOCH).ok().map(|time| time.as_millis() as i64)
}

fn part_name(endpoint: Endpoint) -> &'static str {
    use Endpoint::*;
    match endpoint {
        GetTasks | GetExecutors | Frameworks | Tasks | Events => TASKS,
        Metrics => "metrics",
        StateSummary => "signs of ACLs",
        Roles | GetRoles | Weights | Quota | GetQuota => "quota and weights",
        ConstraintsDebug => "the allocator's lists",
        GetOperations => "operations",
        MaintenanceStatus | MaintenanceSchedule | GetMaintenanceStatus | GetMaintenanceSchedule => "maintenance",
        Flags | Version | GetMaster | Redirect => "the master's settings",
        GetState | GetAgents | GetFrameworks | State | Slaves => "agents and frameworks",
    }
}
