//! The HTTP server.

mod answers;
mod api;
mod families;
mod guard;
mod headers;
mod listen;
mod login;
mod metrics;
mod proxy;
mod rejection;
mod reply;
mod router;
mod shell;
mod site;
mod stalls;
#[cfg(test)]
mod tests;
mod v1;
mod workers;

pub use listen::run;
