//! The client of Marathon. It sends only the `GET`s of [`ingest::marathon::Route`], and only to the addresses given.

mod address;
mod client;
mod readers;

pub use readers::Marathons;
