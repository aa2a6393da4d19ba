//! Makes the master's replies fit to hand on: without secrets, without hidden names, or without any names.

mod aliases;
mod anonymize;
mod metrics;
mod redact;
mod rewrite;
mod secrets;

pub(crate) use anonymize::Anonymizer;
pub use secrets::without_url_credentials;
pub(crate) use secrets::{REDACTED, safe_label_value, safe_labels};

use crate::cluster::Cluster;
use crate::decode::Endpoint;

/// A reply as it may leave the server. `cluster` is what the same reader sees. Fails with the end of a sentence.
pub fn for_reader(endpoint: Endpoint, text: &str, cluster: &Cluster) -> Result<String, String> {
    match endpoint {
        Endpoint::Metrics => metrics::visible(text, cluster, &[]),
        _ => redact::redact(endpoint, text),
    }
}

/// As [`for_reader`], but keeps the evidence of a partial view.
pub(crate) fn for_saving(endpoint: Endpoint, text: &str, cluster: &Cluster) -> Result<String, String> {
    match endpoint {
        Endpoint::Metrics => metrics::visible(text, cluster, &metrics::marks(cluster)),
        _ => redact::redact(endpoint, text),
    }
}
