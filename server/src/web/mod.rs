//! The HTTP server.

mod answers;
mod api;
mod families;
mod guard;
mod headers;
mod hub;
mod listen;
mod login;
mod metrics;
mod proxy;
mod recording;
mod rejection;
mod reply;
mod router;
mod served;
mod shell;
mod site;
mod stalls;
#[cfg(test)]
mod tests;
mod v1;
mod versions;
mod workers;

pub use listen::run;
pub use served::{Cluster, Served};
