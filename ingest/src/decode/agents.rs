use super::builder::Builder;
use super::resources::Seen;
use crate::fault::Fault;
use crate::schema::agent::{AgentCapability, AgentRecord, AttributeRecord};
use crate::schema::reply::Document;
use crate::secrets::{hide_value, looks_secret};
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Raw, Str, filled, parse, parse_each};
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::SharedAffixes;
use model::cluster::*;
use model::order::natural_key;
use model::words::{REDACTED, plural};
use std::borrow::Cow;

#[derive(Default)]
pub struct Reader {
    /// Each with whether its use is known only as sums.
    agents: Vec<(Agent, bool)>,
    bags: Seen<BagId>,
    attributes: Seen<AttributesId>,
    capabilities: Seen<CapabilitiesId>,
}

/// `detail` is `/master/slaves`, whose records have the full resources that those of `/master/state` lack.
pub fn read_v0<'a>(builder: &mut Builder, state: &Document<'a>, detail: Option<&Document<'a>>) {
    let listed = state.agents.as_deref().unwrap_or_default();
    let is_unsized = |agent: AgentRecord| {
        agent.id.is_some() && agent.resources.is_none() && agent.unreserved_resources_full.is_none()
    };
    if !listed.is_empty() && detail.is_none() && parse_each(listed).all(|agent| agent.is_ok_and(is_unsized)) {
        builder.cluster.master.counted.agents = Some(listed.len());
        builder.reader.warn("The source gives no agent's resources, so agents can only be counted.".to_owned());
        return builder.reader.lacks(Part::Agents, "the source gives no agent's resources");
    }
    let mut reader = Reader::default();
    let mut detailed: HashMap<Str, AgentRecord> = HashMap::default();
    let detail = detail.and_then(|detail| detail.agents.as_deref());
    builder.each("agent", parse_each(detail.unwrap_or_default()), |_, agent: AgentRecord| {
        detailed.extend(agent.id.clone().map(|id| (id, agent)));
        Ok(())
    });
    builder.each("agent", parse_each(listed), |builder, agent: AgentRecord| {
        let fuller = agent.id.as_ref().and_then(|id| detailed.remove(id));
        reader.add(builder, &fuller.unwrap_or(agent), false)
    });
    builder.each("recovered agent", parse_each(&state.recovered_agents), |builder, agent| {
        reader.add(builder, &agent, true)
    });
    reader.finish(builder);
}

impl Reader {
    pub fn finish(self, builder: &mut Builder) {
        let texts = &builder.cluster.texts;
        let (back, recovered): (Vec<_>, _) =
            self.agents.into_iter().partition(|(agent, _)| agent.state != AgentState::Recovered);
        let repeated = back.iter().map(|(agent, _)| agent.id).duplicates().map(|id| &texts[id]).collect_vec();
        if let Some(first) = repeated.first() {
            let ids = plural(repeated.len(), "agent id");
            builder.reader.warn(format!(
                "The source lists {ids} more than once, such as {first}. The first record of each is used."
            ));
        }
        let mut agents = back.into_iter().chain(recovered).unique_by(|(agent, _)| agent.id).collect_vec();
        agents.sort_by_cached_key(|(agent, _)| (natural_key(&texts[agent.hostname]), agent.id));
        for (agent, summed) in agents {
            let mesos_id = builder.cluster.texts[agent.id].into();
            let id = builder.cluster.agents.push(agent);
            builder.agents.insert(mesos_id, id);
            builder.summed_agents.extend(summed.then_some(id));
        }
        let cluster = &mut builder.cluster;
        cluster.master.shared_domain = shared_domain(cluster);
        let names: Vec<&str> = cluster.agents.indices().map(|agent| cluster.short_hostname(agent)).collect();
        cluster.master.shared_affixes = SharedAffixes::of(&names);
    }

    pub fn add(&mut self, builder: &mut Builder, record: &AgentRecord, recovered: bool) -> Result<(), Fault> {
        let info = record.agent_info.as_deref().unwrap_or(record);
        let id = filled(&info.id).ok_or("has no id")?;
        let summed = !recovered && record.agent_info.is_none() && record.used_resources_full.is_none();
        let (total, allocated, offered) =
            if recovered { (EMPTY_BAG, EMPTY_BAG, EMPTY_BAG) } else { self.bags(builder, record)? };
        let attributes = self.attributes.get(info.attributes, || attributes(builder, info.attributes))?;
        // v1 leaves out an empty list, where an old v0 reply has no such field at all.
        let capabilities = (record.capabilities.is_some() || record.agent_info.is_some())
            .then(|| self.capabilities.get(record.capabilities, || capabilities(builder, record.capabilities)));
        let domain = info.domain.as_ref().map(|domain| &domain.fault_domain);
        let (process, address) = filled(&record.pid).and_then(|pid| pid.split_once('@')).unzip();
        let mut sym = |text: Option<&str>| text.map(|text| builder.sym(text));
        let agent = Agent {
            address: sym(address),
            process: sym(process),
            version: sym(filled(&record.version)),
            region: sym(domain.and_then(|domain| domain.region.as_deref())),
            zone: sym(domain.and_then(|domain| domain.zone.as_deref())),
            id: builder.sym(id),
            hostname: builder.sym(filled(&info.hostname).unwrap_or(id)),
            lacks_hostname: info.hostname.as_ref().is_some_and(|hostname| hostname.is_empty()),
            attributes,
            capabilities: capabilities.transpose()?,
            total,
            allocated,
            offered,
            state: if recovered { AgentState::Recovered } else { state_of(record) },
            drain: record.drain_info.as_ref().map(|drain| {
                Box::new(Drain {
                    started: Number::time(record.estimated_drain_start_time),
                    grace_ms: drain.config.max_grace_period.map(Number::milliseconds),
                    mark_gone: drain.config.mark_gone,
                })
            }),
            window: None,
            registered: Number::time(record.registered_time),
            tasks: super::tasks::live_count([record.staging, record.starting, record.running, record.killing]),
            executors: 0,
            partly_hidden: false,
            has_outdated_tasks: false,
        };
        self.agents.push((agent, summed));
        Ok(())
    }

    /// Total, allocated and offered.
    fn bags(&mut self, builder: &mut Builder, record: &AgentRecord) -> Result<(BagId, BagId, BagId), Fault> {
        let allocated = record.allocated_resources.or(record.used_resources_full).or(record.used_resources);
        let offered = record.offered_resources_full.or(record.offered_resources);
        let mut bag = |raw| self.bags.get(raw, || builder.read_bag(raw));
        let (allocated, offered) = (bag(allocated)?, bag(offered)?);
        let total = if record.agent_info.is_some() { bag(record.total_resources)? } else { v0_total(builder, record)? };
        Ok((total, allocated, offered))
    }
}

fn v0_total(builder: &mut Builder, record: &AgentRecord) -> Result<BagId, Fault> {
    let mut total = Vec::new();
    if let Some(reserved) = &record.reserved_resources_full {
        for (_, list) in &reserved.0 {
            total.extend(builder.resources(Some(*list))?);
        }
    } else if let Some(reserved) = &record.reserved_resources {
        for (role, map) in &reserved.0 {
            builder.reader.lacks(Part::ReservationDetail, "the source has only sums by role; /master/slaves has more");
            let role = builder.role(role);
            let reservation = Reservation {
                role,
                origin: Origin::Unknown,
                principal: None,
                labels: Vec::new(),
                has_label_list: false,
            };
            let stack = builder.stacks.intern(vec![reservation]);
            total.extend(builder.map(map.json_object().ok_or("has sums that cannot be read")?, stack)?);
        }
    } else {
        builder.reader.lacks(Part::Reservations, "the source does not say what is reserved");
    }
    let unreserved = match record.unreserved_resources_full {
        Some(list) => builder.resources(Some(list))?,
        None => {
            let mut all = builder.resources(Some(record.resources.ok_or("has no resources")?))?;
            let reserved = builder.sum(&total);
            for one in all.iter_mut().filter(|one| !builder.kinds.get(one.kind).traits.revocable) {
                one.amount -= reserved.get(builder.kinds.get(one.kind).name);
            }
            all
        }
    };
    total.extend(unreserved);
    Ok(builder.bag(total))
}

fn state_of(record: &AgentRecord) -> AgentState {
    match (&record.drain_info, record.deactivated, record.active) {
        (Some(drain), ..) if drain.state.as_deref() == Some("DRAINED") => AgentState::Drained,
        (Some(_), ..) => AgentState::Draining,
        (_, Some(true), _) => AgentState::Deactivated,
        (.., Some(false)) => AgentState::Disconnected,
        _ => AgentState::Active,
    }
}

fn attributes(builder: &mut Builder, raw: Option<Deferred>) -> Result<AttributesId, Fault> {
    let raw = raw.unwrap_or(Deferred::EMPTY_LIST);
    let typed: Vec<(Str, ValueForm, String)> = match raw.json_object() {
        Some(text) => parse::<Pairs<Raw>>(text)?
            .0
            .into_iter()
            .map(|(name, value)| untyped_attribute(name, value))
            .try_collect()?,
        None => raw.list()?.into_iter().map(typed_attribute).collect(),
    };
    let interned = typed.into_iter().map(|(name, form, value)| {
        let shown = match form {
            ValueForm::Text => hide_value(&mut builder.stand_ins, &name, &value),
            // It passes every test of text, so no verdict rests on which it is.
            _ if looks_secret(&name) => REDACTED.into(),
            _ => Cow::Borrowed(&*value),
        };
        Attribute { name: builder.sym(&name), value: Value { text: builder.sym(&shown), form } }
    });
    let interned = interned.collect();
    Ok(builder.attributes.intern(interned))
}

fn typed_attribute(record: AttributeRecord) -> (Str, ValueForm, String) {
    let (form, value) = match (record.scalar, record.ranges, record.set) {
        (Some(number), ..) => (ValueForm::Number, number.0.to_string()),
        (_, Some(ranges), _) => {
            let ranges = ranges.intervals().iter().map(|(first, last)| format!("{first}-{last}")).join(", ");
            (ValueForm::Ranges, format!("[{ranges}]"))
        }
        (.., Some(set)) => (ValueForm::Set, format!("{{{}}}", set.item.iter().map(|item| &**item).join(", "))),
        _ => (ValueForm::Text, record.text.unwrap_or_default().0.into_owned()),
    };
    (record.name, form, value)
}

fn untyped_attribute<'a>(name: Str<'a>, value: Raw) -> Result<(Str<'a>, ValueForm, String), Fault> {
    Ok(match parse::<Str>(value.get()) {
        Ok(text) if text.starts_with('[') && !text.starts_with(REDACTED) => {
            (name, ValueForm::Ranges, text.0.into_owned())
        }
        Ok(text) => (name, ValueForm::Text, text.0.into_owned()),
        Err(_) => (name, ValueForm::Number, parse::<Number>(value.get())?.0.to_string()),
    })
}

fn capabilities(builder: &mut Builder, raw: Option<Deferred>) -> Result<CapabilitiesId, Fault> {
    let listed: Vec<AgentCapability> = raw.unwrap_or(Deferred::EMPTY_LIST).list()?;
    let names = listed
        .iter()
        .filter_map(|capability| capability.name.as_ref())
        .filter(|name| !name.is_empty())
        .map(|name| builder.sym(name))
        .collect();
    Ok(builder.capabilities.intern(names))
}

fn shared_domain(cluster: &Cluster) -> String {
    let mut hostnames = cluster.agents.indices().map(|agent| cluster.hostname(agent));
    let Some(first) = hostnames.next().filter(|first| !first.ends_with(|c: char| c.is_ascii_digit())) else {
        return String::new();
    };
    let mut domains = first.match_indices('.').map(|(at, _)| &first[at..]).filter(|domain| *domain != first).peekable();
    for hostname in hostnames {
        while domains.next_if(|domain| !hostname.ends_with(domain) || hostname == *domain).is_some() {}
    }
    domains.next().unwrap_or_default().to_owned()
}
