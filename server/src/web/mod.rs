//! The HTTP server.

mod api;
mod families;
mod guard;
mod headers;
mod listen;
mod login;
mod metrics;
mod proxy;
mod questions;
mod rejection;
mod reply;
mod router;
mod shell;
mod site;
#[cfg(test)]
mod tests;

pub use listen::run;
