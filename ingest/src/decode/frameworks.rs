use super::builder::Builder;
use crate::fault::Fault;
use crate::schema::constraint::{ConstraintRecord, RoleConstraints};
use crate::schema::framework::{Alternative, FrameworkRecord, OfferRecord};
use crate::schema::reply::Document;
use crate::schema::work::TaskRecord;
use crate::secrets::safe_web_address;
use crate::wire::Deferred;
use crate::wire::json::{Number, Str, filled, parse_each};
use itertools::Itertools;
use model::cluster::*;
use model::order::{Ordered, natural_key};
use std::collections::BTreeSet;

pub type Record<'a> = Result<FrameworkRecord<'a>, Fault>;
/// Those that events have told of: the live ones, and those that have gone.
pub type Heard<'a> = [Vec<Record<'a>>; 2];

pub fn read_json(builder: &mut Builder, lists: &Document, heard: Heard) {
    let listed = || parse_each(lists.frameworks.as_deref().unwrap_or_default());
    let completed = || parse_each(&lists.completed_frameworks);
    let of_orphans = parse_each::<TaskRecord>(&lists.orphan_tasks).flatten().filter_map(|task| task.framework_id);
    let mut not_back: BTreeSet<Str> = parse_each(&lists.unregistered_frameworks).flatten().chain(of_orphans).collect();
    if !not_back.is_empty() {
        for id in listed().chain(completed()).flatten().filter_map(|record: FrameworkRecord| record.id) {
            not_back.remove(&id);
        }
    }
    let recovered = |id| {
        Ok(FrameworkRecord {
            id: Some(id),
            recovered: Some(true),
            roles: Some(Vec::new()),
            ..FrameworkRecord::default()
        })
    };
    read(builder, listed().chain(not_back.into_iter().map(recovered)), completed(), heard);
}

/// For the frameworks of tasks, where the source has nothing else of them.
pub fn read_ids<'a>(builder: &mut Builder, ids: impl Iterator<Item = &'a str>) {
    let bare = |id: &'a str| {
        Ok(FrameworkRecord { id: Some(Str(id.into())), roles: Some(Vec::new()), ..FrameworkRecord::default() })
    };
    read(builder, ids.unique().map(bare), std::iter::empty(), Heard::default());
}

pub fn read<'a>(
    builder: &mut Builder,
    live: impl Iterator<Item = Record<'a>>,
    completed: impl Iterator<Item = Record<'a>>,
    [joined, gone]: Heard,
) {
    let mut all = Vec::new();
    builder.each("framework", live, |builder, record| framework(builder, &record, false).map(|one| all.push(one)));
    builder.each("framework", completed, |builder, record| framework(builder, &record, true).map(|one| all.push(one)));
    // What the master lists stands, since an event tells less.
    for (record, is_gone) in joined.into_iter().map(|one| (one, false)).chain(gone.into_iter().map(|one| (one, true))) {
        let heard = record.and_then(|record| framework(builder, &record, is_gone));
        all.extend(heard.map(|(one, bag)| (Framework { has_just_joined: !is_gone, ..one }, bag)));
    }
    all = all.into_iter().unique_by(|(framework, _)| framework.id.clone()).collect();
    all.sort_by_cached_key(|(one, _)| (one.state == FrameworkState::Completed, natural_key(&one.name), one.id.clone()));
    let live = all.iter().filter(|(framework, _)| framework.state != FrameworkState::Completed);
    let namesakes = live.counts_by(|(framework, _)| framework.name.clone());
    for (mut framework, bag) in all {
        let others = namesakes.get(&framework.name).copied().unwrap_or(0);
        framework.label = if others > usize::from(framework.state != FrameworkState::Completed) {
            framework.name_with_id()
        } else {
            framework.name.clone()
        };
        let mesos_id = framework.id.as_str().into();
        let id = builder.cluster.frameworks.push(framework);
        builder.frameworks.insert(mesos_id, id);
        builder.framework_bags.insert(id, bag);
    }
}

/// For once the master's version is known.
pub fn doubt_constraints_of_newcomers(cluster: &mut Cluster) {
    if cluster.policy.has_constraints != Some(false) {
        let newcomers = cluster.frameworks.iter_mut().filter(|one| one.has_just_joined);
        newcomers.flat_map(|one| &mut one.subscriptions).for_each(|one| one.constraints = None);
    }
}

fn framework(builder: &mut Builder, record: &FrameworkRecord, completed: bool) -> Result<(Framework, BagId), Fault> {
    let info = record.framework_info.as_deref().unwrap_or(record);
    let id = filled(&info.id).ok_or("has no id")?;
    let owned = |text: &Option<Str>| filled(text).map(str::to_owned);
    let mut framework = Framework {
        id: id.to_owned(),
        name: filled(&info.name).unwrap_or(id).to_owned(),
        user: owned(&info.user),
        principal: owned(&info.principal),
        hostname: owned(&info.hostname),
        web_ui: info.webui_url.as_deref().and_then(safe_web_address),
        state: if completed { FrameworkState::Completed } else { state_of(record) },
        capabilities: info.capabilities.iter().filter(|name| !name.is_empty()).map(|name| name.to_string()).collect(),
        offered: builder.quantities(record.offered_resources)?,
        inverse_offers: record.framework_info.is_some().then_some(record.inverse_offers.len() as u32),
        tasks: super::tasks::live_count([record.staging, record.starting, record.running, record.killing]),
        registered: Number::time(record.registered_time),
        removed: Number::time(record.unregistered_time).filter(|_| completed),
        failover_timeout_ms: info.failover_timeout.map(Number::milliseconds),
        checkpoint: info.checkpoint == Some(true),
        ..Framework::default()
    };
    let is_multi_role = framework.capabilities.iter().any(|name| name == Capability::MultiRole.name());
    // Only a summary has counts of tasks, and a summary names no roles.
    let roles = match &info.roles {
        _ if framework.tasks.is_some() && info.role.is_none() && info.roles.is_none() => Vec::new(),
        Some(roles) if is_multi_role || info.role.is_none() => roles.iter().map(|role| &**role).collect(),
        None if is_multi_role => Vec::new(),
        _ => vec![filled(&info.role).unwrap_or("*")],
    };
    for role in roles.into_iter().unique().ordered() {
        framework.subscriptions.push(subscription(builder, record, &framework.name, role));
    }
    let only_role = framework.subscriptions.iter().exactly_one().ok().map(|subscription| subscription.role);
    builder.each("offer", record.offers.unwrap_or(Deferred::EMPTY_LIST).each()?, |builder, offer: OfferRecord| {
        let role = offer.allocation_info.and_then(|info| filled(&info.role).map(|role| builder.role(role)));
        let resources = builder.read_bag(offer.resources)?;
        let agent = builder.agents.get(&*offer.agent_id);
        let offer = agent.map(|&agent| Offer { id: offer.id.to_string(), agent, role: role.or(only_role), resources });
        framework.offers.extend(offer);
        Ok(())
    });
    framework.offers.sort_by(|a, b| (a.agent, &a.id).cmp(&(b.agent, &b.id)));
    if record.offered_resources.is_none() {
        framework.offers.iter().for_each(|offer| framework.offered += &builder.sum(builder.bags.get(offer.resources)));
    }
    Ok((framework, builder.read_bag(record.allocated_resources.or(record.used_resources))?))
}

fn state_of(record: &FrameworkRecord) -> FrameworkState {
    match (record.recovered, record.active, record.connected) {
        (Some(true), ..) => FrameworkState::Recovered,
        (_, Some(true), _) => FrameworkState::Active,
        (_, Some(false), Some(true)) => FrameworkState::Inactive,
        (_, Some(false), _) => FrameworkState::Disconnected,
        (_, None, _) => FrameworkState::Unknown,
    }
}

fn subscription(builder: &mut Builder, record: &FrameworkRecord, name: &str, role: &str) -> Subscription {
    let filter = record.framework_info.as_ref().and_then(|info| info.offer_filters.get(role));
    let minimum = filter
        .and_then(|filter| filter.min_allocatable_resources.as_ref())
        .map(|least| least.quantities.iter().map(|alternative| amounts(builder, alternative)).collect());
    if record.offer_constraints.is_some() {
        builder.cluster.policy.has_constraints = Some(true);
    }
    let constraints = match record.offer_constraints.as_ref().and_then(|all| all.role_constraints.get(role)) {
        Some(&raw) => groups(raw),
        None => Ok(Groups::new()),
    };
    if let Err(fault) = &constraints {
        builder.reader.warn(format!("The constraints of {name} for role {role} cannot be evaluated: {fault}."));
    }
    let (role, minimum) = (builder.role(role), minimum.map(|alternatives| Minimum { alternatives }));
    Subscription { role, constraints: constraints.ok(), minimum, suppressed: None, reported: None }
}

fn amounts(builder: &mut Builder, alternative: &Alternative) -> Quantities {
    let amounts = alternative.quantities.iter().flat_map(|amounts| &amounts.0);
    amounts.map(|(name, amount)| (builder.name(name), to_milli(amount.0))).collect()
}

/// Fails with why they cannot be evaluated.
fn groups(raw: Deferred) -> Result<Groups, String> {
    let RoleConstraints { groups } = raw.one().map_err(|fault| format!("their record {fault}"))?;
    groups
        .iter()
        .map(|group| group.attribute_constraints.iter().map(ConstraintRecord::to_constraint).collect())
        .collect()
}
