//! Whether the hosts that stay can still lose any one rack or zone.

use crate::cluster::{AgentId, Selector};
use crate::explain::Departure;
use crate::order::Ordered;
use crate::plan::guarantee::{Assurance, assure};
use crate::plan::packing::Packing;
use crate::plan::work::{ServiceId, UnitId};
use crate::rollups::fleet;
use itertools::Itertools;
use std::collections::HashMap;

pub(super) struct Survival(Vec<Group>);

struct Group {
    agents: Vec<AgentId>,
    /// The services that are not sure to survive its loss today, each with how many instances stay down in one order of
    /// offers. They must only fare no worse.
    exposed: HashMap<ServiceId, usize>,
}

impl Survival {
    /// `packing` has no host closed.
    pub fn new(packing: &mut Packing, by: Option<&Selector>) -> Self {
        let named = by
            .into_iter()
            .flat_map(|by| fleet(packing.work.cluster, by))
            .filter(|group| group.value.is_some())
            .collect_vec();
        let groups = named.into_iter().map(|group| {
            let (stuck, doubtful) =
                (stuck_without(packing, &group.agents, &[]), assure_without(packing, &group.agents, |_| true).doubtful);
            Group {
                exposed: doubtful
                    .into_iter()
                    .map(|service| (service, stuck.get(&service).copied().unwrap_or(0)))
                    .collect(),
                agents: group.agents,
            }
        });
        Self(groups.collect())
    }

    pub fn is_asked(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn exposed(&self) -> impl Iterator<Item = ServiceId> {
        self.0.iter().flat_map(|group| group.exposed.keys().copied()).ordered().dedup()
    }

    /// `packing` has the hosts closed that go, and nothing placed.
    pub fn assure(&self, packing: &mut Packing) -> Assurance {
        let mut all = Assurance { doubtful: Vec::new(), cost: 0 };
        for Group { agents, exposed } in &self.0 {
            let assurance = assure_without(packing, agents, |service| !exposed.contains_key(&service));
            all.doubtful.extend(assurance.doubtful);
            all.cost += assurance.cost;
        }
        if self.0.iter().any(|group| !group.exposed.is_empty()) {
            let mark = packing.mark();
            let moved = packing
                .units_on(packing.closed.iter())
                .into_iter()
                .filter_map(|unit| Some((unit, packing.restart(unit).ok()?)))
                .collect_vec();
            for Group { agents, exposed } in self.0.iter().filter(|group| !group.exposed.is_empty()) {
                let is_worse =
                    |(service, stuck): &(ServiceId, usize)| exposed.get(service).is_some_and(|today| stuck > today);
                all.doubtful.extend(
                    stuck_without(packing, agents, &moved).into_iter().filter(is_worse).map(|(service, _)| service),
                );
            }
            packing.start_over(mark);
        }
        Assurance { doubtful: all.doubtful.into_iter().ordered().dedup().collect(), ..all }
    }
}

fn assure_without(packing: &mut Packing, lost: &[AgentId], is_asked: impl Fn(ServiceId) -> bool) -> Assurance {
    packing.try_out(|packing| {
        lost.iter().for_each(|&agent| packing.close(agent, Departure::Gone));
        assure(packing, is_asked)
    })
}

/// By service, in one order of offers. `moved` has the units that were placed before, each with its new host.
fn stuck_without(packing: &mut Packing, lost: &[AgentId], moved: &[(UnitId, AgentId)]) -> HashMap<ServiceId, usize> {
    packing.try_out(|packing| {
        let own = packing.units_on(lost.iter().copied().filter(|&agent| !packing.closed.contains(agent)));
        lost.iter().for_each(|&agent| packing.close(agent, Departure::Gone));
        let again = moved.iter().filter(|(_, agent)| packing.closed.contains(*agent)).collect_vec();
        again.iter().for_each(|&&(unit, agent)| packing.evict(unit, agent));
        let (work, all) = (packing.work, own.into_iter().chain(again.iter().map(|&&(unit, _)| unit)));
        all.filter(|&unit| packing.restart(unit).is_err()).counts_by(|unit| work.units[unit].service)
    })
}
