//! A plan as a shell script, for someone to run. We never send its requests.

use super::batch::Batch;
use super::work::{ServiceId, Work};
use crate::cluster::AgentId;
use crate::order::Ordered;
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
pub(super) fn runbook(work: &Work, batches: &[Batch], aim: Aim) -> Option<String> {
    let cluster = work.cluster;
    let mut most_down: HashMap<ServiceId, usize> = HashMap::default();
    for batch in batches {
        let units = batch.agents.iter().flat_map(|&agent| work.units_on(agent));
        for (service, down) in units.map(|unit| (unit.service, unit.running)).into_grouping_map().sum() {
            most_down.entry(service).and_modify(|most| *most = down.max(*most)).or_insert(down);
        }
    }
    let service = |(id, down): (ServiceId, usize)| {
        let one = &work.services[id];
        json!({
            "name": one.key.name(),
            "framework": cluster.frameworks[one.key.owner].id,
            "prefix": one.key.id_prefix(),
            "tasks": work.units_of(id).iter().map(|unit| unit.name).unique().collect::<Value>(),
            "down": down,
            "floor": one.running - down,
            "spread": work.counters(id).most_per_host() == Some(1),
        })
    };
    let host = |&agent: &AgentId| json!({"id": cluster.mesos_id(agent), "name": cluster.hostname(agent)});
    let plan = json!({
        "master": master_url(cluster),
        "removes": aim == Aim::SwitchOff,
        "batches": batches.iter().map(|batch| batch.agents.iter().map(host).collect::<Value>()).collect::<Value>(),
        "services": most_down.into_iter().ordered().filter(|&(id, _)| !work.services[id].key.is_job()).map(service).collect::<Value>(),
    });
    (cluster.policy.can_drain() && !batches.is_empty())
        .then(|| include_str!("runbook.sh").replacen("@PLAN@", &in_ascii(&plan), 1))
}
