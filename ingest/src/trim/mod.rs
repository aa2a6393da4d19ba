//! Cuts replies down to the fields that the decoder reads, less secrets, as Mesos's own JSON.
//!
//! The result comes in pieces, each a record or a part of one, so that a history can store only those that are new.

mod policy;

use crate::body::Body;
use crate::endpoint::Endpoint;
use crate::events::SUBSCRIBE;
use crate::fault::Fault;
use crate::marathon::{Keeping, Route, reduce};
use crate::metric_keys::is_used;
use crate::replies::Replies;
use crate::schema::reply::{EVENT_LISTS, V1_PARTS, shape_of};
use crate::scrub::metrics::{marks_of, visible};
use crate::secrets::ReservationLabels;
use crate::walk::{Lines, rewrite_pieces, transcode_reply};
use model::cluster::Cluster;
use policy::Recording;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The replies that one trimmer has trimmed agree on the stand-ins for secret labels.
#[derive(Default)]
pub struct Trimmer {
    labels: ReservationLabels,
}

/// One reply of a read, with the cluster that was decoded from that read.
#[derive(Clone, Copy)]
pub struct Untrimmed<'a> {
    pub endpoint: Endpoint,
    pub body: &'a Body,
    pub replies: &'a Replies,
    pub cluster: &'a Cluster,
}

impl Untrimmed<'_> {
    /// Replies with equal fingerprints are trimmed alike.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.body.bytes().hash(&mut hasher);
        self.cluster.stand_ins.attributes.hash(&mut hasher);
        if self.cluster.coverage.acls_possible {
            marks_of(self.replies.hidden_earlier).hash(&mut hasher);
            self.cluster.frameworks.iter().for_each(|framework| framework.id.hash(&mut hasher));
            self.cluster.roles.iter().for_each(|role| role.name.hash(&mut hasher));
        }
        hasher.finish()
    }
}

/// One of Marathon's replies, in lines.
pub fn trim_marathon(route: Route, body: &str, hides_messages: bool, take: &mut dyn FnMut(&[u8])) -> Result<(), Fault> {
    let text = reduce(route, body, Keeping::ForHistory { messages: !hides_messages })?;
    text.split_inclusive('\n').for_each(|line| take(line.as_bytes()));
    Ok(())
}

impl Trimmer {
    pub fn trim(&mut self, reply: Untrimmed, take: &mut dyn FnMut(&[u8])) -> Result<(), Fault> {
        let Untrimmed { endpoint, body, replies, cluster } = reply;
        let mut take_all = |text: &str, end: &str| text.split_inclusive(end).for_each(|piece| take(piece.as_bytes()));
        match endpoint {
            Endpoint::Metrics => {
                let marks = if cluster.coverage.acls_possible { marks_of(replies.hidden_earlier) } else { Vec::new() };
                take_all(&visible(&body.text(replies.max_bytes)?, cluster, &marks, is_used)?, ",");
            }
            // It has only ids and roles. Its long lists are cut after each hundredth agent that the master has numbered.
            Endpoint::ConstraintsDebug => take_all(&body.text(replies.max_bytes)?, "00\""),
            _ => {
                let may_hide = endpoint == Endpoint::GetTasks && cluster.coverage.acls_possible;
                let mut policy = Recording {
                    labels: &mut self.labels,
                    stand_ins: &cluster.stand_ins,
                    hides_messages: replies.hides_messages,
                    only_tasks_of: may_hide
                        .then(|| cluster.frameworks.iter().map(|framework| &*framework.id).collect()),
                    last_message: None,
                };
                let mut lines = Lines::new(take);
                match body {
                    Body::Protobuf(bytes) => {
                        let fields = if endpoint == Endpoint::Events { EVENT_LISTS } else { V1_PARTS };
                        transcode_reply(&mut policy, endpoint.call().unwrap_or(SUBSCRIBE), fields, bytes, &mut lines)?
                    }
                    _ => rewrite_pieces(&mut policy, shape_of(endpoint), body.pieces(replies.max_bytes), &mut lines)?,
                }
                lines.finish();
            }
        }
        Ok(())
    }
}
