//! A role's quota as someone has typed it, and the calls that would set it.

use super::size::{is_blank, parse_scalars};
use crate::cluster::*;
use crate::gates::Analysis;
use crate::requests::call;
use itertools::Itertools;
use serde_json::{Value, json};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct QuotaEdit {
    pub role: String,
    pub guarantee: String,
    pub limit: String,
}

/// A field with an error is as it really is.
pub struct ParsedQuota {
    pub quota: Quota,
    pub guarantee_error: Option<String>,
    pub limit_error: Option<String>,
}

pub struct QuotaCalls {
    pub calls: Vec<Value>,
    /// Why they are forced, what they wipe, and why Mesos will refuse them, as sentences.
    pub warnings: Vec<String>,
}

impl QuotaEdit {
    pub fn of(cluster: &Cluster, role: RoleId, quota: &Quota) -> Self {
        let (guarantee, limit) = (cluster.syntax(quota.guarantee.iter()), cluster.syntax(quota.limit.iter()));
        Self { role: cluster.roles[role].name.clone(), guarantee, limit }
    }

    /// As it is now. A role that nothing uses yet has none.
    pub fn current(cluster: &Cluster, name: &str) -> Self {
        let known = cluster.role_named(name).map(|role| Self::of(cluster, role, &cluster.roles[role].quota));
        known.unwrap_or_else(|| Self { role: name.to_owned(), ..Self::default() })
    }

    /// For another role. An amount that has been typed stays. A blank does not, as it would wipe that role's bound.
    pub fn moved_to(&self, cluster: &Cluster, name: &str) -> Self {
        let (old, new) = (Self::current(cluster, &self.role), Self::current(cluster, name));
        let kept = |typed: &String, old: String, new: String| {
            if *typed == old || is_blank(typed) { new } else { typed.clone() }
        };
        Self {
            role: new.role,
            guarantee: kept(&self.guarantee, old.guarantee, new.guarantee),
            limit: kept(&self.limit, old.limit, new.limit),
        }
    }

    pub fn role_fault(&self, cluster: &Cluster) -> Option<String> {
        let why = if self.role == "*" {
            "Mesos takes quota on * only from 1.10"
        } else {
            "Mesos takes quota only on a top-level role"
        };
        let not_top = (!cluster.takes_quota_on(&self.role)).then_some(why);
        role_name_fault(&self.role).or(not_top).map(crate::words::sentence)
    }

    pub fn parse(&self, cluster: &Cluster) -> ParsedQuota {
        let real = cluster.role_named(&self.role).map(|role| cluster.roles[role].quota.clone()).unwrap_or_default();
        let guarantee = parse_scalars(cluster, &self.guarantee).map(|amounts| amounts.iter().collect::<Quantities>());
        let (guarantee_error, guarantee) =
            (guarantee.clone().err(), guarantee.unwrap_or_else(|_| real.guarantee.clone()));
        let limit = if cluster.policy.guarantee_is_limit() {
            Ok(guarantee.iter().collect())
        } else {
            parse_scalars(cluster, &self.limit)
        };
        let (limit_error, limit) = (limit.clone().err(), limit.unwrap_or_else(|_| real.limit.clone()));
        let exceeded = guarantee.iter().find(|&(name, amount)| amount > limit.cap(name));
        let clash =
            exceeded.map(|(name, _)| format!("The limit of {} is below its guarantee.", cluster.resource_name(name)));
        let quota = if clash.is_some() { real } else { Quota { guarantee, limit } };
        ParsedQuota { quota, guarantee_error, limit_error: limit_error.or(clash) }
    }
}

/// "The limit of web goes from 10 CPU to none. Its guarantee stays 4 CPU."
pub fn say_quota_change(cluster: &Cluster, role: &str, new: &Quota) -> String {
    let old = cluster.role_named(role).map(|role| cluster.roles[role].quota.clone()).unwrap_or_default();
    let [old, new] = [&old, new].map(|quota| say_bounds(cluster, quota));
    let change = |at: usize| {
        if old[at] == new[at] { format!("stays {}", old[at]) } else { format!("goes from {} to {}", old[at], new[at]) }
    };
    let limit =
        if cluster.policy.guarantee_is_limit() { String::new() } else { format!(", and its limit {}", change(1)) };
    format!("The guarantee of {role} {}{limit}.", change(0))
}

/// The guarantee and the limit.
pub fn say_bounds(cluster: &Cluster, quota: &Quota) -> [String; 2] {
    [quota.guarantee.iter().collect_vec(), quota.limit.iter().collect_vec()]
        .map(|amounts| if amounts.is_empty() { "none".to_owned() } else { cluster.say_each(amounts.into_iter()) })
}

pub(super) fn scalars_json(cluster: &Cluster, amounts: impl Iterator<Item = (NameId, Milli)>) -> Value {
    amounts.map(|(name, amount)| (cluster.resource_name(name), json!({"value": to_units(amount)}))).collect()
}

pub fn quota_calls(analysis: &Analysis, role_name: &str, quota: &Quota) -> QuotaCalls {
    let role = analysis.role_named(role_name);
    let reasons = [overcommitment(analysis, role, quota), role.and_then(|role| excess_use(analysis, role, quota))];
    let forced = |reason| format!("{reason}. Mesos refuses that without \"force\", which this request sets.");
    let mut warnings = reasons.into_iter().flatten().map(forced).collect_vec();
    let force = !warnings.is_empty();
    warnings.extend(role.and_then(|role| dropped_bounds(analysis, role, quota)));
    let is_allowed = role_name == "*"
        || analysis.policy.allowed_roles.as_ref().is_none_or(|roles| roles.iter().any(|one| one == role_name));
    warnings.extend(
        (!is_allowed).then(|| {
            format!("Role {role_name} is not in the master's --roles, so Mesos will refuse this with HTTP 400.")
        }),
    );
    if !analysis.policy.guarantee_is_limit() {
        let (guarantees, limits) =
            (scalars_json(analysis, quota.guarantee.iter()), scalars_json(analysis, quota.limit.iter()));
        let config = json!({"role": role_name, "guarantees": guarantees, "limits": limits});
        return QuotaCalls {
            calls: vec![call("UPDATE_QUOTA", json!({"force": force, "quota_configs": [config]}))],
            warnings,
        };
    }
    // Before Mesos 1.9 a quota cannot be changed, only removed and set again.
    let scalar = |(name, amount)| json!({"name": analysis.resource_name(name), "type": "SCALAR", "scalar": {"value": to_units(amount)}});
    let request =
        json!({"force": force, "role": role_name, "guarantee": quota.guarantee.iter().map(scalar).collect_vec()});
    let remove = role
        .is_some_and(|role| analysis.roles[role].quota.is_set())
        .then(|| call("REMOVE_QUOTA", json!({"role": role_name})));
    let set = quota.is_set().then(|| call("SET_QUOTA", json!({"quota_request": request})));
    QuotaCalls { calls: remove.into_iter().chain(set).collect(), warnings }
}

/// Mesos replaces a quota whole.
fn dropped_bounds(cluster: &Cluster, role: RoleId, new: &Quota) -> Option<String> {
    let Role { name, quota: old, .. } = &cluster.roles[role];
    let guarantees = old.guarantee.iter().filter(|&(name, _)| new.guarantee.get(name) == 0).collect_vec();
    let limits = old
        .limit
        .iter()
        .filter(|&(name, _)| new.limit.get(name).is_none() && !cluster.policy.guarantee_is_limit())
        .collect_vec();
    let dropped = [("guarantee", guarantees), ("limit", limits)].into_iter().filter(|(_, amounts)| !amounts.is_empty());
    let dropped = dropped
        .map(|(bound, amounts)| format!("its {bound} of {}", cluster.say_each(amounts.into_iter())))
        .join(", and ");
    (!dropped.is_empty()).then(|| format!("This takes from role {name} {dropped}."))
}

fn overcommitment(cluster: &Cluster, role: Option<RoleId>, quota: &Quota) -> Option<String> {
    let others =
        cluster.roles.iter_enumerated().filter(|&(id, _)| Some(id) != role).map(|(_, other)| &other.quota.guarantee);
    let guaranteed: Quantities = others.chain([&quota.guarantee]).sum();
    // Older masters count neither static reservations nor agents that are not active.
    let is_old = cluster.policy.guarantee_is_limit();
    let counts = |kind: &Kind| {
        let is_static = cluster.stack(kind.stack).first().is_some_and(|first| first.origin != Origin::Dynamic);
        !(kind.traits.revocable || (is_old && is_static))
    };
    let agents = cluster.agents.iter().filter(|agent| !is_old || agent.state == AgentState::Active);
    let resources =
        agents.flat_map(|agent| &cluster.bags[agent.total]).map(|one| (&cluster.kinds[one.kind], one.amount));
    let capacity: Quantities =
        resources.filter(|(kind, _)| counts(kind)).map(|(kind, amount)| (kind.name, amount)).collect();
    let excess = &guaranteed - &capacity;
    (!excess.is_empty())
        .then(|| format!("Together, the guarantees of all roles exceed the cluster by {}", cluster.say_all(&excess)))
}

fn excess_use(analysis: &Analysis, role: RoleId, quota: &Quota) -> Option<String> {
    let by_master = analysis.roles[role].listed.as_ref().and_then(|listed| listed.consumed.as_ref());
    let consumed = |name| analysis.accounts().consumed[role].get(name).max(by_master.map_or(0, |all| all.get(name)));
    let above: Quantities = quota
        .limit
        .iter()
        .map(|(name, _)| (name, consumed(name)))
        .filter(|&(name, amount)| amount > quota.limit.cap(name))
        .collect();
    (!above.is_empty() && !analysis.policy.guarantee_is_limit()).then(|| {
        format!(
            "Role {} already consumes {}, which is above this limit",
            analysis.roles[role].name,
            analysis.say_all(&above)
        )
    })
}
