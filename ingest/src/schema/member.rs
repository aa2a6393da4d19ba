//! How each type of field is read from protobuf, given its shape.

use super::declare::Record;
use crate::fault::Fault;
use crate::shape::{Field, Shape};
use crate::walk::{Unchanged, copy};
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Str, parse};
use crate::wire::protobuf::Message;
use serde::de::IgnoredAny;
use serde_json::Value;

pub trait Member<'a>: Sized {
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault>;

    /// `None` if a record cannot do without it.
    fn when_absent() -> Option<Self> {
        None
    }
}

/// Inlined, so that the shape is looked at when this is compiled and not for each record.
#[inline(always)]
pub fn read<'a, T: Member<'a>>(
    message: Message<'a>,
    number: Option<u32>,
    shape: Shape,
    name: &str,
) -> Result<T, Fault> {
    let found = number.map(|number| T::find(message, number, shape)).transpose()?.flatten();
    found.or_else(T::when_absent).ok_or_else(|| format!("has no {name}").into())
}

impl<'a, T: Member<'a>> Member<'a> for Option<T> {
    #[inline]
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        T::find(message, number, shape).map(Some)
    }

    fn when_absent() -> Option<Self> {
        Some(None)
    }
}

impl<'a, T: Record<'a>> Member<'a> for T {
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        message.optional(number)?.map(|inner| T::read(inner, matches!(shape, Shape::Info(_)))).transpose()
    }

    fn when_absent() -> Option<Self> {
        T::read(Message::default(), false).ok()
    }
}

impl<'a, T: Record<'a>> Record<'a> for Box<T> {
    const FIELDS: &'static [Field] = T::FIELDS;

    fn read(message: Message<'a>, in_info: bool) -> Result<Self, Fault> {
        T::read(message, in_info).map(Self::new)
    }
}

impl<'a> Member<'a> for Str<'a> {
    #[inline]
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        Ok(match shape {
            Shape::Enum(names) => message.name(number, names),
            Shape::Record(_) => message.optional(number)?,
            _ => message.text(number),
        })
    }
}

impl Member<'_> for Number {
    #[inline]
    fn find(message: Message, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        Ok(match shape {
            Shape::Integer => message.integer(number).map(|integer| Self(integer as f64)),
            Shape::Double => message.double(number),
            Shape::Timeout => Some(message.double(number).unwrap_or_default()),
            _ => message.optional(number)?,
        })
    }
}

impl Member<'_> for bool {
    fn find(message: Message, number: u32, _: Shape) -> Result<Option<Self>, Fault> {
        Ok(message.flag(number))
    }

    fn when_absent() -> Option<Self> {
        Some(false)
    }
}

impl Member<'_> for IgnoredAny {
    fn find(message: Message, number: u32, _: Shape) -> Result<Option<Self>, Fault> {
        Ok(message.has(number).then_some(Self))
    }
}

impl<'a> Member<'a> for Deferred<'a> {
    fn find(message: Message<'a>, number: u32, _: Shape) -> Result<Option<Self>, Fault> {
        Ok(Self::field(message, number))
    }
}

/// A field that is seldom read, and so is not even looked for until then.
#[derive(Clone, Copy, serde::Deserialize)]
pub struct Seldom<'a>(#[serde(borrow)] pub Deferred<'a>);

impl<'a> Member<'a> for Seldom<'a> {
    fn find(message: Message<'a>, number: u32, _: Shape) -> Result<Option<Self>, Fault> {
        Ok(Some(Self(Deferred::within(message, number))))
    }
}

impl Member<'_> for Value {
    fn find(message: Message, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        Deferred::field(message, number).map(|field| parse(&copy(&mut Unchanged, shape, field)?)).transpose()
    }
}

/// What a list holds.
pub trait Item<'a>: Sized {
    fn all(message: Message<'a>, number: u32, shape: Shape) -> Result<Vec<Self>, Fault>;
}

impl<'a, T: Item<'a>> Member<'a> for Vec<T> {
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        Ok(Some(T::all(message, number, shape.item())?).filter(|items| !items.is_empty()))
    }

    fn when_absent() -> Option<Self> {
        Some(Self::new())
    }
}

impl<'a, T: Record<'a>> Item<'a> for T {
    fn all(message: Message<'a>, number: u32, _: Shape) -> Result<Vec<Self>, Fault> {
        message.each(number).map(|item| T::read(item?, false)).collect()
    }
}

impl<'a> Item<'a> for Str<'a> {
    fn all(message: Message<'a>, number: u32, shape: Shape) -> Result<Vec<Self>, Fault> {
        let Shape::Record(_) = shape else { return Ok(message.texts(number).collect()) };
        message
            .each(number)
            .filter_map(|item| item.and_then(|item| Self::find(item, 1, shape.unwrapped())).transpose())
            .collect()
    }
}

impl Item<'_> for IgnoredAny {
    fn all(message: Message, number: u32, _: Shape) -> Result<Vec<Self>, Fault> {
        Ok(vec![Self; message.count(number)])
    }
}

/// A map, or the fields of a record that are set, by their names.
impl<'a, V: Member<'a>> Member<'a> for Pairs<'a, V> {
    fn find(message: Message<'a>, number: u32, shape: Shape) -> Result<Option<Self>, Fault> {
        let Shape::Record(fields) = shape else {
            let value = shape.member("").unwrap_or(shape).bare();
            return message.map(number, |entry| read(entry, Some(2), value, "value in a map")).map(Some);
        };
        let (record, mut set): (Message, _) = (message.optional(number)?.unwrap_or_default(), Vec::new());
        for (field, number) in fields.iter().filter_map(|field| Some((field, field.tag.number(false)?))) {
            set.extend(V::find(record, number, field.shape)?.map(|value| (Str(field.name().into()), value)));
        }
        Ok(Some(Self(set)))
    }

    fn when_absent() -> Option<Self> {
        Some(Self::default())
    }
}
