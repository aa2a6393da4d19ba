use super::prelude::*;
use crate::order::Ordered;
use crate::services::{domains, single_domain};
use std::cmp::Reverse;

pub const KIND: Kind = Kind {
    name: "single_domain",
    tally: "services run on one host, or in one rack or zone",
    needs: &[Part::Agents, Part::Tasks],
    needs_full_view: true,
    onset: Onset::Fleeting,
};

/// The services with fewer instances than these have share a last finding.
const MOST_APART: usize = 100;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let (cluster, domains) = (facts.cluster, domains(facts.cluster));
    let narrow =
        facts.roster.services.iter().filter_map(|service| Some((service, single_domain(cluster, &domains, service)?)));
    let mut narrow = narrow.ordered_by_key(|(service, _)| Reverse(service.running().count()));
    let apart = narrow.by_ref().take(MOST_APART).map(|(service, (agents, shared))| {
        let (name, instances) = (service.key.name(), count(service.running().count()));
        let (place, noun) = match shared {
            Some((by, value)) => (text!["in ", by.noun(), " ", Text::code(value)], by.noun()),
            None => (text!["on ", places(&agents)], "host"),
        };
        Finding {
            key: format!("{} {name}", cluster.frameworks[service.key.owner].id),
            message: text![Span::Service(name.clone()), " runs all ", instances, " of its instances ", place],
            detail: text!["Losing that ", noun, " would stop all of them."],
            remedy: text!["Have ", service.key.owner, " spread it, and check that other hosts suit it."],
            frameworks: vec![service.key.owner],
            services: vec![name],
            agents,
            ..Finding::default()
        }
    });
    let (mut findings, rest) = (apart.collect_vec(), narrow.map(|(service, _)| service.key.name()).collect_vec());
    findings.extend((!rest.is_empty()).then(|| Finding {
        key: "more".to_owned(),
        message: text![
            plural(rest.len(), "smaller service"),
            agree(rest.len(), " has", " have"),
            " all instances on one host, or in one rack or zone"
        ],
        detail: text!["They include ", Text::list(rest.iter().map(|name| Span::Service(name.clone()))), "."],
        remedy: "Have their schedulers spread them.".into(),
        services: rest,
        ..Finding::default()
    }));
    findings
}
