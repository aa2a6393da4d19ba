//! The history of one cluster, in SQLite: its moments, its events, and figures for charts.
//!
//! A [`Recorder`] writes it, and a [`Store`] reads it. The same code serves a folder and memory.
//!
//! This crate serves offerscope's server. It is not published, and is no API for other programs.

mod delta;
mod error;
mod events;
mod moments;
mod packing;
mod recorder;
mod samples;
mod schema;
mod store;
mod things;
mod thinning;
mod timeline;

pub use error::Error;
pub use moments::Stored;
pub use recorder::Recorder;
pub use store::Store;
pub use thinning::Limits;
