//! Every reservation in the cluster, used or idle.

use crate::cluster::*;
use crate::gates::{Analysis, Explanation, Lot, Request};
use crate::order::{Ordered, natural_key};
use crate::words::{Text, count, text};
use itertools::Itertools;

const MOST_TAKERS: usize = 50;

/// All that one agent has under one stack of reservations.
#[derive(Clone)]
pub struct Entry {
    pub agent: AgentId,
    pub stack: StackId,
    pub role: RoleId,
}

pub struct Volume {
    pub name: Sym,
    pub in_use: bool,
    pub shared: bool,
}

/// Reserved resources, in parts that add up to their total.
#[derive(Clone, Default)]
pub struct Balance {
    pub total: Quantities,
    pub used: Quantities,
    /// On offer, or not even that.
    pub idle: Quantities,
}

impl Balance {
    pub fn of<'a>(analysis: &Analysis, entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let mut balance = Self::default();
        for lot in entries.into_iter().flat_map(|entry| entry.lots(analysis)) {
            balance.total.add(lot.name, lot.total);
            balance.used.add(lot.name, lot.allocated);
            balance.idle.add(lot.name, lot.total - lot.allocated);
        }
        balance
    }
}

/// By role, then by agent.
pub fn ledger(analysis: &Analysis) -> Vec<Entry> {
    let roles = analysis.roles.indices().ordered_by_key(|&role| natural_key(&analysis.roles[role].name));
    let of_role = |role: RoleId| {
        analysis.inventory().reserved_on[role]
            .iter()
            .flat_map(move |&agent| ledger_of(analysis, agent).filter(move |entry| entry.role == role))
    };
    roles.flat_map(of_role).collect()
}

pub fn ledger_of(analysis: &Analysis, agent: AgentId) -> impl Iterator<Item = Entry> {
    let stacks =
        analysis.inventory().on(agent).iter().filter_map(|lot| Some((analysis.kinds[lot.kind].stack, lot.owner?)));
    stacks.ordered().dedup().map(move |(stack, role)| Entry { agent, stack, role })
}

impl Entry {
    pub(crate) fn lots<'a>(&self, analysis: &'a Analysis) -> impl Iterator<Item = &'a Lot> + use<'a> {
        let stack = self.stack;
        analysis.inventory().on(self.agent).iter().filter(move |lot| analysis.kinds[lot.kind].stack == stack)
    }

    /// The innermost reservation, which owns the resources.
    pub fn reservation<'a>(&self, cluster: &'a Cluster) -> &'a Reservation {
        let stack = cluster.stack(self.stack);
        &stack[stack.len() - 1]
    }

    /// Mesos gives a reservation no id. It is known by all that it says.
    pub fn key(&self, cluster: &Cluster) -> String {
        let (roles, origin) = (self.lineage(cluster).plain(cluster), self.reservation(cluster).origin.label());
        let (principal, labels) = (self.principal(cluster).unwrap_or_default(), self.labels(cluster).join(" "));
        format!("{} {roles} {origin} {principal} {labels}", cluster.mesos_id(self.agent))
    }

    pub fn principal<'a>(&self, cluster: &'a Cluster) -> Option<&'a str> {
        self.reservation(cluster).principal.map(|principal| &cluster.texts[principal])
    }

    /// As `key=value`.
    pub fn labels(&self, cluster: &Cluster) -> Vec<String> {
        let label = |&(key, value): &(Sym, Option<Sym>)| {
            [key].into_iter().chain(value).map(|part| &cluster.texts[part]).join("=")
        };
        self.reservation(cluster).labels.iter().map(label).collect()
    }

    pub fn volumes(&self, analysis: &Analysis) -> Vec<Volume> {
        let volume = |lot: &Lot| {
            Some(Volume {
                name: analysis.kinds[lot.kind].volume?,
                in_use: lot.allocated > 0,
                shared: lot.traits.shared,
            })
        };
        self.lots(analysis).filter_map(volume).collect()
    }

    /// "analytics → analytics/etl".
    pub fn lineage(&self, cluster: &Cluster) -> Text {
        Text::join(cluster.stack(self.stack).iter().map(|reservation| reservation.role), " → ")
    }

    /// The frameworks that run something on it.
    pub fn users(&self, cluster: &Cluster) -> Vec<FrameworkId> {
        let uses = &cluster.reservation_uses;
        let from = uses.partition_point(|one| (one.agent, one.stack) < (self.agent, self.stack));
        uses[from..]
            .iter()
            .take_while(|one| (one.agent, one.stack) == (self.agent, self.stack))
            .map(|one| one.framework)
            .collect()
    }

    pub(crate) fn suits(&self, analysis: &Analysis, capabilities: Capabilities) -> bool {
        self.lots(analysis).any(|lot| capabilities.lacking_for(lot.traits).is_none())
    }

    /// Every framework that can be offered it when it is idle: those in its role or below that nothing bars.
    pub(crate) fn takers(&self, analysis: &Analysis) -> Vec<FrameworkId> {
        let in_role = analysis.subscriptions().filter(|(_, one)| analysis.is_within(one.role, self.role));
        let eligible = in_role.filter(|(framework, one)| {
            let request = Request::of(analysis, *framework, one.role);
            self.suits(analysis, request.capabilities)
                && !Explanation::for_agent(analysis, request, self.agent).eligible().is_empty()
        });
        eligible.map(|(framework, _)| framework).dedup().collect()
    }

    pub fn say_takers(&self, analysis: &Analysis) -> Text {
        let say =
            |id: FrameworkId| text![id, if analysis.frameworks[id].state.is_connected() { "" } else { " (away)" }];
        match self.takers(analysis) {
            _ if !analysis.knows(Part::Subscriptions) => "unknown".into(),
            none if none.is_empty() && analysis.coverage.partial_view => "none that you may see".into(),
            none if none.is_empty() => "no framework".into(),
            takers => {
                let rest = takers.len().saturating_sub(MOST_TAKERS);
                let rest = (rest > 0).then(|| text!["and ", count(rest), " more"]);
                Text::join(takers.into_iter().take(MOST_TAKERS).map(say).chain(rest), ", ")
            }
        }
    }
}
