//! Each question that a command or the JSON API answers, with the type of its answer.
//!
//! A query's fields are the command's flags and the API's parameters. Its answer holds names and no indexes, and the
//! comments on both become the API's description.

pub mod check;
pub mod diff;
pub mod explain;
pub mod fit;
pub mod history;
pub mod lists;
pub mod plan;
mod query;
pub mod summary;
pub mod tasks;
mod values;
pub mod what_if;

pub use query::{Query, Read, Refusal, require};
pub use values::Amount;
