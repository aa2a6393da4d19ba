//! Turns the master's replies, of any version, into one `Cluster`. No other module reads them for meaning.

mod agents;
mod allocator;
mod builder;
mod document;
mod error;
mod frameworks;
mod gaps;
mod holdings;
mod maintenance;
mod marathon;
mod master;
mod metrics;
mod operations;
mod partial_view;
mod resources;
mod roles;
mod skew;
mod state;
mod task_details;
mod task_list;
mod tasks;
mod timing;
mod traits;
mod v1_state;

pub use error::DecodeError;
pub(crate) use task_details::labels as safe_task_labels;
pub use traits::{MasterTraits, addresses_in_zookeeper, uses_reservations};

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::replies::{Hidden, Replies};
use builder::Builder;
use model::cluster::{Clocks, Cluster, Workload};
use model::snapshot::{Snapshot, Watch};
use std::collections::BTreeMap;

pub struct Decoded {
    pub cluster: Cluster,
    pub workload: Workload,
    pub clocks: Clocks,
    /// The replies that were left out.
    pub unusable: BTreeMap<Endpoint, Fault>,
    /// What the metrics gave away.
    pub hidden: Hidden,
    /// What the reads before this one had shown, if it is a recorded read.
    pub watch: Option<Watch>,
}

impl Decoded {
    /// Without a watch, given or recorded, the snapshot is of one moment.
    pub fn into_snapshot(mut self, watch: Option<&mut Watch>) -> (Snapshot, Workload) {
        let mut watch = watch.or(self.watch.as_mut());
        if let Some(watch) = &mut watch {
            watch.recall(&self.cluster, &mut self.workload, self.clocks);
        }
        (Snapshot::new(self.cluster, &self.workload, self.clocks, watch), self.workload)
    }
}

/// Only the state must be readable. Any other reply that is missing or bad becomes a gap in the coverage, and an
/// odd record becomes a warning.
pub fn decode(replies: &Replies) -> Result<Decoded, DecodeError> {
    let mut builder = Builder::new(replies);
    let (sources, header) = state::read(&mut builder)?;
    holdings::complete(&mut builder);
    let timing = master::read(&mut builder, header);
    skew::reconcile(&mut builder, &sources);
    roles::read(&mut builder, &sources)?;
    operations::read(&mut builder);
    maintenance::read(&mut builder);
    let metrics = metrics::read(&mut builder);
    partial_view::detect(&mut builder, &metrics);
    let clocks = timing::clocks(replies, &timing, &metrics);
    timing::judge_pause(&mut builder, &timing, &metrics, clocks);
    tasks::settle_losses(&mut builder, clocks.counts_are_old);
    marathon::read(&mut builder, clocks);
    let (mut cluster, workload, mut reader) = builder.finish();
    cluster.learn_appetites(&workload);
    allocator::read(&mut cluster, &mut reader);
    let watch = replies.watch.as_deref().and_then(|watch| {
        let unreadable = |_| reader.warn("Left out what earlier reads had shown, which cannot be read.".to_owned());
        serde_json::from_str(watch.get()).map_err(unreadable).ok()
    });
    let (coverage, unusable) = reader.finish();
    cluster.coverage = coverage;
    Ok(Decoded { cluster, workload, clocks, unusable, hidden: metrics.hidden, watch })
}
