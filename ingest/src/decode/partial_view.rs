//! ACLs filter replies without a sign, but v0's sums and the metrics are not filtered and give them away.

use super::builder::Builder;
use super::metrics::Metrics;
use crate::endpoint::Endpoint;
use crate::schema::reply::Document;
use crate::wire::Deferred;
use crate::wire::json::{Pairs, Str, filled, parse_each};
use model::cluster::{CPUS, MEM, Quantities};
use serde::Deserialize;

#[derive(Deserialize)]
struct Sums<'a> {
    #[serde(borrow)]
    id: Option<Str<'a>>,
    resources: Option<Deferred<'a>>,
    used_resources: Option<Deferred<'a>>,
    offered_resources: Option<Deferred<'a>>,
    unreserved_resources: Option<Deferred<'a>>,
    #[serde(default)]
    reserved_resources: Pairs<'a, Deferred<'a>>,
}

pub fn detect(builder: &mut Builder, metrics: &Metrics) {
    let replies = builder.reader.replies;
    // One reply alone gives no way to tell ACLs from a file that was edited.
    if !builder.reader.coverage.acls_possible || replies.bodies.len() == 1 {
        return;
    }
    let sums_disagree = builder.first_of(&[Endpoint::StateSummary, Endpoint::State], |builder, endpoint, text| {
        let document = Document::of_v0(endpoint, text)?;
        builder.cluster.master.cluster_name = builder.cluster.master.cluster_name.take().or(document.header().cluster);
        Ok(compare(builder, &document))
    });
    // Either sign may be missing for good, but one that failed may have been the one to tell.
    let signs = [(Endpoint::Metrics, metrics.known), (Endpoint::StateSummary, sums_disagree.is_ok())];
    let cannot_tell = signs.iter().any(|&(endpoint, is_known)| !is_known && replies.has_failed(endpoint))
        || (sums_disagree.is_err() && !metrics.known && replies.has_asked(Endpoint::Metrics));
    let is_proved = metrics.hidden.names || sums_disagree == Ok(true);
    let coverage = &mut builder.reader.coverage;
    coverage.partial_view = is_proved || cannot_tell;
    coverage.partial_view_is_assumed = cannot_tell && !is_proved;
    coverage.hidden_guarantees = coverage.partial_view && (metrics.hidden.guarantees || !metrics.known);
    // Without the sums, any agent may be one whose use is hidden.
    let lacks_sums = sums_disagree.is_err() && replies.has_failed(Endpoint::StateSummary);
    for agent in &mut builder.cluster.agents {
        agent.partly_hidden = coverage.partial_view && (agent.partly_hidden || lacks_sums);
    }
}

/// Only figures of one reply are proof, since a busy cluster changes between two. Others just mark the agents.
fn compare(builder: &mut Builder, document: &Document) -> bool {
    let significant = |excess: Quantities| [CPUS, MEM].into_iter().any(|name| excess.get(name) > 1);
    let (mut on_agents, mut by_frameworks, mut hides_reservations) =
        (Quantities::default(), Quantities::default(), false);
    builder.each("agent's sums", parse_each(document.agents.as_deref().unwrap_or_default()), |builder, sums: Sums| {
        let mut held = builder.quantities(sums.used_resources)?;
        on_agents += &held;
        held += &builder.quantities(sums.offered_resources)?;
        let mut accounted = builder.quantities(sums.unreserved_resources.or(sums.resources))?;
        for (_, reserved) in &sums.reserved_resources.0 {
            accounted += &builder.quantities(Some(*reserved))?;
        }
        let hides_reservation = !(&builder.quantities(sums.resources)? - &accounted).is_empty();
        hides_reservations |= hides_reservation;
        if let Some(&id) = filled(&sums.id).and_then(|id| builder.agents.get(id)) {
            let agent = &builder.cluster.agents[id];
            let seen = [agent.allocated, agent.offered].map(|bag| builder.sum(builder.bags.get(bag)));
            builder.cluster.agents[id].partly_hidden = hides_reservation || significant(&held - &seen.iter().sum());
        }
        Ok(())
    });
    builder.each(
        "framework's sums",
        parse_each(document.frameworks.as_deref().unwrap_or_default()),
        |builder, sums: Sums| {
            by_frameworks += &builder.quantities(sums.used_resources)?;
            Ok(())
        },
    );
    let holds_hidden_role = builder.has_role_list
        && builder.cluster.subscriptions().any(|(_, one)| !builder.cluster.roles[one.role].is_listed)
        && builder.cluster.agents.iter().any(|agent| agent.partly_hidden);
    hides_reservations || holds_hidden_role || significant(&on_agents - &by_frameworks)
}
