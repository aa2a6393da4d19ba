//! The master's metrics ignore ACLs, so the keys that name what a reader may not see are taken out here.

use crate::fault::Fault;
use crate::metric_keys::{HIDDEN_GUARANTEES, HIDDEN_NAMES, Subject, suppressed_role};
use crate::replies::Hidden;
use crate::wire::json::{Pairs, Raw, parse};
use foldhash::HashSet;
use model::cluster::Cluster;
use std::collections::BTreeMap;

pub fn marks(cluster: &Cluster) -> Vec<&'static str> {
    marks_of(Hidden { names: cluster.coverage.partial_view, guarantees: cluster.coverage.hidden_guarantees })
}

pub fn marks_of(hidden: Hidden) -> Vec<&'static str> {
    let marks = [(HIDDEN_NAMES, hidden.names), (HIDDEN_GUARANTEES, hidden.guarantees)];
    marks.into_iter().filter(|mark| mark.1).map(|mark| mark.0).collect()
}

pub fn visible(text: &str, cluster: &Cluster, marks: &[&str], is_wanted: fn(&str) -> bool) -> Result<String, Fault> {
    let roles: HashSet<&str> = cluster.roles.iter().map(|role| &*role.name).collect();
    let frameworks: HashSet<&str> = cluster.frameworks.iter().map(|framework| &*framework.id).collect();
    let principals: HashSet<&str> = cluster.frameworks.iter().filter_map(|one| one.principal.as_deref()).collect();
    let sees_all = !cluster.coverage.partial_view;
    let is_visible = |key: &str| match Subject::of(key) {
        _ if !cluster.coverage.acls_possible => true,
        Subject::Nobody => true,
        Subject::Role { role, .. } => roles.contains(role) || (role.is_empty() && sees_all),
        Subject::Framework { id, rest } => {
            frameworks.contains(id) && suppressed_role(rest).is_none_or(|role| roles.contains(role))
        }
        Subject::Principal(principal) => principals.contains(principal),
        Subject::Unknown => false,
    };
    let (values, one): (Pairs<Raw>, Raw) = (parse(text)?, parse("1.0")?);
    let kept =
        values.0.iter().map(|(key, value)| (&**key, *value)).filter(|(key, _)| is_wanted(key) && is_visible(key));
    let kept: BTreeMap<&str, Raw> = kept.chain(marks.iter().map(|&mark| (mark, one))).collect();
    serde_json::to_string(&kept).map_err(|error| error.to_string().into())
}
