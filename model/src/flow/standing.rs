use crate::cluster::FrameworkId;
use crate::gates::Verdict;
use crate::words::{Text, plural, text};
use serde::{Deserialize, Serialize};

/// How a framework fares for offers in one role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    /// The gates have the whole answer, or too little has been seen.
    #[default]
    Untold,
    /// It gets offers.
    Served,
    /// It gets offers, and declines them all.
    Refusing,
    /// A limit or a guarantee leaves its offers too little to start a task.
    Limited,
    /// It declines its offers, and its agents have too little free to start a task.
    Full,
    /// It declines its offers, which mostly come without ports.
    Portless,
    /// The master takes its offers back before it answers.
    TimedOut,
    /// It does not answer its offers.
    Holding,
    /// Its role's decline filters keep its agents from it. One moment can show only that this is likely.
    Declined { is_sure: bool },
    /// Others hold offers of this many of its agents.
    Blocked { holders: Vec<FrameworkId>, agents: usize },
    /// Others take its agents before it has a turn.
    Starved {
        /// The first of those with a lower share, and how many there are.
        ahead: Vec<FrameworkId>,
        number_ahead: usize,
        /// The filters of its role could all be its own.
        may_have_declined: bool,
    },
    /// It gets no offers, and we see nothing in its way.
    Waiting,
}

impl Standing {
    /// It gets no new offers that it can use, though the gates leave it agents.
    pub fn goes_without(&self) -> bool {
        !matches!(self, Self::Untold | Self::Served | Self::Refusing)
    }

    /// For a list. `None` where the gates' word is enough.
    pub fn label(&self) -> Option<&'static str> {
        Some(match self {
            Self::Untold | Self::Served | Self::Refusing => return None,
            Self::Limited => "Cut by quota",
            Self::Full => "Agents are full",
            Self::Portless => "Gets no ports",
            Self::TimedOut => "Offers time out",
            Self::Holding => "Holds offers",
            Self::Declined { is_sure: true } => "Declined all",
            Self::Declined { is_sure: false } => "Has declined",
            Self::Blocked { .. } => "Blocked",
            Self::Starved { .. } => "Gets no turn",
            Self::Waiting => "Waiting",
        })
    }

    /// Adds to the gates' reasons for one agent what keeps such an offer from coming. `filters` are those of its role.
    pub fn qualify(&self, verdict: Verdict, why: Text, filters: Option<u32>) -> Text {
        match self {
            _ if verdict == Verdict::Withheld => why,
            Self::Declined { is_sure: true } => text![why, ". But it has declined, and gets no offers"],
            Self::Starved { .. } => text![why, ". But others come first, and it gets no turn"],
            Self::Portless => text![why, ". But offers to roles with quota mostly hold its ports"],
            _ => match filters.filter(|&filters| filters > 0 && verdict == Verdict::Offerable) {
                Some(filters) => text![
                    why,
                    ". Its role has ",
                    plural(filters, "decline filter"),
                    " in force, the likely cause if no offer comes"
                ],
                None => why,
            },
        }
    }

    /// Its name in JSON, which never changes.
    pub fn name(&self) -> Option<&'static str> {
        Some(match self {
            Self::Untold => return None,
            Self::Served => "served",
            Self::Refusing => "refusing",
            Self::Limited => "limited",
            Self::Full => "agents_full",
            Self::Portless => "without_ports",
            Self::TimedOut => "timed_out",
            Self::Holding => "holding",
            Self::Declined { is_sure: true } => "declined_all",
            Self::Declined { is_sure: false } => "probably_declined_all",
            Self::Blocked { .. } => "blocked",
            Self::Starved { .. } => "starved",
            Self::Waiting => "waiting",
        })
    }
}
