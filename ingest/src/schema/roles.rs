//! Roles, weights and quota.

use super::resource::RESOURCES;
use super::values::*;

pub const ROLES: Shape = List(&Line(&RoleRecord::SHAPE));
pub const QUOTAS: Shape = List(&Line(&QuotaRecord::SHAPE));

records! {
    pub struct RoleRecord<'a> {
        #[serde(borrow)]
        name | "role": Str<'a> = ROLE,
        weight: Option<Number> = Double,
        #[serde(default)]
        frameworks: Vec<Str<'a>> = List(&ID),
        quota: Option<QuotaRecord<'a>> = QuotaRecord::SHAPE,
        resources: Option<Deferred<'a>> = RESOURCES,
        allocated: Option<Deferred<'a>> = RESOURCES,
        offered: Option<Deferred<'a>> = RESOURCES,
        reserved: Option<Deferred<'a>> = RESOURCES,
    }

    /// A role's `quota`, or an entry of `infos` or `configs`.
    pub struct QuotaRecord<'a> {
        #[serde(borrow)]
        role: Option<Str<'a>> = ROLE,
        guarantee | "guarantees": Option<Deferred<'a>> = RESOURCES,
        limit | "limits": Option<Pairs<'a, Number>> = SCALARS,
        consumed: Option<Deferred<'a>> = RESOURCES,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct QuotaStatus<'a> {
        #[serde(borrow)]
        infos: Vec<Raw<'a>> = QUOTAS,
        configs: Vec<Raw<'a>> = QUOTAS,
    }
}
