//! Copies JSON in one pass. Order and repeated keys survive: verdicts depend on them.

use super::policy::{Policy, is_kept};
use crate::fault::Fault;
use crate::shape::Shape;
use crate::unpack::{Pieces, PiecesReader, lossy_text};
use crate::wire::json::Str;
use crate::wire::{Deferred, Encoding};
use serde::Serialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;
use std::io::{BufReader, BufWriter, Write};

pub fn rewrite<P: Policy>(policy: &mut P, shape: Shape, text: &str) -> Result<String, Fault> {
    let mut out = Vec::with_capacity(text.len());
    let mut input = serde_json::Deserializer::from_str(text);
    let copied = Copier { policy, shape, out: &mut out, lead: "" }.deserialize(&mut input);
    copied.and_then(|()| input.end()).map_err(|error| Fault::of_json(text, &error))?;
    Ok(lossy_text(out))
}

/// For a text that is too long to hold twice.
pub fn rewrite_pieces<P: Policy>(policy: &mut P, shape: Shape, pieces: Pieces, out: impl Write) -> Result<(), Fault> {
    const BUFFER_BYTES: usize = 64 << 10;
    let (mut reader, mut out) = (PiecesReader::new(pieces), BufWriter::with_capacity(BUFFER_BYTES, out));
    let mut input = serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER_BYTES, &mut reader));
    let copied = Copier { policy, shape, out: &mut out, lead: "" }.deserialize(&mut input).and_then(|()| input.end());
    copied.and_then(|()| out.flush().map_err(serde_json::Error::io)).map_err(|error| reader.explain(&error))
}

struct Copier<'a, P: Policy, W> {
    policy: &'a mut P,
    shape: Shape,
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

    fn at(&mut self, shape: Shape, lead: &'static str) -> Copier<'_, P, W> {
        Copier { policy: self.policy, shape, out: self.out, lead }
    }
}

impl<'de, P: Policy, W: Write> DeserializeSeed<'de> for Copier<'_, P, W> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(mut self, input: D) -> Result<(), D::Error> {
        self.write_verbatim(self.lead)?;
        if P::BREAKS_LINES && matches!(self.shape, Shape::Line(_)) {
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
        let text = self.policy.text(self.shape.unwrapped(), text);
        self.write(text)
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut items: S) -> Result<(), S::Error> {
        self.write_verbatim("[")?;
        let (shape, mut separator) = (self.shape.item(), "");
        while items.next_element_seed(self.at(shape, separator))?.is_some() {
            separator = ",";
        }
        self.write_verbatim("]")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut members: M) -> Result<(), M::Error> {
        self.write_verbatim("{")?;
        let mut separator = "";
        while let Some(key) = members.next_key::<Str>()? {
            let shape = self.shape.member(&key).or_else(|| self.policy.undeclared(self.shape.bare(), &key));
            let name = match self.shape.bare() {
                Shape::Map(class, _) => self.policy.key(class, &key),
                _ => Some(Cow::Borrowed(&*key)),
            };
            let Some((name, shape)) = name.zip(shape.filter(|&shape| is_kept(self.policy, shape))) else {
                members.next_value::<IgnoredAny>()?;
                continue;
            };
            self.write_verbatim(std::mem::replace(&mut separator, ","))?;
            self.write(name)?;
            self.write_verbatim(":")?;
            if self.policy.replaces(shape) {
                let raw: Box<RawValue> = members.next_value()?;
                let json =
                    self.policy.replace(shape, Deferred { bytes: raw.get().as_bytes(), encoding: Encoding::Json });
                // A value too odd to be made safe is not passed on.
                self.write_verbatim(json.as_deref().unwrap_or("null"))?;
            } else {
                members.next_value_seed(self.at(shape, ""))?;
            }
        }
        self.write_verbatim("}")
    }
}
