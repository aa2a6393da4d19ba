//! Finding things by what a person types.

mod agents;
mod everything;

mod terms;

pub use crate::lookup::*;
pub use agents::{AgentFilter, Narrowing, choose_agents};
pub use everything::{Hit, Target, search};
pub use terms::{GroupTerms, REGISTERED_TERM, state_term, toggle_term, window_term};
