//! Weights and quota.

use super::builder::Builder;
use super::json::{Number, Pairs, Raw, Str, at, parse};
use super::{DecodeError, Endpoint};
use crate::cluster::*;
use serde::Deserialize;

#[derive(Deserialize)]
struct RoleJson<'a> {
    #[serde(borrow, alias = "role")]
    name: Str<'a>,
    weight: Option<Number>,
    quota: Option<QuotaJson<'a>>,
    resources: Option<Raw<'a>>,
    allocated: Option<Raw<'a>>,
    offered: Option<Raw<'a>>,
    reserved: Option<Raw<'a>>,
}

/// A role's `quota`, or an entry of `infos` or `configs`.
#[derive(Deserialize)]
struct QuotaJson<'a> {
    #[serde(borrow)]
    role: Option<Str<'a>>,
    #[serde(alias = "guarantees")]
    guarantee: Option<Raw<'a>>,
    #[serde(alias = "limits")]
    limit: Option<Pairs<'a, Number>>,
    consumed: Option<Raw<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct QuotaStatus<'a> {
    #[serde(borrow)]
    infos: Vec<Raw<'a>>,
    configs: Vec<Raw<'a>>,
}

pub fn read(builder: &mut Builder) -> Result<(), DecodeError> {
    let mut has_limits = false;
    let listed = builder.first_of(&[Endpoint::Roles], |builder, _, text| {
        let records = at::<Option<Vec<Raw>>>(text, &["roles"])?.ok_or("lists no roles")?;
        builder.each("role", &records, |builder, json: RoleJson| {
            has_limits |= json.quota.as_ref().is_some_and(|quota| quota.limit.is_some());
            role(builder, json)
        });
        Ok(())
    });
    let weights = listed.clone().or_else(|_| builder.first_of(&[Endpoint::GetRoles, Endpoint::Weights], weights));
    // The oldest masters leave quota out of /master/roles.
    let quota = if has_limits {
        Ok(())
    } else {
        builder.first_of(&[Endpoint::Quota, Endpoint::GetQuota], |builder, endpoint, text| {
            let path: &[&str] = if endpoint == Endpoint::Quota { &[] } else { &["get_quota", "status"] };
            let status: QuotaStatus = at(text, path)?;
            has_limits = !status.configs.is_empty();
            builder.each(
                "quota",
                if has_limits { &status.configs } else { &status.infos },
                |builder, json: QuotaJson| {
                    let role = builder.role(json.role.as_deref().ok_or("names no role")?);
                    builder.cluster.roles[role].quota = quota(builder, &json)?;
                    Ok(())
                },
            );
            Ok(())
        })
    };
    if let Err(why) = &listed {
        if [Part::Agents, Part::Frameworks].iter().all(|&part| builder.reader.coverage.why_missing(part).is_some())
            && weights.is_err()
        {
            return Err(DecodeError::NoCluster);
        }
        if quota.is_err() {
            builder.reader.lacks(Part::Quota, why);
        }
    }

    let Cluster { roles, policy, master, .. } = &mut builder.cluster;
    if master.version.is_none() {
        policy.guarantee_is_limit = !has_limits && roles.iter().any(|role| role.quota.is_set());
    }
    for role in roles {
        role.weight = role.weight.or(weights.is_ok().then_some(1.0));
        if policy.guarantee_is_limit {
            role.quota.limit = role.quota.guarantee.iter().collect();
        }
    }
    Ok(())
}

fn role(builder: &mut Builder, json: RoleJson) -> Result<(), String> {
    let consumed = json.quota.as_ref().and_then(|quota| quota.consumed);
    let listed = Listed {
        allocated: builder.quantities(json.allocated.or(json.resources))?,
        offered: builder.quantities(json.offered)?,
        reserved: builder.quantities(json.reserved)?,
        consumed: consumed.map(|raw| builder.quantities(Some(raw))).transpose()?,
    };
    let quota = json.quota.map(|json| quota(builder, &json)).transpose()?.unwrap_or_default();
    let id = builder.role(&json.name);
    let role = &mut builder.cluster.roles[id];
    (role.weight, role.quota, role.listed) = (positive(json.weight), quota, Some(Box::new(listed)));
    Ok(())
}

fn positive(weight: Option<Number>) -> Option<f64> {
    weight.map(|weight| weight.0).filter(|&weight| weight > 0.0)
}

fn quota(builder: &mut Builder, json: &QuotaJson) -> Result<Quota, String> {
    let limits = json.limit.iter().flat_map(|limits| &limits.0);
    let limit = limits.map(|(name, limit)| (builder.name(name), to_milli(limit.0))).collect();
    Ok(Quota { guarantee: builder.quantities(json.guarantee)?, limit })
}

fn weights(builder: &mut Builder, endpoint: Endpoint, text: &str) -> Result<(), String> {
    let records: Vec<Raw> =
        if endpoint == Endpoint::Weights { parse(text)? } else { at(text, &["get_roles", "roles"])? };
    builder.each("role", &records, |builder, json: RoleJson| {
        let role = builder.role(&json.name);
        builder.cluster.roles[role].weight = positive(json.weight);
        Ok(())
    });
    Ok(())
}
