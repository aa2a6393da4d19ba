//! Which reservations share a row of their picture, and which are in trouble.

use super::glyph::Glyph;
use crate::ink::*;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::*;
use model::cluster::{Cluster, RoleId};
use model::findings::{EXPOSED_RESERVATION, Finding, LEAKED_RESERVATION, UNCLAIMED_RESERVATION};
use model::order::Ordered;
use model::rollups::{Balance, Entry};
use model::snapshot::Snapshot;
use std::cmp::Reverse;

pub(super) const MOST_ROWS: usize = 12;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Trouble {
    Leaked,
    Exposed,
    Unclaimed,
}

impl Trouble {
    pub fn label(self) -> &'static str {
        match self {
            Self::Leaked => "Leaked",
            Self::Exposed => "Exposed",
            Self::Unclaimed => "Unclaimed",
        }
    }

    pub(super) fn look(self) -> (Glyph, Ink) {
        match self {
            Self::Leaked => (Glyph::Cross, BAD),
            Self::Exposed => (Glyph::Triangle, WARN),
            Self::Unclaimed => (Glyph::Query, WARN),
        }
    }
}

/// The reservations that a finding names.
pub struct Troubles(HashMap<(AgentId, StackId), (Trouble, usize)>);

impl Troubles {
    pub fn new(snapshot: &Snapshot) -> Self {
        let kinds = [
            (UNCLAIMED_RESERVATION, Trouble::Unclaimed),
            (EXPOSED_RESERVATION, Trouble::Exposed),
            (LEAKED_RESERVATION, Trouble::Leaked),
        ];
        let mut all = HashMap::default();
        for (kind, trouble) in kinds {
            for (place, finding) in snapshot.report.findings.iter().enumerate().filter(|(_, one)| one.kind == kind.name)
            {
                all.extend(finding.reservations.iter().map(|&reservation| (reservation, (trouble, place))));
            }
        }
        Self(all)
    }

    /// The worst sort first, and those in no trouble last.
    pub fn rank(&self, entry: &Entry) -> u8 {
        self.0.get(&(entry.agent, entry.stack)).map_or(u8::MAX, |&(trouble, _)| trouble as u8)
    }

    pub fn of<'a>(&self, snapshot: &'a Snapshot, entry: &Entry) -> Option<(Trouble, &'a Finding)> {
        let &(trouble, place) = self.0.get(&(entry.agent, entry.stack))?;
        Some((trouble, snapshot.report.findings.get(place)?))
    }
}

pub(super) struct Reserved<'a> {
    pub entry: &'a Entry,
    pub balance: Balance,
    pub trouble: Option<(Trouble, &'a Finding)>,
}

/// One host, with those that are just like it.
pub(super) struct Row<'a> {
    pub agents: Vec<AgentId>,
    pub reserved: Vec<Reserved<'a>>,
    /// It is instead the sum of this role's subtree, over all those hosts.
    pub sum_of: Option<RoleId>,
}

impl Row<'_> {
    /// The length of its track.
    pub fn whole(&self, cluster: &Cluster, name: NameId) -> Milli {
        match self.sum_of {
            Some(_) => self.reserved[0].balance.total.get(name),
            None => cluster.amount(cluster.agents[self.agents[0]].total, name),
        }
    }

    /// How many times over the cluster has what the row shows.
    pub fn times(&self) -> Milli {
        if self.sum_of.is_some() { 1 } else { self.agents.len() as Milli }
    }

    pub fn key(&self, cluster: &Cluster) -> String {
        match self.sum_of {
            Some(role) => format!("{} {:?}", cluster.roles[role].name, self.worst().map(|(trouble, _)| trouble)),
            None => cluster.mesos_id(self.agents[0]).to_owned(),
        }
    }

    pub fn worst(&self) -> Option<(Trouble, &Finding)> {
        self.reserved.iter().filter_map(|one| one.trouble).min_by_key(|(trouble, _)| *trouble)
    }
}

/// Those in trouble first, and then the largest. Where all hosts would not have room, like ones are merged, and failing
/// that each role is summed.
pub(super) fn rows<'a>(snapshot: &'a Snapshot, entries: &'a [Entry]) -> Vec<Row<'a>> {
    let (cluster, troubles) = (&snapshot.cluster, Troubles::new(snapshot));
    let reserved =
        |entry| Reserved { entry, balance: Balance::of(cluster, [entry]), trouble: troubles.of(snapshot, entry) };
    let top = |entry: &Entry| cluster.lineage(entry.role).last().unwrap_or(entry.role);
    let host = |(agent, entries): (AgentId, Vec<&'a Entry>)| {
        let worst_first = entries.into_iter().map(reserved).ordered_by_key(|one| troubles.rank(one.entry));
        Row { agents: vec![agent], reserved: worst_first.collect(), sum_of: None }
    };
    let by_host = entries.iter().ordered_by_key(|entry| entry.agent).chunk_by(|entry| entry.agent);
    let by_host = by_host.into_iter().map(|(agent, entries)| (agent, entries.collect_vec())).collect_vec();
    let rows = if by_host.len() <= MOST_ROWS {
        Some(by_host.into_iter().map(host).collect())
    } else {
        merged(cluster, by_host.into_iter().map(host))
    };
    let rows: Vec<Row> = rows.unwrap_or_else(|| {
        let sum = |((_, role), alike): ((u8, RoleId), Vec<&'a Entry>)| Row {
            agents: alike.iter().map(|entry| entry.agent).ordered().dedup().collect(),
            reserved: vec![Reserved { balance: Balance::of(cluster, alike.iter().copied()), ..reserved(alike[0]) }],
            sum_of: Some(role),
        };
        let kinds = entries.iter().into_group_map_by(|entry| (troubles.rank(entry), top(entry)));
        kinds.into_iter().ordered_by_key(|(kind, _)| *kind).map(sum).collect()
    });
    let size = |row: &Row| {
        row.reserved
            .iter()
            .map(|one| one.balance.total.get(CPUS))
            .fold(0, Milli::saturating_add)
            .saturating_mul(row.times())
    };
    rows.into_iter()
        .ordered_by_key(|row| (row.worst().map_or(3, |(trouble, _)| trouble as u8), Reverse(size(row))))
        .collect()
}

/// With like hosts in one row, if that leaves few enough.
fn merged<'a>(cluster: &Cluster, hosts: impl Iterator<Item = Row<'a>>) -> Option<Vec<Row<'a>>> {
    let (mut rows, mut places) = (Vec::<Row>::new(), HashMap::default());
    let like = |one: &Reserved| {
        (one.entry.role, one.balance.total.clone(), one.balance.used.clone(), one.trouble.map(|(trouble, _)| trouble))
    };
    for host in hosts {
        let likeness =
            (cluster.sum(cluster.agents[host.agents[0]].total), host.reserved.iter().map(like).collect_vec());
        match *places.entry(likeness).or_insert(rows.len()) {
            MOST_ROWS.. => return None,
            place if place < rows.len() => rows[place].agents.extend(host.agents),
            _ => rows.push(host),
        }
    }
    Some(rows)
}
