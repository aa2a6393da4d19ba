//! Takes the secrets out of a reply, and leaves all else as it was.

use super::rewrite::{Action, Policy, rewrite_pieces};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::secrets::{looks_secret, safe_labels, without_url_credentials};
use crate::unpack::Pieces;
use crate::wire::json::parse;
use model::words::REDACTED;
use std::borrow::Cow;
use std::io::Write;

/// Fields of tasks, executors and statuses whose content a framework chooses freely.
const FREE_FORM: [&str; 10] = [
    "command",
    "container",
    "data",
    "environment",
    "health_check",
    "check",
    "check_status",
    "message",
    "secret",
    "uris",
];

/// Objects whose keys are names of attributes, roles or resources, which may be spelt like any field.
const KEYED_BY_NAME: [&str; 17] = [
    "attributes",
    "reserved_resources",
    "unreserved_resources",
    "used_resources",
    "offer_constraints",
    "offer_filters",
    "allocated",
    "offered",
    "reserved",
    "quota",
    "configs",
    "limits",
    "guarantees",
    "guarantee",
    "limit",
    "consumed",
    "weights",
];

#[derive(Clone, Copy)]
enum Place {
    Record,
    /// A v0 map from names to amounts, or a list of full resources, whose reservations have labels.
    Resources,
    ResourcesByRole,
    Verbatim,
    Labels,
    Flags,
    Secret,
}

struct Redactor;

pub fn redact(endpoint: Endpoint, pieces: Pieces, out: impl Write) -> Result<(), Fault> {
    let is_verbatim = matches!(endpoint, Endpoint::ConstraintsDebug);
    rewrite_pieces(&mut Redactor, if is_verbatim { Place::Verbatim } else { Place::Record }, pieces, out)
}

impl Policy for Redactor {
    type Place = Place;

    fn member(&mut self, place: Place, key: &str) -> Action<Place> {
        Action::Enter(match (place, key) {
            (Place::Verbatim | Place::Secret, _) => place,
            (Place::Flags, "acls" | "modules" | "firewall_rules") => return Action::Replace(Place::Secret),
            (Place::Flags, _) if looks_secret(key) => return Action::Replace(Place::Secret),
            (Place::Flags, _) => Place::Record,
            (Place::ResourcesByRole, _) => Place::Resources,
            (_, "labels" | "metadata") => return Action::Replace(Place::Labels),
            (Place::Resources, _) => Place::Resources,
            (_, "flags") => Place::Flags,
            (_, "resources" | "offered_resources") => Place::Resources,
            (_, "reserved_resources_full") => Place::ResourcesByRole,
            _ if FREE_FORM.contains(&key) => return Action::Drop,
            _ if KEYED_BY_NAME.contains(&key) => Place::Verbatim,
            _ => Place::Record,
        })
    }

    fn string<'s>(&mut self, place: Place, text: &'s str) -> Cow<'s, str> {
        if matches!(place, Place::Record) { without_url_credentials(text) } else { Cow::Borrowed(text) }
    }

    fn replace(&mut self, place: Place, json: &str) -> Result<String, Fault> {
        Ok(if matches!(place, Place::Labels) {
            safe_labels(parse(json)?).to_string()
        } else {
            format!("\"{REDACTED}\"")
        })
    }
}
