//! Cuts a reply down to the declared fields, less secrets.

use super::replies::Route;
use crate::fault::Fault;
use crate::schema::marathon::{LabelMap, WrittenConstraint};
use crate::secrets::{safe_label_value, safe_message, without_secrets};
use crate::shape::{Class, Compound, Shape};
use crate::walk::{Policy, rewrite};
use crate::wire::Deferred;
use crate::wire::json::parse;
use model::cluster::AppConstraint;
use model::words::REDACTED;
use serde_json::json;
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    Everything,
    /// A file that is handed on has no task's message.
    ForSaving,
    /// The offers that were left unused change all the time, and there is one for each app and agent.
    ForHistory {
        messages: bool,
    },
}

/// Each record begins a line, so that a history can store only those that are new.
pub fn reduce(route: Route, text: &str, mut keeping: Keeping) -> Result<String, Fault> {
    rewrite(&mut keeping, route.shape(), text)
}

/// A list of constraints in JSON, with each one changed.
pub fn map_constraints(json: &str, mut change: impl FnMut(AppConstraint) -> AppConstraint) -> Result<String, Fault> {
    let Ok(written) = parse::<Option<Vec<WrittenConstraint>>>(json) else {
        // It must not pass for an app without constraints.
        return Ok(json!([["hostname", "UNREADABLE"]]).to_string());
    };
    Ok(json!(written.map(|all| all.iter().map(|one| one.rewritten(&change(one.read()))).collect::<Vec<_>>()))
        .to_string())
}

impl Policy for Keeping {
    const BREAKS_LINES: bool = true;

    fn keeps(&self, class: Class) -> bool {
        class != Class::Message || matches!(self, Self::Everything | Self::ForHistory { messages: true })
    }

    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str> {
        match shape {
            Shape::Text(Class::Message) => safe_message(text).into(),
            Shape::Text(Class::FreeText) => without_secrets(text).into(),
            _ => text.into(),
        }
    }

    fn replaces(&self, shape: Shape) -> bool {
        match shape {
            Shape::Whole(Compound::UnusedOffers, _) => matches!(self, Self::ForHistory { .. }),
            _ => matches!(shape, Shape::Whole(..) | Shape::Map(..)),
        }
    }

    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault> {
        match shape {
            Shape::Whole(Compound::Constraints, _) => map_constraints(value.json()?, |constraint| {
                let is_secret = constraint.operator.compares()
                    && safe_label_value(&constraint.field, &constraint.value) != constraint.value;
                if is_secret { AppConstraint { value: REDACTED.to_owned(), ..constraint } } else { constraint }
            }),
            Shape::Map(..) => {
                let mut labels: LabelMap = parse(value.json()?)?;
                for (key, value) in &mut labels {
                    *value = value.as_deref().map(|value| safe_label_value(key, value).into_owned());
                }
                Ok(json!(labels).to_string())
            }
            _ => Ok("null".to_owned()),
        }
    }
}
