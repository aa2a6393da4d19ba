//! Copies JSON in one pass, changing what a policy says. Order and repeated keys survive: verdicts depend on them.

use crate::decode::json::{Raw, Str, fault};
use serde::Serialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::borrow::Cow;
use std::fmt;

pub enum Action<P> {
    Drop,
    /// Copy the value, which is at this place. A list's items are at the list's place.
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

    fn string<'s>(&mut self, place: Self::Place, text: &'s str) -> Cow<'s, str>;

    fn replace(&mut self, place: Self::Place, json: &str) -> Result<String, String>;
}

pub fn rewrite<P: Policy>(policy: &mut P, place: P::Place, text: &str) -> Result<String, String> {
    let mut out = Vec::with_capacity(text.len());
    let mut input = serde_json::Deserializer::from_str(text);
    let copied = Copier { policy, place, out: &mut out }.deserialize(&mut input);
    copied.and_then(|()| input.end()).map_err(|error| fault(text, &error))?;
    Ok(crate::decode::lossy_text(out))
}

struct Copier<'a, P: Policy> {
    policy: &'a mut P,
    place: P::Place,
    out: &'a mut Vec<u8>,
}

impl<P: Policy> Copier<'_, P> {
    fn write<E: de::Error>(&mut self, value: impl Serialize) -> Result<(), E> {
        serde_json::to_writer(&mut *self.out, &value).map_err(E::custom)
    }

    fn at(&mut self, place: P::Place) -> Copier<'_, P> {
        Copier { policy: self.policy, place, out: self.out }
    }

    fn close(self, bracket: u8) {
        self.out.pop_if(|last| *last == b',');
        self.out.push(bracket);
    }
}

impl<'de, P: Policy> DeserializeSeed<'de> for Copier<'_, P> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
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

impl<'de, P: Policy> Visitor<'de> for Copier<'_, P> {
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
        self.out.push(b'[');
        while items.next_element_seed(self.at(self.place))?.is_some() {
            self.out.push(b',');
        }
        self.close(b']');
        Ok(())
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut members: M) -> Result<(), M::Error> {
        self.out.push(b'{');
        while let Some(key) = members.next_key::<Str>()? {
            let action = self.policy.member(self.place, &key);
            match &action {
                Action::Drop => {
                    members.next_value::<IgnoredAny>()?;
                    continue;
                }
                Action::Rename(name, _) | Action::RenameAndReplace(name, _) => self.write(name)?,
                Action::Enter(_) | Action::Replace(_) => self.write(&*key)?,
            }
            self.out.push(b':');
            if let Action::Enter(place) | Action::Rename(_, place) = action {
                members.next_value_seed(self.at(place))?;
            } else if let Action::Replace(place) | Action::RenameAndReplace(_, place) = action {
                // A value too odd to be made safe is not passed on.
                let json = self.policy.replace(place, members.next_value::<Raw>()?.get());
                self.out.extend(json.as_deref().unwrap_or("null").as_bytes());
            }
            self.out.push(b',');
        }
        self.close(b'}');
        Ok(())
    }
}
