//! What follows from the master's clock.

use super::builder::Builder;
use super::master::Timing;
use super::metrics::Metrics;
use crate::endpoint::Endpoint;
use crate::replies::Replies;
use model::cluster::{Clocks, Cluster, Pause};

pub fn clocks(replies: &Replies, timing: &Timing, metrics: &Metrics) -> Clocks {
    let at_metrics = timing.started.zip(metrics.uptime_ms).map(|(start, up)| start.saturating_add(up));
    let since_metrics = replies.read_at.zip(replies.metrics_read_at).map_or(0, |(read, counted)| read - counted);
    let by_master = at_metrics.map(|time| time.saturating_add(since_metrics));
    Clocks {
        read_at: replies.read_at.or(by_master),
        master_now: by_master.or(replies.read_at),
        counted_at: replies.metrics_read_at.filter(|_| metrics.known),
        counts_are_old: replies.kept.contains(&Endpoint::Metrics),
        tasks_ahead_ms: 0,
        tasks_are_old: !replies.is_followed
            && [Endpoint::GetTasks, Endpoint::Frameworks].iter().any(|one| replies.kept.contains(one)),
        allocation_runs: metrics.allocation_runs,
    }
}

pub fn judge_pause(builder: &mut Builder, timing: &Timing, metrics: &Metrics, clocks: Clocks) {
    let cluster = &mut builder.cluster;
    let expected = (cluster.agents.len() as f64 * timing.recovery_factor) as usize;
    let since_election = clocks.master_now.zip(cluster.master.elected).map(|(now, then)| now.saturating_sub(then));
    let is_waiting_for_agents = cluster.registered_agents() < expected
        && cluster.roles.iter().any(|role| role.quota.is_set())
        && since_election.is_none_or(|elapsed| elapsed < timing.recovery_timeout_ms);
    // Each agent that registers starts a run, unless the allocator is paused.
    let has_never_run = metrics.allocation_runs == Some(0) && cluster.registered_agents() > 0;
    cluster.policy.pause = if has_run_as_leader(cluster, timing, metrics) {
        Pause::No
    } else if has_never_run && !clocks.counts_are_old {
        Pause::Certain
    } else if has_never_run || is_waiting_for_agents {
        Pause::Possible
    } else {
        Pause::No
    };
}

/// A standby's allocator runs too, over no agents, so those runs prove nothing.
fn has_run_as_leader(cluster: &Cluster, timing: &Timing, metrics: &Metrics) -> bool {
    let standby_ms =
        cluster.master.elected.zip(timing.started).map_or(0, |(elected, start)| elected.saturating_sub(start));
    let standby_runs = (standby_ms / cluster.policy.allocation_interval_ms.max(1)).max(0) as u64;
    let has_made_offers = cluster
        .frameworks
        .iter()
        .any(|one| !one.offers.is_empty() || one.offer_counts.is_some_and(|counts| counts.sent > 0));
    metrics.allocation_runs.is_some_and(|runs| runs > standby_runs || (runs > 0 && has_made_offers))
}
