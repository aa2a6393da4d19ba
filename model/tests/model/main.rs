//! The model against recordings of real Mesos, and seeded properties of its parsers.
#![allow(clippy::unwrap_used)]

mod advice;
mod all_clear;
mod blame;
mod changes;
mod gates;
mod layers;
mod marathon;
mod moving_work;
mod pacing;
mod partial;
mod placement;
mod plans;
mod recordings;
mod regexes;
mod searching;
mod secrets;
mod services;
mod showcase;
mod shrinking;
mod sums;
mod tiny;
mod watching;
mod what_if;

// As the `ingest` crate knows this one, since its tests share `recordings`.
extern crate offerscope_model as model;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
