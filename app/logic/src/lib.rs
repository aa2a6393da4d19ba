//! The parts of the pages that need no browser, and so are tested natively: sentences, tables and pictures.
//!
//! This crate serves offerscope's server and pages. It is not published, and is no API for other programs.

pub mod chart;
pub mod ink;
pub mod log;
pub mod look;
pub mod page_text;
pub mod picture;
pub mod source;
pub mod table;
