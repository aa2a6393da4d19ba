use super::{AttributesId, BagId, CapabilitiesId, Sym, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Agent {
    pub id: Sym,
    /// Its id if it has none.
    pub hostname: Sym,
    pub lacks_hostname: bool,
    /// `ip:port`, from its pid.
    pub address: Option<Sym>,
    /// The rest of its pid, such as `slave(1)`.
    pub process: Option<Sym>,
    pub version: Option<Sym>,
    pub region: Option<Sym>,
    pub zone: Option<Sym>,
    pub attributes: AttributesId,
    pub capabilities: Option<CapabilitiesId>,
    pub total: BagId,
    pub allocated: BagId,
    pub offered: BagId,
    pub state: AgentState,
    pub drain: Option<Box<Drain>>,
    /// Its place in [`super::Cluster::windows`].
    pub window: Option<u32>,
    pub registered: Option<Timestamp>,
    pub tasks: Option<u32>,
    pub executors: u32,
    /// ACLs hide some of its resources or of their use.
    pub partly_hidden: bool,
    /// Its tasks and executors were read at another moment, and do not add up to what it has allocated.
    pub has_outdated_tasks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum AgentState {
    Active,
    Draining,
    Drained,
    Deactivated,
    Disconnected,
    /// Known from the registry after a failover, and not yet back.
    Recovered,
}

impl AgentState {
    /// It is draining, or has been drained.
    pub fn is_under_drain(self) -> bool {
        matches!(self, Self::Draining | Self::Drained)
    }

    /// Its name in JSON, which never changes.
    pub fn id(self) -> &'static str {
        match self {
            Self::Active => "active",
            Self::Draining => "draining",
            Self::Drained => "drained",
            Self::Deactivated => "deactivated",
            Self::Disconnected => "disconnected",
            Self::Recovered => "not_back",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Active => "Active",
            Self::Draining => "Draining",
            Self::Drained => "Drained",
            Self::Deactivated => "Deactivated",
            Self::Disconnected => "Disconnected",
            Self::Recovered => "Not back",
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Drain {
    pub started: Option<Timestamp>,
    pub grace_ms: Option<i64>,
    pub mark_gone: bool,
}

/// Names can repeat. A constraint reads the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attribute {
    pub name: Sym,
    pub value: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Value {
    pub text: Sym,
    pub form: ValueForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ValueForm {
    Text,
    Number,
    Ranges,
    Set,
}

impl ValueForm {
    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Ranges => "range",
            Self::Set => "set",
        }
    }
}

/// Scheduled maintenance. It does not stop offers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Window {
    pub start: Option<Timestamp>,
    pub duration_ms: Option<i64>,
    pub machines: Vec<String>,
    /// The machines that have been taken down, and so have no agent.
    pub down: Vec<String>,
}
