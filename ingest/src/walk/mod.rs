//! Copies a reply as JSON, changing what a [`Policy`] says of each shape. Recording, saving, anonymizing and the proxy
//! are this one walk.

mod json;
mod lines;
mod policy;
mod protobuf;

pub use json::{rewrite, rewrite_pieces};
pub use lines::Lines;
pub use policy::{Policy, Unchanged};
pub use protobuf::{transcode, transcode_reply};

use crate::fault::Fault;
use crate::shape::Shape;
use crate::wire::{Deferred, Encoding};

/// One field, in whichever encoding it came.
pub fn copy(policy: &mut impl Policy, shape: Shape, value: Deferred) -> Result<String, Fault> {
    match value.encoding {
        Encoding::Json => rewrite(policy, shape, value.json()?),
        Encoding::Protobuf(number) => transcode(policy, shape, value.bytes, number),
    }
}
