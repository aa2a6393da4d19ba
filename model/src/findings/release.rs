//! The requests that free a leaked reservation, for an operator to send. We never send them.

use super::finding::Finding;
use crate::cluster::*;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::requests::{call, curl};
use crate::words::REDACTED;
use itertools::Itertools;
use serde_json::{Value, json};

pub const DATA_LOSS: &str = "Destroying a volume deletes its data for good. Check that nobody needs it first.";

pub const OWNER_UNKNOWN: &str = "Its owner may still come back for it. Send these only once you know that it will not.";

pub struct Release {
    pub agent: AgentId,
    pub destroys_data: bool,
    /// A secret label's value is withheld, and must be filled in.
    pub has_blanks: bool,
    /// Shell commands, in the order that Mesos accepts them.
    pub commands: Vec<String>,
}

pub fn releases<'a>(analysis: &'a Analysis, finding: &'a Finding) -> impl Iterator<Item = Release> + 'a {
    finding.leaks.iter().map(|&(agent, stack)| {
        let idle = |one: &&Resource| {
            analysis.inventory().on(agent).iter().any(|lot| lot.kind == one.kind && lot.allocated == 0)
        };
        let total = analysis.bags[analysis.agents[agent].total].iter();
        let resources = total.filter(|one| analysis.kinds[one.kind].stack == stack).filter(idle).collect_vec();
        let is_volume = |one: &Resource| analysis.kinds[one.kind].volume.is_some();
        let is_dynamic = analysis.stack(stack).last().is_some_and(|last| last.origin == Origin::Dynamic);
        let agent_id = json!({"value": analysis.mesos_id(agent)});
        let provider = |one: &&Resource| analysis.kinds[one.kind].provider;
        let mut calls = Vec::new();
        // Mesos takes the resources of only one provider in a call, the agent itself being one.
        for of_provider in
            resources.iter().copied().ordered_by_key(provider).collect_vec().chunk_by(|a, b| provider(a) == provider(b))
        {
            let volumes =
                of_provider.iter().filter(|one| is_volume(one)).map(|one| volume_json(analysis, one)).collect_vec();
            let plain = of_provider.iter().map(|one| resource_json(analysis, one)).collect_vec();
            calls.extend(
                (!volumes.is_empty())
                    .then(|| call("DESTROY_VOLUMES", json!({"agent_id": agent_id, "volumes": volumes}))),
            );
            calls.extend(
                is_dynamic.then(|| call("UNRESERVE_RESOURCES", json!({"agent_id": agent_id, "resources": plain}))),
            );
        }
        let commands = calls.iter().map(|call| curl(analysis, call)).collect_vec();
        Release {
            agent,
            destroys_data: resources.iter().any(|one| is_volume(one)),
            has_blanks: commands.iter().any(|line| line.contains(REDACTED)),
            commands,
        }
    })
}

/// Without its volume, as it is once that is destroyed.
fn resource_json(cluster: &Cluster, resource: &Resource) -> Value {
    let (kind, texts) = (&cluster.kinds[resource.kind], &cluster.texts);
    let members = resource.detail.members().map_or(&[][..], |members| &cluster.members[members]);
    let mut json = match cluster.names[kind.name].shape {
        Shape::Scalar => json!({"type": "SCALAR", "scalar": {"value": to_units(resource.amount)}}),
        Shape::Ranges => {
            json!({"type": "RANGES", "ranges": {"range": members.iter().map(|(begin, end)| json!({"begin": begin, "end": end})).collect_vec()}})
        }
        Shape::Set => {
            let items =
                members.iter().flat_map(|&(first, last)| first..=last).map(|item| &texts[Sym::new(item as usize)]);
            json!({"type": "SET", "set": {"item": items.collect_vec()}})
        }
    };
    json["name"] = cluster.resource_name(kind.name).into();
    json["reservations"] =
        cluster.stack(kind.stack).iter().map(|reservation| reservation_json(cluster, reservation)).collect();
    if let Some(source) = &kind.source {
        json["disk"] = json!({"source": serde_json::from_str::<Value>(&texts[source.json]).unwrap_or_default()});
    }
    if let Some(provider) = kind.provider {
        json["provider_id"] = json!({"value": texts[provider]});
    }
    json
}

fn reservation_json(cluster: &Cluster, reservation: &Reservation) -> Value {
    let origin = if reservation.origin == Origin::Static { "STATIC" } else { "DYNAMIC" };
    let mut json = json!({"type": origin, "role": cluster.roles[reservation.role].name});
    if let Some(principal) = reservation.principal {
        json["principal"] = cluster.texts[principal].into();
    }
    let label = |&(key, value): &(Sym, Option<Sym>)| {
        [("key", Some(key)), ("value", value)]
            .into_iter()
            .filter_map(|(field, text)| Some((field, &cluster.texts[text?])))
            .collect::<Value>()
    };
    if reservation.has_label_list {
        json["labels"] = json!({"labels": reservation.labels.iter().map(label).collect_vec()});
    }
    json
}

fn volume_json(cluster: &Cluster, resource: &Resource) -> Value {
    let (kind, mut json) = (&cluster.kinds[resource.kind], resource_json(cluster, resource));
    if let (Some(id), Detail::Mount { path, read_only, principal }) = (kind.volume, resource.detail) {
        json["disk"]["persistence"] = json!({"id": cluster.texts[id]});
        json["disk"]["volume"] =
            json!({"container_path": cluster.texts[path], "mode": if read_only { "RO" } else { "RW" }});
        if let Some(principal) = principal {
            json["disk"]["persistence"]["principal"] = cluster.texts[principal].into();
        }
    }
    if kind.traits.shared {
        json["shared"] = json!({});
    }
    json
}
