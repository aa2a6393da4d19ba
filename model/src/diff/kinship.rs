//! Whether two snapshots can be compared at face value.

use crate::cluster::Cluster;
use foldhash::HashSet;

/// Mesos gives a cluster no id, but its agents and frameworks keep theirs through a failover.
pub fn are_unrelated(old: &Cluster, new: &Cluster) -> bool {
    fn ids(cluster: &Cluster) -> impl Iterator<Item = &str> {
        let agents = cluster.agents.indices().map(|agent| cluster.mesos_id(agent));
        cluster.frameworks.iter().map(|framework| &*framework.id).chain(agents)
    }
    let has_same_leader = old.master.elected.is_some() && old.master.elected == new.master.elected;
    let both_list_agents = !old.agents.is_empty() && !new.agents.is_empty();
    let both_list_frameworks = !old.frameworks.is_empty() && !new.frameworks.is_empty();
    !has_same_leader && (both_list_agents || both_list_frameworks) && {
        let known: HashSet<&str> = ids(old).collect();
        !ids(new).any(|id| known.contains(id))
    }
}

pub fn warnings(old: &Cluster, new: &Cluster, are_unrelated: bool) -> Vec<String> {
    let which = |test: fn(&Cluster) -> bool| match (test(old), test(new)) {
        (true, true) => Some("Each side"),
        (true, false) => Some("The earlier side"),
        (false, true) => Some("The later side"),
        (false, false) => None,
    };
    let partial = which(|cluster| cluster.coverage.partial_view).map(|side| {
        format!("{side} is a partial view. What ACLs hide from one side only is listed as if it had come or gone.")
    });
    let anonymous = which(looks_anonymized).map(|side| {
        format!("{side} has the names of an anonymized snapshot, so a name that differs need not be a change.")
    });
    let unrelated = "The two sides share no agent or framework id, so they seem to be of different clusters. \
                     Agents and frameworks are paired by name.";
    [partial, anonymous, are_unrelated.then(|| unrelated.to_owned())].into_iter().flatten().collect()
}

fn looks_anonymized(cluster: &Cluster) -> bool {
    let is_alias = |name: &str, stem| name.strip_prefix(stem).is_some_and(|number| number.parse::<u32>().is_ok());
    let roles = cluster.roles.iter().filter(|role| role.parent.is_none() && role.name != "*");
    let mut aliases = (cluster.agents.indices().map(|agent| is_alias(cluster.hostname(agent), "host-")))
        .chain(cluster.frameworks.iter().map(|one| one.name == one.id || is_alias(&one.name, "framework-")))
        .chain(roles.map(|role| is_alias(&role.name, "role-")))
        .peekable();
    aliases.peek().is_some() && aliases.all(|is_alias| is_alias)
}
