//! What pages are made of. Each takes plain values and returns a view.

pub mod badges;
pub mod bars;
pub mod cluster_tables;
pub mod controls;
pub mod findings;
mod kept;
pub mod layout;
pub mod prose;
pub mod table;
