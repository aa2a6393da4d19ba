//! ACLs filter replies without a sign, but v0's sums and the metrics are not filtered and give them away.

use super::builder::Builder;
use super::json::{Pairs, Raw, Str, filled};
use super::metrics::Metrics;
use super::{Endpoint, state};
use crate::cluster::{CPUS, MEM, Quantities};
use serde::Deserialize;

#[derive(Deserialize)]
struct Sums<'a> {
    #[serde(borrow)]
    id: Option<Str<'a>>,
    resources: Option<Raw<'a>>,
    used_resources: Option<Raw<'a>>,
    offered_resources: Option<Raw<'a>>,
    unreserved_resources: Option<Raw<'a>>,
    #[serde(default)]
    reserved_resources: Pairs<'a, Raw<'a>>,
}

pub fn detect(builder: &mut Builder, metrics: &Metrics) {
    let replies = builder.reader.replies;
    // One reply alone gives no way to tell ACLs from a file that was edited.
    if !builder.reader.coverage.acls_possible || replies.bodies.len() == 1 {
        return;
    }
    let sums_disagree = builder.first_of(&[Endpoint::StateSummary, Endpoint::State], |builder, endpoint, text| {
        let document = state::document(endpoint, text)?;
        builder.cluster.master.cluster_name = builder.cluster.master.cluster_name.take().or(document.cluster_name());
        Ok(compare(builder, &document))
    });
    let coverage = &mut builder.reader.coverage;
    coverage.partial_view = metrics.names_strangers || sums_disagree == Ok(true);
    coverage.hidden_guarantees = coverage.partial_view && (metrics.strangers_have_guarantees || !metrics.known);
    if !coverage.partial_view {
        builder.cluster.agents.iter_mut().for_each(|agent| agent.partly_hidden = false);
    }
}

/// Only figures of one reply are proof, since a busy cluster changes between two. Others just mark the agents.
fn compare(builder: &mut Builder, document: &state::Document) -> bool {
    let significant = |excess: Quantities| [CPUS, MEM].into_iter().any(|name| excess.get(name) > 1);
    let (mut on_agents, mut by_frameworks, mut hides_reservations) =
        (Quantities::default(), Quantities::default(), false);
    builder.each("agent's sums", document.agents.as_deref().unwrap_or_default(), |builder, sums: Sums| {
        let mut held = builder.quantities(sums.used_resources)?;
        on_agents += &held;
        held += &builder.quantities(sums.offered_resources)?;
        let mut accounted = builder.quantities(sums.unreserved_resources.or(sums.resources))?;
        for (_, reserved) in &sums.reserved_resources.0 {
            accounted += &builder.quantities(Some(reserved))?;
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
    builder.each("framework's sums", document.frameworks.as_deref().unwrap_or_default(), |builder, sums: Sums| {
        by_frameworks += &builder.quantities(sums.used_resources)?;
        Ok(())
    });
    let holds_hidden_role = builder.reader.replies.has(Endpoint::Roles)
        && builder.cluster.subscriptions().any(|(_, one)| builder.cluster.roles[one.role].listed.is_none())
        && builder.cluster.agents.iter().any(|agent| agent.partly_hidden);
    hides_reservations || holds_hidden_role || significant(&on_agents - &by_frameworks)
}
