use crate::Query;
use crate::commands::command::{Command, Read, Refusal};
use crate::commands::values::{Amounts, hostnames, plain};
use clap::builder::PossibleValuesParser;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::findings::Kind;
use model::findings::{DATA_LOSS, Finding, KINDS, OWNER_UNKNOWN, UNCLAIMED_RESERVATION, releases};
use model::snapshot::Snapshot;
use model::words::{count, rfc3339};
use schemars::JsonSchema;
use serde::Serialize;

/// List what is wrong
#[derive(clap::Args)]
pub struct Check {
    /// Leave out the findings of this kind
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = PossibleValuesParser::new(KINDS.iter().map(|kind| kind.name)))]
    ignore: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckAnswer {
    /// The worst first.
    findings: Vec<FindingLine>,
    /// The kinds that were looked for.
    checked: Vec<&'static str>,
    /// The kinds that the source shows too little for.
    not_checked: Vec<&'static str>,
    assumptions: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct FindingLine {
    kind: String,
    /// Error, warning or info.
    severity: &'static str,
    message: String,
    /// It is null until there has been an earlier read.
    since: Option<String>,
    /// It is null unless the finding is about to clear.
    last_seen: Option<String>,
    roles: Vec<String>,
    frameworks: Vec<String>,
    agents: Vec<String>,
    tasks: Vec<String>,
    /// And jobs.
    services: Vec<String>,
    amounts: Amounts,
    evidence: Vec<String>,
    remedy: String,
    /// Shell commands that release a leak.
    requests: Vec<String>,
    /// The same for a reservation whose owner may still come back.
    requests_if_unused: Vec<String>,
}

impl Check {
    pub fn wants(&self, kind: &str) -> bool {
        !self.ignore.iter().any(|ignored| ignored == kind)
    }

    pub fn findings<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a Finding> {
        snapshot.report.findings.iter().filter(|finding| self.wants(&finding.kind)).collect()
    }

    /// Those that were checked, and those that could not be.
    pub fn kinds(&self, snapshot: &Snapshot) -> (Vec<&'static str>, Vec<&'static str>) {
        let unjudged = snapshot.unjudged();
        Kind::all_for(&snapshot.cluster)
            .map(|kind| kind.name)
            .filter(|kind| self.wants(kind))
            .partition(|kind| !unjudged.contains(kind))
    }

    pub fn report(&self, snapshot: &Snapshot) -> CheckAnswer {
        let (checked, not_checked) = self.kinds(snapshot);
        let findings = self.findings(snapshot).into_iter().map(|finding| line(snapshot, finding)).collect();
        CheckAnswer { findings, checked, not_checked, assumptions: snapshot.cluster.coverage.assumptions() }
    }
}

impl Query for Check {
    const NAME: &str = "check";
    type Answer = CheckAnswer;
}

impl Command for Check {
    fn answer(&self, read: &dyn Read) -> Result<CheckAnswer, Refusal> {
        Ok(self.report(read.snapshot()))
    }
}

/// One read cannot tell since when.
pub fn since(snapshot: &Snapshot, finding: &Finding) -> Option<Timestamp> {
    let has_earlier_read = snapshot.report.flow.watched_since < snapshot.read_at;
    finding.since.filter(|_| has_earlier_read)
}

/// With the requests of a leak, one on each line.
pub fn remedy(snapshot: &Snapshot, finding: &Finding, most_agents: usize) -> Vec<String> {
    let releases = releases(&snapshot.cluster, finding).collect_vec();
    let cautions = [
        (finding.kind == UNCLAIMED_RESERVATION.name && finding.has_releases()).then_some(OWNER_UNKNOWN),
        releases.iter().any(|release| release.destroys_data).then_some(DATA_LOSS),
        releases
            .iter()
            .any(|release| release.has_blanks)
            .then_some("Fill in each [redacted] label from the master's own reply."),
    ];
    let rest = releases.len().saturating_sub(most_agents);
    let mut lines = vec![finding.remedy.plain(&snapshot.cluster)];
    lines.extend(cautions.into_iter().flatten().map(str::to_owned));
    lines.extend(releases.into_iter().take(most_agents).flat_map(|release| release.commands));
    lines.extend((rest > 0).then(|| format!("--json has the requests for {} more.", count(rest))));
    lines
}

fn line(snapshot: &Snapshot, finding: &Finding) -> FindingLine {
    let cluster = &snapshot.cluster;
    let frameworks =
        finding.frameworks.iter().map(|&id| &cluster.frameworks[id].name).chain(&finding.unlisted_frameworks);
    // A script that sends every one of `requests` must not free what may still have an owner.
    let commands = releases(cluster, finding).flat_map(|release| release.commands);
    let (requests_if_unused, requests) = commands.partition(|_| finding.kind == UNCLAIMED_RESERVATION.name);
    FindingLine {
        kind: finding.kind.clone(),
        severity: finding.severity.name(),
        message: format!("{}. {}", finding.message.plain(cluster), finding.detail.plain(cluster)),
        since: since(snapshot, finding).and_then(rfc3339),
        last_seen: finding.last_seen.and_then(rfc3339),
        roles: finding.roles.iter().map(|&role| cluster.roles[role].name.clone()).collect(),
        frameworks: frameworks.cloned().collect(),
        agents: hostnames(cluster, &finding.agents),
        tasks: finding.tasks.clone(),
        services: finding.services.clone(),
        amounts: Amounts::of(cluster, &finding.amounts),
        evidence: plain(cluster, &finding.evidence),
        remedy: remedy(snapshot, finding, usize::MAX).join("\n"),
        requests,
        requests_if_unused,
    }
}
