use crate::Query;
use model::cluster::{Cluster, Part, Timestamp, Workload};
use model::flow::Flow;
use model::gates::Analysis;
use model::search::LookupError;
use model::services::{ExplainError, ServiceLookupError};
use model::snapshot::Snapshot;
use schemars::JsonSchema;
use serde::Serialize;

/// Its name is that of its command, and of its route in the API.
pub trait Command: Query<Answer: Serialize + JsonSchema> + clap::Args {
    /// It can keep a processor busy for seconds.
    const IS_HEAVY: bool = false;

    fn answer(&self, read: &dyn Read) -> Result<Self::Answer, Refusal>;
}

/// One read of a cluster. Each part may be worked out on first use, so a query asks only for what it needs.
pub trait Read {
    fn cluster(&self) -> &Analysis;
    fn workload(&self) -> &Workload;
    fn flow(&self) -> &Flow;
    fn snapshot(&self) -> &Snapshot;
    fn time(&self) -> Option<Timestamp>;
}

/// Why a query has no answer.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    NotFound(#[from] LookupError),
    #[error("{0}")]
    NoSuchService(String),
    #[error("{} are unknown: {why}. Use the master itself, or its /master/state.", part.label())]
    Unknown { part: Part, why: String },
}

impl From<ExplainError> for Refusal {
    fn from(error: ExplainError) -> Self {
        match error {
            ExplainError::Agent(error) | ExplainError::Lookup(ServiceLookupError::Framework(error)) => {
                Self::NotFound(error)
            }
            ExplainError::Lookup(error @ ServiceLookupError::Unknown { .. }) => Self::NoSuchService(error.to_string()),
            other => Self::Invalid(other.to_string()),
        }
    }
}

pub fn require(cluster: &Cluster, parts: &[Part]) -> Result<(), Refusal> {
    let missing = parts.iter().find_map(|&part| Some((part, cluster.coverage.why_missing(part)?)));
    missing.map_or(Ok(()), |(part, why)| Err(Refusal::Unknown { part, why: why.to_owned() }))
}
