use crate::fault::Fault;
use crate::wire::json::{Number, Str};
use crate::wire::protobuf::{FromProtobuf, Message};
use model::cluster::{Interval, coalesce};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub const RESERVATION_TYPES: [&str; 3] = ["UNKNOWN", "STATIC", "DYNAMIC"];
pub const DISK_TYPES: [&str; 5] = ["UNKNOWN", "PATH", "MOUNT", "BLOCK", "RAW"];
pub const VOLUME_MODES: [&str; 3] = ["", "RW", "RO"];

#[derive(Deserialize)]
pub struct ResourceRecord<'a> {
    #[serde(borrow)]
    pub name: Str<'a>,
    pub scalar: Option<Number>,
    pub ranges: Option<Ranges>,
    pub set: Option<Set<'a>>,
    pub role: Option<Str<'a>>,
    pub reservation: Option<ReservationRecord<'a>>,
    #[serde(default)]
    pub reservations: Vec<ReservationRecord<'a>>,
    pub allocation_info: Option<AllocationInfo<'a>>,
    pub disk: Option<Disk<'a>>,
    pub shared: Option<IgnoredAny>,
    pub revocable: Option<IgnoredAny>,
    pub provider_id: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for ResourceRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            name: message.text(1).ok_or("has a resource with no name")?,
            scalar: message.optional(3)?,
            ranges: message.optional(4)?,
            set: message.optional(5)?,
            role: message.text(6),
            disk: message.optional(7)?,
            reservation: message.optional(8)?,
            revocable: message.has(9).then_some(IgnoredAny),
            shared: message.has(10).then_some(IgnoredAny),
            allocation_info: message.optional(11)?,
            provider_id: message.optional(12)?,
            reservations: message.list(13)?,
        })
    }
}

#[derive(Deserialize)]
pub struct Ranges {
    #[serde(default)]
    range: Vec<Range>,
}

impl Ranges {
    pub fn intervals(&self) -> Vec<Interval> {
        coalesce(self.range.iter().map(|range| (range.begin.0 as u64, range.end.0 as u64)).collect())
    }
}

impl FromProtobuf<'_> for Ranges {
    fn from_protobuf(message: Message) -> Result<Self, Fault> {
        Ok(Self { range: message.list(1)? })
    }
}

#[derive(Deserialize)]
struct Range {
    begin: Number,
    end: Number,
}

impl FromProtobuf<'_> for Range {
    fn from_protobuf(message: Message) -> Result<Self, Fault> {
        let bound = |number| message.integer(number).map(|bound| Number(bound as f64)).ok_or("has an open range");
        Ok(Self { begin: bound(1)?, end: bound(2)? })
    }
}

#[derive(Deserialize)]
pub struct Set<'a> {
    #[serde(borrow, default)]
    pub item: Vec<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for Set<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { item: message.texts(1).collect() })
    }
}

#[derive(Default, Deserialize)]
pub struct ReservationRecord<'a> {
    #[serde(borrow)]
    pub r#type: Option<Str<'a>>,
    pub role: Option<Str<'a>>,
    pub principal: Option<Str<'a>>,
    pub labels: Option<Labels<'a>>,
}

impl<'a> FromProtobuf<'a> for ReservationRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            principal: message.text(1),
            labels: message.optional(2)?,
            role: message.text(3),
            r#type: message.name(4, &RESERVATION_TYPES),
        })
    }
}

#[derive(Default, Deserialize)]
pub struct Labels<'a> {
    #[serde(borrow, default)]
    pub labels: Vec<Label<'a>>,
}

impl<'a> FromProtobuf<'a> for Labels<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { labels: message.list(1)? })
    }
}

#[derive(Deserialize)]
pub struct Label<'a> {
    #[serde(borrow)]
    pub key: Str<'a>,
    pub value: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for Label<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { key: message.text(1).unwrap_or_default(), value: message.text(2) })
    }
}

#[derive(Deserialize)]
pub struct AllocationInfo<'a> {
    #[serde(borrow)]
    pub role: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for AllocationInfo<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { role: message.text(1) })
    }
}

#[derive(Default, Deserialize)]
pub struct Disk<'a> {
    #[serde(borrow)]
    pub persistence: Option<Persistence<'a>>,
    pub volume: Option<Mount<'a>>,
    /// As JSON in either case, since a request must repeat it to name the disk.
    pub source: Option<Value>,
}

impl<'a> FromProtobuf<'a> for Disk<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self {
            persistence: message.optional(1)?,
            volume: message.optional(2)?,
            source: message.optional(3)?.map(source_as_json).transpose()?,
        })
    }
}

fn source_as_json(source: Message) -> Result<Value, Fault> {
    let text = |text: Option<Str>| text.map(|text| json!(*text));
    let rooted = |place: Option<Message>| place.map(|place| object([("root", text(place.text(1)))]));
    let label = |label: Label| object([("key", text(Some(label.key))), ("value", text(label.value))]);
    let labels = |Labels { labels }| {
        let list = (!labels.is_empty()).then(|| labels.into_iter().map(label).collect());
        object([("labels", list)])
    };
    Ok(object([
        ("type", text(source.name(1, &DISK_TYPES))),
        ("path", rooted(source.optional(2)?)),
        ("mount", rooted(source.optional(3)?)),
        ("id", text(source.text(4))),
        ("metadata", source.optional(5)?.map(labels)),
        ("profile", text(source.text(6))),
        ("vendor", text(source.text(7))),
    ]))
}

/// Leaves out what is not set, as Mesos does.
fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Value {
    members.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

#[derive(Deserialize)]
pub struct Persistence<'a> {
    #[serde(borrow)]
    pub id: Str<'a>,
    pub principal: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for Persistence<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { id: message.text(1).unwrap_or_default(), principal: message.text(2) })
    }
}

#[derive(Default, Deserialize)]
pub struct Mount<'a> {
    #[serde(borrow)]
    pub container_path: Option<Str<'a>>,
    pub mode: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for Mount<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { container_path: message.text(1), mode: message.name(3, &VOLUME_MODES) })
    }
}
