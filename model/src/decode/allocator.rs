//! The allocator's debug endpoint, set against our own evaluation of the constraints.

use super::Endpoint;
use super::gaps::Reader;
use super::json::{Pairs, Raw, Str, parse};
use crate::cluster::{AgentId, AgentSet, AgentState, Cluster, FrameworkId, Part, Reported};
use crate::constraints::Evaluator;
use foldhash::HashMap;
use serde::Deserialize;

const ATTRIBUTE_LIST: &str = "excluded_by_attribute_constraints";

#[derive(Deserialize)]
struct Debug<'a> {
    #[serde(borrow)]
    frameworks: Pairs<'a, Pairs<'a, Raw<'a>>>,
}

pub fn read(cluster: &mut Cluster, mut reader: Reader) {
    let endpoint = Endpoint::ConstraintsDebug;
    let read =
        reader.text(endpoint).and_then(|text| apply(cluster, &text).map_err(|fault| reader.bad(endpoint, &fault)));
    let connected = || cluster.subscriptions().filter(|(id, _)| cluster.frameworks[*id].state.is_connected());
    let why = read.err().unwrap_or_else(|| format!("{endpoint} leaves out some frameworks"));
    if connected().any(|(_, one)| one.suppressed.is_none()) {
        let by_metrics = reader.why_absent(Endpoint::Metrics);
        let by_metrics = if reader.replies.has(Endpoint::Metrics) { "the metrics do not tell" } else { &by_metrics };
        reader.lacks(Part::Suppression, format!("{why}, and {by_metrics}"));
    }
    if cluster.policy.has_constraints == Some(true) && connected().any(|(_, one)| one.reported.is_none()) {
        reader.lacks(Part::AllocatorLists, why);
    }
    cluster.coverage = reader.finish();
}

fn apply(cluster: &mut Cluster, text: &str) -> Result<(), String> {
    let debug: Debug = parse(text)?;
    let agents: HashMap<&str, AgentId> = cluster.agents.indices().map(|id| (cluster.mesos_id(id), id)).collect();
    let frameworks: HashMap<&str, FrameworkId> = cluster.live_frameworks().map(|(id, one)| (&*one.id, id)).collect();
    let (evaluator, scope) = (Evaluator::default(), 0..cluster.agents.len());
    let registered = AgentSet::matching(scope.clone(), |agent| cluster.agents[agent].state != AgentState::Recovered);
    // Frameworks with the same constraints get the same long lists.
    let mut seen: HashMap<&str, AgentSet> = HashMap::default();
    let mut results = Vec::new();
    for (id, entry) in &debug.frameworks.0 {
        let Some(&framework) = frameworks.get(&**id) else { continue };
        let suppressed: Vec<Str> = entry.get("suppressed_roles").map_or(Ok(Vec::new()), |raw| parse(raw.get()))?;
        let lists = entry.0.iter().filter(|(key, _)| key.starts_with("excluded_by_"));
        let lists: Vec<(&str, Pairs<Raw>)> =
            lists.map(|(key, raw)| Ok((&**key, parse(raw.get())?))).collect::<Result<_, String>>()?;
        for (index, subscription) in cluster.frameworks[framework].subscriptions.iter().enumerate() {
            let role = cluster.roles[subscription.role].name.as_str();
            let (mut reported, mut is_listed) = (Reported::default(), false);
            for (key, list) in lists.iter().filter_map(|(key, by_role)| Some((*key, by_role.get(role)?.get()))) {
                if !seen.contains_key(list) {
                    let mut set = AgentSet::none(scope.clone());
                    parse::<Vec<Str>>(list)?.iter().filter_map(|id| agents.get(&**id)).for_each(|&id| set.insert(id));
                    seen.insert(list, set);
                }
                if key == ATTRIBUTE_LIST {
                    let groups = subscription.constraints.as_deref().unwrap_or_default();
                    let ours = evaluator.excluded(cluster, groups, scope.clone());
                    reported.overruled = ours.differing(&seen[list]).and(&registered).iter().collect();
                    is_listed = true;
                } else {
                    reported.other_lists.push((key.to_owned(), seen[list].iter().collect()));
                }
            }
            let suppressed = suppressed.iter().any(|name| &**name == role);
            results.push((framework, index, suppressed, is_listed.then_some(reported)));
        }
    }
    for (framework, index, suppressed, reported) in results {
        let subscription = &mut cluster.frameworks[framework].subscriptions[index];
        (subscription.suppressed, subscription.reported) = (Some(suppressed), reported);
    }
    cluster.policy.has_constraints = Some(true);
    Ok(())
}
