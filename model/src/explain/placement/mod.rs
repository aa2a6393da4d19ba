//! The one placement engine: what is free on an agent, what quota is left, and taking a task from both.
//!
//! `fit` counts the copies that could be taken, and plans take them one by one.

mod access;
mod free;
mod placer;

pub use access::Access;
pub(crate) use access::Ground;
pub(crate) use free::{Batch, Free, allowed, has_members, is_bare_disk, is_room, is_usable};
pub use placer::Placer;
