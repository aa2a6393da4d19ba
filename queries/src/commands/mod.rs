//! The queries of the commands and the JSON API.
//!
//! A query's fields are the command's flags and the API's parameters. Its answer holds names and no indexes, and the
//! comments on both become the API's description.

pub mod check;
mod command;
pub mod diff;
pub mod explain;
mod explain_service;
pub mod fit;
pub mod history;
pub mod lists;
pub mod plan;
pub mod services;
pub mod summary;
pub mod tasks;
pub mod usage;
mod values;
pub mod what_if;

pub use command::{Command, Read, Refusal, require};
pub use values::Amount;
