//! A constraint as Marathon writes it.

use super::{REDACTED_STEM, Selector};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AppConstraint {
    pub field: String,
    pub operator: Operator,
    /// It is empty if there is none.
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Operator {
    Unique,
    Cluster,
    Is,
    Like,
    Unlike,
    MaxPer,
    GroupBy,
    Unknown(String),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadConstraint {
    #[error("write a constraint as FIELD:OPERATOR or FIELD:OPERATOR:VALUE, as in hostname:UNIQUE or rack:LIKE:r[12]")]
    Form,
    #[error("{0} is none of Marathon's operators: UNIQUE, CLUSTER, IS, LIKE, UNLIKE, MAX_PER and GROUP_BY")]
    Operator(String),
    #[error("{0} needs a value, as in rack:{0}:r1")]
    NoValue(String),
    #[error("{0} takes a whole number above zero, as in rack:{0}:2")]
    Number(String),
}

impl Operator {
    const KNOWN: [Self; 7] =
        [Self::Unique, Self::Cluster, Self::Is, Self::Like, Self::Unlike, Self::MaxPer, Self::GroupBy];

    pub fn name(&self) -> &str {
        match self {
            Self::Unique => "UNIQUE",
            Self::Cluster => "CLUSTER",
            Self::Is => "IS",
            Self::Like => "LIKE",
            Self::Unlike => "UNLIKE",
            Self::MaxPer => "MAX_PER",
            Self::GroupBy => "GROUP_BY",
            Self::Unknown(name) => name,
        }
    }

    /// It compares the agent's value with the constraint's.
    pub fn compares(&self) -> bool {
        matches!(self, Self::Cluster | Self::Is | Self::Like | Self::Unlike)
    }
}

impl AppConstraint {
    pub fn new(field: &str, operator: &str, value: &str) -> Self {
        let known = Operator::KNOWN.into_iter().find(|one| one.name().eq_ignore_ascii_case(operator));
        Self {
            field: field.to_owned(),
            operator: known.unwrap_or_else(|| Operator::Unknown(operator.to_owned())),
            value: value.to_owned(),
        }
    }

    /// For one that someone has typed.
    pub fn checked(parts: &[&str]) -> Result<Self, BadConstraint> {
        let constraint = match parts {
            [field, operator, value @ ..] if !field.trim().is_empty() && value.len() <= 1 => {
                Self::new(field.trim(), operator.trim(), value.first().map_or("", |value| value.trim()))
            }
            _ => return Err(BadConstraint::Form),
        };
        let (name, is_count) =
            (constraint.operator.name().to_owned(), constraint.value.parse().is_ok_and(|number: u32| number > 0));
        match (&constraint.operator, &*constraint.value) {
            (Operator::Unknown(_), _) => Err(BadConstraint::Operator(name)),
            (Operator::Is | Operator::Like | Operator::Unlike, "") => Err(BadConstraint::NoValue(name)),
            (Operator::GroupBy, "" | "inf") => Ok(constraint),
            (Operator::GroupBy | Operator::MaxPer, _) if !is_count => Err(BadConstraint::Number(name)),
            _ => Ok(constraint),
        }
    }

    pub fn parts(&self) -> Vec<&str> {
        [&*self.field, self.operator.name()]
            .into_iter()
            .chain(Some(&*self.value).filter(|value| !value.is_empty()))
            .collect()
    }

    pub fn selector(&self) -> Selector {
        match &*self.field {
            "hostname" | "@hostname" => Selector::Hostname,
            "@region" => Selector::Region,
            "@zone" => Selector::Zone,
            name => Selector::Attribute(name.to_owned()),
        }
    }

    pub fn is_redacted(&self) -> bool {
        self.value.contains(REDACTED_STEM)
    }
}

/// Also as JSON, which is how it stands in a definition.
impl FromStr for AppConstraint {
    type Err = BadConstraint;

    fn from_str(text: &str) -> Result<Self, BadConstraint> {
        match serde_json::from_str::<Vec<String>>(text) {
            Ok(parts) => Self::checked(&parts.iter().map(String::as_str).collect::<Vec<_>>()),
            Err(_) => Self::checked(&text.splitn(3, ':').collect::<Vec<_>>()),
        }
    }
}

impl fmt::Display for AppConstraint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.parts().join(":"))
    }
}
