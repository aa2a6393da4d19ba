//! The master's identity and flags.

use super::builder::Builder;
use super::changed_flags::changed_flags;
use super::document::Header;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::schema::agent::DomainInfo;
use crate::schema::flags::Flags;
use crate::schema::master::GetMaster;
use crate::wire::json::Raw;
use crate::wire::json::{Number, Str, at, filled, parse};
use model::cluster::*;

/// What later steps of decoding need from the flags.
pub struct Timing {
    pub started: Option<Timestamp>,
    pub recovery_factor: f64,
    pub recovery_timeout_ms: i64,
}

pub fn read(builder: &mut Builder, mut header: Header) -> Timing {
    let identity = builder.first_of(&[Endpoint::GetMaster], |_, _, text| {
        let reply: GetMaster = at(text, &["get_master"])?;
        let info = reply.master_info.ok_or("names no master")?;
        header.version = filled(&info.version).map(str::to_owned).or(header.version.take());
        header.address = info.addresses().into_iter().next();
        header.id = filled(&info.id).map(str::to_owned).or(header.id.take());
        header.region = Some(info.domain.and_then(|domain| filled(&domain.fault_domain.region).map(str::to_owned)));
        header.started = Number::time(reply.start_time).or(header.started);
        header.elected = Number::time(reply.elected_time).or(header.elected);
        Ok(())
    });
    let version = header.version.or_else(|| {
        let read = |_: &mut Builder, _, text: &str| Ok(at::<Str>(text, &["version"])?.to_string());
        builder.first_of(&[Endpoint::Version], read).ok().filter(|version| !version.is_empty())
    });
    let flags = builder.first_of(&[Endpoint::Flags], |_, _, text| {
        both_forms(at::<Option<Raw>>(text, &["flags"])?.ok_or("has no flags")?.get())
    });
    let flags = flags.or_else(|why| header.flags.and_then(|json| both_forms(&json).ok()).ok_or(why));
    let flags = flags.map(|(flags, changed)| {
        builder.cluster.master.flags = Some(changed);
        flags
    });
    builder.reader.coverage.acls_possible = flags.as_ref().map_or(true, Flags::has_acls);
    let flags = flags.map_err(|why| builder.reader.lacks(Part::Flags, why)).ok();
    let (knows_flags, flags) = (flags.is_some(), flags.unwrap_or_default());
    let in_flag = |text| Some(filled(&parse::<DomainInfo>(text).ok()?.fault_domain.region)?.to_owned());
    let region = header.region.or_else(|| knows_flags.then(|| flags.domain.as_deref().and_then(in_flag)));
    if region.is_none() && builder.cluster.agents.iter().any(|agent| agent.region.is_some()) {
        builder.reader.lacks(Part::MasterRegion, identity.clone().err().unwrap_or_default());
    }
    let number = version.as_deref().and_then(version_number);
    let policy = &mut builder.cluster.policy;
    policy.is_before_1_9 = number.is_some_and(|number| number < (1, 9));
    policy.quota_counts_children = number.is_none_or(|number| number >= (1, 8));
    policy.has_constraints = policy.has_constraints.or(number.map(|number| number >= (1, 11)));
    if number.is_none() {
        builder.reader.lacks(Part::Version, identity.err().unwrap_or_else(|| "its form is unknown".to_owned()));
    }
    // Frameworks could not set a minimum before 1.8, so none can be missing.
    if number.is_some_and(|number| number < (1, 8)) {
        builder.reader.coverage.gaps.retain(|gap| gap.part != Part::OfferFilters);
    }
    apply_flags(builder, &flags);

    let url = builder.reader.replies.source.clone().filter(|source| source.starts_with("http"));
    let master = &mut builder.cluster.master;
    master.cluster_name = flags.cluster.as_deref().map(str::to_owned).or(header.cluster);
    master.url = url.or(header.address.map(|address| format!("http://{address}")));
    (master.id, master.version, master.region) = (header.id, version, region.flatten());
    (master.elected, master.unreachable_agents) = (header.elected, header.unreachable);
    Timing {
        started: header.started,
        recovery_factor: flags
            .allocator_agent_recovery_factor
            .as_deref()
            .and_then(|text| text.parse().ok())
            .unwrap_or(0.8),
        recovery_timeout_ms: flags.allocator_recovery_timeout.as_deref().and_then(duration_ms).unwrap_or(600_000),
    }
}

fn both_forms(json: &str) -> Result<(Flags, ChangedFlags), Fault> {
    Ok((parse(json)?, changed_flags(&parse(json)?)))
}

fn apply_flags(builder: &mut Builder, flags: &Flags) {
    if let Some(text) = flags.min_allocatable_resources.as_deref() {
        match minimum(builder, text) {
            Some(minimum) => builder.cluster.policy.minimum = minimum,
            None => builder.reader.lacks(Part::Flags, "--min_allocatable_resources cannot be read"),
        }
    }
    let policy = &mut builder.cluster.policy;
    policy.filter_gpu_agents = flags.filter_gpu_resources.as_deref() != Some("false");
    policy.has_whitelist = flags.whitelist.as_deref().is_some_and(|path| !["", "*"].contains(&path));
    let is_built_in = |name: &&str| ["hierarchical", "HierarchicalDRF"].contains(name);
    policy.custom_allocator = flags.allocator.as_deref().filter(|name| !is_built_in(name)).map(str::to_owned);
    policy.max_executors = flags.max_executors_per_agent.as_deref().and_then(|text| text.parse().ok());
    policy.max_regex_size = flags
        .offer_constraints_re2_max_program_size
        .as_deref()
        .and_then(|text| text.parse().ok())
        .unwrap_or(policy.max_regex_size);
    policy.allocation_interval_ms =
        flags.allocation_interval.as_deref().and_then(duration_ms).unwrap_or(policy.allocation_interval_ms);
    policy.offer_timeout_ms = flags.offer_timeout.as_deref().and_then(duration_ms);
    policy.allowed_roles = flags.roles.as_deref().map(|roles| roles.split(',').map(str::to_owned).collect());
    policy.random_order =
        [&flags.role_sorter, &flags.user_sorter].into_iter().any(|name| name.as_deref() == Some("random"));
    let unshared =
        flags.fair_sharing_excluded_resource_names.as_deref().unwrap_or_default().split([',', '{', '}', ' ']);
    policy.unshared_names = unshared.filter(|name| !name.is_empty()).map(str::to_owned).collect();
}

fn minimum(builder: &mut Builder, text: &str) -> Option<Minimum> {
    let alternatives = text.split('|').filter(|alternative| !alternative.trim().is_empty()).map(|alternative| {
        let amounts = alternative.split(';').filter(|amount| !amount.trim().is_empty()).map(|amount| {
            let (name, value) = amount.split_once(':')?;
            Some((builder.name(name.trim()), to_milli(value.trim().parse().ok()?)))
        });
        amounts.collect()
    });
    alternatives.collect::<Option<_>>().map(|alternatives| Minimum { alternatives })
}

fn duration_ms(text: &str) -> Option<i64> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic())?);
    let units = [("ms", 1.0), ("secs", 1e3), ("mins", 6e4), ("hrs", 3.6e6), ("days", 8.64e7), ("weeks", 6.048e8)];
    Some((number.parse::<f64>().ok()? * units.into_iter().find(|known| known.0 == unit)?.1) as i64)
}
