//! The parts of the pages that need no browser, and so are tested natively: addresses, sentences and tables.
//!
//! This crate serves offerscope's server and pages. It is not published, and is no API for other programs.

pub mod chart;
mod finding_filter;
pub mod links;
pub mod log;
pub mod look;
pub mod place;
pub mod routing;
pub mod sentence;
pub mod source;
pub mod table;
