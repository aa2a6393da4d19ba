//! Turns the master's replies, of any version, into one `Cluster`. No other module reads them for meaning.

mod agents;
mod allocator;
mod builder;
mod changed_flags;
mod document;
mod error;
mod events;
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
mod task_events;
mod task_list;
mod tasks;
mod timing;
mod tracker;
mod traits;
mod v1_state;

pub use error::DecodeError;
pub(crate) use task_details::labels as safe_task_labels;
pub use tracker::Tracker;
pub use traits::{MasterTraits, addresses_in_zookeeper, subscribers, uses_reservations};

use crate::body::Body;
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
            watch.recall(&mut self.cluster, &mut self.workload, self.clocks);
        }
        (Snapshot::new(self.cluster, &self.workload, self.clocks, watch), self.workload)
    }
}

/// Only the state must be readable. Any other reply that is missing or bad becomes a gap in the coverage, and an
/// odd record becomes a warning.
pub fn decode(replies: &Replies) -> Result<Decoded, DecodeError> {
    decode_next(replies, &mut Tracker::default())
}

/// As [`decode`], for one read after another. What the tracker has decoded already is taken from it.
pub fn decode_next(replies: &Replies, tracker: &mut Tracker) -> Result<Decoded, DecodeError> {
    let mut builder = Builder::new(replies);
    let (sources, header) = state::read(&mut builder, tracker)?;
    holdings::complete(&mut builder);
    let timing = master::read(&mut builder, header);
    frameworks::doubt_constraints_of_newcomers(&mut builder.cluster);
    skew::reconcile(&mut builder, &sources);
    roles::read(&mut builder, &sources)?;
    operations::read(&mut builder);
    maintenance::read(&mut builder);
    let metrics = metrics::read(&mut builder);
    partial_view::detect(&mut builder, &metrics);
    let clocks = timing::clocks(replies, &timing, &metrics);
    timing::judge_pause(&mut builder, &timing, &metrics, clocks);
    tasks::settle_losses(&mut builder, clocks.counts_are_old || tracker.has_heard_of_a_loss());
    marathon::read(&mut builder, clocks);
    let (mut cluster, workload, mut reader) = builder.finish();
    cluster.learn_appetites(&workload);
    allocator::read(&mut cluster, &mut reader);
    let mut watch: Option<Watch> = replies.watch.as_deref().and_then(|watch| {
        let unreadable = |_| reader.warn("Left out what earlier reads had shown, which cannot be read.".to_owned());
        serde_json::from_str(watch.get()).map_err(unreadable).ok()
    });
    if let Some(watch) = watch.as_mut().filter(|_| replies.hides_messages) {
        watch.ended_tasks.details_mut().for_each(|details| details.message = None);
    }
    let (coverage, unusable) = reader.finish();
    cluster.coverage = coverage;
    Ok(Decoded { cluster, workload, clocks, unusable, hidden: metrics.hidden, watch })
}

/// The cluster that the tracker last decoded, with the tasks as the events that it has not had leave them. Nothing else is decoded,
/// so the tasks of a framework that it lacks are left out. `None` if that takes a whole decoding.
pub fn catch_up(
    replies: &Replies,
    news: Option<&Body>,
    tracker: &mut Tracker,
    cluster: &Cluster,
    earlier: &Workload,
    clocks: Clocks,
) -> Option<(Cluster, Workload)> {
    let placed = tracker.placed.take()?;
    tracker.apply(&events::Events::in_body(news, replies).ok()?, tracker.applied()).ok()?;
    let mut builder = Builder::resume(replies, cluster, earlier, placed.frameworks);
    tracker.place(&mut builder, placed);
    skew::mark_outdated_tasks(&mut builder);
    tasks::settle_losses(&mut builder, clocks.counts_are_old || tracker.has_heard_of_a_loss());
    let Some((cluster, workload)) = builder.finish_tasks(cluster) else {
        tracker.placed = None;
        return None;
    };
    Some((cluster, Workload { forgotten: earlier.forgotten.clone(), marathons: earlier.marathons.clone(), ..workload }))
}
