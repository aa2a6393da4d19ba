//! Trims a reply that came in JSON.

use super::schema::{CONSTRAINT, Cleaning, FLAGS, REPLY, RESOURCE, ROLES, Shape};
use super::values::Values;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::scrub::rewrite::{Action, Policy, rewrite, rewrite_pieces};
use crate::secrets::{safe_constraints, without_secrets};
use crate::unpack::Pieces;
use crate::wire::{Deferred, Encoding};
use std::borrow::Cow;
use std::io::Write;

pub fn write(endpoint: Endpoint, pieces: Pieces, mut values: Values, out: impl Write) -> Result<(), Fault> {
    let top = if endpoint == Endpoint::Weights { ROLES } else { Shape::Record(REPLY) };
    rewrite_pieces(&mut values, top, pieces, out)
}

impl Policy for Values<'_> {
    type Place = Shape;

    fn member(&mut self, place: Shape, key: &str) -> Action<Shape> {
        match place {
            Shape::Line(inner) => self.member(*inner, key),
            Shape::Record(fields) => match fields.iter().find(|(name, ..)| *name == key) {
                Some(&(.., shape @ (Shape::Cleaned(_) | Shape::Constraints))) => Action::Replace(shape),
                Some(&(.., shape)) => Action::Enter(shape),
                None => Action::Drop,
            },
            Shape::Map(value) => Action::Enter(*value),
            Shape::Resources | Shape::Whole => Action::Enter(Shape::Whole),
            Shape::Flags if key == "acls" => Action::Replace(Shape::Cleaned(Cleaning::Secret)),
            Shape::Flags if FLAGS.contains(&key) => Action::Enter(Shape::Flags),
            _ => Action::Drop,
        }
    }

    fn item(&mut self, list: Shape) -> Shape {
        match list {
            Shape::Line(inner) => self.item(*inner),
            Shape::List(item) => *item,
            Shape::Resources => RESOURCE,
            other => other,
        }
    }

    fn starts_line(&self, place: Shape) -> bool {
        matches!(place, Shape::Line(_))
    }

    fn string<'s>(&mut self, place: Shape, text: &'s str) -> Cow<'s, str> {
        if matches!(place, Shape::Flags) { without_secrets(text).into() } else { text.into() }
    }

    fn replace(&mut self, place: Shape, json: &str) -> Result<String, Fault> {
        let value = Deferred { bytes: json.as_bytes(), encoding: Encoding::Json };
        match place {
            Shape::Constraints => safe_constraints(self.stand_ins, value)
                .map_or_else(|| rewrite(self, Shape::List(&CONSTRAINT), json), Ok),
            Shape::Cleaned(cleaning) => self.clean(cleaning, value),
            _ => self.clean(Cleaning::Secret, value),
        }
    }
}
