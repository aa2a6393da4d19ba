use super::undo::Undo;
use crate::words::{Text, Thing};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Change {
    pub topic: Topic,
    pub kind: ChangeKind,
    /// Its links are into the later snapshot.
    pub message: Text,
    /// Like changes share it. It follows a count of them: "12 agents have left".
    pub tally: &'static str,
    /// What it touches, its subject first.
    pub things: Vec<Thing>,
    pub undo: Option<Undo>,
}

/// `Offers` and `Gap` come only from a history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    Constraints,
    Frameworks,
    Agents,
    Reservations,
    Quota,
    Deployments,
    Tasks,
    Verdicts,
    Findings,
    Offers,
    Leader,
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl Topic {
    pub const ALL: [Self; 12] = [
        Self::Constraints,
        Self::Frameworks,
        Self::Agents,
        Self::Reservations,
        Self::Quota,
        Self::Deployments,
        Self::Tasks,
        Self::Verdicts,
        Self::Findings,
        Self::Offers,
        Self::Leader,
        Self::Gap,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Constraints => "constraints",
            Self::Frameworks => "frameworks",
            Self::Agents => "agents",
            Self::Reservations => "reservations",
            Self::Quota => "quota",
            Self::Deployments => "deployments",
            Self::Tasks => "tasks",
            Self::Verdicts => "verdicts",
            Self::Findings => "findings",
            Self::Offers => "offers",
            Self::Leader => "leader",
            Self::Gap => "gap",
        }
    }
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}
