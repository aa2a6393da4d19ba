//! How to take a change back, by Mesos's names and ids, so that it can be tried on a later snapshot.

use crate::cluster::*;
use foldhash::HashMap;

/// Amounts by the names of their resources.
pub type Amounts = Vec<(String, Milli)>;

#[derive(Clone)]
pub enum Undo {
    Constraints { framework: String, role: String, groups: Groups },
    Minimum { framework: String, role: String, alternatives: Option<Vec<Amounts>> },
    Capabilities { framework: String, names: Vec<String> },
    Quota { role: String, guarantee: Amounts, limit: Amounts },
    AgentState { agent: String, state: AgentState },
}

pub(super) fn named(cluster: &Cluster, amounts: impl Iterator<Item = (NameId, Milli)>) -> Amounts {
    amounts.map(|(name, amount)| (cluster.resource_name(name).to_owned(), amount)).collect()
}

/// A copy of the cluster without these changes. Those of things that have left since are passed over.
pub fn undone<'a>(cluster: &Cluster, undos: impl Iterator<Item = &'a Undo>) -> Cluster {
    let agents: HashMap<&str, AgentId> = cluster.agents.indices().map(|id| (cluster.mesos_id(id), id)).collect();
    let mut copy = cluster.clone();
    undos.for_each(|undo| _ = apply(&mut copy, undo, &agents));
    copy
}

fn apply(cluster: &mut Cluster, undo: &Undo, agents: &HashMap<&str, AgentId>) -> Option<()> {
    match undo {
        Undo::Constraints { framework, role, groups } => {
            let subscription = subscription(cluster, framework, role)?;
            subscription.constraints = Some(groups.clone());
            subscription.reported.iter_mut().for_each(|reported| reported.overruled.clear());
        }
        Undo::Minimum { framework, role, alternatives } => {
            let alternatives = alternatives.as_ref().map(|all| all.iter().map(|one| numbered(cluster, one)).collect());
            subscription(cluster, framework, role)?.minimum = alternatives.map(|alternatives| Minimum { alternatives });
        }
        Undo::Capabilities { framework, names } => {
            cluster.frameworks.iter_mut().find(|one| one.id == *framework)?.capabilities.clone_from(names);
        }
        Undo::Quota { role, guarantee, limit } => {
            let role = cluster.role_named(role)?;
            cluster.roles[role].quota =
                Quota { guarantee: numbered(cluster, guarantee), limit: numbered(cluster, limit) };
        }
        Undo::AgentState { agent, state } => {
            let agent = &mut cluster.agents[*agents.get(&**agent)?];
            agent.state = *state;
            agent.drain.take_if(|_| !matches!(state, AgentState::Draining | AgentState::Drained));
        }
    }
    Some(())
}

fn numbered<T: FromIterator<(NameId, Milli)>>(cluster: &Cluster, amounts: &Amounts) -> T {
    amounts.iter().filter_map(|(name, amount)| Some((cluster.resource_named(name)?, *amount))).collect()
}

fn subscription<'c>(cluster: &'c mut Cluster, framework: &str, role: &str) -> Option<&'c mut Subscription> {
    let role = cluster.role_named(role)?;
    let framework = cluster.frameworks.iter_mut().find(|one| one.id == framework)?;
    framework.subscriptions.iter_mut().find(|one| one.role == role)
}
