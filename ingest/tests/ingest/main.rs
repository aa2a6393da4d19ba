//! The decoders against recordings of real Mesos, and their seeded properties.
#![allow(clippy::unwrap_used)]

mod decoding;
mod events;
mod protobuf;
#[path = "../../../model/tests/model/recordings.rs"]
#[allow(dead_code)]
mod recordings;
mod skew;
mod streaming;

// As the `model` crate knows this one, since its tests share `recordings`.
extern crate offerscope_ingest as ingest;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
