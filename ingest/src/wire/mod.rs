//! The two forms in which Mesos writes its records, and what lets one record type be read from either.

mod deferred;
pub mod json;
pub mod json_stream;
pub mod protobuf;

pub use deferred::{Deferred, Encoding};
