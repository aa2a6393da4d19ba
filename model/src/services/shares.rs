//! What each service and each team holds.

use super::roster::{Roster, Runs};
use crate::cluster::{Cluster, Milli, NameId, Quantities, Workload};
use crate::order::Ordered;
use crate::rollups::{WEIGHED, dominant};
use crate::tasks::Named;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The key of the label that means a team, unless the reader chooses another.
pub const USUAL_TEAM_KEY: &str = "team";
const MOST_KEYS: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum TeamName {
    Named(String),
    Unlabelled,
    /// The source has neither its definition nor a task of it.
    Unknown,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shares {
    pub keys: TeamKeys,
    /// The largest first, with how many there are in all. There are no teams without a key.
    pub teams: (Vec<Share>, usize),
    pub services: (Vec<Share>, usize),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamKeys {
    /// The keys of the labels that the most services have, in order.
    pub all: Vec<String>,
    pub chosen: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// With its framework. `None` for a whole team.
    pub service: Option<(String, Named)>,
    pub team: TeamName,
    /// Of CPU, memory and GPUs, the one of which it holds the largest part.
    pub resource: NameId,
    pub held: Milli,
    pub total: Milli,
}

impl TeamKeys {
    pub(super) fn of(cluster: &Cluster, services: &[Runs], asked: Option<&str>) -> Self {
        let counts = services.iter().filter_map(Runs::labels).flatten().counts_by(|(key, _)| &**key);
        let usual = cluster.coverage.team_label.as_deref().unwrap_or(USUAL_TEAM_KEY);
        let usual = counts.keys().copied().filter(|key| key.eq_ignore_ascii_case(usual)).max();
        let chosen = asked.or(usual);
        let common = counts.into_iter().k_smallest_by_key(MOST_KEYS, |&(key, services)| (Reverse(services), key));
        let all = common.map(|(key, _)| key).chain(chosen).ordered().dedup().map(str::to_owned).collect();
        Self { all, chosen: chosen.map(str::to_owned) }
    }

    pub(super) fn team_of(&self, service: &Runs) -> TeamName {
        let Some(labels) = service.labels() else { return TeamName::Unknown };
        let label = labels.iter().find(|(key, _)| Some(key) == self.chosen.as_ref());
        label.and_then(|(_, value)| value.clone()).map_or(TeamName::Unlabelled, TeamName::Named)
    }

    pub fn say(&self, team: &TeamName) -> String {
        let key = self.chosen.as_deref().unwrap_or(USUAL_TEAM_KEY);
        match team {
            TeamName::Named(name) => name.clone(),
            TeamName::Unlabelled => format!("no {key}"),
            TeamName::Unknown => format!("unknown {key}"),
        }
    }
}

/// Of those that hold any CPU, memory or GPUs.
pub fn shares(cluster: &Cluster, workload: &Workload, team_key: Option<&str>, most: usize) -> Shares {
    let roster = Roster::new(cluster, workload, None, |_| true);
    let keys = TeamKeys::of(cluster, &roster.services, team_key);
    let firm = |agent: &crate::cluster::Agent| WEIGHED.map(|name| (name, cluster.firm_amount(agent.total, name)));
    let totals: Quantities = cluster.agents.iter().flat_map(firm).collect();
    let mut teams: BTreeMap<TeamName, Quantities> = BTreeMap::new();
    let services = roster.services.iter().map(|service| {
        let (team, allocated) = (keys.team_of(service), service.allocated(cluster, workload));
        *teams.entry(team.clone()).or_default() += &allocated;
        (Some(service), team, allocated)
    });
    let largest = |holders: Vec<(Option<&Runs>, TeamName, Quantities)>| {
        let weighed =
            holders.into_iter().filter_map(|holder| Some((dominant(&holder.2, |name| totals.get(name))?, holder)));
        let all = weighed.ordered_by_key(|&((_, part), _)| Reverse(part));
        let number = all.len();
        let shares = all.take(most).map(|((resource, _), (service, team, allocated))| Share {
            service: service.map(|service| (service.key.name(), Named::framework(cluster, service.key.owner))),
            team,
            resource,
            held: allocated.get(resource),
            total: totals.get(resource),
        });
        (shares.collect(), number)
    };
    let services = largest(services.collect());
    let teams = teams.into_iter().filter(|_| keys.chosen.is_some()).map(|(team, allocated)| (None, team, allocated));
    Shares { teams: largest(teams.collect()), services, keys }
}
