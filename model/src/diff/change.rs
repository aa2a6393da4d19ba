use crate::words::Text;

#[derive(Clone)]
pub struct Change {
    pub topic: Topic,
    pub kind: ChangeKind,
    /// Its links are into the later snapshot.
    pub message: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Constraints,
    Frameworks,
    Agents,
    Reservations,
    Quota,
    Verdicts,
    Findings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    Added,
    Removed,
    Changed,
}

impl Topic {
    pub const ALL: [Self; 7] = [
        Self::Constraints,
        Self::Frameworks,
        Self::Agents,
        Self::Reservations,
        Self::Quota,
        Self::Verdicts,
        Self::Findings,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Constraints => "constraints",
            Self::Frameworks => "frameworks",
            Self::Agents => "agents",
            Self::Reservations => "reservations",
            Self::Quota => "quota",
            Self::Verdicts => "verdicts",
            Self::Findings => "findings",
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
