//! The client of the Mesos master. It can send only the reads in [`model::decode::Endpoint`].

mod address;
mod client;
mod credentials;
mod error;
mod leader;
mod reader;
mod tap;
mod zookeeper;

pub use address::Masters;
pub use client::{Client, Reply};
pub use credentials::Credentials;
pub use error::ReadError;
pub use reader::{Reader, Reading};

/// Is told what a long read is doing.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);
