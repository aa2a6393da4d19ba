//! Reads a protobuf message by field number, borrowing from the reply.
//!
//! Generated types would copy every string, and refuse a whole reply over one label that is not UTF-8.

use super::json::{Number, Pairs, Str};
use crate::fault::Fault;
use prost::encoding::{WireType, decode_key, decode_varint, encode_key, encode_varint};
use std::ops::Range;

pub trait FromProtobuf<'a>: Sized {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault>;
}

/// A sequence of whole fields. Those that nobody asks for are never looked into.
#[derive(Clone, Copy, Default)]
pub struct Message<'a> {
    bytes: &'a [u8],
    /// The bits of the numbers that it has, and of those that it has more than once. They spare most of each search.
    present: u32,
    repeated: u32,
}

struct Field<'a> {
    number: u32,
    value: Value<'a>,
    /// Where it stands in its message.
    span: Range<usize>,
}

enum Value<'a> {
    Integer(u64),
    Double(f64),
    Bytes(&'a [u8]),
    /// No field that we read is 32 bits wide.
    Narrow,
}

impl<'a> Message<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, Fault> {
        let (mut message, mut end) = (Self { bytes, ..Self::default() }, 0);
        for field in message.fields() {
            message.repeated |= message.present & bit(field.number);
            message.present |= bit(field.number);
            end = field.span.end;
        }
        if end == bytes.len() { Ok(message) } else { Err(Fault::NotProtobuf) }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    pub fn has(self, number: u32) -> bool {
        self.values(number).next().is_some()
    }

    pub fn count(self, number: u32) -> usize {
        self.values(number).count()
    }

    pub fn integer(self, number: u32) -> Option<u64> {
        match self.values(number).last()? {
            Value::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    pub fn flag(self, number: u32) -> Option<bool> {
        self.integer(number).map(|integer| integer != 0)
    }

    pub fn double(self, number: u32) -> Option<Number> {
        match self.values(number).last()? {
            Value::Double(double) if double.is_finite() => Some(Number(double)),
            _ => None,
        }
    }

    /// The name of an enum's value, from its names in the order of their numbers. A newer value has none.
    pub fn name(self, number: u32, names: &[&'static str]) -> Option<Str<'a>> {
        let index = usize::try_from(self.integer(number)?).ok()?;
        names.get(index).map(|&name| Str(name.into()))
    }

    pub fn text(self, number: u32) -> Option<Str<'a>> {
        self.texts(number).last()
    }

    pub fn texts(self, number: u32) -> impl Iterator<Item = Str<'a>> {
        self.contents(number).map(|bytes| Str(String::from_utf8_lossy(bytes)))
    }

    pub fn optional<T: FromProtobuf<'a>>(self, number: u32) -> Result<Option<T>, Fault> {
        self.contents(number).last().map(read).transpose()
    }

    pub fn list<T: FromProtobuf<'a>>(self, number: u32) -> Result<Vec<T>, Fault> {
        self.each(number).collect()
    }

    /// A repeated field's items, of which one that is bad spoils no other.
    pub fn each<T: FromProtobuf<'a>>(self, number: u32) -> impl Iterator<Item = Result<T, Fault>> {
        self.contents(number).map(read)
    }

    /// A `map<string, …>`. `value` gets each entry, whose field 2 is the value.
    pub fn map<V>(self, number: u32, value: impl Fn(Self) -> Result<V, Fault>) -> Result<Pairs<'a, V>, Fault> {
        let pair = |entry: Self| Ok((entry.text(1).unwrap_or_default(), value(entry)?));
        self.each(number).map(|entry| pair(entry?)).collect::<Result<_, _>>().map(Pairs)
    }

    /// The same message less one field.
    pub fn without(self, number: u32) -> Vec<u8> {
        self.fields()
            .filter(|field| field.number != number)
            .flat_map(|field| &self.bytes[field.span])
            .copied()
            .collect()
    }

    /// The part of the message from a field's first item to its last, which is a message too.
    pub(super) fn stretch(self, number: u32) -> Option<&'a [u8]> {
        let spans = self.fields().filter(|field| field.number == number).map(|field| field.span);
        self.bytes.get(spans.reduce(|first, next| first.start..next.end)?)
    }

    pub fn contents(self, number: u32) -> impl Iterator<Item = &'a [u8]> {
        self.values(number).filter_map(|value| if let Value::Bytes(bytes) = value { Some(bytes) } else { None })
    }

    fn values(self, number: u32) -> impl Iterator<Item = Value<'a>> {
        let most =
            if self.repeated & bit(number) != 0 { usize::MAX } else { usize::from(self.present & bit(number) != 0) };
        self.fields().filter(move |field| field.number == number).take(most).map(|field| field.value)
    }

    /// Ends at the first that is not whole.
    fn fields(self) -> impl Iterator<Item = Field<'a>> {
        let mut rest = self.bytes;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let start = self.bytes.len() - rest.len();
            let (number, wire_type) = decode_key(&mut rest).ok()?;
            let value = match wire_type {
                WireType::Varint => Value::Integer(decode_varint(&mut rest).ok()?),
                WireType::SixtyFourBit => Value::Double(f64::from_le_bytes(rest.split_off(..8)?.try_into().ok()?)),
                WireType::ThirtyTwoBit => rest.split_off(..4).map(|_| Value::Narrow)?,
                WireType::LengthDelimited => {
                    let length = usize::try_from(decode_varint(&mut rest).ok()?).ok()?;
                    Value::Bytes(rest.split_off(..length)?)
                }
                WireType::StartGroup | WireType::EndGroup => return None,
            };
            Some(Field { number, value, span: start..self.bytes.len() - rest.len() })
        })
    }
}

/// High numbers share theirs with low ones, which only makes a search longer.
fn bit(number: u32) -> u32 {
    1 << (number % u32::BITS)
}

/// Appends a field that holds a message or a text.
pub fn put(out: &mut Vec<u8>, number: u32, content: &[u8]) {
    encode_key(number, WireType::LengthDelimited, out);
    encode_varint(content.len() as u64, out);
    out.extend_from_slice(content);
}

fn read<'a, T: FromProtobuf<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    T::from_protobuf(Message::new(bytes)?)
}

impl<'a> FromProtobuf<'a> for Message<'a> {
    fn from_protobuf(message: Self) -> Result<Self, Fault> {
        Ok(message)
    }
}

/// An id, or another message that only wraps a string.
impl<'a> FromProtobuf<'a> for Str<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(message.text(1).unwrap_or_default())
    }
}

/// A scalar, or a time or duration, whose nanoseconds are read as seconds.
impl FromProtobuf<'_> for Number {
    fn from_protobuf(message: Message) -> Result<Self, Fault> {
        let seconds = message.integer(1).map(|nanoseconds| Self(nanoseconds.cast_signed() as f64 / 1e9));
        Ok(seconds.or(message.double(1)).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_a_number_counts_also_beside_one_that_shares_its_bit() {
        let mut bytes = Vec::new();
        for (number, text) in [(33, "high"), (1, "low"), (2, "first"), (36, "alone"), (2, "last")] {
            put(&mut bytes, number, text.as_bytes());
        }
        let message = Message::new(&bytes).unwrap();
        let texts =
            [1, 2, 3, 4, 33, 36].map(|number| message.text(number).map_or(String::new(), |text| text.to_string()));
        assert_eq!(texts, ["low", "last", "", "", "high", "alone"]);
    }
}
