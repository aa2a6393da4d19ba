//! Copies JSON in one pass, changing what a policy says. Order and repeated keys survive: verdicts depend on them.

use crate::fault::Fault;
use crate::unpack::{Pieces, PiecesReader, lossy_text};
use crate::wire::json::Str;
use serde::Serialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;
use std::io::{BufReader, BufWriter, Write};

pub enum Action<P> {
    Drop,
    /// Copy the value, which is at this place.
    Enter(P),
    Rename(String, P),
    /// Hand the whole value, which should be small, to [`Policy::replace`].
    Replace(P),
    RenameAndReplace(String, P),
}

pub trait Policy {
    /// Where in the document a value stands, as far as the policy cares.
    type Place: Copy;

    fn member(&mut self, place: Self::Place, key: &str) -> Action<Self::Place>;

    /// Where a list's items stand.
    fn item(&mut self, list: Self::Place) -> Self::Place {
        list
    }

    /// Whether a value at this place begins a line.
    fn starts_line(&self, _: Self::Place) -> bool {
        false
    }

    fn string<'s>(&mut self, place: Self::Place, text: &'s str) -> Cow<'s, str>;

    fn replace(&mut self, place: Self::Place, json: &str) -> Result<String, Fault>;
}

pub fn rewrite<P: Policy>(policy: &mut P, place: P::Place, text: &str) -> Result<String, Fault> {
    let mut out = Vec::with_capacity(text.len());
    let mut input = serde_json::Deserializer::from_str(text);
    let copied = Copier { policy, place, out: &mut out, lead: "" }.deserialize(&mut input);
    copied.and_then(|()| input.end()).map_err(|error| Fault::of_json(text, &error))?;
    Ok(lossy_text(out))
}

/// For a text that is too long to hold twice.
pub fn rewrite_pieces<P: Policy>(
    policy: &mut P,
    place: P::Place,
    pieces: Pieces,
    out: impl Write,
) -> Result<(), Fault> {
    const BUFFER_BYTES: usize = 64 << 10;
    let (mut reader, mut out) = (PiecesReader::new(pieces), BufWriter::with_capacity(BUFFER_BYTES, out));
    let mut input = serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER_BYTES, &mut reader));
    let copied = Copier { policy, place, out: &mut out, lead: "" }.deserialize(&mut input).and_then(|()| input.end());
    copied.and_then(|()| out.flush().map_err(serde_json::Error::io)).map_err(|error| reader.explain(&error))
}

struct Copier<'a, P: Policy, W> {
    policy: &'a mut P,
    place: P::Place,
    out: &'a mut W,
    /// What goes before the value, if there turns out to be one.
    lead: &'static str,
}

impl<P: Policy, W: Write> Copier<'_, P, W> {
    fn write<E: de::Error>(&mut self, value: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(&mut *self.out, &value).map_err(E::custom)
    }

    fn write_verbatim<E: de::Error>(&mut self, json: &str) -> Result<(), E> {
        self.out.write_all(json.as_bytes()).map_err(E::custom)
    }

    fn at(&mut self, place: P::Place, lead: &'static str) -> Copier<'_, P, W> {
        Copier { policy: self.policy, place, out: self.out, lead }
    }
}

impl<'de, P: Policy, W: Write> DeserializeSeed<'de> for Copier<'_, P, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, input: D) -> Result<(), D::Error> {
        self.write_verbatim(self.lead)?;
        if self.policy.starts_line(self.place) {
            self.write_verbatim("\n")?;
        }
        input.deserialize_any(self)
    }
}

macro_rules! copy_as_is {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(mut self, value: $type) -> Result<(), E> {
            self.write(value)
        }
    )*};
}

impl<'de, P: Policy, W: Write> Visitor<'de> for Copier<'_, P, W> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("JSON")
    }

    copy_as_is!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64);

    fn visit_unit<E: de::Error>(mut self) -> Result<(), E> {
        self.write(())
    }

    fn visit_str<E: de::Error>(mut self, text: &str) -> Result<(), E> {
        let text = self.policy.string(self.place, text);
        self.write(text)
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut items: S) -> Result<(), S::Error> {
        self.write_verbatim("[")?;
        let (place, mut separator) = (self.policy.item(self.place), "");
        while items.next_element_seed(self.at(place, separator))?.is_some() {
            separator = ",";
        }
        self.write_verbatim("]")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut members: M) -> Result<(), M::Error> {
        self.write_verbatim("{")?;
        let mut separator = "";
        while let Some(key) = members.next_key::<Str>()? {
            let action = self.policy.member(self.place, &key);
            let name = match &action {
                Action::Drop => {
                    members.next_value::<IgnoredAny>()?;
                    continue;
                }
                Action::Rename(name, _) | Action::RenameAndReplace(name, _) => name,
                Action::Enter(_) | Action::Replace(_) => &*key,
            };
            self.write_verbatim(std::mem::replace(&mut separator, ","))?;
            self.write(name)?;
            self.write_verbatim(":")?;
            if let Action::Enter(place) | Action::Rename(_, place) = action {
                members.next_value_seed(self.at(place, ""))?;
            } else if let Action::Replace(place) | Action::RenameAndReplace(_, place) = action {
                // A value too odd to be made safe is not passed on.
                let json = self.policy.replace(place, members.next_value::<Box<RawValue>>()?.get());
                self.write_verbatim(json.as_deref().unwrap_or("null"))?;
            }
        }
        self.write_verbatim("}")
    }
}
