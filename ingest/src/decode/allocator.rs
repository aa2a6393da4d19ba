//! The allocator's debug endpoint, set against our own evaluation of the constraints.

use super::gaps::Reader;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::wire::json::{Pairs, Raw, Str, parse};
use foldhash::HashMap;
use model::cluster::version_number;
use model::cluster::{AgentId, AgentSet, AgentState, Cluster, FrameworkId, Part, Reported, Subscription};
use model::constraints::Evaluator;
use model::memo::Memo;
use rayon::prelude::*;
use serde::Deserialize;

const ATTRIBUTE_LIST: &str = "excluded_by_attribute_constraints";

#[derive(Deserialize)]
struct Debug<'a> {
    #[serde(borrow)]
    frameworks: Pairs<'a, Pairs<'a, Raw<'a>>>,
}

pub fn read(cluster: &mut Cluster, reader: &mut Reader) {
    let endpoint = Endpoint::ConstraintsDebug;
    // Old lists would seem to pass every agent that has joined since.
    let are_lists_current = !reader.replies.kept.contains(&endpoint);
    let read = reader
        .text(endpoint)
        .and_then(|text| apply(cluster, &text, are_lists_current).map_err(|fault| reader.bad(endpoint, fault)));
    let connected = || cluster.subscriptions().filter(|(id, _)| cluster.frameworks[*id].state.is_connected());
    let why = match read {
        Ok(()) if are_lists_current => format!("{endpoint} leaves out some frameworks"),
        Ok(()) => reader.why_absent(endpoint),
        Err(why) => why,
    };
    if connected().any(|(_, one)| one.suppressed.is_none()) {
        let by_metrics = reader.why_absent(Endpoint::Metrics);
        let version = cluster.master.version.as_deref().and_then(version_number);
        let are_silent = reader.replies.has(Endpoint::Metrics) || version.is_some_and(|version| version < (1, 7));
        let by_metrics = if are_silent { "the metrics do not show it" } else { &by_metrics };
        reader.lacks(Part::Suppression, format!("{why}, and {by_metrics}"));
    }
    if cluster.policy.has_constraints == Some(true) && connected().any(|(_, one)| one.reported.is_none()) {
        reader.lacks(Part::AllocatorLists, why);
    }
}

fn apply(cluster: &mut Cluster, text: &str, are_lists_current: bool) -> Result<(), Fault> {
    let debug: Debug = parse(text)?;
    let frameworks: HashMap<&str, FrameworkId> = cluster.live_frameworks().map(|(id, one)| (&*one.id, id)).collect();
    let known = debug.frameworks.0.iter().filter_map(|(id, entry)| Some((*frameworks.get(&**id)?, entry)));
    let lists = Lists::new(cluster);
    let read: Vec<_> =
        Vec::from_iter(known).into_par_iter().map(|(id, entry)| Ok((id, lists.of(id, entry)?))).collect();
    for (framework, roles) in read.into_iter().collect::<Result<Vec<_>, Fault>>()? {
        for (subscription, (suppressed, reported)) in cluster.frameworks[framework].subscriptions.iter_mut().zip(roles)
        {
            (subscription.suppressed, subscription.reported) =
                (Some(suppressed), reported.filter(|_| are_lists_current));
        }
    }
    cluster.policy.has_constraints = Some(true);
    Ok(())
}

struct Lists<'a> {
    cluster: &'a Cluster,
    agents: HashMap<&'a str, AgentId>,
    registered: AgentSet,
    evaluator: Evaluator,
    /// Frameworks with the same constraints get the same long lists.
    seen: Memo<&'a str, Result<AgentSet, Fault>>,
}

impl<'a> Lists<'a> {
    fn new(cluster: &'a Cluster) -> Self {
        let is_registered = |agent: AgentId| cluster.agents[agent].state != AgentState::Recovered;
        Self {
            cluster,
            agents: cluster.agents.indices().map(|id| (cluster.mesos_id(id), id)).collect(),
            registered: AgentSet::matching(0..cluster.agents.len(), is_registered),
            evaluator: Evaluator::default(),
            seen: Memo::default(),
        }
    }

    /// For each of the framework's roles, whether it is suppressed, and its lists if it has them.
    fn of(&self, framework: FrameworkId, entry: &Pairs<Raw<'a>>) -> Result<Vec<(bool, Option<Reported>)>, Fault> {
        let cluster = self.cluster;
        let suppressed: Vec<Str> = entry.get("suppressed_roles").map_or(Ok(Vec::new()), |raw| parse(raw.get()))?;
        let lists = entry.0.iter().filter(|(key, _)| key.starts_with("excluded_by_"));
        let lists: Vec<(&str, Pairs<Raw>)> =
            lists.map(|(key, raw)| Ok((&**key, parse(raw.get())?))).collect::<Result<_, Fault>>()?;
        let of_role = |subscription: &Subscription| {
            let role = cluster.roles[subscription.role].name.as_str();
            let (mut reported, mut is_listed) = (Reported::default(), false);
            for (key, list) in lists.iter().filter_map(|(key, by_role)| Some((*key, by_role.get(role)?.get()))) {
                let listed = (*self.seen.get(&list, || self.agents_in(list))).clone()?;
                if key == ATTRIBUTE_LIST {
                    let groups = subscription.constraints.as_deref().unwrap_or_default();
                    let ours = self.evaluator.excluded(cluster, groups, 0..cluster.agents.len());
                    reported.overruled = ours.differing(&listed).and(&self.registered).iter().collect();
                    is_listed = true;
                } else {
                    reported.other_lists.push((key.to_owned(), listed.iter().collect()));
                }
            }
            Ok((suppressed.iter().any(|name| &**name == role), is_listed.then_some(reported)))
        };
        cluster.frameworks[framework].subscriptions.iter().map(of_role).collect()
    }

    fn agents_in(&self, list: &str) -> Result<AgentSet, Fault> {
        let mut set = AgentSet::none(0..self.cluster.agents.len());
        parse::<Vec<Str>>(list)?.iter().filter_map(|id| self.agents.get(&**id)).for_each(|&id| set.insert(id));
        Ok(set)
    }
}
