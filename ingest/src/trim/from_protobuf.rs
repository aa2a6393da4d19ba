//! Trims a reply that came in protobuf, and writes it as the JSON that Mesos would have sent.

use super::lines::Lines;
use super::schema::{CONSTRAINT, Field, JSON, REPLY, RESOURCE, Shape, TASKS_FRAMEWORK};
use super::values::Values;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::secrets::safe_constraints;
use crate::wire::Deferred;
use crate::wire::json::Str;
use crate::wire::protobuf::Message;
use foldhash::HashSet;
use model::cluster::Cluster;
use serde::Serialize;

struct Writer<'a, 'o> {
    values: Values<'a>,
    /// In protobuf, Mesos can send the tasks of a removed framework to a reader who is not to see it.
    only_tasks_of: Option<HashSet<&'a str>>,
    out: &'a mut Lines<'o>,
}

pub fn write<'a>(
    endpoint: Endpoint,
    bytes: &[u8],
    cluster: &'a Cluster,
    values: Values<'a>,
    out: &'a mut Lines,
) -> Result<(), Fault> {
    let may_hide = endpoint == Endpoint::GetTasks && cluster.coverage.acls_possible;
    let only_tasks_of = may_hide.then(|| cluster.frameworks.iter().map(|framework| &*framework.id).collect());
    let mut writer = Writer { values, only_tasks_of, out };
    writer.verbatim("{\"type\":");
    writer.json(endpoint.call());
    writer.members(Message::new(bytes)?, REPLY, ",");
    writer.verbatim("}");
    Ok(())
}

impl Writer<'_, '_> {
    fn verbatim(&mut self, json: &str) {
        self.out.line().extend_from_slice(json.as_bytes());
    }

    fn json(&mut self, value: impl Serialize) {
        // Writing plain values to memory cannot fail.
        let _ = serde_json::to_writer(self.out.line(), &value);
    }

    fn members(&mut self, message: Message, fields: &[Field], mut separator: &str) {
        let is_there =
            |&&(_, number, shape): &&Field| number != JSON && (message.has(number) || matches!(shape, Shape::Timeout));
        for &(name, number, shape) in fields.iter().filter(is_there) {
            for part in [std::mem::replace(&mut separator, ","), "\"", name, "\":"] {
                self.verbatim(part);
            }
            self.field(message, number, shape);
        }
    }

    fn field(&mut self, message: Message, number: u32, shape: Shape) {
        match shape {
            Shape::Text => self.json(message.text(number).as_deref()),
            Shape::Flag => self.json(message.flag(number)),
            Shape::Integer => self.json(message.integer(number).map(u64::cast_signed)),
            Shape::Double => match message.double(number) {
                Some(finite) => self.json(finite.0),
                None => self.json("Infinity"),
            },
            Shape::Timeout => self.json(message.double(number).unwrap_or_default().0),
            Shape::Name(names) => self.json(message.name(number, names).as_deref().unwrap_or_default()),
            Shape::Record(_) => self.record(message.optional(number).ok().flatten(), shape),
            Shape::List(Shape::Text) => self.json(message.texts(number).map(|text| text.0).collect::<Vec<_>>()),
            Shape::List(item) => self.list(message, number, *item),
            Shape::Resources => self.list(message, number, RESOURCE),
            Shape::Map(value) => self.map(message, number, *value),
            Shape::Line(inner) => {
                self.out.finish();
                self.field(message, number, *inner);
            }
            Shape::Cleaned(cleaning) => {
                let cleaned = self.values.clean(cleaning, Deferred::within(message, number));
                self.verbatim(cleaned.as_deref().unwrap_or("null"));
            }
            Shape::Constraints => match safe_constraints(self.values.stand_ins, Deferred::within(message, number)) {
                Some(safe) => self.verbatim(&safe),
                None => self.list(message, number, CONSTRAINT),
            },
            Shape::Whole | Shape::Flags => self.verbatim("null"),
        }
    }

    /// One that is damaged becomes null, which the decoder warns of too.
    fn record(&mut self, message: Option<Message>, shape: Shape) {
        match (message, shape) {
            (_, Shape::Line(inner)) => {
                self.out.finish();
                self.record(message, *inner);
            }
            (Some(message), Shape::Record(fields)) => {
                self.verbatim("{");
                self.members(message, fields, "");
                self.verbatim("}");
            }
            _ => self.verbatim("null"),
        }
    }

    fn list(&mut self, message: Message, number: u32, item: Shape) {
        self.verbatim("[");
        let mut separator = "";
        for record in message.each::<Message>(number).map(Result::ok) {
            // In a reply of tasks, only they begin lines.
            if matches!(item, Shape::Line(_)) && record.is_some_and(|task| self.is_hidden(task)) {
                continue;
            }
            self.verbatim(std::mem::replace(&mut separator, ","));
            self.record(record, item);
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

    fn is_hidden(&self, task: Message) -> bool {
        let framework = || task.optional::<Str>(TASKS_FRAMEWORK).ok().flatten().unwrap_or_default();
        self.only_tasks_of.as_ref().is_some_and(|shown| !shown.contains(&*framework()))
    }
}
