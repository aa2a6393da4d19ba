//! Tests of addresses, links and tables, on the lab's recordings.

#![allow(clippy::unwrap_used, clippy::panic)]

mod charts;
mod counts;
mod pictures;
#[path = "../../../../model/tests/model/recordings.rs"]
#[allow(dead_code)]
mod recordings;
mod routing;
mod tables;
#[path = "../../../../model/tests/model/tiny/mod.rs"]
#[allow(dead_code)]
mod tiny;
