use crate::cluster::*;
use crate::words::stem;
use crate::words::{Span, Text, Thing, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// One kind of finding.
pub struct Kind {
    /// Its name in JSON, which never changes.
    pub name: &'static str,
    /// Follows a count of two or more.
    pub tally: &'static str,
    /// Without these it cannot be judged.
    pub(super) needs: &'static [Part],
    /// What ACLs hide could explain it away.
    pub(super) needs_full_view: bool,
    pub(super) onset: Onset,
}

/// How a kind comes and goes while a cluster is watched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Onset {
    /// It changes only when someone changes the cluster, so it appears and clears at once.
    Sudden,
    /// A busy cluster can show it for a moment, so it appears and clears only after a while.
    Fleeting,
    /// The same, but too grave to wait for another read where reads are far apart.
    Pressing,
    /// It is found only once it has lasted, and then clears only after as long.
    Lasting,
}

impl Kind {
    /// Only a watch of some length can show it.
    pub(crate) fn takes_time(&self) -> bool {
        self.onset == Onset::Lasting
    }

    pub(crate) fn needs_only_agents(&self) -> bool {
        self.needs == [Part::Agents]
    }

    pub(crate) fn rests_on_verdicts(&self) -> bool {
        self.needs.contains(&Part::Subscriptions)
    }

    pub fn can_be_judged(&self, cluster: &Cluster) -> bool {
        let coverage = &cluster.coverage;
        let is_in_doubt =
            (self.needs_full_view && coverage.partial_view) || (self.rests_on_verdicts() && coverage.has_failed_input);
        let is_known = |&part: &Part| {
            if part == Part::Tasks && self.name == "service_short" {
                cluster.knows_services()
            } else {
                cluster.knows(part)
            }
        };
        !is_in_doubt && self.needs.iter().all(is_known)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    #[default]
    Info,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Error, Self::Warning, Self::Info];

    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One thing that is wrong. The same fault of one owner on many agents is one finding.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Finding {
    /// Filled from its [`Kind`].
    pub kind: String,
    /// Names it in every snapshot for as long as it lasts, so it is made of Mesos's ids and never of its words.
    /// Unless a kind sets it, it is its first framework and role.
    pub key: String,
    pub severity: Severity,
    pub message: Text,
    /// One more sentence.
    pub detail: Text,
    pub evidence: Vec<Text>,
    pub remedy: Text,
    /// What it holds or keeps back.
    pub amounts: Quantities,
    pub roles: Vec<RoleId>,
    pub frameworks: Vec<FrameworkId>,
    /// Frameworks of which only the id is known.
    pub unlisted_frameworks: Vec<String>,
    pub agents: Vec<AgentId>,
    /// The names of the tasks that it concerns.
    pub tasks: Vec<String>,
    /// The names of their services or jobs.
    pub services: Vec<String>,
    /// When the first of the tasks that it counts ended.
    pub counted_from: Option<Timestamp>,
    /// Some of them were killed while healthy, for all that Mesos knows.
    pub counts_kills: bool,
    /// The reservations that it is about.
    pub reservations: Vec<(AgentId, StackId)>,
    /// Those that `releases` would free.
    pub(crate) leaks: Vec<(AgentId, StackId)>,
    /// The framework role whose exclusions explain it.
    pub explained_by: Option<(FrameworkId, RoleId)>,
    /// Another finding states its cause, and a page may show just that one.
    pub is_symptom: bool,
    /// It is no accident of a busy cluster, so it appears at once whatever its kind.
    pub(crate) is_certain: bool,
    /// The first read that showed its condition. `None` for a source that shows one moment.
    pub since: Option<Timestamp>,
    /// The last read that did, if the latest did not. It clears once the condition has stayed away.
    pub last_seen: Option<Timestamp>,
}

impl Finding {
    pub(super) fn finished(mut self, cluster: &Cluster, kind: &Kind) -> Self {
        self.kind = kind.name.to_owned();
        self.agents.sort_unstable();
        self.agents.dedup();
        self.tasks.sort_unstable();
        self.tasks.dedup();
        self.services.sort_unstable();
        self.services.dedup();
        self.frameworks = self.frameworks.into_iter().unique().collect();
        self.roles = self.roles.into_iter().unique().collect();
        if !self.key.is_empty() {
            return Self { key: format!("{} {}", kind.name, self.key), ..self };
        }
        let framework = self.frameworks.first().map(|&id| &*cluster.frameworks[id].id);
        let role = self.roles.first().map(|&id| &*cluster.roles[id].name);
        Self { key: [kind.name].into_iter().chain(framework).chain(role).join(" "), ..self }
    }

    /// The codes in its message, such as an attribute's name.
    pub(crate) fn quoted(&self) -> impl Iterator<Item = &str> {
        self.message.0.iter().filter_map(|span| if let Span::Code(code) = span { Some(&**code) } else { None })
    }

    /// The detail, and word of it if the finding is about to clear.
    pub fn detail_as_of_now(&self) -> Text {
        let clearing = |time| text![" This was last seen ", Span::Time(time), ", and clears if it stays away."];
        text![self.detail.clone(), self.last_seen.map(clearing).unwrap_or_default()]
    }

    /// Its frameworks, roles and agents, in that order.
    pub fn things(&self, cluster: &Cluster) -> impl Iterator<Item = Thing> {
        let frameworks = self.frameworks.iter().map(|&id| Thing::framework(cluster, id));
        let roles = self.roles.iter().map(|&id| Thing::role(cluster, id));
        frameworks.chain(roles).chain(self.agents.iter().map(|&id| Thing::agent(cluster, id)))
    }

    /// The name of the task, agent, framework or role to look at first. It stays the same while the finding lasts.
    pub fn culprit<'a>(&'a self, cluster: &'a Cluster) -> Option<&'a str> {
        let task = self.tasks.first().map(|name| stem(name));
        let agent = self.agents.first().map(|&id| cluster.hostname(id));
        let framework = self.frameworks.first().map(|&id| &*cluster.frameworks[id].name);
        let role = self.roles.first().map(|&id| &*cluster.roles[id].name);
        match &*self.kind {
            "crash_loop" => task,
            "service_short" if self.services.len() > 1 => framework,
            "service_short" | "single_domain" | "stuck_deployment" | "task_mismatch" => {
                self.services.first().map(String::as_str)
            }
            "failing_agent" | "agents_lost" | "agents_not_back" => agent,
            "quota_limit" | "quota_unmet" | "unclaimed_reservation" => role,
            "odd_attribute" => self.quoted().next(),
            _ => framework.or(self.unlisted_frameworks.first().map(String::as_str)).or(role).or(agent),
        }
    }

    /// In a word or two, for a service that it concerns.
    pub fn state_of_service(&self) -> &'static str {
        match (&*self.kind, self.severity) {
            ("service_short", Severity::Error) => "Down",
            ("service_short", _) => "Short",
            ("crash_loop", _) => "Restarting",
            ("failing_agent", _) => "Fails on a host",
            ("single_domain", _) => "Not spread",
            ("stuck_task", _) => "Stuck",
            ("stuck_deployment", _) => "Deploy is stuck",
            ("task_mismatch", _) => "Out of step",
            _ => "On a lost host",
        }
    }

    pub fn has_releases(&self) -> bool {
        !self.leaks.is_empty()
    }
}
