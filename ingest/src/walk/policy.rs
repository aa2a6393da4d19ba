use crate::fault::Fault;
use crate::shape::{Class, Shape};
use crate::wire::Deferred;
use crate::wire::protobuf::Message;
use std::borrow::Cow;

pub trait Policy {
    /// Whether a [`Shape::Line`] begins a line.
    const BREAKS_LINES: bool = false;

    /// The shape to take a member for that the schema does not declare. `None` leaves it out.
    fn undeclared(&self, _within: Shape, _key: &str) -> Option<Shape> {
        None
    }

    fn keeps(&self, class: Class) -> bool {
        class != Class::Dropped
    }

    /// `shape` is that of the place where the text was found, which in an odd reply need not be a text's.
    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str>;

    /// `None` leaves the entry of the map out.
    fn key<'s>(&mut self, _: Class, key: &'s str) -> Option<Cow<'s, str>> {
        Some(key.into())
    }

    /// Whether a value goes whole to [`Self::replace`]. It should be small.
    fn replaces(&self, shape: Shape) -> bool;

    /// Gives JSON.
    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault>;

    /// Whether a record of a protobuf list is left out.
    fn hides(&self, _record: Message) -> bool {
        false
    }
}

pub(super) fn is_kept(policy: &impl Policy, shape: Shape) -> bool {
    if let Shape::Text(class) = shape { policy.keeps(class) } else { true }
}

/// Keeps every declared field as it is.
pub struct Unchanged;

impl Policy for Unchanged {
    fn text<'s>(&mut self, _: Shape, text: &'s str) -> Cow<'s, str> {
        text.into()
    }

    fn replaces(&self, _: Shape) -> bool {
        false
    }

    fn replace(&mut self, _: Shape, value: Deferred) -> Result<String, Fault> {
        value.json().map(str::to_owned)
    }
}
