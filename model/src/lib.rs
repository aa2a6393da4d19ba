//! What a Mesos cluster is and what follows from it. No I/O, no runtime and no web types.
//!
//! Data moves one way: the `ingest` crate makes a [`cluster::Cluster`], [`gates`] judge it, and [`explain`],
//! [`findings`] and [`rollups`] build on the verdicts. [`flow`] adds what the last minutes have shown,
//! and [`history`] what is remembered for longer.
//!
//! This crate serves offerscope's server and pages. It is not published, and is no API for other programs.

pub mod briefing;
pub mod cluster;
pub mod constraints;
pub mod diff;
pub mod explain;
pub mod findings;
pub mod flow;
pub mod gates;
pub mod headlines;
pub mod history;
mod lookup;
pub mod memo;
pub mod moment;
pub mod naming;
pub mod order;
pub mod pace;
pub mod plan;
pub mod requests;
pub mod rollups;
pub mod search;
pub mod services;
pub mod snapshot;
pub mod status;
pub mod tasks;
pub mod tour;
pub mod usage;
pub mod wire;
pub mod words;
