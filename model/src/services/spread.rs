//! Whether a service's instances would all fail together.

use super::roster::Runs;
use crate::cluster::{AgentId, Selector};
use crate::gates::Analysis;
use crate::rollups::is_place;
use itertools::Itertools;

/// The ways in which the cluster is divided into several racks or zones, the one with the most parts first.
pub(crate) fn domains(cluster: &Analysis) -> Vec<Selector> {
    let attributes = cluster.attribute_names().into_iter().filter(|name| is_place(name));
    let all = attributes.map(|name| Selector::Attribute(name.to_owned())).chain([Selector::Zone]);
    let parts = |by: &Selector| cluster.evaluator().column(cluster, by).values.iter().flatten().count();
    all.filter(|by| parts(by) > 1).sorted_by_key(|by| std::cmp::Reverse(parts(by))).collect()
}

pub(super) fn domain_of<'a>(cluster: &'a Analysis, by: &Selector, agent: AgentId) -> Option<&'a str> {
    Some(&cluster.texts[cluster.evaluator().column(cluster, by).value(agent)?.text])
}

/// A kind of domain, and the name of one.
type Domain<'a> = (&'a Selector, &'a str);

/// The agents of two or more instances that share a host, or else also the narrowest domain that they share.
pub(crate) fn single_domain<'a>(
    cluster: &'a Analysis,
    domains: &'a [Selector],
    service: &Runs,
) -> Option<(Vec<AgentId>, Option<Domain<'a>>)> {
    let is_settled = service.runs.iter().filter(|run| run.ending.is_none()).count() == service.running().count();
    if service.running().nth(1).is_none()
        || !is_settled
        || service.running().any(|run| run.task.agent.is_none())
        || service.is_job()
    {
        return None;
    }
    let agents = service.agents();
    if agents.len() == 1 {
        return (cluster.agents.len() > 1).then_some((agents, None));
    }
    let shared = domains.iter().find_map(|by| {
        Some((by, agents.iter().map(|&agent| domain_of(cluster, by, agent)).all_equal_value().ok()??))
    })?;
    Some((agents, Some(shared)))
}
