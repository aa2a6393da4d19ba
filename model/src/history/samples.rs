//! The figures of one read that charts are drawn from.

use crate::cluster::*;
use crate::rollups::Fill;
use crate::snapshot::Snapshot;
use crate::words::{Sort, Thing};

/// The resources that have charts. Every cluster has them at these indexes.
pub const CHARTED: [NameId; 4] = [CPUS, MEM, DISK, GPUS];
/// Stands for a figure that is unknown, and for a quota that is not set.
pub const UNKNOWN: i64 = -1;

/// One figure. Amounts are in thousandths of Mesos's units, and so are offers in a minute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Measure {
    Allocated(NameId),
    Offered(NameId),
    Usable(NameId),
    Stranded(NameId),
    Agents,
    UnreachableAgents,
    /// The tasks that have ended badly since recording began.
    Failures,
    Consumed(NameId),
    Guarantee(NameId),
    Limit(NameId),
    OffersSent,
    OffersAccepted,
    /// Of what one agent has.
    PercentAllocated(NameId),
}

impl Measure {
    /// Those of the whole cluster, or of each thing of a sort. A history stores values in this order, so it is part
    /// of that format, and new ones go last.
    pub fn all(sort: Option<Sort>) -> Vec<Self> {
        let each = |measures: &[fn(NameId) -> Self]| measures.iter().flat_map(|measure| CHARTED.map(measure)).collect();
        match sort {
            None => [
                each(&[Self::Allocated, Self::Offered, Self::Usable, Self::Stranded]),
                vec![Self::Agents, Self::UnreachableAgents, Self::Failures],
            ]
            .concat(),
            Some(Sort::Role) => each(&[Self::Consumed, Self::Guarantee, Self::Limit]),
            Some(Sort::Framework) => [each(&[Self::Allocated]), vec![Self::OffersSent, Self::OffersAccepted]].concat(),
            Some(Sort::Agent) => vec![Self::PercentAllocated(CPUS), Self::PercentAllocated(MEM)],
        }
    }
}

pub struct Sample {
    pub cluster: Vec<i64>,
    /// Every role, live framework and agent.
    pub things: Vec<(Thing, Vec<i64>)>,
}

impl Sample {
    pub(super) fn of(snapshot: &Snapshot, failures: Option<i64>) -> Self {
        let cluster = &snapshot.cluster;
        let [of_roles, of_frameworks, of_agents] = Sort::ALL.map(|sort| Measure::all(Some(sort)));
        let roles = cluster
            .roles
            .indices()
            .map(|id| (Thing::role(cluster, id), values(&of_roles, |one| of_role(snapshot, id, one))));
        let frameworks = cluster.live_frameworks().map(|(id, framework)| {
            let (allocated, rates) =
                (framework.allocated(), snapshot.report.flow.figures(id, snapshot.read_at).per_minute);
            let value = |measure| match measure {
                Measure::Allocated(name) => Some(allocated.get(name)),
                Measure::OffersSent => Some(to_milli(rates?.sent.round())),
                Measure::OffersAccepted => Some(to_milli(rates?.accepted.round())),
                _ => None,
            };
            (Thing::framework(cluster, id), values(&of_frameworks, value))
        });
        let agents = cluster.agents.iter_enumerated().map(|(id, agent)| {
            let value = |measure| {
                let Measure::PercentAllocated(name) = measure else { return None };
                cluster.amount(agent.allocated, name).saturating_mul(100).checked_div(cluster.amount(agent.total, name))
            };
            (Thing::agent(cluster, id), values(&of_agents, value))
        });
        let stranded = snapshot.report.stranded.as_ref().map(|stranded| stranded.total());
        Self {
            cluster: values(&Measure::all(None), |measure| of_cluster(snapshot, stranded.as_ref(), failures, measure)),
            things: roles.chain(frameworks).chain(agents).collect(),
        }
    }
}

fn values(measures: &[Measure], value: impl Fn(Measure) -> Option<i64>) -> Vec<i64> {
    measures.iter().map(|&measure| value(measure).unwrap_or(UNKNOWN)).collect()
}

/// Offers count as on the overview: only those that are held.
fn of_cluster(
    snapshot: &Snapshot,
    stranded: Option<&Quantities>,
    failures: Option<i64>,
    measure: Measure,
) -> Option<i64> {
    let fill = |name| {
        let split = snapshot.report.steady_capacity.firm.get(&name).copied().unwrap_or_default();
        Fill::of_split(&split, stranded.map_or(0, |all| all.get(name)))
    };
    match measure {
        Measure::Allocated(name) => Some(fill(name).allocated),
        Measure::Offered(name) => Some(fill(name).offered),
        Measure::Usable(name) => Some(fill(name).usable),
        Measure::Stranded(name) => stranded.map(|_| fill(name).stranded),
        Measure::Agents => Some(snapshot.cluster.registered_agents() as i64),
        Measure::UnreachableAgents => snapshot.cluster.master.unreachable_agents.map(i64::from),
        Measure::Failures => failures,
        _ => None,
    }
}

fn of_role(Snapshot { cluster, report, .. }: &Snapshot, role: RoleId, measure: Measure) -> Option<i64> {
    let gauge = |name| report.roles.gauge(cluster, role, name);
    match measure {
        Measure::Consumed(name) => report.roles.usage[role].is_known.then(|| gauge(name).consumed),
        Measure::Guarantee(name) => gauge(name).guarantee,
        Measure::Limit(name) => gauge(name).limit,
        _ => None,
    }
}
