//! A plan as a shell script, for someone to run. We never send its requests.

use super::allowance::Tempo;
use super::batch::Batch;
use super::work::{Service, ServiceId, Work};
use crate::cluster::AgentId;
use crate::requests::{in_ascii, master_url};
use foldhash::HashMap;
use itertools::Itertools;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    Maintain,
    SwitchOff,
}

/// The plan is one JSON text in the script, so that no name from the cluster is ever read as shell.
pub(super) fn runbook(work: &Work, batches: &[Batch], tempo: Tempo, aim: Aim) -> Option<String> {
    let cluster = work.cluster;
    let mut most_down: HashMap<ServiceId, usize> = HashMap::default();
    for batch in batches {
        let units = batch.agents.iter().flat_map(|&agent| work.units_on(agent));
        for (service, down) in units.map(|unit| (unit.service, unit.running)).into_grouping_map().sum() {
            most_down.entry(service).and_modify(|most| *most = down.max(*most)).or_insert(down);
        }
    }
    // Any other service can land on one of the hosts meanwhile.
    let service = |(id, one): (ServiceId, &Service)| {
        let whole = one.spec.map_or(one.running, |spec| one.running.min(spec.instances));
        let down = most_down.get(&id).copied().filter(|&down| down > 0).unwrap_or(tempo.most_down(whole));
        let names = work.units_of(id).iter().map(|unit| unit.name.to_owned()).chain(one.key.usual_task_name());
        json!({
            "name": one.key.name(),
            "framework": cluster.frameworks[one.key.owner].id,
            "prefix": one.key.id_prefix(),
            "tasks": names.unique().collect::<Value>(),
            "down": down,
            "floor": whole.saturating_sub(down),
            "whole": whole,
            "away": one.away > 0,
            "spread": work.counters(id).most_per_host() == Some(1),
        })
    };
    let host = |&agent: &AgentId| json!({"id": cluster.mesos_id(agent), "name": cluster.hostname(agent)});
    let plan = json!({
        "master": master_url(cluster),
        "removes": aim == Aim::SwitchOff,
        "batches": batches.iter().map(|batch| batch.agents.iter().map(host).collect::<Value>()).collect::<Value>(),
        "services": work.services.iter_enumerated().filter(|(_, one)| !one.key.is_job() && (one.running > 0 || one.spec.is_some())).map(service).collect::<Value>(),
    });
    (cluster.policy.can_drain() && !batches.is_empty())
        .then(|| include_str!("runbook.sh").replacen("@PLAN@", &in_ascii(&plan), 1))
}
