//! What a history keeps of each shape.

use crate::decode::safe_task_labels;
use crate::fault::Fault;
use crate::schema::flags::other_flag;
use crate::schema::resource::{Label, Labels};
use crate::schema::work::{StatusRecord, TaskRecord};
use crate::secrets::{
    ReservationLabels, safe_attributes, safe_constraints, safe_label_value, safe_message, safe_web_address,
    without_secrets,
};
use crate::shape::{Class, Compound, Shape};
use crate::walk::{Policy, copy};
use crate::wire::Deferred;
use crate::wire::protobuf::{FromProtobuf, Message};
use foldhash::HashSet;
use model::cluster::{StandIns, TaskState};
use model::words::REDACTED;
use serde_json::{Value, json};
use std::borrow::Cow;

pub struct Recording<'a> {
    pub labels: &'a mut ReservationLabels,
    pub stand_ins: &'a StandIns,
    pub hides_messages: bool,
    /// In protobuf, Mesos can send the tasks of a removed framework to a reader who is not to see it.
    pub only_tasks_of: Option<HashSet<&'a str>>,
    /// Of the task in hand, if it ended badly. No other message is kept.
    pub last_message: Option<String>,
}

impl Policy for Recording<'_> {
    const BREAKS_LINES: bool = true;

    fn undeclared(&self, within: Shape, key: &str) -> Option<Shape> {
        matches!(within, Shape::Flags(_)).then(|| other_flag(key))
    }

    fn keeps(&self, class: Class) -> bool {
        if class == Class::Message { self.last_message.is_some() } else { class != Class::Dropped }
    }

    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str> {
        match shape {
            Shape::Text(Class::Message) if self.last_message.as_deref() == Some(text) => safe_message(text).into(),
            Shape::Text(Class::Message) => "".into(),
            Shape::Text(Class::WebAddress) => safe_web_address(text).unwrap_or_default().into(),
            Shape::Text(Class::Setting) => without_secrets(text).into(),
            _ => text.into(),
        }
    }

    fn replaces(&self, shape: Shape) -> bool {
        matches!(shape, Shape::Whole(..) | Shape::Text(Class::Secret))
    }

    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault> {
        let Shape::Whole(compound, &inner) = shape else { return Ok(format!("\"{REDACTED}\"")) };
        match compound {
            Compound::Attributes => safe_attributes(self.stand_ins, value),
            Compound::Constraints => {
                safe_constraints(self.stand_ins, value).map_or_else(|| copy(self, inner, value), Ok)
            }
            Compound::ReservationLabels => labels(value, |key, value| self.labels.safe_value(key, value).into()),
            Compound::DiskLabels => labels(value, |key, value| safe_label_value(key, value).into()),
            Compound::TaskLabels => Ok(label_list(safe_task_labels(value).unwrap_or_default())),
            Compound::UnusedOffers => copy(self, inner, value),
            Compound::Statuses => {
                let last = value.each::<StatusRecord>()?.into_iter().flatten().last();
                let bad_end = last.filter(|last| is_bad_end(last) && !self.hides_messages);
                self.last_message = bad_end.and_then(|last| last.message).map(|message| message.to_string());
                copy(self, inner, value)
            }
        }
    }

    fn hides(&self, record: Message) -> bool {
        let framework =
            || TaskRecord::from_protobuf(record).ok().and_then(|task| task.framework_id).unwrap_or_default();
        self.only_tasks_of.as_ref().is_some_and(|shown| !shown.contains(&*framework()))
    }
}

fn is_bad_end(status: &StatusRecord) -> bool {
    status.state.as_deref().and_then(TaskState::named).unwrap_or_default().is_bad_end(status.healthy)
}

fn labels(value: Deferred, mut safe: impl FnMut(&str, &str) -> String) -> Result<String, Fault> {
    let pair = |Label { key, value }| (key.to_string(), value.map(|value| safe(&key, &value)));
    Ok(label_list(value.one::<Labels>()?.labels.into_iter().map(pair).collect()))
}

fn label_list(labels: Vec<(String, Option<String>)>) -> String {
    let label = |(key, value)| match value {
        Some(value) => json!({"key": key, "value": value}),
        None => json!({"key": key}),
    };
    let list = Value::from_iter(labels.into_iter().map(label));
    if list == json!([]) { json!({}) } else { json!({"labels": list}) }.to_string()
}
