use super::{Limits, Quantities, RoleId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Role {
    /// The whole path.
    pub name: String,
    pub parent: Option<RoleId>,
    /// `None` where the source has no weights.
    pub weight: Option<f64>,
    pub quota: Quota,
    /// How many decline filters are in force.
    pub filters: Option<u32>,
    /// The master lists it, so ACLs do not hide it.
    pub is_listed: bool,
    /// A framework has joined it that was not there when the frameworks were read.
    pub has_unread_framework: bool,
    /// The master's own figures, from `/master/roles`. They serve sources that have no agents.
    pub listed: Option<Box<Listed>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quota {
    pub guarantee: Quantities,
    pub limit: Limits,
}

impl Quota {
    pub fn is_set(&self) -> bool {
        !self.guarantee.is_empty() || !self.limit.is_empty()
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Listed {
    pub allocated: Quantities,
    pub offered: Quantities,
    pub reserved: Quantities,
    pub consumed: Option<Quantities>,
}

/// Says what is wrong with a role's name, by Mesos's rules.
pub(crate) fn role_name_fault(name: &str) -> Option<&'static str> {
    let bad_part = |part: &str| ["", ".", "..", "*"].contains(&part) || part.starts_with('-');
    if name.chars().any(|c| c.is_whitespace() || c.is_control()) {
        Some("a role holds no spaces")
    } else if name != "*" && name.split('/').any(bad_part) {
        Some("each part of a role, between slashes, must be a name that does not start with a dash")
    } else {
        None
    }
}
