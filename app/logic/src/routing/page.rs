//! The one list of pages. The server reads it too, to tell a page from a 404.

use itertools::Itertools;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'/').remove(b'*');

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Page {
    Overview,
    Findings,
    Exclusions,
    Roles,
    Role(String),
    Reservations,
    Allocations,
    Agents,
    Agent(String),
    Frameworks,
    Framework(String),
    Tasks,
    /// By its id.
    Task(String),
    Fit,
    Plan,
    Report,
    Timeline,
    Changes,
    Source,
    Unknown(String),
}

impl Page {
    /// In the groups of the sidebar.
    pub const SECTIONS: [&[Self]; 6] = [
        &[Self::Overview, Self::Findings, Self::Exclusions],
        &[Self::Timeline, Self::Changes],
        &[Self::Roles, Self::Reservations, Self::Allocations],
        &[Self::Agents, Self::Frameworks, Self::Tasks],
        &[Self::Fit, Self::Plan],
        &[Self::Report, Self::Source],
    ];

    /// The first part of its path, which never changes.
    fn folder(&self) -> &str {
        match self {
            Self::Overview => "",
            Self::Findings => "findings",
            Self::Exclusions => "exclusions",
            Self::Roles | Self::Role(_) => "roles",
            Self::Reservations => "reservations",
            Self::Allocations => "allocations",
            Self::Agents | Self::Agent(_) => "agents",
            Self::Frameworks | Self::Framework(_) => "frameworks",
            Self::Tasks | Self::Task(_) => "tasks",
            Self::Fit => "fit",
            Self::Plan => "plan",
            Self::Report => "report",
            Self::Timeline => "timeline",
            Self::Changes => "changes",
            Self::Source => "source",
            Self::Unknown(path) => path,
        }
    }

    /// Its name in the sidebar.
    pub fn section(&self) -> &'static str {
        match self {
            Self::Overview => "Overview",
            Self::Findings => "Findings",
            Self::Exclusions => "Exclusions",
            Self::Roles | Self::Role(_) => "Roles",
            Self::Reservations => "Reservations",
            Self::Allocations => "Allocations",
            Self::Agents | Self::Agent(_) => "Agents",
            Self::Frameworks | Self::Framework(_) => "Frameworks",
            Self::Tasks | Self::Task(_) => "Tasks",
            Self::Fit => "Will it fit",
            Self::Plan => "Plan",
            Self::Report => "Report",
            Self::Timeline => "Timeline",
            Self::Changes => "Changes",
            Self::Source => "Save and open",
            Self::Unknown(_) => "No such page",
        }
    }

    /// The one role, agent, framework or task that it is about.
    pub fn item(&self) -> Option<&str> {
        if let Self::Role(name) | Self::Agent(name) | Self::Framework(name) | Self::Task(name) = self {
            Some(name)
        } else {
            None
        }
    }

    pub fn parse(path: &str) -> Self {
        let path = percent_decode_str(path.trim_matches('/')).decode_utf8_lossy();
        match path.split_once('/') {
            Some(("roles", name)) => Self::Role(name.to_owned()),
            Some(("agents", name)) => Self::Agent(name.to_owned()),
            Some(("frameworks", name)) => Self::Framework(name.to_owned()),
            Some(("tasks", id)) => Self::Task(id.to_owned()),
            // Older links name the part of a plan that is about lost hosts.
            None if path == "outage" => Self::Plan,
            _ => {
                let known = Self::SECTIONS.into_iter().flatten().find(|page| page.folder() == path);
                known.cloned().unwrap_or_else(|| Self::Unknown(path.into_owned()))
            }
        }
    }

    pub fn path(&self) -> String {
        let parts = [self.folder()].into_iter().chain(self.item());
        format!("/{}", parts.map(|part| utf8_percent_encode(part, ESCAPED)).join("/"))
    }
}
