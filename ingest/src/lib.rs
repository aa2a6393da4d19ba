//! From what a Mesos master sends, or what people saved of it, to the model's `Cluster`. No I/O and no runtime.
//!
//! A master or [`files`] give [`Replies`]. [`decode`] reads their records, in JSON or protobuf, into a cluster, and
//! [`scrub`] makes the replies themselves fit to hand on. [`trim`] cuts them down to what a history keeps. All three
//! follow one `schema`.
//!
//! This crate serves offerscope's server and pages. It is not published, and is no API for other programs.

pub mod agent_replies;
mod body;
pub mod decode;
mod endpoint;
pub mod events;
mod fault;
pub mod files;
pub mod manifest;
pub mod marathon;
mod metric_keys;
mod replies;
mod schema;
pub mod scrub;
mod secrets;
mod shape;
pub mod trim;
mod unpack;
mod walk;
mod wire;

pub use body::{Body, Format, MAX_REPLY_BYTES};
pub use endpoint::Endpoint;
pub use fault::Fault;
pub use replies::{Hidden, Refusal, Replies};
pub use secrets::{safe_label_value, safe_message, without_secrets, without_url_credentials};
