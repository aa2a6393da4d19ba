//! Replies that say what another says, rewritten as that other.

use super::clean::after_record_length;
use crate::fault::Fault;
use crate::wire::json::{Raw, Str, at};
use serde::Deserialize;
use serde_json::{Deserializer, Value};

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(borrow)]
    r#type: Str<'a>,
    subscribed: Option<Raw<'a>>,
}

/// The state that a `SUBSCRIBE` stream starts with, and how many changes follow. People end a stream anywhere.
pub fn from_subscription(mut stream: &str) -> Result<(String, usize), Fault> {
    let mut events = std::iter::from_fn(|| {
        let mut documents = Deserializer::from_str(stream).into_iter::<Event>();
        let event = documents.next()?.map_err(|error| Fault::of_json(stream, &error));
        stream = after_record_length(&stream[documents.byte_offset()..]);
        Some(event)
    });
    let subscribed = events.next().ok_or(Fault::Empty)??.subscribed.ok_or(Fault::UnknownReply)?;
    // A scheduler's stream starts with such an event too.
    let state = at::<Option<Raw>>(subscribed.get(), &["get_state"])?.ok_or(Fault::UnknownReply)?;
    let changes = events.map_while(Result::ok).filter(|event| &*event.r#type != "HEARTBEAT").count();
    Ok((format!(r#"{{"type":"GET_STATE","get_state":{}}}"#, state.get()), changes))
}

/// As `/metrics/snapshot` gives them.
pub fn from_get_metrics(text: &str) -> Result<String, Fault> {
    #[derive(Deserialize)]
    struct Metric {
        name: String,
        #[serde(default)]
        value: Value,
    }
    let metrics: Vec<Metric> = at(text, &["get_metrics", "metrics"])?;
    Ok(metrics.into_iter().map(|metric| (metric.name, metric.value)).collect::<Value>().to_string())
}

/// `/tasks` as a reply to `GET_TASKS`, with the number of its tasks.
pub fn from_task_page(text: &str) -> Result<(String, usize), Fault> {
    let tasks: Vec<Raw> = at(text, &["tasks"])?;
    let list = tasks.iter().map(|task| task.get()).collect::<Vec<_>>().join(",");
    Ok((format!(r#"{{"type":"GET_TASKS","get_tasks":{{"tasks":[{list}]}}}}"#), tasks.len()))
}
