//! The things that a parameter can choose, and their ids.

use super::parameter::{Choice, Word};
use model::cluster::FrameworkState;
use model::diff::Topic;
use model::findings::Severity;
use model::gates::{Step, Verdict};
use model::moment::{Moment, TypedTime};
use model::tasks::StateFilter;
use model::usage::UsageKey;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FindingSet {
    /// Those that no other finding explains.
    Causes,
    Symptoms,
    /// The causes that the overview has no room for.
    Lesser,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FrameworkSet {
    NotRemoved,
    In(FrameworkState),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReservationOwner {
    Role,
    Agent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WorkKind {
    Tasks,
    Executors,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grouping {
    RoleThenFramework,
    FrameworkThenName,
    RoleThenName,
    TeamThenName,
}

impl Grouping {
    pub const ALL: [Self; 4] =
        [Self::RoleThenFramework, Self::FrameworkThenName, Self::RoleThenName, Self::TeamThenName];

    pub fn names_services(self) -> bool {
        self != Self::RoleThenFramework
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::RoleThenFramework => "by role, then framework",
            Self::FrameworkThenName => "by framework, then service",
            Self::RoleThenName => "by role, then service",
            Self::TeamThenName => "by team, then service",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UserKind {
    Framework,
    Service,
    Team,
}

impl UserKind {
    pub const ALL: [Self; 3] = [Self::Framework, Self::Service, Self::Team];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Framework => "framework",
            Self::Service => "service",
            Self::Team => "team",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Framework => "Frameworks",
            Self::Service => "Services",
            Self::Team => "Teams",
        }
    }
}

impl Choice for UserKind {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        self.noun()
    }
}

/// Some of the agents, as they stand to one framework role.
#[derive(Clone, Debug, PartialEq)]
pub enum AgentSelection {
    Gained,
    Lost,
    Verdict(Verdict),
    /// No task could start on their offers.
    TooLittle,
    DroppedAt(Step),
    Failing(Step),
    /// One of the allocator's lists, by its name.
    Listed(String),
    /// Those that fare as this one does.
    Like(String),
    Constraint(Faring, ConstraintRef),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Faring {
    Pass,
    Fail,
    FailAlone,
}

/// By its group and its own text, so that it cannot come to mean another.
#[derive(Clone, Debug, PartialEq)]
pub struct ConstraintRef {
    pub group: usize,
    pub text: String,
}

impl Word for AgentSelection {
    fn read(text: &str) -> Option<Self> {
        let (what, which) = text.split_once(':').unwrap_or((text, ""));
        Some(match what {
            "gained" => Self::Gained,
            "lost" => Self::Lost,
            "too_little" => Self::TooLittle,
            "verdict" => Self::Verdict(Word::read(which)?),
            "dropped" => Self::DroppedAt(Word::read(which)?),
            "fails" => Self::Failing(Word::read(which)?),
            "list" => Self::Listed(which.to_owned()),
            "like" => Self::Like(which.to_owned()),
            outcome => Self::Constraint(Word::read(outcome)?, Word::read(which)?),
        })
    }

    fn write(&self) -> String {
        match self {
            Self::Gained => "gained".to_owned(),
            Self::Lost => "lost".to_owned(),
            Self::TooLittle => "too_little".to_owned(),
            Self::Verdict(verdict) => format!("verdict:{}", verdict.write()),
            Self::DroppedAt(step) => format!("dropped:{}", step.write()),
            Self::Failing(step) => format!("fails:{}", step.write()),
            Self::Listed(name) => format!("list:{name}"),
            Self::Like(agent) => format!("like:{agent}"),
            Self::Constraint(outcome, constraint) => format!("{}:{}", outcome.write(), constraint.write()),
        }
    }
}

impl Word for ConstraintRef {
    fn read(text: &str) -> Option<Self> {
        let (group, text) = text.split_once(':')?;
        Some(Self { group: group.parse().ok()?, text: text.to_owned() })
    }

    fn write(&self) -> String {
        format!("{}:{}", self.group, self.text)
    }
}

impl Choice for FrameworkSet {
    fn all() -> Vec<Self> {
        FrameworkState::ALL.map(Self::In).into_iter().chain([Self::NotRemoved]).collect()
    }

    fn id(self) -> &'static str {
        match self {
            Self::NotRemoved => "not_removed",
            Self::In(FrameworkState::Active) => "active",
            Self::In(FrameworkState::Inactive) => "inactive",
            Self::In(FrameworkState::Disconnected) => "disconnected",
            Self::In(FrameworkState::Recovered) => "not_back",
            Self::In(FrameworkState::Completed) => "removed",
            Self::In(FrameworkState::Unknown) => "unknown",
        }
    }
}

impl Choice for StateFilter {
    fn all() -> Vec<Self> {
        Self::all()
    }

    fn id(self) -> &'static str {
        self.id()
    }
}

impl Choice for FindingSet {
    fn all() -> Vec<Self> {
        vec![Self::Causes, Self::Symptoms, Self::Lesser]
    }

    fn id(self) -> &'static str {
        match self {
            Self::Causes => "causes",
            Self::Symptoms => "symptoms",
            Self::Lesser => "lesser",
        }
    }
}

impl Choice for ReservationOwner {
    fn all() -> Vec<Self> {
        vec![Self::Role, Self::Agent]
    }

    fn id(self) -> &'static str {
        match self {
            Self::Role => "role",
            Self::Agent => "agent",
        }
    }
}

impl Choice for Grouping {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        match self {
            Self::RoleThenFramework => "role_framework",
            Self::FrameworkThenName => "framework_service",
            Self::RoleThenName => "role_service",
            Self::TeamThenName => "team_service",
        }
    }
}

impl Choice for WorkKind {
    fn all() -> Vec<Self> {
        vec![Self::Tasks, Self::Executors]
    }

    fn id(self) -> &'static str {
        match self {
            Self::Tasks => "tasks",
            Self::Executors => "executors",
        }
    }
}

impl Choice for Faring {
    fn all() -> Vec<Self> {
        vec![Self::Pass, Self::Fail, Self::FailAlone]
    }

    fn id(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::FailAlone => "alone",
        }
    }
}

impl Word for Moment {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Word for TypedTime {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Word for UsageKey {
    fn read(text: &str) -> Option<Self> {
        text.parse().ok()
    }

    fn write(&self) -> String {
        self.to_string()
    }
}

impl Choice for Verdict {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        Verdict::id(self)
    }
}

impl Choice for Step {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        Step::id(self)
    }
}

impl Choice for Severity {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        Severity::name(self)
    }
}

impl Choice for Topic {
    fn all() -> Vec<Self> {
        Self::ALL.into()
    }

    fn id(self) -> &'static str {
        Topic::name(self)
    }
}
