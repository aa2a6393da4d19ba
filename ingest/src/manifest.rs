//! What a snapshot, or a moment of a history, holds beside the master's replies.

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::marathon::{MOST_MARATHONS, MarathonReplies};
use crate::replies::{Hidden, Refusal, Replies};
use crate::wire::json::{at, parse};
use model::cluster::Timestamp;
use model::snapshot::Watch;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use std::collections::BTreeMap;

/// Its file, less `.json`.
pub const NAME: &str = "manifest";
const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    /// RFC 3339.
    time: Option<String>,
    source: Option<String>,
    /// Why an endpoint has no file.
    #[serde(default)]
    refusals: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded: Option<Recorded>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marathons: Vec<OfMarathon>,
}

/// Its place in the list names the folder of its replies.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct OfMarathon {
    source: Option<String>,
    time: Option<String>,
    fault: Option<String>,
    narrowed: bool,
}

/// How one read of a server stood to those before it. Endpoints are given by name.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Recorded {
    metrics_time: Option<String>,
    /// Left from an earlier read.
    kept: Vec<String>,
    pending: Vec<String>,
    failed: BTreeMap<String, String>,
    hidden: Hidden,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    followed: bool,
    watch: Option<Box<RawValue>>,
}

impl Manifest {
    pub fn of(replies: &Replies) -> Self {
        let name = |endpoint: &Endpoint| endpoint.name().to_owned();
        let failure = |(endpoint, why): (&Endpoint, &Refusal)| match why {
            Refusal::Failed(why) => Some((name(endpoint), why.clone())),
            _ => None,
        };
        let pending = replies.refusals.iter().filter(|(_, why)| **why == Refusal::Pending);
        Self {
            format: FORMAT,
            marathons: replies
                .marathons
                .iter()
                .map(|one| OfMarathon {
                    source: one.source.clone(),
                    time: one.read_at.and_then(write_time),
                    fault: one.fault.clone(),
                    narrowed: one.is_narrowed,
                })
                .collect(),
            time: replies.read_at.and_then(write_time),
            source: replies.source.clone(),
            refusals: replies.refusals.iter().map(|(endpoint, why)| (name(endpoint), why.to_string())).collect(),
            recorded: replies.watch.as_deref().map(|watch| Recorded {
                metrics_time: replies.metrics_read_at.and_then(write_time),
                kept: replies.kept.iter().map(name).collect(),
                pending: pending.map(|(endpoint, _)| name(endpoint)).collect(),
                failed: replies.refusals.iter().filter_map(failure).collect(),
                hidden: replies.hidden_earlier,
                followed: replies.is_followed,
                watch: Some(watch.to_owned()),
            }),
        }
    }

    pub(crate) fn note_left_out(&mut self, endpoint: Endpoint, fault: &Fault) {
        self.refusals.insert(endpoint.name().to_owned(), format!("gave a reply that {fault}"));
    }

    /// A snapshot has no task's message, not even that of a task which the master has forgotten.
    pub(crate) fn forget_messages(&mut self) {
        let Some(recorded) = &mut self.recorded else { return };
        recorded.watch = recorded.watch.as_ref().and_then(|json| {
            let mut watch: Watch = parse(json.get()).ok()?;
            watch.ended_tasks.details_mut().for_each(|details| details.message = None);
            to_raw_value(&watch).ok()
        });
    }

    /// A refusal may quote an address, and the watch names roles and tasks.
    pub(crate) fn anonymize(&mut self) {
        self.source = None;
        for marathon in &mut self.marathons {
            (marathon.source, marathon.fault) = (None, marathon.fault.as_ref().map(|_| "could not be read".to_owned()));
        }
        self.refusals.values_mut().for_each(|why| "could not be read".clone_into(why));
        if let Some(recorded) = &mut self.recorded {
            recorded.failed.values_mut().for_each(|why| "could not be read".clone_into(why));
            recorded.watch = None;
        }
    }

    pub fn parse(text: &str) -> Result<Self, Fault> {
        match at::<u64>(text, &["format"])? {
            ..=FORMAT => parse(text),
            format => Err(format!(
                "says that this snapshot has format {format}, and this offerscope reads up to format {FORMAT}. Upgrade \
                 offerscope to open it"
            )
            .into()),
        }
    }

    pub fn apply(self, replies: &mut Replies) {
        let recorded = self.recorded.unwrap_or_default();
        let refusals = (self.refusals.into_iter().map(|(name, why)| (name, Refusal::Recorded(why))))
            .chain(recorded.pending.into_iter().map(|name| (name, Refusal::Pending)))
            .chain(recorded.failed.into_iter().map(|(name, why)| (name, Refusal::Failed(why))));
        replies.refusals = refusals.filter_map(|(name, why)| Some((Endpoint::named(&name)?, why))).collect();
        replies.kept = recorded.kept.iter().filter_map(|name| Endpoint::named(name)).collect();
        replies.read_at = self.time.as_deref().and_then(read_time);
        replies.metrics_read_at = recorded.metrics_time.as_deref().and_then(read_time);
        replies.source = self.source;
        replies.marathons = self
            .marathons
            .into_iter()
            .take(MOST_MARATHONS)
            .map(|one| MarathonReplies {
                read_at: one.time.as_deref().and_then(read_time),
                source: one.source,
                fault: one.fault,
                is_narrowed: one.narrowed,
                ..MarathonReplies::default()
            })
            .collect();
        replies.hidden_earlier = recorded.hidden;
        replies.is_followed = recorded.followed;
        replies.watch = recorded.watch.map(Into::into);
    }
}

fn write_time(time: Timestamp) -> Option<String> {
    Some(jiff::Timestamp::from_millisecond(time).ok()?.to_string())
}

pub(crate) fn read_time(text: &str) -> Option<Timestamp> {
    text.parse().ok().map(jiff::Timestamp::as_millisecond)
}
