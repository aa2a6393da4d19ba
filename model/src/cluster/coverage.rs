//! What the source could not tell. Unknown is never stored as empty or zero without a note here.

use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub gaps: Vec<Gap>,
    /// Records and files that were left out, up to a cap.
    pub warnings: Vec<String>,
    /// ACLs hide roles, frameworks or allocations from this reader.
    pub partial_view: bool,
    /// The replies that would show whether they do could not be read, so the view is only taken to be partial.
    pub partial_view_is_assumed: bool,
    /// A reply that verdicts rest on failed this time. The default in its place is no ground for a finding.
    pub has_failed_input: bool,
    /// The master has ACLs, or would not say.
    pub acls_possible: bool,
    /// In a partial view, a hidden role may have a guarantee.
    pub hidden_guarantees: bool,
    /// A Marathon was named, or is in the source, whether or not it could be read.
    pub has_marathon: bool,
    /// In an export, the key of the one label that tasks have kept.
    pub team_label: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Gap {
    pub part: Part,
    pub why: String,
}

impl Coverage {
    pub fn why_missing(&self, part: Part) -> Option<&str> {
        self.gaps.iter().find(|gap| gap.part == part).map(|gap| gap.why.as_str())
    }

    /// The missing parts whose defaults can change a verdict.
    pub fn assumed_parts(&self) -> impl Iterator<Item = Part> {
        let parts = self.gaps.iter().map(|gap| gap.part);
        parts.filter(|part| part.assumption().is_some() && !matches!(part, Part::Version | Part::AllocatorLists))
    }

    /// The defaults that verdicts rest on, each once.
    pub fn assumptions(&self) -> Vec<String> {
        let assumed = |part: Part| match part {
            Part::ReservationDetail if self.why_missing(Part::Tasks).is_some() => {
                Some("What is in use is taken to be unreserved, as far as it can be")
            }
            part => part.assumption(),
        };
        let stated = self.gaps.iter().filter_map(|gap| Some(format!("{} ({}).", assumed(gap.part)?, gap.why)));
        let partial = if self.partial_view_is_assumed {
            "ACLs may hide part of this cluster, and the replies that would show it could not be read, so verdicts \
             that a hidden part could change are uncertain."
        } else {
            "ACLs hide part of this cluster, so verdicts that the hidden part could change are uncertain."
        };
        stated.chain(self.partial_view.then(|| partial.to_owned())).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    Agents,
    Frameworks,
    /// The roles and constraints of frameworks.
    Subscriptions,
    Tasks,
    Reservations,
    /// Principals, labels, volumes, and which reservation a task uses.
    ReservationDetail,
    Quota,
    Flags,
    Version,
    MasterRegion,
    OfferFilters,
    Suppression,
    /// The counts of each framework's offers.
    OfferFlow,
    AllocatorLists,
    Operations,
    Maintenance,
    /// These three are lacking only where there is a Marathon.
    Marathon,
    Deployments,
    MarathonTasks,
}

impl Part {
    pub fn label(self) -> &'static str {
        match self {
            Self::Agents => "Agents",
            Self::Frameworks => "Frameworks",
            Self::Subscriptions => "Frameworks' roles and constraints",
            Self::Tasks => "Tasks and executors",
            Self::Reservations => "Reservations",
            Self::ReservationDetail => "Reservations' principals, labels, volumes and use",
            Self::Quota => "Quota and weights",
            Self::Flags => "The master's flags",
            Self::Version => "The master's version",
            Self::MasterRegion => "The master's region",
            Self::OfferFilters => "Frameworks' own minimum offer sizes",
            Self::Suppression => "Suppressed roles",
            Self::OfferFlow => "The counts of offers",
            Self::AllocatorLists => "The allocator's own exclusion lists",
            Self::Operations => "Operations",
            Self::Maintenance => "Maintenance windows",
            Self::Marathon => "Marathon's apps",
            Self::Deployments => "Marathon's deployments",
            Self::MarathonTasks => "Marathon's own list of tasks",
        }
    }

    fn assumption(self) -> Option<&'static str> {
        Some(match self {
            Self::Reservations => "Nothing is taken to be reserved",
            Self::ReservationDetail => "Tasks are taken to use their role's reservations before unreserved resources",
            Self::Quota => "No role is taken to have quota",
            Self::Flags => {
                "The master is taken to run with default flags: a minimum offer of 0.01 CPU or 32 MiB, GPU agents \
                 only for GPU frameworks, and no whitelist"
            }
            Self::Version => "The quota rules are chosen by the form of the replies",
            Self::MasterRegion => "No agent is taken to be in a remote region",
            Self::OfferFilters => "No framework is taken to set a minimum offer size of its own",
            Self::Suppression => "Every framework is taken to be asking for offers",
            Self::AllocatorLists => "Constraints are judged by our evaluation alone",
            _ => return None,
        })
    }
}
