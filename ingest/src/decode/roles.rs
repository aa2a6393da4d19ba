//! Weights and quota.

use super::builder::Builder;
use super::error::DecodeError;
use super::state::Sources;
use crate::endpoint::Endpoint;
use crate::fault::Fault;

use crate::schema::roles::{QuotaRecord, QuotaStatus, RoleRecord};
use crate::wire::json::{Number, Raw, at, in_v1_reply, parse, parse_each};
use model::cluster::*;

pub fn read(builder: &mut Builder, sources: &Sources) -> Result<(), DecodeError> {
    let mut has_limits = false;
    let are_frameworks_apart = sources.frameworks.is_some() && sources.frameworks != sources.agents;
    let listed = builder.first_of(&[Endpoint::Roles], |builder, _, text| {
        let records = at::<Option<Vec<Raw>>>(text, &["roles"])?.ok_or("lists no roles")?;
        builder.each("role", parse_each(&records), |builder, json: RoleRecord| {
            has_limits |= json.quota.as_ref().is_some_and(|quota| quota.limit.is_some());
            note_listed(builder, &json, are_frameworks_apart);
            role(builder, json)
        });
        builder.has_role_list = true;
        Ok(())
    });
    let weights = listed.clone().or_else(|_| {
        builder.first_of(&[Endpoint::GetRoles, Endpoint::Weights], |builder, endpoint, text| {
            weights(builder, endpoint, text, are_frameworks_apart)
        })
    });
    // The oldest masters leave quota out of /master/roles.
    let quota = if has_limits {
        Ok(())
    } else {
        builder.first_of(&[Endpoint::Quota, Endpoint::GetQuota], |builder, endpoint, text| {
            let status: QuotaStatus =
                if endpoint == Endpoint::Quota { parse(text)? } else { in_v1_reply(text, &["get_quota", "status"])? };
            has_limits = !status.configs.is_empty();
            builder.each(
                "quota",
                parse_each(if has_limits { &status.configs } else { &status.infos }),
                |builder, json: QuotaRecord| {
                    let role = builder.role(json.role.as_deref().ok_or("names no role")?);
                    builder.cluster.roles[role].quota = quota(builder, &json)?;
                    Ok(())
                },
            );
            Ok(())
        })
    };
    if let Err(why) = &listed {
        let lacks = |part| builder.reader.coverage.why_missing(part).is_some();
        let has = |endpoint| builder.reader.replies.bodies.contains_key(&endpoint);
        let has_figures = has(Endpoint::GetTasks)
            || has(Endpoint::Metrics)
            || builder.cluster.master.counted.agents.is_some()
            || builder.reader.replies.marathons.iter().any(|one| !one.bodies.is_empty());
        if lacks(Part::Agents) && lacks(Part::Frameworks) && weights.is_err() && !has_figures {
            return Err(DecodeError::NoCluster);
        }
        if let Err(why_not_directly) = &quota {
            let replies = builder.reader.replies;
            let went_directly = replies.has_asked(Endpoint::GetQuota) && !replies.has_asked(Endpoint::Roles);
            builder.reader.lacks(Part::Quota, if went_directly { why_not_directly } else { why });
        }
    }

    let Cluster { roles, policy, master, .. } = &mut builder.cluster;
    if master.version.is_none() {
        policy.is_before_1_9 = !has_limits && roles.iter().any(|role| role.quota.is_set());
    }
    for role in roles {
        role.weight = role.weight.or(weights.is_ok().then_some(1.0));
        if policy.guarantee_is_limit() {
            role.quota.limit = role.quota.guarantee.iter().collect();
        }
    }
    Ok(())
}

fn note_listed(builder: &mut Builder, json: &RoleRecord, are_frameworks_apart: bool) {
    let id = builder.role(&json.name);
    let names_newcomer = json.frameworks.iter().any(|framework| !builder.frameworks.contains_key(&**framework));
    let role = &mut builder.cluster.roles[id];
    role.is_listed = true;
    role.has_unread_framework = are_frameworks_apart && names_newcomer;
}

fn role(builder: &mut Builder, json: RoleRecord) -> Result<(), Fault> {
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

fn quota(builder: &mut Builder, json: &QuotaRecord) -> Result<Quota, Fault> {
    let limits = json.limit.iter().flat_map(|limits| &limits.0);
    let limit = limits.map(|(name, limit)| (builder.name(name), to_milli(limit.0))).collect();
    Ok(Quota { guarantee: builder.quantities(json.guarantee)?, limit })
}

fn weights(builder: &mut Builder, endpoint: Endpoint, text: &str, are_frameworks_apart: bool) -> Result<(), Fault> {
    let lists_every_role = endpoint == Endpoint::GetRoles;
    let records: Vec<Raw> = if lists_every_role { in_v1_reply(text, &["get_roles", "roles"])? } else { parse(text)? };
    builder.has_role_list = lists_every_role;
    builder.each("role", parse_each(&records), |builder, json: RoleRecord| {
        if lists_every_role {
            note_listed(builder, &json, are_frameworks_apart);
        }
        let role = builder.role(&json.name);
        builder.cluster.roles[role].weight = positive(json.weight);
        Ok(())
    });
    Ok(())
}
