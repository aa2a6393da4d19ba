//! The history of one cluster, in SQLite: its moments, its events, and figures for charts.
//!
//! A [`Recorder`] writes it, and a [`Store`] reads it. The same code serves a folder and memory.
//!
//! This crate serves offerscope's server. It is not published, and is no API for other programs.

mod backup;
mod clock;
mod delta;
mod error;
mod events;
mod limits;
mod moments;
mod packing;
mod recorder;
mod samples;
mod schema;
mod sentences;
mod store;
mod things;
mod thinning;
mod timeline;
mod usage;

pub use backup::back_up;
pub use error::Error;
pub use limits::Limits;
pub use moments::Stored;
pub use recorder::{Lowering, Opened, Recorder, Spared};
pub use store::Store;
pub use thinning::Thinned;
