//! What pages are made of.

pub mod bars;
pub mod cluster_pictures;
pub mod cluster_tables;
mod colours;
pub mod controls;
pub mod copy;
pub mod coverage;
pub mod findings;
pub mod flow;
pub mod history;
pub mod host_labels;
pub mod hours;
pub mod layout;
pub mod lazy;
pub mod links;
pub mod marks;
pub mod missing;
pub mod offer_flow;
pub mod picture;
pub mod prose;
pub mod resources;
pub mod table;
pub mod tasks;
pub mod teams;
pub mod usage;
pub mod users;
