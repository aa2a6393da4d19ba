//! What colours and pictures stand for. The pages choose the colours themselves.

use model::cluster::{AgentState, FrameworkState, Milli};
use model::flow::Standing;
use model::gates::Verdict;
use model::rollups::{Fill, Gauge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tone {
    Plain,
    Accent,
    Good,
    Info,
    Warn,
    Bad,
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Offerable => Self::Good,
            Verdict::OnOffer => Self::Info,
            Verdict::Uncertain => Self::Warn,
            Verdict::Withheld => Self::Bad,
        }
    }
}

impl From<&Standing> for Tone {
    fn from(standing: &Standing) -> Self {
        match standing {
            Standing::Untold | Standing::Served | Standing::Refusing => Self::Good,
            Standing::Declined { .. } => Self::Info,
            _ => Self::Warn,
        }
    }
}

impl From<AgentState> for Tone {
    fn from(state: AgentState) -> Self {
        match state {
            AgentState::Active => Self::Good,
            AgentState::Draining | AgentState::Drained | AgentState::Deactivated => Self::Warn,
            AgentState::Disconnected | AgentState::Recovered => Self::Bad,
        }
    }
}

impl From<FrameworkState> for Tone {
    fn from(state: FrameworkState) -> Self {
        match state {
            FrameworkState::Active => Self::Good,
            FrameworkState::Inactive | FrameworkState::Disconnected => Self::Warn,
            FrameworkState::Recovered => Self::Bad,
            FrameworkState::Completed | FrameworkState::Unknown => Self::Plain,
        }
    }
}

/// What one part of a bar stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Paint {
    Allocated,
    Used,
    Consumed,
    Offered,
    ReservedIdle,
    Free,
    Usable,
    Idle,
    Stranded,
    Guaranteed,
    Guarantee,
    AtLimit,
    Limit,
    Offerable,
    Uncertain,
    Withheld,
    NotAsking,
    Dropped,
    Accepted,
    Declined,
    Rescinded,
    Unanswered,
    Unobserved,
}

impl Paint {
    pub fn label(self) -> &'static str {
        match self {
            Self::Allocated => "Allocated",
            Self::Used => "Used",
            Self::Consumed => "Consumed",
            Self::Offered => "On offer",
            Self::ReservedIdle => "Reserved, idle",
            Self::Free => "Free",
            Self::Usable => "Usable",
            Self::Idle => "Idle",
            Self::Stranded => "Stranded",
            Self::Guaranteed => "Guaranteed, unused",
            Self::Guarantee => "Guarantee",
            Self::AtLimit => "At its limit",
            Self::Limit => "Limit",
            Self::Offerable => "Offerable",
            Self::Uncertain => "Uncertain",
            Self::Withheld => "Withheld",
            Self::NotAsking => "Not asking",
            Self::Dropped => "Dropped",
            Self::Accepted => "Accepted",
            Self::Declined => "Declined",
            Self::Rescinded => "Rescinded",
            Self::Unanswered => "Not yet answered",
            Self::Unobserved => "Not observed",
        }
    }
}

/// The figures that a bar shows always stand beside it or in its title.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bar {
    pub parts: Vec<(Paint, Milli)>,
    /// The full width.
    pub whole: Milli,
    pub guarantee: Option<Milli>,
    pub limit: Option<Milli>,
}

impl Bar {
    pub fn new(parts: impl IntoIterator<Item = (Paint, Milli)>, whole: Milli) -> Self {
        Self { parts: parts.into_iter().filter(|&(_, amount)| amount > 0).collect(), whole, ..Self::default() }
    }

    pub fn of_counts(parts: impl IntoIterator<Item = (Paint, usize)>, whole: usize) -> Self {
        Self::new(parts.into_iter().map(|(paint, number)| (paint, number as Milli)), whole as Milli)
    }

    pub fn of_fill(fill: Fill) -> Self {
        let Fill { allocated, offered, usable, stranded } = fill;
        let parts = [
            (Paint::Allocated, allocated),
            (Paint::Offered, offered),
            (Paint::Usable, usable),
            (Paint::Stranded, stranded),
        ];
        Self::new(parts, fill.total())
    }

    /// Consumption, guarantee and limit on one bar. Without a bound, its full width is `unbounded`.
    pub fn of_gauge(gauge: &Gauge, unbounded: Milli) -> Self {
        let Gauge { consumed, guarantee, limit, .. } = *gauge;
        let paint = if gauge.is_at_limit() { Paint::AtLimit } else { Paint::Consumed };
        let parts = [(paint, consumed), (Paint::Guaranteed, guarantee.unwrap_or(0) - consumed)];
        Self { guarantee, limit, ..Self::new(parts, limit.or(guarantee).unwrap_or(unbounded).max(consumed)) }
    }
}

/// How an agent fares at one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Passes,
    Fails,
    Unknown,
}

impl Mark {
    pub fn label(self) -> &'static str {
        match self {
            Self::Passes => "Passes",
            Self::Fails => "Fails",
            Self::Unknown => "Unknown",
        }
    }
}
