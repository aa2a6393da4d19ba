//! Turns the master's replies, of any version, into one [`Cluster`]. No other module reads Mesos's JSON for meaning.

mod agents;
mod allocator;
mod builder;
mod endpoint;
mod frameworks;
mod gaps;
mod holdings;
pub(crate) mod json;
mod maintenance;
mod master;
pub(crate) mod metrics;
mod operations;
mod partial_view;
mod replies;
mod resources;
mod roles;
mod state;
mod stream;
mod tasks;
mod unpack;
mod whole_state;

pub use endpoint::Endpoint;
pub(crate) use frameworks::constraints_in;
pub use master::{Identity, identify};
pub use replies::{Body, MAX_REPLY_BYTES, Replies};
pub(crate) use unpack::{gunzip, lossy_text};

use crate::cluster::{Cluster, Timestamp, Workload};
use builder::Builder;
use std::io::Read;

pub struct Decoded {
    pub cluster: Cluster,
    pub workload: Workload,
    /// The moment that the replies describe, if anything tells it.
    pub read_at: Option<Timestamp>,
}

#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    #[error("the reply to {endpoint} {fault}")]
    Unreadable { endpoint: Endpoint, fault: String },
    #[error(
        "nothing here describes a cluster. Save the leading master's /master/state, or its reply to GET_STATE, and \
         open that"
    )]
    NoCluster,
}

impl DecodeError {
    pub fn is_too_large(&self) -> bool {
        matches!(self, Self::Unreadable { fault, .. } if fault.starts_with(replies::TOO_LARGE))
    }
}

/// Only the state must be readable. Any other reply that is missing or bad becomes a gap in the coverage, and an
/// odd record becomes a warning.
pub fn decode(replies: &Replies) -> Result<Decoded, DecodeError> {
    let mut builder = Builder::new(replies);
    if let Some(body) = replies.bodies.get(&Endpoint::GetState) {
        whole_state::read(&mut builder, body)
            .map_err(|fault| DecodeError::Unreadable { endpoint: Endpoint::GetState, fault })?;
    }
    read_the_rest(builder)
}

/// [`decode`] in two halves, so that `GET_STATE`, which is most of the work, can be read while it arrives.
pub struct Decoding<'r>(Builder<'r>);

impl<'r> Decoding<'r> {
    /// `None` if the gzip stream is no readable state. [`decode`] then tells why, or finds another.
    pub fn begin(so_far: &'r Replies, packed_state: impl Read + Send + 'static) -> Option<Self> {
        let mut builder = Builder::new(so_far);
        whole_state::read_pieces(&mut builder, unpack::gunzip_in_pieces(packed_state, so_far.max_bytes)).ok()?;
        Some(Self(builder))
    }

    /// `all` has that state too.
    pub fn finish(mut self, all: &'r Replies) -> Result<Decoded, DecodeError> {
        self.0.reader.replies = all;
        read_the_rest(self.0)
    }
}

fn read_the_rest(mut builder: Builder) -> Result<Decoded, DecodeError> {
    let (replies, header) = (builder.reader.replies, state::read(&mut builder)?);
    holdings::complete(&mut builder);
    let flags = master::read(&mut builder, header);
    roles::read(&mut builder)?;
    operations::read(&mut builder);
    maintenance::read(&mut builder);
    let metrics = metrics::read(&mut builder);
    partial_view::detect(&mut builder, &metrics);
    let by_master_clock = flags.started.zip(metrics.uptime_ms).map(|(start, up)| start.saturating_add(up));
    let read_at = replies.read_at.or(by_master_clock);
    master::judge_pause(&mut builder, &flags, by_master_clock.or(read_at));
    let (mut cluster, workload, reader) = builder.finish();
    allocator::read(&mut cluster, reader);
    Ok(Decoded { cluster, workload, read_at })
}
