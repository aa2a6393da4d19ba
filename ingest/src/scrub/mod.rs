//! Makes the master's replies fit to hand on: without secrets, without hidden names, or without any names.

mod aliases;
mod anonymize;
mod marathon;
pub(crate) mod metrics;
mod numbers;
mod redact;

pub(crate) use anonymize::Anonymizer;

use crate::body::Body;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::schema::reply::shape_of;
use crate::secrets::ReservationLabels;
use crate::unpack::lossy_text;
use crate::walk::rewrite_pieces;
use model::cluster::Cluster;
use redact::Redactor;
use std::io::Write;

/// Writes a reply as it may leave the server, without all of it in memory. `cluster` is what the same reader sees.
pub fn for_reader(
    endpoint: Endpoint,
    body: &Body,
    max_bytes: u64,
    cluster: &Cluster,
    mut out: impl Write,
) -> Result<(), Fault> {
    if endpoint == Endpoint::Metrics {
        let visible = metrics::visible(&body.text(max_bytes)?, cluster, &[], |_| true)?;
        return out.write_all(visible.as_bytes()).map_err(|error| format!("cannot be written: {error}").into());
    }
    let mut policy = Redactor { stand_ins: &cluster.stand_ins, labels: &mut ReservationLabels::default() };
    rewrite_pieces(&mut policy, shape_of(endpoint), body.pieces(max_bytes), out)
}

/// As [`for_reader`], but keeps the evidence of a partial view.
pub(crate) fn for_saving(
    endpoint: Endpoint,
    body: &Body,
    max_bytes: u64,
    cluster: &Cluster,
    labels: &mut ReservationLabels,
) -> Result<String, Fault> {
    if endpoint == Endpoint::Metrics {
        return metrics::visible(&body.text(max_bytes)?, cluster, &metrics::marks(cluster), |_| true);
    }
    let mut redacted = Vec::new();
    let mut policy = Redactor { stand_ins: &cluster.stand_ins, labels };
    rewrite_pieces(&mut policy, shape_of(endpoint), body.pieces(max_bytes), &mut redacted)?;
    Ok(lossy_text(redacted))
}
