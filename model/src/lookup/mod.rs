//! Finding one thing by the name or id that a person types.

mod names;
mod needle;

pub use names::*;
pub use needle::Needle;
