//! The client of the Mesos master. It can send only the reads in [`ingest::Endpoint`], and `SUBSCRIBE`.

mod address;
mod budget;
mod client;
mod credentials;
mod error;
mod failure;
mod leader;
mod login;
mod need;
mod read;
mod reading;
mod request;
mod source_text;
mod stream;
mod tls;
mod visit;
mod zookeeper;

pub use address::{Address, Masters};
pub use budget::{SHARE, rest_after};
pub use client::{Progress, download, http_client};
pub use credentials::{Credentials, read_small_file};
pub use error::ReadError;
pub use failure::Failure;
pub use leader::{Connection, LeaderId};
pub use login::Login;
pub use need::Need;
pub use read::{Read, Wants};
pub use reading::{Pace, Reading, wall_clock};
pub use request::Request;
pub use source_text::{holds_password, parse_masters};
#[cfg(test)]
pub use stream::tests as stream_records;
pub use stream::{EventStream, NotFollowed, Opened};
pub use visit::{MasterReply, Retries, Visit};
