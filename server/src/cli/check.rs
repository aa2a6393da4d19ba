use super::Outcome;
use super::args::Check;
use super::terminal::{
    BAD, BOLD, Cell, DIM, Screen, WARN, json_amounts, load, note, print_json, styled, unless_closed,
};
use crate::mesos::Need;
use crate::source::Source;
use itertools::Itertools;
use model::findings::{DATA_LOSS, Finding, HELD_AFTER, Kind, OFFERS_HELD, OfferAges, Severity, grouped, releases};
use model::snapshot::Snapshot;
use model::words::{count, plural};
use serde_json::{Value, json};
use std::collections::HashSet;
use std::time::Duration;

/// Of one row's findings and of one finding's requests, in the terminal.
const MOST_SHOWN: usize = 5;

pub fn run(args: &Check) -> anyhow::Result<Outcome> {
    let snapshot = read(args)?;
    let is_wanted = |kind: &str| !args.ignore.iter().any(|ignored| ignored == kind);
    let findings = snapshot.report.findings.iter().filter(|finding| is_wanted(&finding.kind)).collect_vec();
    let is_live = matches!(args.report.input.source()?, Source::Masters(_));
    let unjudged = snapshot.unjudged(is_live).into_iter().filter(|kind| is_wanted(kind)).collect_vec();
    let printed = if args.report.json {
        let findings = findings.iter().map(|finding| json(&snapshot, finding)).collect_vec();
        print_json(
            &json!({"findings": findings, "not_checked": unjudged, "assumptions": snapshot.cluster.coverage.assumptions()}),
        )
    } else {
        print(&snapshot, &findings)
            .inspect(|()| snapshot.cluster.coverage.assumptions().iter().for_each(|one| note(one)))
    };
    unless_closed(printed, ())?;
    if !unjudged.is_empty() {
        note(&format!("This source shows too little to check for: {}.", unjudged.join(", ")));
    }
    let threshold = Severity::ALL.into_iter().find(|severity| severity.name() == args.fail_on);
    let fails = threshold.is_some_and(|threshold| findings.iter().any(|finding| finding.severity >= threshold));
    Ok(if fails { Outcome::Negative } else { Outcome::Done })
}

/// Offers have no age, so a live master whose offers are in someone's way is read a second time.
fn read(args: &Check) -> anyhow::Result<Snapshot> {
    let (source, options) = (args.report.input.source()?, &args.report.input.master);
    let (reading, decoded) = load(&source, options, Need::Everything, None)?;
    let (first, _) = decoded.into_snapshot(&HashSet::new());
    if !first.has_contested_offers()
        || !matches!(source, Source::Masters(_))
        || args.ignore.iter().any(|kind| kind == OFFERS_HELD.name)
    {
        return Ok(first);
    }
    note(&format!(
        "Offers are outstanding. Reading again in {} s, to see whether they are held.",
        HELD_AFTER.as_secs()
    ));
    let mut ages = OfferAges::default();
    ages.held(&first.cluster, Duration::ZERO);
    drop(first);
    std::thread::sleep(HELD_AFTER);
    let (_, second) = load(&source, options, Need::Everything, Some(&reading))?;
    let held = ages.held(&second.cluster, HELD_AFTER);
    Ok(second.into_snapshot(&held).0)
}

/// With the requests of a leak, one on each line.
fn remedy(snapshot: &Snapshot, finding: &Finding, most_agents: usize) -> Vec<String> {
    let releases = releases(&snapshot.cluster, finding).collect_vec();
    let mut lines = vec![finding.remedy.plain(&snapshot.cluster)];
    lines.extend(releases.iter().any(|release| release.destroys_data).then(|| DATA_LOSS.to_owned()));
    lines.extend(
        releases
            .iter()
            .any(|release| release.has_blanks)
            .then(|| "Fill in each [redacted] label from the master's own reply.".to_owned()),
    );
    let rest = releases.len().saturating_sub(most_agents);
    lines.extend(releases.into_iter().take(most_agents).flat_map(|release| release.commands));
    lines.extend((rest > 0).then(|| format!("--json has the requests for {} more.", count(rest))));
    lines
}

fn json(snapshot: &Snapshot, finding: &Finding) -> Value {
    let frameworks =
        finding.frameworks.iter().map(|&id| &snapshot.cluster.frameworks[id].name).chain(&finding.unlisted_frameworks);
    json!({
        "kind": finding.kind,
        "severity": finding.severity.name(),
        "message": format!("{}. {}", finding.message.plain(&snapshot.cluster), finding.detail.plain(&snapshot.cluster)),
        "roles": finding.roles.iter().map(|&role| &snapshot.cluster.roles[role].name).collect_vec(),
        "frameworks": frameworks.collect_vec(),
        "agents": finding.agents.iter().map(|&agent| snapshot.cluster.hostname(agent)).collect_vec(),
        "amounts": json_amounts(&snapshot.cluster, &finding.amounts),
        "evidence": finding.evidence.iter().map(|line| line.plain(&snapshot.cluster)).collect_vec(),
        "remedy": remedy(snapshot, finding, usize::MAX).join("\n"),
        "requests": releases(&snapshot.cluster, finding).flat_map(|release| release.commands).collect_vec(),
    })
}

fn print(snapshot: &Snapshot, findings: &[&Finding]) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    for row in grouped(findings.iter().copied()) {
        let first = row[0];
        let severity = styled([DIM, WARN, BAD][first.severity as usize], format!("{:7}", first.severity.name()));
        let (title, lines): (String, Vec<Cell>) = if row.len() == 1 {
            let lines = [&first.detail].into_iter().chain(&first.evidence).map(|line| line.plain(&snapshot.cluster));
            (
                first.message.plain(&snapshot.cluster),
                lines.chain(remedy(snapshot, first, MOST_SHOWN)).map(Cell::from).collect(),
            )
        } else {
            let messages = row.iter().take(MOST_SHOWN).map(|finding| finding.message.plain(&snapshot.cluster));
            let tally = Kind::named(&first.kind).map_or("", |kind| kind.tally);
            (
                format!("{} {tally}", count(row.len())),
                messages.chain(["--json has each, with its remedy.".to_owned()]).map(Cell::from).collect(),
            )
        };
        screen.row([severity, styled(BOLD, format!("{title} [{}]", first.kind))])?;
        lines.into_iter().try_for_each(|line| screen.row(["".into(), line]))?;
        screen.line("")?;
    }
    let [errors, warnings, infos] =
        Severity::ALL.map(|severity| findings.iter().filter(|one| one.severity == severity).count());
    screen.line(format!(
        "{}, {}, {} for information",
        plural(errors, "error"),
        plural(warnings, "warning"),
        count(infos)
    ))?;
    screen.finish()
}
