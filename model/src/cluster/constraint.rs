use serde::{Deserialize, Serialize};
use serde_json::json;
use std::fmt;

/// An agent passes if any group has all of its constraints true, or if there are no groups.
pub type Groups = Vec<Vec<Constraint>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Constraint {
    pub selector: Selector,
    pub predicate: Predicate,
    /// The value or regex; empty for the two tests of existence.
    pub operand: String,
}

impl Constraint {
    /// As Mesos takes it.
    pub fn to_json(&self) -> serde_json::Value {
        let selector = match &self.selector {
            Selector::Attribute(name) => json!({"attribute_name": name}),
            pseudo => json!({"pseudoattribute_type": pseudo.noun().to_ascii_uppercase()}),
        };
        let argument = match self.predicate {
            Predicate::Exists | Predicate::NotExists => json!({}),
            Predicate::Equals | Predicate::NotEquals => json!({"value": self.operand}),
            Predicate::Matches | Predicate::NotMatches => json!({"regex": self.operand}),
        };
        json!({"selector": selector, "predicate": {self.predicate.name(): argument}})
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Selector {
    Attribute(String),
    Hostname,
    Region,
    Zone,
}

impl Selector {
    /// Reads what `Display` writes: an attribute's name, `@HOSTNAME`, `@REGION` or `@ZONE`.
    pub fn parse(text: &str) -> Self {
        match text {
            "@HOSTNAME" => Self::Hostname,
            "@REGION" => Self::Region,
            "@ZONE" => Self::Zone,
            name => Self::Attribute(name.to_owned()),
        }
    }

    /// Its name in a sentence.
    pub fn noun(&self) -> &str {
        match self {
            Self::Attribute(name) => name,
            Self::Hostname => "hostname",
            Self::Region => "region",
            Self::Zone => "zone",
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Attribute(name) => out.write_str(name),
            other => write!(out, "@{}", other.noun().to_ascii_uppercase()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Predicate {
    Equals,
    NotEquals,
    Matches,
    NotMatches,
    Exists,
    NotExists,
}

impl Predicate {
    pub const ALL: [Self; 6] =
        [Self::Equals, Self::NotEquals, Self::Matches, Self::NotMatches, Self::Exists, Self::NotExists];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|predicate| predicate.name() == name)
    }

    /// Mesos's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Equals => "text_equals",
            Self::NotEquals => "text_not_equals",
            Self::Matches => "text_matches",
            Self::NotMatches => "text_not_matches",
            Self::Exists => "exists",
            Self::NotExists => "not_exists",
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equals => "==",
            Self::NotEquals => "!=",
            Self::Matches => "=~",
            Self::NotMatches => "!~",
            Self::Exists => "exists",
            Self::NotExists => "is absent",
        }
    }

    pub fn has_operand(self) -> bool {
        !matches!(self, Self::Exists | Self::NotExists)
    }

    pub(crate) fn is_regex(self) -> bool {
        matches!(self, Self::Matches | Self::NotMatches)
    }

    pub(crate) fn is_negated(self) -> bool {
        matches!(self, Self::NotEquals | Self::NotMatches | Self::NotExists)
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.selector, self.predicate.symbol())?;
        match self.operand.as_str() {
            _ if !self.predicate.has_operand() => Ok(()),
            "" => out.write_str(" \"\""),
            operand => write!(out, " {operand}"),
        }
    }
}
