use super::builder::Builder;
use super::json::{Domain, Number, Pairs, Raw, Str, filled, parse};
use super::resources::{Ranges, Seen, Set};
use super::state::Document;
use crate::cluster::*;
use crate::words::natural_key;
use foldhash::HashMap;
use itertools::Itertools;
use serde::Deserialize;

/// A v1 agent, its `agent_info`, or a v0 agent, which has the fields of both at one level.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AgentJson<'a> {
    #[serde(borrow)]
    agent_info: Option<Box<AgentJson<'a>>>,
    id: Option<Str<'a>>,
    hostname: Option<Str<'a>>,
    attributes: Option<Raw<'a>>,
    domain: Option<Domain<'a>>,
    pid: Option<Str<'a>>,
    version: Option<Str<'a>>,
    active: Option<bool>,
    deactivated: Option<bool>,
    capabilities: Option<Raw<'a>>,
    registered_time: Option<Number>,
    drain_info: Option<DrainJson<'a>>,
    #[serde(alias = "estimated_drain_start_time_seconds")]
    estimated_drain_start_time: Option<Number>,
    total_resources: Option<Raw<'a>>,
    allocated_resources: Option<Raw<'a>>,
    offered_resources: Option<Raw<'a>>,
    resources: Option<Raw<'a>>,
    used_resources: Option<Raw<'a>>,
    reserved_resources: Option<Pairs<'a, Raw<'a>>>,
    reserved_resources_full: Option<Pairs<'a, Raw<'a>>>,
    unreserved_resources_full: Option<Raw<'a>>,
    used_resources_full: Option<Raw<'a>>,
    offered_resources_full: Option<Raw<'a>>,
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
struct DrainJson<'a> {
    #[serde(borrow)]
    state: Option<Str<'a>>,
    #[serde(default)]
    config: DrainConfig,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DrainConfig {
    mark_gone: bool,
    max_grace_period: Option<Number>,
}

#[derive(Deserialize)]
struct AttributeJson<'a> {
    #[serde(borrow)]
    name: Str<'a>,
    text: Option<Str<'a>>,
    scalar: Option<Number>,
    ranges: Option<Ranges>,
    set: Option<Set<'a>>,
}

#[derive(Default)]
pub struct Reader {
    /// Each with whether its use is known only as sums.
    agents: Vec<(Agent, bool)>,
    bags: Seen<BagId>,
    attributes: Seen<AttributesId>,
    capabilities: Seen<CapabilitiesId>,
}

/// `detail` is `/master/slaves`, whose records have the full resources that those of `/master/state` lack.
pub fn read<'a>(builder: &mut Builder, state: &Document<'a>, detail: Option<&Document<'a>>) {
    let mut reader = Reader::default();
    let mut detailed: HashMap<Str, AgentJson> = HashMap::default();
    let detail = detail.and_then(|detail| detail.agents.as_deref());
    builder.each("agent", detail.unwrap_or_default(), |_, agent: AgentJson| {
        detailed.extend(agent.id.clone().map(|id| (id, agent)));
        Ok(())
    });
    builder.each("agent", state.agents.as_deref().unwrap_or_default(), |builder, agent: AgentJson| {
        let fuller = agent.id.as_ref().and_then(|id| detailed.remove(id));
        reader.add(builder, &fuller.unwrap_or(agent), false)
    });
    builder.each("recovered agent", &state.recovered_agents, |builder, agent| reader.add(builder, &agent, true));
    reader.finish(builder);
}

impl Reader {
    pub fn finish(self, builder: &mut Builder) {
        let texts = &builder.cluster.texts;
        let (back, recovered): (Vec<_>, _) =
            self.agents.into_iter().partition(|(agent, _)| agent.state != AgentState::Recovered);
        let mut agents = back.into_iter().chain(recovered).unique_by(|(agent, _)| agent.id).collect_vec();
        agents.sort_by_cached_key(|(agent, _)| (natural_key(&texts[agent.hostname]), agent.id));
        for (agent, summed) in agents {
            let mesos_id = builder.cluster.texts[agent.id].into();
            let id = builder.cluster.agents.push(agent);
            builder.agents.insert(mesos_id, id);
            builder.summed_agents.extend(summed.then_some(id));
        }
        builder.cluster.master.shared_domain = shared_domain(&builder.cluster);
    }

    pub fn add(&mut self, builder: &mut Builder, json: &AgentJson, recovered: bool) -> Result<(), String> {
        let info = json.agent_info.as_deref().unwrap_or(json);
        let id = filled(&info.id).ok_or("has no id")?;
        let summed = !recovered && json.agent_info.is_none() && json.used_resources_full.is_none();
        let (total, allocated, offered) =
            if recovered { (EMPTY_BAG, EMPTY_BAG, EMPTY_BAG) } else { self.bags(builder, json)? };
        let attributes = self.attributes.get(info.attributes, || attributes(builder, info.attributes))?;
        // v1 leaves out an empty list, where an old v0 reply has no such field at all.
        let capabilities = (json.capabilities.is_some() || json.agent_info.is_some())
            .then(|| self.capabilities.get(json.capabilities, || capabilities(builder, json.capabilities)));
        let domain = info.domain.as_ref().map(|domain| &domain.fault_domain);
        let address = filled(&json.pid).and_then(|pid| pid.split_once('@')).map(|(_, address)| address);
        let mut sym = |text: Option<&str>| text.map(|text| builder.sym(text));
        let agent = Agent {
            address: sym(address),
            version: sym(filled(&json.version)),
            region: sym(domain.and_then(|domain| domain.region.as_deref())),
            zone: sym(domain.and_then(|domain| domain.zone.as_deref())),
            id: builder.sym(id),
            hostname: builder.sym(filled(&info.hostname).unwrap_or(id)),
            attributes,
            capabilities: capabilities.transpose()?,
            total,
            allocated,
            offered,
            state: if recovered { AgentState::Recovered } else { state_of(json) },
            drain: json.drain_info.as_ref().map(|drain| {
                Box::new(Drain {
                    started: Number::time(json.estimated_drain_start_time),
                    grace_ms: drain.config.max_grace_period.map(Number::milliseconds),
                    mark_gone: drain.config.mark_gone,
                })
            }),
            window: None,
            registered: Number::time(json.registered_time),
            tasks: super::tasks::live_count([json.staging, json.starting, json.running, json.killing]),
            executors: 0,
            partly_hidden: false,
        };
        self.agents.push((agent, summed));
        Ok(())
    }

    /// Total, allocated and offered.
    fn bags(&mut self, builder: &mut Builder, json: &AgentJson) -> Result<(BagId, BagId, BagId), String> {
        let allocated = json.allocated_resources.or(json.used_resources_full).or(json.used_resources);
        let offered = json.offered_resources_full.or(json.offered_resources);
        let mut bag = |raw| self.bags.get(raw, || builder.read_bag(raw));
        let (allocated, offered) = (bag(allocated)?, bag(offered)?);
        let total = if json.agent_info.is_some() { bag(json.total_resources)? } else { v0_total(builder, json)? };
        Ok((total, allocated, offered))
    }
}

fn v0_total(builder: &mut Builder, json: &AgentJson) -> Result<BagId, String> {
    let mut total = Vec::new();
    if let Some(reserved) = &json.reserved_resources_full {
        for (_, list) in &reserved.0 {
            total.extend(builder.resources(Some(list))?);
        }
    } else if let Some(reserved) = &json.reserved_resources {
        for (role, map) in &reserved.0 {
            builder.reader.lacks(Part::ReservationDetail, "the source has only sums by role; /master/slaves has more");
            let role = builder.role(role);
            let reservation = Reservation { role, origin: Origin::Unknown, principal: None, labels: Vec::new() };
            let stack = builder.stacks.intern(vec![reservation]);
            total.extend(builder.map(map.get(), stack)?);
        }
    } else {
        builder.reader.lacks(Part::Reservations, "the source does not say what is reserved");
    }
    let unreserved = match json.unreserved_resources_full {
        Some(list) => builder.resources(Some(list))?,
        None => {
            let mut all = builder.resources(Some(json.resources.ok_or("has no resources")?))?;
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

fn state_of(json: &AgentJson) -> AgentState {
    match (&json.drain_info, json.deactivated, json.active) {
        (Some(drain), ..) if drain.state.as_deref() == Some("DRAINED") => AgentState::Drained,
        (Some(_), ..) => AgentState::Draining,
        (_, Some(true), _) => AgentState::Deactivated,
        (.., Some(false)) => AgentState::Disconnected,
        _ => AgentState::Active,
    }
}

fn attributes(builder: &mut Builder, raw: Option<Raw>) -> Result<AttributesId, String> {
    let text = raw.map_or("[]", |raw| raw.get());
    let typed: Vec<(Str, ValueForm, String)> = if text.starts_with('[') {
        parse::<Vec<AttributeJson>>(text)?.into_iter().map(typed_attribute).collect()
    } else {
        parse::<Pairs<Raw>>(text)?.0.into_iter().map(|(name, value)| untyped_attribute(name, value)).try_collect()?
    };
    let interned = typed.into_iter().map(|(name, form, value)| Attribute {
        name: builder.sym(&name),
        value: Value { text: builder.sym(&value), form },
    });
    let interned = interned.collect();
    Ok(builder.attributes.intern(interned))
}

fn typed_attribute(json: AttributeJson) -> (Str, ValueForm, String) {
    let (form, value) = match (json.scalar, json.ranges, json.set) {
        (Some(number), ..) => (ValueForm::Number, number.0.to_string()),
        (_, Some(ranges), _) => {
            let ranges = ranges.intervals().iter().map(|(first, last)| format!("{first}-{last}")).join(", ");
            (ValueForm::Ranges, format!("[{ranges}]"))
        }
        (.., Some(set)) => (ValueForm::Set, format!("{{{}}}", set.item.iter().map(|item| &**item).join(", "))),
        _ => (ValueForm::Text, json.text.unwrap_or_default().0.into_owned()),
    };
    (json.name, form, value)
}

fn untyped_attribute<'a>(name: Str<'a>, value: Raw) -> Result<(Str<'a>, ValueForm, String), String> {
    Ok(match parse::<Str>(value.get()) {
        Ok(text) if text.starts_with('[') => (name, ValueForm::Ranges, text.0.into_owned()),
        Ok(text) => (name, ValueForm::Text, text.0.into_owned()),
        Err(_) => (name, ValueForm::Number, parse::<Number>(value.get())?.0.to_string()),
    })
}

fn capabilities(builder: &mut Builder, raw: Option<Raw>) -> Result<CapabilitiesId, String> {
    let names: Vec<Str> = parse(raw.map_or("[]", |raw| raw.get()))?;
    let names = names.iter().filter(|name| !name.is_empty()).map(|name| builder.sym(name)).collect();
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
