use super::json::{Raw, parse};
use super::protobuf::{FromProtobuf, Message};
use crate::fault::Fault;
use serde::{Deserialize, Deserializer};

/// A field that is left as it was sent. Like agents and tasks repeat theirs to the letter, so each is read only once.
#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    pub bytes: &'a [u8],
    pub encoding: Encoding,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Encoding {
    #[default]
    Json,
    /// The bytes are a message that has the field under this number.
    Protobuf(u32),
}

impl<'a> Deferred<'a> {
    pub const EMPTY_LIST: Self = Self { bytes: b"[]", encoding: Encoding::Json };

    pub fn field(message: Message<'a>, number: u32) -> Option<Self> {
        Some(Self { bytes: message.stretch(number)?, encoding: Encoding::Protobuf(number) })
    }

    /// As [`Self::field`], for one that is seldom read. It is not even looked for until then.
    pub fn within(message: Message<'a>, number: u32) -> Self {
        Self { bytes: message.bytes(), encoding: Encoding::Protobuf(number) }
    }

    /// Without the rest of its message, so that it can be compared with another's.
    pub fn alone(self) -> Option<Self> {
        match self.encoding {
            Encoding::Json => Some(self),
            Encoding::Protobuf(number) => Self::field(Message::new(self.bytes).ok()?, number),
        }
    }

    /// The JSON, if it is no list. v0 has objects where v1 has lists.
    pub fn json_object(self) -> Option<&'a str> {
        self.json().ok().filter(|text| self.encoding == Encoding::Json && !text.starts_with('['))
    }

    pub fn one<T: Deserialize<'a> + FromProtobuf<'a> + Default>(self) -> Result<T, Fault> {
        match self.encoding {
            Encoding::Json => parse(self.json()?),
            Encoding::Protobuf(number) => Ok(Message::new(self.bytes)?.optional(number)?.unwrap_or_default()),
        }
    }

    pub fn list<T: Deserialize<'a> + FromProtobuf<'a>>(self) -> Result<Vec<T>, Fault> {
        match self.encoding {
            Encoding::Json => parse(self.json()?),
            Encoding::Protobuf(number) => Message::new(self.bytes)?.list(number),
        }
    }

    /// As [`Self::list`], but one bad item spoils no other.
    pub fn each<T: Deserialize<'a> + FromProtobuf<'a>>(self) -> Result<Vec<Result<T, Fault>>, Fault> {
        Ok(match self.encoding {
            Encoding::Json => parse::<Vec<Raw>>(self.json()?)?.iter().map(|item| parse(item.get())).collect(),
            Encoding::Protobuf(number) => Message::new(self.bytes)?.each(number).collect(),
        })
    }

    pub fn json(self) -> Result<&'a str, Fault> {
        str::from_utf8(self.bytes).map_err(|_| Fault::NotJson)
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Deferred<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self { bytes: Raw::deserialize(input)?.get().as_bytes(), encoding: Encoding::Json })
    }
}
