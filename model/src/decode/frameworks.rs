use super::builder::Builder;
use super::json::{Number, Pairs, Raw, Str, at, filled};
use super::resources::AllocationInfo;
use super::state::Document;
use crate::cluster::*;
use crate::constraints::Test;
use crate::order::Ordered;
use crate::words::natural_key;
use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;

/// A v1 framework, its `framework_info`, or a v0 framework, which has the fields of both at one level.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FrameworkJson<'a> {
    #[serde(borrow)]
    framework_info: Option<Box<FrameworkJson<'a>>>,
    id: Option<Str<'a>>,
    name: Option<Str<'a>>,
    user: Option<Str<'a>>,
    principal: Option<Str<'a>>,
    hostname: Option<Str<'a>>,
    role: Option<Str<'a>>,
    roles: Option<Vec<Str<'a>>>,
    capabilities: Vec<Str<'a>>,
    failover_timeout: Option<Number>,
    offer_filters: Pairs<'a, OfferFilter<'a>>,
    offer_constraints: Option<OfferConstraints<'a>>,
    active: Option<bool>,
    connected: Option<bool>,
    recovered: Option<bool>,
    registered_time: Option<Number>,
    unregistered_time: Option<Number>,
    allocated_resources: Option<Raw<'a>>,
    used_resources: Option<Raw<'a>>,
    offered_resources: Option<Raw<'a>>,
    offers: Vec<Raw<'a>>,
    inverse_offers: Vec<IgnoredAny>,
    #[serde(rename = "TASK_STAGING")]
    staging: Option<Number>,
    #[serde(rename = "TASK_STARTING")]
    starting: Option<Number>,
    #[serde(rename = "TASK_RUNNING")]
    running: Option<Number>,
    #[serde(rename = "TASK_KILLING")]
    killing: Option<Number>,
}

#[derive(Deserialize)]
struct OfferFilter<'a> {
    #[serde(borrow)]
    min_allocatable_resources: Option<Alternatives<'a>>,
}

#[derive(Deserialize)]
struct Alternatives<'a> {
    #[serde(borrow, default)]
    quantities: Vec<Alternative<'a>>,
}

#[derive(Deserialize)]
struct Alternative<'a> {
    #[serde(borrow)]
    quantities: Option<Raw<'a>>,
}

#[derive(Deserialize)]
struct OfferConstraints<'a> {
    #[serde(borrow, default)]
    role_constraints: Pairs<'a, Raw<'a>>,
}

#[derive(Deserialize)]
struct GroupJson<'a> {
    #[serde(borrow, default)]
    attribute_constraints: Vec<ConstraintJson<'a>>,
}

#[derive(Deserialize)]
struct ConstraintJson<'a> {
    #[serde(borrow)]
    selector: Pairs<'a, Str<'a>>,
    predicate: Pairs<'a, Pairs<'a, Str<'a>>>,
}

#[derive(Deserialize)]
struct OfferJson<'a> {
    #[serde(borrow)]
    id: Str<'a>,
    #[serde(alias = "slave_id")]
    agent_id: Str<'a>,
    allocation_info: Option<AllocationInfo<'a>>,
    resources: Option<Raw<'a>>,
}

pub fn read(builder: &mut Builder, state: &Document) {
    let mut all = Vec::new();
    let lists = [(state.frameworks.as_deref().unwrap_or_default(), false), (&state.completed_frameworks, true)];
    for (records, completed) in lists {
        builder.each("framework", records, |builder, json| {
            all.push(framework(builder, &json, completed)?);
            Ok(())
        });
    }
    all = all.into_iter().unique_by(|(framework, _)| framework.id.clone()).collect();
    all.sort_by_cached_key(|(one, _)| (one.state == FrameworkState::Completed, natural_key(&one.name), one.id.clone()));
    let live = all.iter().filter(|(framework, _)| framework.state != FrameworkState::Completed);
    let namesakes = live.counts_by(|(framework, _)| framework.name.clone());
    for (mut framework, bag) in all {
        let others = namesakes.get(&framework.name).copied().unwrap_or(0);
        framework.label = if others > usize::from(framework.state != FrameworkState::Completed) {
            format!("{} ({})", framework.name, framework.id.rsplit('-').next().unwrap_or_default())
        } else {
            framework.name.clone()
        };
        let mesos_id = framework.id.as_str().into();
        let id = builder.cluster.frameworks.push(framework);
        builder.frameworks.insert(mesos_id, id);
        builder.framework_bags.insert(id, bag);
    }
}

fn framework(builder: &mut Builder, json: &FrameworkJson, completed: bool) -> Result<(Framework, BagId), String> {
    let info = json.framework_info.as_deref().unwrap_or(json);
    let id = filled(&info.id).ok_or("has no id")?;
    let owned = |text: &Option<Str>| filled(text).map(str::to_owned);
    let mut framework = Framework {
        id: id.to_owned(),
        name: filled(&info.name).unwrap_or(id).to_owned(),
        user: owned(&info.user),
        principal: owned(&info.principal),
        hostname: owned(&info.hostname),
        state: if completed { FrameworkState::Completed } else { state_of(json) },
        capabilities: info.capabilities.iter().filter(|name| !name.is_empty()).map(|name| name.to_string()).collect(),
        offered: builder.quantities(json.offered_resources)?,
        inverse_offers: json.framework_info.is_some().then_some(json.inverse_offers.len() as u32),
        tasks: super::tasks::live_count([json.staging, json.starting, json.running, json.killing]),
        registered: Number::time(json.registered_time),
        removed: Number::time(json.unregistered_time).filter(|_| completed),
        failover_timeout_ms: info.failover_timeout.map(Number::milliseconds),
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
        framework.subscriptions.push(subscription(builder, json, &framework.name, role)?);
    }
    let only_role = framework.subscriptions.iter().exactly_one().ok().map(|subscription| subscription.role);
    builder.each("offer", &json.offers, |builder, offer: OfferJson| {
        let role = offer.allocation_info.and_then(|info| filled(&info.role).map(|role| builder.role(role)));
        let resources = builder.read_bag(offer.resources)?;
        let agent = builder.agents.get(&*offer.agent_id);
        let offer = agent.map(|&agent| Offer { id: offer.id.to_string(), agent, role: role.or(only_role), resources });
        framework.offers.extend(offer);
        Ok(())
    });
    framework.offers.sort_by(|a, b| (a.agent, &a.id).cmp(&(b.agent, &b.id)));
    if json.offered_resources.is_none() {
        framework.offers.iter().for_each(|offer| framework.offered += &builder.sum(builder.bags.get(offer.resources)));
    }
    Ok((framework, builder.read_bag(json.allocated_resources.or(json.used_resources))?))
}

fn state_of(json: &FrameworkJson) -> FrameworkState {
    match (json.recovered, json.active, json.connected) {
        (Some(true), ..) => FrameworkState::Recovered,
        (_, Some(true), _) => FrameworkState::Active,
        (_, Some(false), Some(true)) => FrameworkState::Inactive,
        (_, Some(false), _) => FrameworkState::Disconnected,
        (_, None, _) => FrameworkState::Unknown,
    }
}

fn subscription(builder: &mut Builder, json: &FrameworkJson, name: &str, role: &str) -> Result<Subscription, String> {
    let filter = json.framework_info.as_ref().and_then(|info| info.offer_filters.get(role));
    let minimum = filter.and_then(|filter| filter.min_allocatable_resources.as_ref()).map(|least| {
        least.quantities.iter().map(|alternative| builder.quantities(alternative.quantities)).try_collect().map(Minimum)
    });
    if json.offer_constraints.is_some() {
        builder.cluster.policy.has_constraints = Some(true);
    }
    let constraints = match json.offer_constraints.as_ref().and_then(|all| all.role_constraints.get(role)) {
        Some(raw) => groups(raw),
        None => Ok(Groups::new()),
    };
    if let Err(fault) = &constraints {
        builder.reader.warn(format!("The constraints of {name} for role {role} cannot be evaluated: {fault}."));
    }
    let (role, minimum) = (builder.role(role), minimum.transpose()?);
    Ok(Subscription { role, constraints: constraints.ok(), minimum, suppressed: None, reported: None })
}

fn groups(raw: Raw) -> Result<Groups, String> {
    let groups: Vec<GroupJson> = at(raw.get(), &["groups"]).map_err(|fault| format!("their JSON {fault}"))?;
    groups.iter().map(|group| group.attribute_constraints.iter().map(constraint).collect()).collect()
}

/// Reads one group's `attribute_constraints`.
pub(crate) fn constraints_in(json: &str) -> Result<Vec<Constraint>, String> {
    super::json::parse::<Vec<ConstraintJson>>(json)?.iter().map(constraint).collect()
}

impl Constraint {
    /// As Mesos takes it.
    pub(crate) fn to_json(&self) -> serde_json::Value {
        let selector = match &self.selector {
            Selector::Attribute(name) => json!({"attribute_name": name}),
            pseudo => json!({"pseudoattribute_type": pseudo.noun().to_ascii_uppercase()}),
        };
        let argument = match self.predicate {
            Predicate::Exists | Predicate::NotExists => json!({}),
            Predicate::Equals | Predicate::NotEquals => json!({"value": self.operand}),
            Predicate::Matches | Predicate::NotMatches => json!({"regex": self.operand}),
        };
        json!({"selector": selector, "predicate": {self.predicate.name(): argument}})
    }
}

fn constraint(json: &ConstraintJson) -> Result<Constraint, String> {
    let selector = match (json.selector.get("attribute_name"), json.selector.get("pseudoattribute_type")) {
        (Some(name), _) => Selector::Attribute(name.to_string()),
        (_, Some(pseudo)) if ["HOSTNAME", "REGION", "ZONE"].contains(&&**pseudo) => {
            Selector::parse(&format!("@{}", &**pseudo))
        }
        _ => return Err("one has a selector that Mesos 1.11 lacks".to_owned()),
    };
    let known = json.predicate.0.first().and_then(|(name, argument)| Some((Predicate::named(name)?, argument)));
    let (predicate, argument) = known.ok_or("one has a predicate that Mesos 1.11 lacks")?;
    let operand = argument.get("value").or(argument.get("regex")).map(|text| text.to_string()).unwrap_or_default();
    let constraint = Constraint { selector, predicate, operand };
    Test::new(&constraint).map(|_| constraint)
}
