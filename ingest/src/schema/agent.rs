use super::resource::{CHANGING_RESOURCES, RESOURCES, RESOURCES_BY_ROLE, Ranges, Set};
use super::values::*;

const CAPABILITIES: [&str; 9] = [
    "UNKNOWN",
    "MULTI_ROLE",
    "HIERARCHICAL_ROLE",
    "RESERVATION_REFINEMENT",
    "RESOURCE_PROVIDER",
    "RESIZE_VOLUME",
    "AGENT_OPERATION_FEEDBACK",
    "AGENT_DRAINING",
    "TASK_RESOURCE_LIMITS",
];

pub const ATTRIBUTES: Shape = Whole(Compound::Attributes, &List(&AttributeRecord::SHAPE));

records! {
    /// A v1 agent, its `agent_info`, or a v0 agent, which has the fields of both at one level.
    #[derive(Default)]
    #[serde(default)]
    pub struct AgentRecord<'a> {
        #[serde(borrow)]
        agent_info: Option<Box<AgentRecord<'a>>> = Info(AgentRecord::fields) => Own(1),
        id: Option<Str<'a>> = ID => Info(6),
        hostname: Option<Str<'a>> = HOST => Info(1),
        attributes: Option<Deferred<'a>> = ATTRIBUTES => Info(5),
        domain: Option<DomainInfo<'a>> = DomainInfo::SHAPE => Info(10),
        active: Option<bool> = Flag => Own(2),
        deactivated: Option<bool> = Flag => Own(12),
        version: Option<Str<'a>> = WORD => Own(3),
        pid: Option<Str<'a>> = ADDRESS => Own(4),
        registered_time: Option<Number> = TIME => Own(5),
        capabilities: Option<Deferred<'a>> = List(&AgentCapability::SHAPE) => Own(10),
        drain_info: Option<DrainInfo<'a>> = DrainInfo::SHAPE => Own(13),
        estimated_drain_start_time | "estimated_drain_start_time_seconds": Option<Number> = TIME => Own(14),
        total_resources: Option<Deferred<'a>> = RESOURCES => Own(7),
        allocated_resources: Option<Deferred<'a>> = CHANGING_RESOURCES => Own(8),
        offered_resources: Option<Deferred<'a>> = RESOURCES => Own(9),
        resources: Option<Deferred<'a>> = RESOURCES,
        used_resources: Option<Deferred<'a>> = Line(&RESOURCES),
        reserved_resources: Option<Pairs<'a, Deferred<'a>>> = RESOURCES_BY_ROLE,
        reserved_resources_full: Option<Pairs<'a, Deferred<'a>>> = RESOURCES_BY_ROLE,
        unreserved_resources_full: Option<Deferred<'a>> = RESOURCES,
        used_resources_full: Option<Deferred<'a>> = RESOURCES,
        offered_resources_full: Option<Deferred<'a>> = RESOURCES,
        staging as "TASK_STAGING": Option<Number> = Integer,
        starting as "TASK_STARTING": Option<Number> = Integer,
        running as "TASK_RUNNING": Option<Number> = Integer,
        killing as "TASK_KILLING": Option<Number> = Integer,
    }
    also [field!("unreserved_resources" = RESOURCES)]

    #[serde(from = "Str<'a>", bound(deserialize = "'de: 'a"))]
    pub struct AgentCapability<'a> {
        name as "type": Option<Str<'a>> = Enum(&CAPABILITIES) => Own(1),
    }

    pub struct DrainInfo<'a> {
        #[serde(borrow)]
        state: Option<Str<'a>> = Enum(&["UNKNOWN", "DRAINING", "DRAINED"]) => Own(1),
        #[serde(default)]
        config: DrainConfig = DrainConfig::SHAPE => Own(2),
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct DrainConfig {
        max_grace_period: Option<Number> = TIME => Own(1),
        mark_gone: bool = Flag => Own(2),
    }

    pub struct AttributeRecord<'a> {
        #[serde(borrow)]
        name: Str<'a> = Text(Name(Family::Attribute)) => Own(1),
        scalar: Option<Number> = SCALAR => Own(3),
        ranges: Option<Ranges> = Ranges::SHAPE => Own(4),
        text: Option<Str<'a>> = object!("value" = Text(Name(Family::Value)) => Own(1)) => Own(5),
        set: Option<Set<'a>> = Set::SHAPE => Own(6),
    }

    #[derive(Default)]
    pub struct DomainInfo<'a> {
        #[serde(borrow, default)]
        fault_domain: FaultDomain<'a> = FaultDomain::SHAPE => Own(1),
    }

    #[derive(Default)]
    pub struct FaultDomain<'a> {
        #[serde(borrow)]
        region: Option<Str<'a>> = object!("name" = Text(Name(Family::Region)) => Own(1)) => Own(1),
        zone: Option<Str<'a>> = object!("name" = Text(Name(Family::Zone)) => Own(1)) => Own(2),
    }
}

/// v0 has only the name.
impl<'a> From<Str<'a>> for AgentCapability<'a> {
    fn from(name: Str<'a>) -> Self {
        Self { name: Some(name) }
    }
}
