//! A number of hosts that no plan can do without.

use super::headroom::{Headroom, capacity};
use crate::cluster::{AgentId, AgentSet};
use crate::order::Ordered;
use crate::plan::work::Work;
use itertools::Itertools;

/// All but the candidates stay.
pub(super) fn least_needed(work: &Work, headroom: &Headroom, candidates: &[AgentId]) -> usize {
    let cluster = work.cluster;
    let staying = AgentSet::of(cluster.everyone(), candidates.iter().copied()).complement();
    let by_capacity = [0, 1].map(|place| {
        let of = |agent| capacity(cluster, agent)[place];
        let lacking = headroom.needed[place] - staying.iter().map(of).sum::<f64>();
        let largest = candidates.iter().map(|&agent| of(agent)).ordered_by(|a, b| b.total_cmp(a));
        largest
            .scan(0.0, |sum, own| Some(std::mem::replace(sum, *sum + own)))
            .take_while(|&before| before < lacking)
            .count()
    });
    let by_spread = work.services.indices().filter_map(|service| {
        let units = work.units_of(service);
        let on_candidates = units
            .iter()
            .filter(|unit| unit.is_current && unit.placement.agent.is_some_and(|agent| !staying.contains(agent)));
        let (class, most) = (on_candidates.clone().next()?.class?, work.counters(service).most_per_host()?);
        // Instances that were placed under other rules may break these, and need not move.
        let hosts = on_candidates.clone().filter_map(|unit| unit.placement.agent).counts();
        hosts.values().all(|&here| here <= most).then_some(())?;
        let room = work.ground(class).hosts.clone().and(&staying).count().saturating_mul(most);
        Some(on_candidates.count().saturating_sub(room).div_ceil(most))
    });
    staying.count() + by_spread.chain(by_capacity).max().unwrap_or(0)
}
