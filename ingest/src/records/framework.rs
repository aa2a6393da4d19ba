use super::resource::AllocationInfo;
use crate::fault::Fault;
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Str};
use crate::wire::protobuf::{FromProtobuf, Message};
use serde::Deserialize;
use serde::de::IgnoredAny;

pub const CAPABILITIES: [&str; 9] = [
    "UNKNOWN",
    "REVOCABLE_RESOURCES",
    "TASK_KILLING_STATE",
    "GPU_RESOURCES",
    "SHARED_RESOURCES",
    "PARTITION_AWARE",
    "MULTI_ROLE",
    "RESERVATION_REFINEMENT",
    "REGION_AWARE",
];

/// A v1 framework, its `framework_info`, or a v0 framework, which has the fields of both at one level.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FrameworkRecord<'a> {
    #[serde(borrow)]
    pub framework_info: Option<Box<FrameworkRecord<'a>>>,
    pub id: Option<Str<'a>>,
    pub name: Option<Str<'a>>,
    pub user: Option<Str<'a>>,
    pub principal: Option<Str<'a>>,
    pub hostname: Option<Str<'a>>,
    pub webui_url: Option<Str<'a>>,
    pub role: Option<Str<'a>>,
    pub roles: Option<Vec<Str<'a>>>,
    pub capabilities: Vec<Str<'a>>,
    pub failover_timeout: Option<Number>,
    pub checkpoint: Option<bool>,
    pub offer_filters: Pairs<'a, OfferFilter<'a>>,
    pub offer_constraints: Option<OfferConstraints<'a>>,
    pub active: Option<bool>,
    pub connected: Option<bool>,
    pub recovered: Option<bool>,
    pub registered_time: Option<Number>,
    pub unregistered_time: Option<Number>,
    pub allocated_resources: Option<Deferred<'a>>,
    pub used_resources: Option<Deferred<'a>>,
    pub offered_resources: Option<Deferred<'a>>,
    pub offers: Option<Deferred<'a>>,
    pub inverse_offers: Vec<IgnoredAny>,
    #[serde(rename = "TASK_STAGING")]
    pub staging: Option<Number>,
    #[serde(rename = "TASK_STARTING")]
    pub starting: Option<Number>,
    #[serde(rename = "TASK_RUNNING")]
    pub running: Option<Number>,
    #[serde(rename = "TASK_KILLING")]
    pub killing: Option<Number>,
}

impl<'a> FrameworkRecord<'a> {
    fn from_info(info: Message<'a>) -> Result<Self, Fault> {
        let capabilities = info.list::<Message>(10)?.into_iter();
        Ok(Self {
            user: info.text(1),
            name: info.text(2),
            id: info.optional(3)?,
            // Its default, which JSON spells out.
            failover_timeout: Some(info.double(4).unwrap_or_default()),
            checkpoint: info.flag(5),
            role: info.text(6),
            hostname: info.text(7),
            principal: info.text(8),
            webui_url: info.text(9),
            capabilities: capabilities.filter_map(|capability| capability.name(1, &CAPABILITIES)).collect(),
            roles: info.has(12).then(|| info.texts(12).collect()),
            offer_filters: info.map(13, |entry| Ok(entry.optional(2)?.unwrap_or_default()))?,
            ..Self::default()
        })
    }
}

impl<'a> FromProtobuf<'a> for FrameworkRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            framework_info: message.optional(1)?.map(Self::from_info).transpose()?.map(Box::new),
            active: message.flag(2),
            connected: message.flag(3),
            registered_time: message.optional(4)?,
            unregistered_time: message.optional(6)?,
            offers: Deferred::field(message, 7),
            inverse_offers: vec![IgnoredAny; message.count(8)],
            allocated_resources: Deferred::field(message, 9),
            offered_resources: Deferred::field(message, 10),
            recovered: message.flag(11),
            offer_constraints: message.optional(12)?,
            ..Self::default()
        })
    }
}

#[derive(Default, Deserialize)]
pub struct OfferFilter<'a> {
    #[serde(borrow)]
    pub min_allocatable_resources: Option<Alternatives<'a>>,
}

impl<'a> FromProtobuf<'a> for OfferFilter<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { min_allocatable_resources: message.optional(1)? })
    }
}

#[derive(Deserialize)]
pub struct Alternatives<'a> {
    #[serde(borrow, default)]
    pub quantities: Vec<Alternative<'a>>,
}

impl<'a> FromProtobuf<'a> for Alternatives<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { quantities: message.list(1)? })
    }
}

#[derive(Deserialize)]
pub struct Alternative<'a> {
    #[serde(borrow)]
    pub quantities: Option<Pairs<'a, Number>>,
}

impl<'a> FromProtobuf<'a> for Alternative<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { quantities: Some(message.map(1, |entry| Ok(entry.optional(2)?.unwrap_or_default()))?) })
    }
}

#[derive(Deserialize)]
pub struct OfferConstraints<'a> {
    /// Each is a [`super::constraint::RoleConstraints`], read apart so that a bad one spoils only its role.
    #[serde(borrow, default)]
    pub role_constraints: Pairs<'a, Deferred<'a>>,
}

impl<'a> FromProtobuf<'a> for OfferConstraints<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { role_constraints: message.map(1, |entry| Deferred::field(entry, 2).ok_or(Fault::NotProtobuf))? })
    }
}

#[derive(Deserialize)]
pub struct OfferRecord<'a> {
    #[serde(borrow)]
    pub id: Str<'a>,
    #[serde(alias = "slave_id")]
    pub agent_id: Str<'a>,
    pub allocation_info: Option<AllocationInfo<'a>>,
    pub resources: Option<Deferred<'a>>,
}

impl<'a> FromProtobuf<'a> for OfferRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            id: message.optional(1)?.ok_or("has no id")?,
            agent_id: message.optional(3)?.ok_or("names no agent")?,
            resources: Deferred::field(message, 5),
            allocation_info: message.optional(10)?,
        })
    }
}
