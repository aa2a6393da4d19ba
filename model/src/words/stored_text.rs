//! Sentences that outlive their snapshot. A history stores them as JSON, so their form is part of its format.

use super::{Span, Text, utc};
use crate::cluster::{AgentId, Cluster, FrameworkId, RoleId};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    Role,
    Framework,
    Agent,
}

impl Sort {
    pub const ALL: [Self; 3] = [Self::Role, Self::Framework, Self::Agent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Role => "role",
            Self::Framework => "framework",
            Self::Agent => "agent",
        }
    }
}

/// A role, a framework or an agent, as Mesos knows it. A role's id is its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Thing {
    pub sort: Sort,
    pub id: String,
    pub name: String,
}

impl Thing {
    pub fn role(cluster: &Cluster, role: RoleId) -> Self {
        let name = &cluster.roles[role].name;
        Self { sort: Sort::Role, id: name.clone(), name: name.clone() }
    }

    pub fn framework(cluster: &Cluster, framework: FrameworkId) -> Self {
        let framework = &cluster.frameworks[framework];
        Self { sort: Sort::Framework, id: framework.id.clone(), name: framework.name.clone() }
    }

    pub fn agent(cluster: &Cluster, agent: AgentId) -> Self {
        Self { sort: Sort::Agent, id: cluster.mesos_id(agent).to_owned(), name: cluster.hostname(agent).to_owned() }
    }

    /// A host or a framework that comes back under a new id is the same to an operator.
    pub fn is_like(&self, other: &Self) -> bool {
        self.sort == other.sort && (self.id == other.id || self.name == other.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredText(pub Vec<StoredSpan>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredSpan {
    Plain(String),
    Code(String),
    Thing(Thing),
    /// As [`Span::TaskMessage`].
    TaskMessage(String),
}

impl StoredText {
    pub fn of(cluster: &Cluster, Text(spans): &Text) -> Self {
        let word = |span: &Span| match span {
            Span::Plain(words) | Span::Service(words) | Span::Count(words, _) => StoredSpan::Plain(words.clone()),
            Span::Code(code) => StoredSpan::Code(code.clone()),
            Span::TaskMessage(message) => StoredSpan::TaskMessage(message.clone()),
            Span::Agent(id) => StoredSpan::Thing(Thing::agent(cluster, *id)),
            Span::Framework(id) => StoredSpan::Thing(Thing::framework(cluster, *id)),
            Span::Role(id) => StoredSpan::Thing(Thing::role(cluster, *id)),
            Span::Time(time) => StoredSpan::Plain(utc(*time)),
        };
        Self(spans.iter().map(word).collect())
    }

    pub fn forget_task_messages(&mut self) {
        self.0.retain(|word| !matches!(word, StoredSpan::TaskMessage(_)));
    }
}

impl From<String> for StoredText {
    fn from(words: String) -> Self {
        Self(vec![StoredSpan::Plain(words)])
    }
}

impl fmt::Display for StoredText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|word| match word {
            StoredSpan::Plain(words) | StoredSpan::Code(words) | StoredSpan::TaskMessage(words) => out.write_str(words),
            StoredSpan::Thing(thing) => out.write_str(&thing.name),
        })
    }
}
