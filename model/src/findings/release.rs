//! The requests that free a leaked reservation, for an operator to send. We never send them.

use super::finding::Finding;
use crate::cluster::*;
use crate::gates::Analysis;
use crate::words::REDACTED;
use itertools::Itertools;
use serde_json::{Value, json};

pub const DATA_LOSS: &str = "Destroying a volume deletes its data for good. Check that nobody needs it first.";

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
        let volumes = resources
            .iter()
            .filter(|one| analysis.kinds[one.kind].volume.is_some())
            .map(|one| volume_json(analysis, one))
            .collect_vec();
        let is_dynamic = analysis.stack(stack).last().is_some_and(|last| last.origin == Origin::Dynamic);
        let agent_id = json!({"value": analysis.mesos_id(agent)});
        let destroy = json!({"type": "DESTROY_VOLUMES", "destroy_volumes": {"agent_id": agent_id, "volumes": volumes}});
        let plain = resources.iter().map(|one| resource_json(analysis, one)).collect_vec();
        let unreserve =
            json!({"type": "UNRESERVE_RESOURCES", "unreserve_resources": {"agent_id": agent_id, "resources": plain}});
        let calls = [(!volumes.is_empty()).then_some(destroy), is_dynamic.then_some(unreserve)];
        let commands = calls.iter().flatten().map(|body| command(analysis, body)).collect_vec();
        Release {
            agent,
            destroys_data: !volumes.is_empty(),
            has_blanks: commands.iter().any(|line| line.contains(REDACTED)),
            commands,
        }
    })
}

/// All that is not printable ASCII is escaped in the JSON, and so is `'`: one pair of quotes is then safe in any shell.
fn command(cluster: &Cluster, body: &Value) -> String {
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte @ b' '..=b'~') if byte != b'\'' => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    let body: String = body.to_string().encode_utf16().map(escape).collect();
    let is_plain =
        |url: &&str| url.starts_with("http") && url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_[]".contains(c));
    let master = cluster.master.url.as_deref().filter(is_plain).unwrap_or("http://MASTER:5050");
    format!("curl -fsS -X POST '{master}/api/v1' -H 'Content-Type: application/json' -d '{body}'")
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
    if !reservation.labels.is_empty() {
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
