//! Writes protobuf as the JSON that Mesos would have sent. Only declared fields have a name to be written by.

use super::lines::Lines;
use super::policy::{Policy, is_kept};
use crate::fault::Fault;
use crate::shape::{Field, Shape};
use crate::unpack::lossy_text;
use crate::wire::Deferred;
use crate::wire::protobuf::Message;
use serde::Serialize;

struct Writer<'a, 'o, P> {
    policy: &'a mut P,
    out: &'a mut Lines<'o>,
}

/// `call` is the `type` that a reply in JSON begins with.
pub fn transcode_reply(
    policy: &mut impl Policy,
    call: &str,
    fields: &[Field],
    bytes: &[u8],
    out: &mut Lines,
) -> Result<(), Fault> {
    let mut writer = Writer { policy, out };
    writer.verbatim("{\"type\":");
    writer.json(call);
    writer.members(Message::new(bytes)?, fields, false, ",");
    writer.verbatim("}");
    Ok(())
}

/// One field of a message.
pub fn transcode(policy: &mut impl Policy, shape: Shape, message: &[u8], number: u32) -> Result<String, Fault> {
    let mut json = Vec::new();
    let mut append = |line: &[u8]| json.extend_from_slice(line);
    let mut out = Lines::new(&mut append);
    Writer { policy, out: &mut out }.field(Message::new(message)?, number, shape);
    out.finish();
    Ok(lossy_text(json))
}

impl<P: Policy> Writer<'_, '_, P> {
    fn verbatim(&mut self, json: &str) {
        self.out.line().extend_from_slice(json.as_bytes());
    }

    fn json(&mut self, value: impl Serialize) {
        // Writing plain values to memory cannot fail.
        let _ = serde_json::to_writer(self.out.line(), &value);
    }

    fn text(&mut self, shape: Shape, text: &str) {
        let text = self.policy.text(shape, text);
        self.json(text);
    }

    fn members(&mut self, message: Message, fields: &[Field], in_info: bool, mut separator: &str) {
        for field @ &Field { tag, shape, .. } in fields {
            let is_there = |&number: &u32| message.has(number) || matches!(shape, Shape::Timeout);
            let Some(number) = tag.number(in_info).filter(is_there).filter(|_| is_kept(self.policy, shape)) else {
                continue;
            };
            for part in [std::mem::replace(&mut separator, ","), "\"", field.name(), "\":"] {
                self.verbatim(part);
            }
            if self.policy.replaces(shape) {
                let json = self.policy.replace(shape, Deferred::within(message, number));
                self.verbatim(json.as_deref().unwrap_or("null"));
            } else {
                self.field(message, number, shape);
            }
        }
    }

    fn field(&mut self, message: Message, number: u32, shape: Shape) {
        match shape {
            Shape::Text(_) => self.text(shape, &message.text(number).unwrap_or_default()),
            Shape::Flag => self.json(message.flag(number)),
            Shape::Integer => self.json(message.integer(number).map(u64::cast_signed)),
            Shape::Double => match message.double(number) {
                Some(finite) => self.json(finite.0),
                None => self.json("Infinity"),
            },
            Shape::Timeout => self.json(message.double(number).unwrap_or_default().0),
            Shape::Enum(names) => self.json(message.name(number, names).as_deref().unwrap_or_default()),
            Shape::Record(_) | Shape::Info(_) => self.record(message.optional(number).ok().flatten(), shape),
            Shape::List(&item @ Shape::Text(_)) => {
                self.list(message.texts(number), |writer, text| writer.text(item, &text));
            }
            Shape::List(&item) | Shape::Resources(&item) => {
                let records = message.each::<Message>(number).map(Result::ok);
                let may_hide = matches!(item, Shape::Line(_));
                let shown: Vec<_> =
                    records.filter(|record| !(may_hide && record.is_some_and(|one| self.policy.hides(one)))).collect();
                self.list(shown.into_iter(), |writer, record| writer.record(record, item));
            }
            Shape::Map(_, value) => self.map(message, number, *value),
            Shape::Line(inner) => {
                self.out.finish();
                self.field(message, number, *inner);
            }
            Shape::Whole(_, inner) => self.field(message, number, *inner),
            Shape::Amount | Shape::Flags(_) => self.verbatim("null"),
        }
    }

    /// One that is damaged becomes null, which the decoder warns of too.
    fn record(&mut self, message: Option<Message>, shape: Shape) {
        if let Shape::Line(_) = shape {
            self.out.finish();
        }
        let (message, fields, in_info) = match (message, shape.bare()) {
            (Some(message), Shape::Record(fields)) => (message, fields, false),
            (Some(message), Shape::Info(fields)) => (message, fields(), true),
            _ => return self.verbatim("null"),
        };
        self.verbatim("{");
        self.members(message, fields, in_info, "");
        self.verbatim("}");
    }

    fn list<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(&mut Self, T)) {
        self.verbatim("[");
        for (index, item) in items.enumerate() {
            self.verbatim(if index == 0 { "" } else { "," });
            write(self, item);
        }
        self.verbatim("]");
    }

    fn map(&mut self, message: Message, number: u32, value: Shape) {
        self.verbatim("{");
        for (index, entry) in message.each::<Message>(number).flatten().enumerate() {
            self.verbatim(if index == 0 { "" } else { "," });
            self.json(&*entry.text(1).unwrap_or_default());
            self.verbatim(":");
            self.record(entry.optional(2).ok().map(Option::unwrap_or_default), value);
        }
        self.verbatim("}");
    }
}
