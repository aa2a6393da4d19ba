//! Tells which reply a JSON text is, or what it is instead.

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::wire::json::{Pairs, Raw, Str, parse};

const MAX_DOCUMENTS: usize = 64;

pub enum Kind {
    Reply(Endpoint),
    Manifest,
    /// `{}`, which several endpoints answer when they have nothing.
    Empty,
}

/// One file may hold several replies in a row, as `cat` leaves them.
pub fn documents(name: &str, text: String) -> Result<Vec<(Kind, String)>, Fault> {
    if text.trim_start().starts_with('[') {
        let weights =
            parse::<Vec<Pairs<Raw>>>(&text).is_ok_and(|list| list.iter().all(|one| one.get("weight").is_some()));
        return if weights { Ok(vec![(Kind::Reply(Endpoint::Weights), text)]) } else { Err(Fault::UnknownReply) };
    }
    let mut stream = serde_json::Deserializer::from_str(&text).into_iter::<Pairs<Raw>>();
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(document) = stream.next() {
        let document = document.map_err(|error| Fault::of_json(&text, &error))?;
        found.push((kind_of(name, &document)?, start..stream.byte_offset()));
        start = stream.byte_offset();
        if found.len() > MAX_DOCUMENTS {
            return Err(Fault::UnknownReply);
        }
    }
    match found.len() {
        0 => Err(Fault::Empty),
        1 => Ok(found.into_iter().map(|(kind, _)| kind).zip([text]).collect()),
        _ => Ok(found.into_iter().map(|(kind, range)| (kind, text[range].to_owned())).collect()),
    }
}

fn kind_of(name: &str, document: &Pairs<Raw>) -> Result<Kind, Fault> {
    let has = |key: &str| document.get(key).is_some();
    let text = |key: &str| document.get(key).and_then(|raw| parse::<Str>(raw.get()).ok());
    let starts = |key: &str, c: char| document.get(key).is_some_and(|raw| raw.get().starts_with(c));
    let of_an_agent = || Err("is the state of an agent, not of the master".into());

    let call = document.0.iter().find_map(|(key, body)| Some((Endpoint::for_call(&key.to_uppercase())?, body)));
    if let Some((endpoint, body)) = call {
        // A master's state always has this member, and the text is too long to parse twice for it.
        let lacks_agents = endpoint == Endpoint::GetState && !body.get().contains("\"get_agents\"");
        return if lacks_agents { of_an_agent() } else { Ok(Kind::Reply(endpoint)) };
    }
    if text("pid").is_some_and(|pid| pid.starts_with("slave(")) || (has("master_hostname") && !has("slaves")) {
        return of_an_agent();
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
        () if starts("roles", '[') => Endpoint::Roles,
        () if starts("flags", '{') => Endpoint::Flags,
        () if has("infos") || has("configs") => Endpoint::Quota,
        () if has("windows") => Endpoint::MaintenanceSchedule,
        () if has("draining_machines") || has("down_machines") => Endpoint::MaintenanceStatus,
        () if document.0.iter().any(|(key, _)| key.starts_with("master/")) => Endpoint::Metrics,
        () if has("version") && has("build_date") => Endpoint::Version,
        () if has("format") => return Ok(Kind::Manifest),
        () if document.0.is_empty() => return Ok(by_name(name)),
        () => return Err(Fault::UnknownReply),
    }))
}

/// Only its name can tell whose empty reply this is.
fn by_name(name: &str) -> Kind {
    let may_be_empty = [Endpoint::MaintenanceStatus, Endpoint::MaintenanceSchedule, Endpoint::Quota];
    let named = may_be_empty
        .into_iter()
        .find(|endpoint| name.replace('\\', "/").ends_with(&format!("{}.json", endpoint.name())));
    named.map_or(Kind::Empty, Kind::Reply)
}
