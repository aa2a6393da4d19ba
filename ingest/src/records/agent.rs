use super::resource::{Ranges, Set};
use crate::fault::Fault;
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Str};
use crate::wire::protobuf::{FromProtobuf, Message};
use serde::Deserialize;

pub const CAPABILITIES: [&str; 9] = [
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

pub const DRAIN_STATES: [&str; 3] = ["UNKNOWN", "DRAINING", "DRAINED"];

/// A v1 agent, its `agent_info`, or a v0 agent, which has the fields of both at one level.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AgentRecord<'a> {
    #[serde(borrow)]
    pub agent_info: Option<Box<AgentRecord<'a>>>,
    pub id: Option<Str<'a>>,
    pub hostname: Option<Str<'a>>,
    pub attributes: Option<Deferred<'a>>,
    pub domain: Option<Domain<'a>>,
    pub pid: Option<Str<'a>>,
    pub version: Option<Str<'a>>,
    pub active: Option<bool>,
    pub deactivated: Option<bool>,
    pub capabilities: Option<Deferred<'a>>,
    pub registered_time: Option<Number>,
    pub drain_info: Option<DrainInfo<'a>>,
    #[serde(alias = "estimated_drain_start_time_seconds")]
    pub estimated_drain_start_time: Option<Number>,
    pub total_resources: Option<Deferred<'a>>,
    pub allocated_resources: Option<Deferred<'a>>,
    pub offered_resources: Option<Deferred<'a>>,
    pub resources: Option<Deferred<'a>>,
    pub used_resources: Option<Deferred<'a>>,
    pub reserved_resources: Option<Pairs<'a, Deferred<'a>>>,
    pub reserved_resources_full: Option<Pairs<'a, Deferred<'a>>>,
    pub unreserved_resources_full: Option<Deferred<'a>>,
    pub used_resources_full: Option<Deferred<'a>>,
    pub offered_resources_full: Option<Deferred<'a>>,
    #[serde(rename = "TASK_STAGING")]
    pub staging: Option<Number>,
    #[serde(rename = "TASK_STARTING")]
    pub starting: Option<Number>,
    #[serde(rename = "TASK_RUNNING")]
    pub running: Option<Number>,
    #[serde(rename = "TASK_KILLING")]
    pub killing: Option<Number>,
}

impl<'a> AgentRecord<'a> {
    /// An `AgentInfo`, which is all that there is of a recovered agent.
    pub fn from_info(info: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            hostname: info.text(1),
            attributes: Deferred::field(info, 5),
            id: info.optional(6)?,
            domain: info.optional(10)?,
            ..Self::default()
        })
    }
}

impl<'a> FromProtobuf<'a> for AgentRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            agent_info: message.optional(1)?.map(Self::from_info).transpose()?.map(Box::new),
            active: message.flag(2),
            version: message.text(3),
            pid: message.text(4),
            registered_time: message.optional(5)?,
            total_resources: Deferred::field(message, 7),
            allocated_resources: Deferred::field(message, 8),
            offered_resources: Deferred::field(message, 9),
            capabilities: Deferred::field(message, 10),
            deactivated: message.flag(12),
            drain_info: message.optional(13)?,
            estimated_drain_start_time: message.optional(14)?,
            ..Self::default()
        })
    }
}

#[derive(Deserialize)]
pub struct AgentCapability<'a>(#[serde(borrow)] pub Str<'a>);

impl<'a> FromProtobuf<'a> for AgentCapability<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self(message.name(1, &CAPABILITIES).unwrap_or_default()))
    }
}

#[derive(Deserialize)]
pub struct DrainInfo<'a> {
    #[serde(borrow)]
    pub state: Option<Str<'a>>,
    #[serde(default)]
    pub config: DrainConfig,
}

impl<'a> FromProtobuf<'a> for DrainInfo<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        let state = message.name(1, &DRAIN_STATES);
        Ok(Self { state, config: message.optional(2)?.unwrap_or_default() })
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DrainConfig {
    pub mark_gone: bool,
    pub max_grace_period: Option<Number>,
}

impl FromProtobuf<'_> for DrainConfig {
    fn from_protobuf(message: Message) -> Result<Self, Fault> {
        Ok(Self { max_grace_period: message.optional(1)?, mark_gone: message.flag(2).unwrap_or(false) })
    }
}

#[derive(Deserialize)]
pub struct AttributeRecord<'a> {
    #[serde(borrow)]
    pub name: Str<'a>,
    pub text: Option<Str<'a>>,
    pub scalar: Option<Number>,
    pub ranges: Option<Ranges>,
    pub set: Option<Set<'a>>,
}

impl<'a> FromProtobuf<'a> for AttributeRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            name: message.text(1).ok_or("has an attribute with no name")?,
            scalar: message.optional(3)?,
            ranges: message.optional(4)?,
            text: message.optional(5)?,
            set: message.optional(6)?,
        })
    }
}

#[derive(Default, Deserialize)]
pub struct Domain<'a> {
    #[serde(borrow, default)]
    pub fault_domain: FaultDomain<'a>,
}

#[derive(Default, Deserialize)]
pub struct FaultDomain<'a> {
    #[serde(borrow)]
    pub region: Option<Str<'a>>,
    pub zone: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for Domain<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        let inner: Message = message.optional(1)?.unwrap_or_default();
        Ok(Self { fault_domain: FaultDomain { region: inner.optional(1)?, zone: inner.optional(2)? } })
    }
}
