//! Takes the secrets out of a reply, and leaves all else as it was.

use super::rewrite::{Action, Policy, rewrite_pieces};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::secrets::{
    ReservationLabels, looks_secret, safe_attributes, safe_constraints, safe_labels, without_secrets,
    without_url_credentials,
};
use crate::unpack::Pieces;
use crate::wire::json::parse;
use model::cluster::StandIns;
use model::words::REDACTED;
use std::borrow::Cow;
use std::io::Write;

/// Fields whose content a framework chooses freely, or that hold a login, at whatever depth they stand.
const FREE_FORM: [&str; 15] = [
    "credential",
    "credentials",
    "node_publish_secrets",
    "node_stage_secrets",
    "driver_options",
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

const RESOURCES: [&str; 9] = [
    "resources",
    "total_resources",
    "allocated_resources",
    "offered_resources",
    "unreserved_resources_full",
    "used_resources_full",
    "offered_resources_full",
    "volumes",
    "consumed_resources",
];

/// Objects whose keys are names of attributes, roles or resources, which may be spelt like any field.
const KEYED_BY_NAME: [&str; 15] = [
    "reserved_resources",
    "unreserved_resources",
    "used_resources",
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
    /// A full resource, or a part of one.
    Resource,
    ResourcesByRole,
    ReservationLabels,
    /// A container image, whose `config` is a registry's login.
    Image,
    /// An address or other text that may hold anything.
    Text,
    Verbatim,
    Labels,
    Attributes,
    /// A framework's offer constraints, and within them those of one group.
    OfferConstraints,
    Constraints,
    Flags,
    Secret,
}

struct Redactor<'a> {
    stand_ins: &'a StandIns,
    labels: &'a mut ReservationLabels,
}

pub fn redact(
    endpoint: Endpoint,
    pieces: Pieces,
    labels: &mut ReservationLabels,
    stand_ins: &StandIns,
    out: impl Write,
) -> Result<(), Fault> {
    let is_verbatim = matches!(endpoint, Endpoint::ConstraintsDebug);
    rewrite_pieces(
        &mut Redactor { stand_ins, labels },
        if is_verbatim { Place::Verbatim } else { Place::Record },
        pieces,
        out,
    )
}

impl Policy for Redactor<'_> {
    type Place = Place;

    fn member(&mut self, place: Place, key: &str) -> Action<Place> {
        Action::Enter(match (place, key) {
            (Place::Verbatim | Place::Secret, _) => place,
            (Place::Flags, "acls" | "modules" | "firewall_rules") => return Action::Replace(Place::Secret),
            (Place::Flags, _) if looks_secret(key) => return Action::Replace(Place::Secret),
            (Place::Flags, _) => Place::Text,
            (Place::OfferConstraints, "attribute_constraints") => return Action::Replace(Place::Constraints),
            (Place::OfferConstraints, _) => place,
            (Place::ResourcesByRole, _) => Place::Resources,
            (Place::Resources, _) => Place::Verbatim,
            (Place::Resource, "labels") => return Action::Replace(Place::ReservationLabels),
            (_, "labels" | "metadata" | "volume_context") => return Action::Replace(Place::Labels),
            (Place::Image, "config") => return Action::Drop,
            (_, "image") => Place::Image,
            (Place::Resource | Place::Image, _) if !FREE_FORM.contains(&key) => place,
            (_, "attributes") => return Action::Replace(Place::Attributes),
            (_, "offer_constraints") => Place::OfferConstraints,
            (_, "webui_url" | "source") => Place::Text,
            (_, "flags") => Place::Flags,
            (_, "reserved_resources_full") => Place::ResourcesByRole,
            _ if RESOURCES.contains(&key) => Place::Resources,
            _ if FREE_FORM.contains(&key) => return Action::Drop,
            _ if KEYED_BY_NAME.contains(&key) => Place::Verbatim,
            _ => Place::Record,
        })
    }

    fn item(&mut self, list: Place) -> Place {
        if matches!(list, Place::Resources) { Place::Resource } else { list }
    }

    fn string<'s>(&mut self, place: Place, text: &'s str) -> Cow<'s, str> {
        match place {
            Place::Record | Place::Image => without_url_credentials(text),
            Place::Text => without_secrets(text).into(),
            _ => Cow::Borrowed(text),
        }
    }

    fn replace(&mut self, place: Place, json: &str) -> Result<String, Fault> {
        Ok(match place {
            Place::Attributes => safe_attributes(self.stand_ins, parse(json)?)?,
            Place::Constraints => safe_constraints(self.stand_ins, parse(json)?).unwrap_or_else(|| json.to_owned()),
            Place::Labels => safe_labels(parse(json)?).to_string(),
            Place::ReservationLabels => self.labels.safe_labels(parse(json)?).to_string(),
            _ => format!("\"{REDACTED}\""),
        })
    }
}
