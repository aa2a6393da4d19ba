//! A change to an app's definition, and its JSON.

use crate::cluster::*;
use crate::words::{Text, figure, text};
use itertools::Itertools;
use serde_json::{Map, Value, json};

const SCALARS: [NameId; 4] = [CPUS, MEM, DISK, GPUS];
const MOST_CONSTRAINTS: usize = 64;

/// What is `None` or empty stays as it is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AppEdit {
    pub constraints: Option<Vec<AppConstraint>>,
    pub amounts: Vec<(NameId, Milli)>,
    pub accepted_roles: Option<Vec<String>>,
    /// It no longer requires its own ports.
    pub takes_any_ports: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadEdit {
    #[error(r#"an edit is a JSON object with fields of the definition, such as {{"mem": 2048}}"#)]
    NotAnObject,
    #[error(
        "{0} cannot be tried here. These can: constraints, cpus, mem, disk, gpus, acceptedResourceRoles, and requirePorts as false"
    )]
    Field(String),
    #[error("{0} must be {1}")]
    Value(String, &'static str),
    #[error(transparent)]
    Constraint(#[from] BadConstraint),
}

impl AppEdit {
    /// Reads what [`Self::to_json`] writes.
    pub fn parse(text: &str) -> Result<Self, BadEdit> {
        let json: Value = serde_json::from_str(text).map_err(|_| BadEdit::NotAnObject)?;
        let fields = json.pointer("/scheduling/placement").unwrap_or(&json).as_object().ok_or(BadEdit::NotAnObject)?;
        let mut edit = Self::default();
        for (key, value) in fields {
            let bad = |expected| BadEdit::Value(key.clone(), expected);
            match (&**key, SCALARS.into_iter().find(|name| STANDARD_NAMES[name.index()] == key)) {
                (_, Some(name)) => {
                    let amount = value
                        .as_f64()
                        .filter(|number| (0.0..1e12).contains(number))
                        .ok_or(bad("a number that is not negative"))?;
                    edit.amounts.push((name, to_milli(amount)));
                }
                ("constraints", _) => {
                    let all = value
                        .as_array()
                        .filter(|all| all.len() <= MOST_CONSTRAINTS)
                        .ok_or(bad("a list of at most 64 constraints"))?;
                    edit.constraints = Some(all.iter().map(constraint).try_collect()?);
                }
                ("acceptedResourceRoles", _) => {
                    let roles = texts(value).ok_or(bad(r#"a list of roles, such as ["*"]"#))?;
                    edit.accepted_roles = Some(roles.into_iter().map(str::to_owned).collect());
                }
                ("requirePorts", _) if *value == false => edit.takes_any_ports = true,
                _ => return Err(BadEdit::Field(key.clone())),
            }
        }
        Ok(edit)
    }

    /// The fields of the definition that change.
    pub fn to_json(&self, is_pod: bool) -> Value {
        let of_pod =
            |one: &AppConstraint| Value::from_iter(["fieldName", "operator", "value"].into_iter().zip(one.parts()));
        let written = |one: &AppConstraint| if is_pod { of_pod(one) } else { json!(one.parts()) };
        let mut fields = Map::new();
        fields
            .extend(self.constraints.as_ref().map(|all| ("constraints".to_owned(), all.iter().map(written).collect())));
        fields.extend(self.accepted_roles.as_ref().map(|roles| ("acceptedResourceRoles".to_owned(), json!(roles))));
        fields.extend(self.takes_any_ports.then(|| ("requirePorts".to_owned(), json!(false))));
        let number = |amount| if amount % ONE == 0 { json!(amount / ONE) } else { json!(to_units(amount)) };
        fields.extend(
            self.amounts.iter().map(|&(name, amount)| (STANDARD_NAMES[name.index()].to_owned(), number(amount))),
        );
        if is_pod { json!({"scheduling": {"placement": fields}}) } else { fields.into() }
    }

    pub(crate) fn apply(&self, spec: &Spec) -> Spec {
        let kept = spec.size.iter().filter(|&(name, _)| self.amounts.iter().all(|&(edited, _)| edited != name));
        Spec {
            size: kept.chain(self.amounts.iter().copied()).collect(),
            constraints: self.constraints.clone().unwrap_or_else(|| spec.constraints.clone()),
            accepted_roles: self.accepted_roles.clone().unwrap_or_else(|| spec.accepted_roles.clone()),
            ports: spec
                .ports
                .iter()
                .map(|&port| if self.takes_any_ports && !spec.has_mapped_ports { 0 } else { port })
                .collect(),
            ..spec.clone()
        }
    }

    /// As an order, such as "change A to B".
    pub(super) fn say(&self, cluster: &Cluster, spec: &Spec) -> Text {
        let new = self.constraints.as_ref().unwrap_or(&spec.constraints);
        let mut added = new.iter().filter(|one| !spec.constraints.contains(one)).collect_vec();
        let constraints = spec.constraints.iter().filter(|old| !new.contains(old)).map(|old| {
            match added.iter().position(|one| one.field == old.field) {
                Some(place) => text!["change ", Text::code(old), " to ", Text::code(added.remove(place))],
                None => text!["drop ", Text::code(old)],
            }
        });
        let amounts = self.amounts.iter().map(|&(name, amount)| {
            text![
                "lower its ",
                cluster.noun_of(name),
                " from ",
                figure(name, spec.size.get(name)),
                " to ",
                figure(name, amount)
            ]
        });
        let roles = self
            .accepted_roles
            .as_ref()
            .map(|roles| text!["accept resources of ", Text::list(roles.iter().map(Text::code))]);
        let ports = self
            .takes_any_ports
            .then(|| text![format!("take any ports in place of {}", spec.fixed_ports().join(", "))]);
        Text::list(constraints.chain(amounts).chain(roles).chain(ports))
    }
}

fn texts(list: &Value) -> Option<Vec<&str>> {
    list.as_array()?.iter().map(Value::as_str).collect()
}

/// An app's is a list, and a pod's an object.
fn constraint(json: &Value) -> Result<AppConstraint, BadConstraint> {
    let of_pod = || ["fieldName", "operator", "value"].into_iter().map_while(|key| json[key].as_str()).collect();
    AppConstraint::checked(&texts(json).unwrap_or_else(of_pod))
}
