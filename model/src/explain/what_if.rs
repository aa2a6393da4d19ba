//! Changes to a framework or to quota that are tried and never sent.

use super::size::parse_scalars;
use crate::cluster::*;
use crate::gates::{Analysis, Request, RolePath};
use itertools::Itertools;
use serde_json::{Value, json};

/// Beyond this a URL's constraints are ignored.
const MAX_CONSTRAINTS: usize = 200;

/// What is `None` stays as it really is. Typed text is kept as typed, right or wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub constraints: Option<Groups>,
    pub capabilities: Option<Capabilities>,
    pub role: Option<String>,
    pub awake: bool,
    pub default_minimum: bool,
    pub quota: Option<QuotaEdit>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuotaEdit {
    pub role: String,
    pub guarantee: String,
    pub limit: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    /// By group and place in it.
    Constraint(usize, usize),
    Role,
    Guarantee,
    Limit,
}

impl QuotaEdit {
    pub fn of(cluster: &Cluster, role: RoleId, quota: &Quota) -> Self {
        let (guarantee, limit) = (cluster.syntax(quota.guarantee.iter()), cluster.syntax(quota.limit.iter()));
        Self { role: cluster.roles[role].name.clone(), guarantee, limit }
    }

    fn parse(&self, cluster: &Cluster) -> Result<(RoleId, Quota), (Field, String)> {
        let role = cluster.role_named(&self.role).filter(|&role| cluster.roles[role].parent.is_none());
        let role = role.ok_or((Field::Guarantee, "Mesos takes quota only on a top-level role.".to_owned()))?;
        let guarantee = parse_scalars(cluster, &self.guarantee).map_err(|error| (Field::Guarantee, error))?;
        let guarantee: Quantities = guarantee.iter().collect();
        let limit = if cluster.policy.guarantee_is_limit {
            guarantee.iter().collect()
        } else {
            parse_scalars(cluster, &self.limit).map_err(|error| (Field::Limit, error))?
        };
        if let Some((name, _)) = guarantee.iter().find(|&(name, amount)| amount > limit.cap(name)) {
            return Err((
                Field::Limit,
                format!("The limit of {} is below its guarantee.", cluster.resource_name(name)),
            ));
        }
        Ok((role, Quota { guarantee, limit }))
    }
}

impl Edit {
    /// The keys of [`Self::to_pairs`].
    pub const KEYS: [&str; 8] = ["if", "can", "as", "awake", "default_minimum", "quota", "guarantee", "limit"];

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A field with an error is left as it really is, or left out if it is a constraint.
    pub fn apply(&self, analysis: &Analysis, mut request: Request) -> (Request, Vec<(Field, String)>) {
        let mut errors = Vec::new();
        if let Some(groups) = &self.constraints {
            let mut kept = Groups::new();
            for (group_index, group) in groups.iter().enumerate() {
                let fault = |one: &Constraint| match one.selector {
                    Selector::Attribute(ref name) if name.is_empty() => Some("choose an attribute".to_owned()),
                    _ => analysis.evaluator().test(one).as_ref().as_ref().err().cloned(),
                };
                errors.extend(
                    group
                        .iter()
                        .enumerate()
                        .filter_map(|(index, one)| Some((Field::Constraint(group_index, index), fault(one)?))),
                );
                kept.push(group.iter().filter(|one| fault(one).is_none()).cloned().collect());
            }
            kept.retain(|group| !group.is_empty());
            if request.constraints.as_ref() != Some(&kept) {
                request.reported.iter_mut().for_each(|reported| reported.overruled.clear());
                request.reported.take_if(|reported| reported.other_lists.is_empty());
                request.constraints = Some(kept);
            }
        }
        request.capabilities = self.capabilities.unwrap_or(request.capabilities);
        if let Some(name) = &self.role {
            match role_name_fault(name) {
                Some(fault) => errors.push((Field::Role, fault.to_owned())),
                None => (request.role, request.subscribed) = (RolePath::named(analysis, name), true),
            }
        }
        if self.default_minimum {
            request.minimum = None;
        }
        request.quota =
            self.quota.as_ref().and_then(|quota| quota.parse(analysis).map_err(|error| errors.push(error)).ok());
        (if self.awake { request.awake() } else { request }, errors)
    }

    /// For a URL's query.
    pub fn to_pairs(&self) -> Vec<(&'static str, String)> {
        let mut pairs = Vec::new();
        if let Some(groups) = &self.constraints {
            for (index, group) in groups.iter().enumerate() {
                // An attribute's name never holds a colon, which separates it from its value on the agent.
                let word = |one: &Constraint| {
                    format!(
                        "{index}:{}:{}:{}",
                        one.selector.to_string().replace(':', ""),
                        one.predicate.name(),
                        one.operand
                    )
                };
                pairs.extend(group.iter().map(|one| ("if", word(one))));
            }
            if pairs.is_empty() {
                pairs.push(("if", "none".to_owned()));
            }
        }
        pairs.extend(self.capabilities.map(|set| ("can", set.iter().map(Capability::name).chain(["only"]).join(","))));
        pairs.extend(self.role.clone().map(|role| ("as", role)));
        pairs.extend(self.awake.then(|| ("awake", "1".to_owned())));
        pairs.extend(self.default_minimum.then(|| ("default_minimum", "1".to_owned())));
        if let Some(QuotaEdit { role, guarantee, limit }) = self.quota.clone() {
            pairs.extend([("quota", role), ("guarantee", guarantee), ("limit", limit)]);
        }
        pairs
    }

    pub fn from_pairs(pairs: &[(String, String)]) -> Self {
        let all =
            |key: &'static str| pairs.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str());
        let one = |key| all(key).next().map(str::to_owned);
        let constraints = all("if").take(MAX_CONSTRAINTS).filter_map(|word| {
            let (group, selector, predicate, operand) = word.splitn(4, ':').collect_tuple()?;
            let predicate = Predicate::named(predicate)?;
            Some((group, Constraint { selector: Selector::parse(selector), predicate, operand: operand.to_owned() }))
        });
        let by_group = constraints.chunk_by(|(group, _)| *group);
        let groups = by_group.into_iter().map(|(_, group)| group.map(|(_, one)| one).collect()).collect();
        let text = |key| one(key).unwrap_or_default();
        Self {
            constraints: one("if").map(|_| groups),
            capabilities: one("can").map(|names| Capabilities::named(names.split(','))),
            role: one("as"),
            awake: one("awake").is_some(),
            default_minimum: one("default_minimum").is_some(),
            quota: one("quota").map(|role| QuotaEdit { role, guarantee: text("guarantee"), limit: text("limit") }),
        }
    }
}

/// The edited request as Mesos takes it: a title and JSON for each call that it would need.
pub fn as_mesos_json(cluster: &Cluster, real: &Request, edited: &Request) -> Vec<(&'static str, String)> {
    let mut calls =
        vec![("The framework's fields for SUBSCRIBE or UPDATE_FRAMEWORK", framework_json(cluster, real, edited))];
    if let Some((role, quota)) = &edited.quota {
        let role = &cluster.roles[*role].name;
        calls.push(("The operator's call to /api/v1", if cluster.policy.guarantee_is_limit {
            let scalar = |(name, amount)| json!({"name": cluster.resource_name(name), "type": "SCALAR", "scalar": {"value": to_units(amount)}});
            json!({"type": "SET_QUOTA", "set_quota": {"quota_request": {"role": role, "guarantee": quota.guarantee.iter().map(scalar).collect_vec()}}})
        } else {
            let (guarantees, limits) = (scalars_json(cluster, quota.guarantee.iter()), scalars_json(cluster, quota.limit.iter()));
            json!({"type": "UPDATE_QUOTA", "update_quota": {"quota_configs": [{"role": role, "guarantees": guarantees, "limits": limits}]}})
        }));
    }
    calls.into_iter().map(|(title, json)| (title, format!("{json:#}"))).collect()
}

/// What the framework's JSON cannot hold, and would therefore wipe.
pub fn json_caveat(cluster: &Cluster, real: &Request) -> Option<String> {
    let subscriptions = &cluster.frameworks[real.framework?].subscriptions;
    let lost = [
        subscriptions.iter().any(|one| one.constraints.is_none()).then_some("the constraints that we cannot evaluate"),
        (!cluster.knows(Part::OfferFilters)).then_some("its own minimum offer sizes, which this source does not show"),
    ];
    let lost = Some(lost.into_iter().flatten().join(", and ")).filter(|lost| !lost.is_empty())?;
    Some(format!("This leaves out {lost}. Mesos replaces these fields whole, so add them before you send it."))
}

fn scalars_json(cluster: &Cluster, amounts: impl Iterator<Item = (NameId, Milli)>) -> Value {
    amounts.map(|(name, amount)| (cluster.resource_name(name), json!({"value": to_units(amount)}))).collect()
}

/// Mesos replaces these fields whole, so the framework's other roles and capabilities are included.
fn framework_json(cluster: &Cluster, real: &Request, edited: &Request) -> Value {
    let Some(framework) = real.framework.map(|id| &cluster.frameworks[id]) else { return Value::Null };
    let others =
        framework.subscriptions.iter().map(|one| (&*cluster.roles[one.role].name, &one.constraints, &one.minimum));
    let others = others.filter(|(role, ..)| *role != real.role.name && *role != edited.role.name);
    let roles = others.chain([(&*edited.role.name, &edited.constraints, &edited.minimum)]).collect_vec();
    let constraints = roles.iter().filter_map(|(role, groups, _)| {
        let group = |group: &Vec<Constraint>| json!({"attribute_constraints": group.iter().map(Constraint::to_json).collect_vec()});
        Some((*role, json!({"groups": groups.as_ref().filter(|groups| !groups.is_empty())?.iter().map(group).collect_vec()})))
    });
    let filters = roles.iter().filter_map(|(role, _, minimum)| {
        let alternatives = minimum
            .as_ref()?
            .alternatives
            .iter()
            .map(|least| json!({"quantities": scalars_json(cluster, least.iter())}));
        Some((*role, json!({"min_allocatable_resources": {"quantities": alternatives.collect_vec()}})))
    });
    let unrelated = framework
        .capabilities
        .iter()
        .map(String::as_str)
        .filter(|&name| Capability::ALL.iter().all(|one| one.name() != name));
    let capabilities =
        unrelated.chain(edited.capabilities.iter().map(|one| one.name())).map(|name| json!({"type": name}));
    let mut info = json!({"capabilities": capabilities.collect_vec(), "offer_filters": filters.collect::<Value>()});
    if edited.capabilities.has(Capability::MultiRole) {
        info["roles"] = roles.iter().map(|(role, ..)| *role).collect();
    } else {
        info["role"] = edited.role.name.clone().into();
    }
    json!({"framework_info": info, "offer_constraints": {"role_constraints": constraints.collect::<Value>()}})
}
