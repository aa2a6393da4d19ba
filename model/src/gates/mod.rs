//! The allocator's rules: whether a framework, in a role, can be offered an agent.
//!
//! A gate yields the set of agents that it stops, and words its reason only when asked.

mod analysis;
mod books;
mod case;
mod explanation;
mod offer;
mod request;
mod rules;
mod stock;
mod supply;

pub use analysis::Analysis;
pub(crate) use books::{Returned, Room, add_to_ancestors};
pub(crate) use case::Case;
pub use explanation::{Explanation, Reason, Verdict};
pub use request::{Request, RolePath};
pub(crate) use rules::{attribute_constraints, on_offer, quota_headroom, quota_limit};
pub(crate) use stock::Lot;

use crate::cluster::{AgentId, AgentSet};
use crate::words::Text;

pub struct Gate {
    /// Its name in JSON, which never changes.
    pub name: &'static str,
    pub step: Step,
    pub(crate) effect: Effect,
    /// Why, for agents whose own reasons differ.
    pub(crate) brief: &'static str,
    /// Follows a count: "3 …".
    pub(crate) tally: &'static str,
    pub(crate) agents: fn(&Case) -> AgentSet,
    pub(crate) reason: Wording,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    /// Until the cluster's load or someone's state changes.
    Withholds,
    /// Until the framework or the agent is set up otherwise.
    Bars,
    /// It may withhold, and no snapshot can tell.
    Doubts,
}

#[derive(Clone, Copy)]
pub(crate) enum Wording {
    /// One reason holds for every agent.
    Blanket(fn(&Case) -> Text),
    EachAgent(fn(&Case, AgentId) -> Text),
    /// For one agent, or several that fail alike.
    Together(fn(&Case, &[AgentId]) -> Text),
}

/// Gates as the funnel and the matrix group them, in the allocator's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Framework,
    Active,
    Constraints,
    Gpu,
    Region,
    Free,
    Quota,
    Other,
}

impl Step {
    pub const ALL: [Self; 8] = [
        Self::Framework,
        Self::Active,
        Self::Constraints,
        Self::Gpu,
        Self::Region,
        Self::Free,
        Self::Quota,
        Self::Other,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Framework => "Framework is asking",
            Self::Active => "Agent is active",
            Self::Constraints => "Constraints",
            Self::Gpu => "GPU agents",
            Self::Region => "Region",
            Self::Free => "Free for this role",
            Self::Quota => "Quota",
            Self::Other => "Other checks",
        }
    }

    /// One word, for a column or a URL.
    pub fn word(self) -> &'static str {
        match self {
            Self::Framework => "Asking",
            Self::Active => "Active",
            Self::Gpu => "GPU",
            Self::Free => "Free",
            Self::Other => "Other",
            other => other.title(),
        }
    }
}
