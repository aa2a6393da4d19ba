//! Each question that can be asked about a cluster, with the type of its answer, and the addresses of the pages.

#[cfg(feature = "commands")]
pub mod commands;
mod finding_filter;
pub mod links;
pub mod place;
mod query;
pub mod routing;
pub mod tab;

pub use query::Query;
