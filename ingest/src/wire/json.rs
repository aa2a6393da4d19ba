//! Small readers for values that v0 and v1 write differently. They borrow from the reply.

use crate::fault::Fault;
use model::cluster::Timestamp;
use serde::de::value::MapDeserializer;
use serde::de::{self, Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

/// A value whose reading is put off, so that one bad record spoils no other.
pub type Raw<'a> = &'a RawValue;

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Fault> {
    serde_json::from_str(text).map_err(|error| Fault::of_json(text, &error))
}

/// A list's records, of which one that is bad spoils no other.
pub fn parse_each<'a, T: Deserialize<'a>>(records: &[Raw<'a>]) -> impl Iterator<Item = Result<T, Fault>> {
    records.iter().map(|record| parse(record.get()).or_else(|fault| without_repeats(record.get()).ok_or(fault)))
}

/// Mesos 0.27 writes some keys twice.
fn without_repeats<'a, T: Deserialize<'a>>(record: &'a str) -> Option<T> {
    let members: BTreeMap<String, Raw> = serde_json::from_str(record).ok()?;
    T::deserialize(MapDeserializer::<_, serde_json::Error>::new(members.into_iter())).ok()
}

/// A string, bare as in v0, or wrapped as in v1: `{"value":…}`, `{"type":…}` or `{"name":…}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Str<'a>(pub Cow<'a, str>);

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// v0 writes "" for a string that is not set.
pub fn filled<'s>(text: &'s Option<Str>) -> Option<&'s str> {
    text.as_deref().filter(|text| !text.is_empty())
}

impl<'de: 'a, 'a> Deserialize<'de> for Str<'a> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = Str<'de>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a string")
            }

            fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
                Ok(Str(Cow::Borrowed(text)))
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Str(Cow::Owned(text.to_owned())))
            }

            fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<Self::Value, M::Error> {
                Ok(member(map, &["value", "type", "name"])?.unwrap_or_default())
            }
        }
        input.deserialize_any(Reader)
    }
}

fn member<'de, M: MapAccess<'de>, T: Deserialize<'de>>(mut map: M, keys: &[&str]) -> Result<Option<T>, M::Error> {
    let mut found = None;
    while let Some(key) = map.next_key::<Str>()? {
        if keys.contains(&&*key) {
            found = Some(map.next_value()?);
        } else {
            map.next_value::<IgnoredAny>()?;
        }
    }
    Ok(found)
}

/// A number: bare, quoted, or wrapped as `{"value":…}`. One wrapped as `{"nanoseconds":…}` is read as seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number(pub f64);

impl Number {
    pub fn milliseconds(self) -> i64 {
        (self.0 * 1000.0).round() as i64
    }

    /// v0 writes 0 for "never".
    pub fn time(time: Option<Self>) -> Option<Timestamp> {
        time.map(Self::milliseconds).filter(|&time| time > 0)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Reader;
        impl<'de> Visitor<'de> for Reader {
            type Value = Number;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a number")
            }

            fn visit_f64<E>(self, value: f64) -> Result<Number, E> {
                Ok(Number(value))
            }

            fn visit_u64<E>(self, value: u64) -> Result<Number, E> {
                Ok(Number(value as f64))
            }

            fn visit_i64<E>(self, value: i64) -> Result<Number, E> {
                Ok(Number(value as f64))
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
                let number = text.parse().ok().filter(|value: &f64| value.is_finite());
                number.map(Number).ok_or_else(|| E::custom("expected a number"))
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Number, M::Error> {
                let mut number = Number(0.0);
                while let Some(key) = map.next_key::<Str>()? {
                    match &*key {
                        "value" => number = map.next_value()?,
                        "nanoseconds" => number = Number(map.next_value::<Number>()?.0 / 1e9),
                        _ => drop(map.next_value::<IgnoredAny>()?),
                    }
                }
                Ok(number)
            }
        }
        input.deserialize_any(Reader)
    }
}

/// An object's members in order, with repeated keys kept.
pub struct Pairs<'a, V>(pub Vec<(Str<'a>, V)>);

impl<V> Default for Pairs<'_, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Pairs<'_, V> {
    pub fn get(&self, key: &str) -> Option<&V> {
        self.0.iter().find(|(name, _)| &**name == key).map(|(_, value)| value)
    }
}

impl<'de: 'a, 'a, V: Deserialize<'de>> Deserialize<'de> for Pairs<'a, V> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Reader<V>(PhantomData<V>);
        impl<'de, V: Deserialize<'de>> Visitor<'de> for Reader<V> {
            type Value = Pairs<'de, V>;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Pairs)
            }
        }
        input.deserialize_map(Reader(PhantomData))
    }
}

/// The value at a path of keys. v1 leaves out what is empty, so a missing key gives the default.
pub fn at<'a, T: Deserialize<'a> + Default>(text: &'a str, path: &[&str]) -> Result<T, Fault> {
    let Some((key, rest)) = path.split_first() else {
        return parse(text);
    };
    parse::<Pairs<Raw>>(text)?.get(key).map_or_else(|| Ok(T::default()), |inner| at(inner.get(), rest))
}

/// As [`at`], but the reply must have the first key. Any other JSON would otherwise pass for an empty answer.
pub fn in_v1_reply<'a, T: Deserialize<'a> + Default>(text: &'a str, path: &[&str]) -> Result<T, Fault> {
    let (key, rest) = path.split_first().ok_or(Fault::NotFromMaster)?;
    at(parse::<Pairs<Raw>>(text)?.get(key).ok_or(Fault::NotFromMaster)?.get(), rest)
}
