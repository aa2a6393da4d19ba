//! The client of Mesos's agents. It reads sandboxes and usage, within the networks that it has been given.

mod client;
mod error;
mod files;
mod sampler;
mod survey;

pub use client::{Agents, Caller};
pub use error::AgentError;
pub use sampler::Sampler;
pub use survey::Survey;
