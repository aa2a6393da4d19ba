//! What a gate is, and the steps into which gates are grouped.

use super::case::Case;
use crate::cluster::{AgentId, AgentSet, Cluster, Part};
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

    /// Its name in a URL, which never changes.
    pub fn id(self) -> &'static str {
        match self {
            Self::Framework => "asking",
            Self::Active => "active",
            Self::Constraints => "constraints",
            Self::Gpu => "gpu",
            Self::Region => "region",
            Self::Free => "free",
            Self::Quota => "quota",
            Self::Other => "other",
        }
    }

    /// Whether the source tells enough to say that an agent passes. If not, a default lets it through.
    pub fn is_known(self, cluster: &Cluster) -> bool {
        match self {
            Self::Quota => cluster.knows(Part::Quota),
            Self::Region => cluster.knows(Part::MasterRegion),
            _ => true,
        }
    }

    /// One word, for a column.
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
