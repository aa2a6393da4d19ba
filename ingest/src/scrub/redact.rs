//! Takes the secrets out of a reply, and leaves all else as it was.

use crate::fault::Fault;
use crate::schema::flags::other_flag;
use crate::schema::reply::ANYWHERE;
use crate::secrets::{
    ReservationLabels, safe_attributes, safe_constraints, safe_labels, without_secrets, without_url_credentials,
};
use crate::shape::{Class, Compound, Shape};
use crate::walk::Policy;
use crate::wire::Deferred;
use crate::wire::json::parse;
use model::cluster::StandIns;
use model::words::REDACTED;
use std::borrow::Cow;

pub struct Redactor<'a> {
    pub stand_ins: &'a StandIns,
    pub labels: &'a mut ReservationLabels,
}

impl Policy for Redactor<'_> {
    fn undeclared(&self, within: Shape, key: &str) -> Option<Shape> {
        Some(match within {
            Shape::Flags(_) => other_flag(key),
            _ => ANYWHERE.member(key).unwrap_or(Shape::Record(&[])),
        })
    }

    fn keeps(&self, class: Class) -> bool {
        !matches!(class, Class::Dropped | Class::Message)
    }

    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str> {
        match shape {
            Shape::Text(Class::FreeText | Class::WebAddress | Class::Setting) => without_secrets(text).into(),
            _ => without_url_credentials(text),
        }
    }

    fn replaces(&self, shape: Shape) -> bool {
        match shape {
            Shape::Whole(compound, _) => compound != Compound::Statuses,
            other => matches!(other, Shape::Text(Class::Secret)),
        }
    }

    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault> {
        let (Shape::Whole(compound, _), json) = (shape, value.json()?) else { return Ok(format!("\"{REDACTED}\"")) };
        Ok(match compound {
            Compound::Attributes => safe_attributes(self.stand_ins, value)?,
            Compound::Constraints => safe_constraints(self.stand_ins, value).unwrap_or_else(|| json.to_owned()),
            Compound::ReservationLabels => self.labels.safe_labels(parse(json)?).to_string(),
            _ => safe_labels(parse(json)?).to_string(),
        })
    }
}
