//! What is wrong with a cluster, with its owner, its amount and a remedy.

mod claims;
mod kinds;
mod offer_ages;
mod release;

pub use kinds::KINDS;
pub use kinds::offers_held::KIND as OFFERS_HELD;
pub use offer_ages::{HELD_AFTER, OfferAges};
pub use release::{DATA_LOSS, Release, releases};

use crate::cluster::*;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::{Entry, Outlook};
use crate::words::{Text, count, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

const MOST_EVIDENCE: usize = 8;

/// One kind of finding.
pub struct Kind {
    /// Its name in JSON, which never changes.
    pub name: &'static str,
    /// Follows a count of two or more.
    pub tally: &'static str,
    /// Without these it cannot be judged.
    needs: &'static [Part],
    /// What ACLs hide could explain it away.
    needs_full_view: bool,
}

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.name == name)
    }

    pub(crate) fn rests_on_verdicts(&self) -> bool {
        self.needs.contains(&Part::Subscriptions)
    }

    pub fn can_be_judged(&self, cluster: &Cluster) -> bool {
        let coverage = &cluster.coverage;
        let is_in_doubt =
            (self.needs_full_view && coverage.partial_view) || (self.rests_on_verdicts() && coverage.has_failed_input);
        !is_in_doubt && self.needs.iter().all(|&part| cluster.knows(part))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    /// The reservations that [`releases`] would free.
    pub(crate) leaks: Vec<(AgentId, StackId)>,
    /// The framework role whose exclusions explain it.
    pub explained_by: Option<(FrameworkId, RoleId)>,
    /// Another finding states its cause, and a page may show just that one.
    pub is_symptom: bool,
}

/// What a kind may look at.
pub(crate) struct Facts<'a> {
    pub cluster: &'a Analysis,
    pub workload: &'a Workload,
    pub outlooks: &'a [Outlook],
    pub claims: Vec<claims::Claim>,
    pub blocked: Vec<kinds::quota_limit::Blocked>,
    pub now: Option<Timestamp>,
    /// The ids of offers that an earlier read showed too.
    pub old_offers: &'a HashSet<String>,
}

impl Facts<'_> {
    /// Whether the task or executor is known to be as the workload lists it.
    pub fn is_current(&self, placement: &Placement) -> bool {
        placement.agent.is_none_or(|agent| !self.cluster.agents[agent].has_outdated_tasks)
    }

    pub fn executors_without_tasks(&self) -> impl Iterator<Item = &Executor> {
        self.workload.executors.iter().filter(|executor| executor.tasks == 0 && self.is_current(&executor.placement))
    }
}

/// Worst first.
pub(crate) fn findings(
    cluster: &Analysis,
    workload: &Workload,
    outlooks: &[Outlook],
    now: Option<Timestamp>,
    old_offers: &HashSet<String>,
) -> Vec<Finding> {
    let (claims, blocked) = (claims::claims(cluster, outlooks), kinds::quota_limit::blocked(cluster, outlooks));
    let facts = Facts { cluster, workload, outlooks, claims, blocked, now, old_offers };
    let judged = KINDS.iter().zip(kinds::FINDERS).filter(|(kind, _)| kind.can_be_judged(cluster));
    let all = judged.flat_map(|(kind, find)| find(&facts).into_iter().map(|finding| finding.finished(kind)));
    all.ordered_by_key(|finding| std::cmp::Reverse(finding.severity)).collect()
}

impl Finding {
    fn finished(mut self, kind: &Kind) -> Self {
        self.kind = kind.name.to_owned();
        self.agents.sort_unstable();
        self.agents.dedup();
        self.frameworks = self.frameworks.into_iter().unique().collect();
        self.roles = self.roles.into_iter().unique().collect();
        self
    }

    pub fn has_releases(&self) -> bool {
        !self.leaks.is_empty()
    }
}

/// The first few lines, and a count of the rest.
fn evidence<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> Text) -> Vec<Text> {
    let mut items = items.into_iter();
    let mut lines = items.by_ref().take(MOST_EVIDENCE).map(line).collect_vec();
    lines.extend(Some(items.count()).filter(|&rest| rest > 0).map(|rest| text!["And ", count(rest), " more."]));
    lines
}

/// "db-4", or "12 agents".
fn places(agents: &[AgentId]) -> Text {
    let agents = agents.iter().copied().ordered().dedup().collect_vec();
    if agents.len() > 3 { crate::words::plural(agents.len(), "agent").into() } else { Text::list(agents) }
}

/// Findings of one kind and severity stand as one row once there are more than a few.
pub fn grouped<'a>(findings: impl Iterator<Item = (usize, &'a Finding)>) -> Vec<Vec<usize>> {
    const FEW: usize = 3;
    let alike = findings.chunk_by(|(_, finding)| (finding.severity, &finding.kind));
    let rows = alike.into_iter().flat_map(|(_, alike)| match alike.map(|(index, _)| index).collect_vec() {
        many if many.len() > FEW => vec![many],
        few => few.into_iter().map(|index| vec![index]).collect(),
    });
    rows.collect()
}

impl From<&Entry> for (AgentId, StackId) {
    fn from(entry: &Entry) -> Self {
        (entry.agent, entry.stack)
    }
}
