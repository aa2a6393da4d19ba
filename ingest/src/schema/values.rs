//! The shapes that many records share, and all that a file of the schema needs.

pub(super) use super::declare::{Record, field, first, object, records};
pub(super) use crate::shape::Class::*;
pub(super) use crate::shape::Shape::{self, Double, Enum, Flag, Info, Integer, Line, List, Map, Text, Timeout, Whole};
pub(super) use crate::shape::{Compound, Family};
pub(super) use crate::wire::Deferred;
pub(super) use crate::wire::json::{Number, Pairs, Raw, Str};
pub(super) use serde::de::IgnoredAny;

pub const WORD: Shape = Text(Kept);
pub const HOST: Shape = Text(Name(Family::Host));
pub const ADDRESS: Shape = Text(Name(Family::Address));
pub const ROLE: Shape = Text(Name(Family::Role));
pub const PRINCIPAL: Shape = Text(Name(Family::Principal));
pub const ID: Shape = object!("value" = Text(Name(Family::Id)) => Own(1));
/// Unlike Mesos's own ids, a task's or an executor's is chosen by its framework.
pub const WORK_ID: Shape = object!("value" = Text(Name(Family::Task)) => Own(1));
pub const SCALAR: Shape = object!("value" = Double => Own(1));
/// By the names of resources.
pub const SCALARS: Shape = Map(Kept, &SCALAR);
pub const TIME: Shape = object!("nanoseconds" = Integer => Own(1));
pub const PRESENCE: Shape = Shape::Record(&[]);
