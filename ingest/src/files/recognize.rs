//! Tells which reply a JSON text is, or what it is instead.

use super::clean::after_record_length;
use super::convert;
use super::marathon;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::marathon::Route;
use crate::wire::json::{Pairs, Raw, Str, parse};

const MAX_DOCUMENTS: usize = 64;
/// No master has these.
const AGENT_FLAGS: [&str; 4] = ["master", "containerizers", "isolation", "launcher_dir"];

pub enum Kind {
    Reply(Endpoint),
    /// A `SUBSCRIBE` stream's first event, as a reply to `GET_STATE`. So many changes follow it.
    Subscribed {
        changes: usize,
    },
    Marathon(Route),
    Manifest,
    /// `{}`, which several endpoints answer when they have nothing.
    Empty,
}

/// Whether the start of a file already shows that it is other JSON, such as a log with a record on each line.
pub fn is_other_json(start: &str) -> bool {
    let first = serde_json::Deserializer::from_str(start).into_iter::<Pairs<Raw>>().next();
    let is_convertible = |document: &Pairs<Raw>| {
        ["subscribed", "get_metrics"].iter().any(|key| document.get(key).is_some())
            || !marathon::in_object(document, "").is_empty()
    };
    matches!(first, Some(Ok(document)) if !is_convertible(&document) && matches!(kind_of("", &document), Err(Fault::UnknownReply)))
}

/// One file may hold several replies in a row, as `cat` leaves them.
pub fn documents(name: &str, text: String) -> Result<Vec<(Kind, String)>, Fault> {
    if text.trim_start().starts_with('[') {
        let list = parse::<Vec<Pairs<Raw>>>(&text).map_err(|_| Fault::UnknownReply)?;
        let weights = list.iter().all(|one| one.get("weight").is_some()).then_some(Kind::Reply(Endpoint::Weights));
        let kind = marathon::of_list(name, &list).map(Kind::Marathon).or(weights).ok_or(Fault::UnknownReply)?;
        return Ok(vec![(kind, text)]);
    }
    let start = after_record_length(&text).chars().take(200).collect::<String>();
    if start.contains("\"subscribed\"") {
        let (state, changes) = convert::from_subscription(after_record_length(&text))?;
        return Ok(vec![(Kind::Subscribed { changes }, state)]);
    } else if start.contains("\"get_metrics\"") {
        return documents(name, convert::from_get_metrics(&text)?);
    }
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<Pairs<Raw>>();
    let (mut found, mut of_marathon, mut start) = (Vec::new(), Vec::new(), 0);
    while let Some(document) = stream.next() {
        let document = document.map_err(|error| Fault::of_json(&text, &error))?;
        match marathon::in_object(&document, &text[start..stream.byte_offset()]) {
            none if none.is_empty() => found.push((kind_of(name, &document)?, start..stream.byte_offset())),
            replies => of_marathon.extend(replies.into_iter().map(|(route, text)| (Kind::Marathon(route), text))),
        }
        start = stream.byte_offset();
        if found.len() + of_marathon.len() > MAX_DOCUMENTS {
            return Err(Fault::UnknownReply);
        }
    }
    match (found.len(), of_marathon.len()) {
        (0, 0) => Err(Fault::Empty),
        (1, 0) => Ok(found.into_iter().map(|(kind, _)| kind).zip([text]).collect()),
        _ => Ok(found.into_iter().map(|(kind, range)| (kind, text[range].to_owned())).chain(of_marathon).collect()),
    }
}

fn kind_of(name: &str, document: &Pairs<Raw>) -> Result<Kind, Fault> {
    let has = |key: &str| document.get(key).is_some();
    let text = |key: &str| document.get(key).and_then(|raw| parse::<Str>(raw.get()).ok());
    let starts = |key: &str, c: char| document.get(key).is_some_and(|raw| raw.get().starts_with(c));

    let call = document.0.iter().find_map(|(key, body)| Some((Endpoint::for_call(&key.to_uppercase())?, body)));
    if let Some((endpoint, body)) = call {
        return if is_call_to_agent(endpoint, body.get()) { Err(Fault::FromAgent) } else { Ok(Kind::Reply(endpoint)) };
    }
    let flags = document.get("flags").and_then(|raw| parse::<Pairs<Raw>>(raw.get()).ok()).filter(|_| !has("slaves"));
    if text("pid").is_some_and(|pid| pid.starts_with("slave("))
        || (has("master_hostname") && !has("slaves"))
        || flags.is_some_and(|flags| AGENT_FLAGS.iter().any(|name| flags.get(name).is_some()))
        || document.0.iter().all(|(key, _)| !key.starts_with("master/"))
            && document.0.iter().any(|(key, _)| key.starts_with("slave/"))
    {
        return Err(Fault::FromAgent);
    }
    let is_bare = |key| {
        document
            .get(key)
            .is_none_or(|raw| raw.get().trim_matches(|c: char| "[]".contains(c) || c.is_whitespace()).is_empty())
    };
    if has("slaves") && has("pid") && !has("elected_time") && text("leader") != text("pid") && is_bare("slaves") {
        return Err(match text("leader") {
            Some(leader) => {
                format!("is the state of a standby master, which is empty; the leader was {}", &*leader).into()
            }
            None => "is the state of a master while none was leading".into(),
        });
    }
    let is_summary = !["version", "flags", "pid", "completed_frameworks"].into_iter().any(has)
        && !document.get("frameworks").is_some_and(|raw| raw.get().contains("\"tasks\""));
    Ok(Kind::Reply(match () {
        () if starts("slaves", '[') && has("frameworks") && is_summary => Endpoint::StateSummary,
        () if starts("slaves", '[') && has("frameworks") => Endpoint::State,
        () if starts("slaves", '[') => Endpoint::Slaves,
        () if starts("frameworks", '[') => Endpoint::Frameworks,
        () if starts("frameworks", '{') => Endpoint::ConstraintsDebug,
        () if starts("tasks", '[') && document.get("tasks").is_some_and(|raw| is_list_of_tasks(raw.get())) => {
            Endpoint::Tasks
        }
        () if starts("roles", '[') => Endpoint::Roles,
        () if starts("flags", '{') => Endpoint::Flags,
        () if has("infos") || has("configs") => Endpoint::Quota,
        () if has("windows") => Endpoint::MaintenanceSchedule,
        () if has("draining_machines") || has("down_machines") => Endpoint::MaintenanceStatus,
        () if document
            .0
            .iter()
            .any(|(key, value)| key.starts_with("master/") && !value.get().starts_with(['{', '['])) =>
        {
            Endpoint::Metrics
        }
        () if has("version") && has("build_date") => Endpoint::Version,
        () if has("format") => return Ok(Kind::Manifest),
        () if document.0.is_empty() => return Ok(by_name(name)),
        () => return Err(Fault::UnknownReply),
    }))
}

/// An agent answers the same calls with other members. The text is too long to parse twice for them.
fn is_call_to_agent(endpoint: Endpoint, body: &str) -> bool {
    let has = |member: &str| body.contains(&format!("\"{member}\""));
    match endpoint {
        Endpoint::GetState => !has("get_agents"),
        Endpoint::GetTasks => ["launched_tasks", "queued_tasks", "terminated_tasks"].into_iter().any(has),
        Endpoint::GetFrameworks => has("framework_info") && !has("active"),
        Endpoint::GetExecutors => has("executor_info") && !has("agent_id"),
        _ => false,
    }
}

/// Marathon has a list of tasks too.
fn is_list_of_tasks(list: &str) -> bool {
    list.contains("\"framework_id\"") || !list.contains('{')
}

/// Only its name can tell whose empty reply this is.
fn by_name(name: &str) -> Kind {
    let may_be_empty = [Endpoint::MaintenanceStatus, Endpoint::MaintenanceSchedule, Endpoint::Quota];
    let named = may_be_empty
        .into_iter()
        .find(|endpoint| name.replace('\\', "/").ends_with(&format!("{}.json", endpoint.name())));
    named.map_or(Kind::Empty, Kind::Reply)
}
