//! Mesos's records, with only the fields that we use. One type serves v0's JSON, v1's JSON and protobuf.
//!
//! The field numbers are those of Mesos's `mesos.proto`, `master.proto` and `scheduler.proto`. A field that is not
//! declared here is never read, and so cannot leak.

pub mod agent;
pub mod constraint;
pub mod framework;
pub mod resource;
pub mod status;
pub mod work;
