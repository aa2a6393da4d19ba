//! The values that may hold secrets, as they are kept.

use super::schema::Cleaning;
use crate::decode::safe_task_labels;
use crate::fault::Fault;
use crate::records::resource::{Label, Labels};
use crate::records::status::StatusRecord;
use crate::secrets::{ReservationLabels, safe_attributes, safe_label_value, safe_message, safe_web_address};
use crate::wire::json::{Str, parse};
use crate::wire::protobuf::Message;
use crate::wire::{Deferred, Encoding};
use model::cluster::{StandIns, TaskState};
use model::words::REDACTED;
use serde::Serialize;
use serde_json::{Value, json};

pub struct Values<'a> {
    pub labels: &'a mut ReservationLabels,
    pub stand_ins: &'a StandIns,
    pub hides_messages: bool,
}

#[derive(Serialize)]
struct Status<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timestamp: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    healthy: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    container_status: Option<Value>,
}

impl Values<'_> {
    /// In JSON.
    pub fn clean(&mut self, cleaning: Cleaning, value: Deferred) -> Result<String, Fault> {
        let cleaned = match cleaning {
            Cleaning::ReservationLabels => labels(value, |key, value| self.labels.safe_value(key, value).into())?,
            Cleaning::DiskLabels => labels(value, |key, value| safe_label_value(key, value).into())?,
            Cleaning::TaskLabels => label_list(safe_task_labels(value).unwrap_or_default()),
            Cleaning::Attributes => return safe_attributes(self.stand_ins, value),
            Cleaning::Statuses => return self.statuses(value),
            Cleaning::WebAddress => safe_web_address(&text(value)?).unwrap_or_default().into(),
            Cleaning::Secret => REDACTED.into(),
        };
        Ok(cleaned.to_string())
    }

    fn statuses(&self, value: Deferred) -> Result<String, Fault> {
        let records: Vec<StatusRecord> = value.each()?.into_iter().flatten().collect();
        let statuses = records.iter().enumerate().map(|(index, record)| {
            let state = record.state.as_deref().and_then(TaskState::named).unwrap_or_default();
            let is_shown = index + 1 == records.len() && state.is_bad_end(record.healthy) && !self.hides_messages;
            Status {
                state: record.state.as_deref(),
                timestamp: record.timestamp.map(|time| time.milliseconds() as f64 / 1000.0),
                healthy: record.healthy,
                reason: record.reason.as_deref(),
                message: record.message.as_deref().filter(|_| is_shown).map(safe_message),
                container_status: record.is_nested().then(|| json!({"container_id": {"parent": {}}})),
            }
        });
        serde_json::to_string(&statuses.collect::<Vec<_>>()).map_err(|error| error.to_string().into())
    }
}

fn text(value: Deferred<'_>) -> Result<Str<'_>, Fault> {
    match value.encoding {
        Encoding::Json => parse(value.json()?),
        Encoding::Protobuf(number) => Ok(Message::new(value.bytes)?.text(number).unwrap_or_default()),
    }
}

fn labels(value: Deferred, mut safe: impl FnMut(&str, &str) -> String) -> Result<Value, Fault> {
    let pair = |Label { key, value }| (key.to_string(), value.map(|value| safe(&key, &value)));
    Ok(label_list(value.one::<Labels>()?.labels.into_iter().map(pair).collect()))
}

fn label_list(labels: Vec<(String, Option<String>)>) -> Value {
    let label = |(key, value)| match value {
        Some(value) => json!({"key": key, "value": value}),
        None => json!({"key": key}),
    };
    if labels.is_empty() { json!({}) } else { json!({"labels": Value::from_iter(labels.into_iter().map(label))}) }
}
