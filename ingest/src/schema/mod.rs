//! The fields of Mesos's replies that we use. Each is declared once, with its type, its names in JSON, its shape and
//! privacy class, and its number in Mesos's `mesos.proto`, `master.proto` or `scheduler.proto`.
//!
//! The decoder reads these types, in v0's JSON, v1's JSON and protobuf alike. A history and an anonymized snapshot keep
//! nothing else.

pub mod agent;
pub mod constraint;
mod declare;
pub mod flags;
pub mod framework;
pub mod marathon;
pub mod master;
mod member;
pub mod reply;
pub mod resource;
pub mod roles;
mod values;
pub mod work;

pub use declare::Record;
