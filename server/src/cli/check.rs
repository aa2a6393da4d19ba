use super::Outcome;
use super::args::Check;
use super::terminal::{BAD, BOLD, Cell, DIM, Screen, WARN, json_amounts, note, print_json, styled, unless_closed};
use super::watching::{PAUSE, Reads, limits_of_flow};
use crate::mesos::Need;
use itertools::Itertools;
use model::cluster::Timestamp;
use model::findings::{
    DATA_LOSS, Finding, KINDS, Kind, OFFERS_HELD, OWNER_UNKNOWN, STUCK_TASK, Severity, UNCLAIMED_RESERVATION, grouped,
    releases,
};
use model::flow::{OfferLog, time_to_prove_hoarding};
use model::snapshot::{Snapshot, Watch};
use model::words::{count, plural, rfc3339, when};
use serde_json::{Value, json};
use std::time::Duration;

/// Of one row's findings and of one finding's requests, in the terminal.
const MOST_SHOWN: usize = 5;

pub fn run(args: &Check) -> anyhow::Result<Outcome> {
    let mut reads = Reads::new(&args.report.input, Need::Everything)?;
    let snapshot = read(args, &mut reads)?;
    let is_wanted = |kind: &str| !args.ignore.iter().any(|ignored| ignored == kind);
    let findings = snapshot.report.findings.iter().filter(|finding| is_wanted(&finding.kind)).collect_vec();
    let unjudged = snapshot.unjudged().into_iter().filter(|kind| is_wanted(kind)).collect_vec();
    let checked =
        KINDS.iter().map(|kind| kind.name).filter(|kind| is_wanted(kind) && !unjudged.contains(kind)).collect_vec();
    let printed = if args.report.json {
        let findings = findings.iter().map(|finding| json(&snapshot, finding)).collect_vec();
        print_json(
            &json!({"findings": findings, "checked": checked, "not_checked": unjudged, "assumptions": snapshot.cluster.coverage.assumptions()}),
        )
    } else if checked.is_empty() {
        let mut screen = Screen::new();
        screen.line("Nothing could be checked.")?;
        screen.finish()
    } else {
        print(&snapshot, &findings)
            .inspect(|()| snapshot.cluster.coverage.assumptions().iter().for_each(|one| note(one)))
    };
    unless_closed(printed, ())?;
    if checked.is_empty() && args.report.json {
        note("Nothing could be checked.");
    } else if findings.is_empty() && !checked.is_empty() && !args.report.json {
        note(&format!("Checked for: {}.", checked.join(", ")));
        if reads.are_live() && args.watch.is_none() && checked.contains(&STUCK_TASK.name) {
            note("Finding a task that stays staging or unhealthy takes --watch 2m or longer.");
        }
    }
    if !unjudged.is_empty() {
        note(&format!("This source shows too little to check for: {}.", unjudged.join(", ")));
    }
    if KINDS.iter().any(|kind| unjudged.contains(&kind.name) && snapshot.needs_more_time_for(kind)) {
        limits_of_flow(&snapshot.cluster, false).iter().for_each(|limit| note(limit));
    }
    let threshold = Severity::ALL.into_iter().find(|severity| severity.name() == args.fail_on);
    let fails = threshold.is_some_and(|threshold| findings.iter().any(|finding| finding.severity >= threshold));
    Ok(if fails { Outcome::Negative } else { Outcome::Done })
}

/// Without `--watch`, a live master is read a second time only if a framework seems to answer no offer.
fn read(args: &Check, reads: &mut Reads) -> anyhow::Result<Snapshot> {
    if let Some(length) = args.watch {
        let mut watch = Watch { offers: OfferLog::for_watch_of(length.as_millis() as i64), ..Watch::default() };
        return reads.watch(length, |decoded| decoded.into_snapshot(Some(&mut watch)).0);
    }
    let (decoded, mut watch) = (reads.next()?, Watch::default());
    let clocks = decoded.clocks;
    let (first, _) = decoded.into_snapshot(reads.are_live().then_some(&mut watch));
    let may_be_held =
        reads.are_live() && first.has_contested_offers() && !args.ignore.iter().any(|kind| kind == OFFERS_HELD.name);
    let Some(wait_ms) = time_to_prove_hoarding(&first.cluster, clocks).filter(|_| may_be_held) else {
        return Ok(first);
    };
    let wait = Duration::from_millis(wait_ms.unsigned_abs()).max(PAUSE);
    note(&format!("A framework has answered none of its offers. Reading again in {} s.", wait.as_secs()));
    // The findings are those of the second read alone.
    let mut watch = Watch { offers: watch.offers, ..Watch::default() };
    drop(first);
    std::thread::sleep(wait);
    Ok(reads.last()?.into_snapshot(Some(&mut watch)).0)
}

/// One read cannot tell since when.
fn since(snapshot: &Snapshot, finding: &Finding) -> Option<Timestamp> {
    let has_earlier_read = snapshot.report.flow.watched_since < snapshot.read_at;
    finding.since.filter(|_| has_earlier_read)
}

/// With the requests of a leak, one on each line.
fn remedy(snapshot: &Snapshot, finding: &Finding, most_agents: usize) -> Vec<String> {
    let releases = releases(&snapshot.cluster, finding).collect_vec();
    let mut lines = vec![finding.remedy.plain(&snapshot.cluster)];
    lines.extend(
        (finding.kind == UNCLAIMED_RESERVATION.name && finding.has_releases()).then(|| OWNER_UNKNOWN.to_owned()),
    );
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
    // A script that sends every one of `requests` must not free what may still have an owner.
    let commands = releases(&snapshot.cluster, finding).flat_map(|release| release.commands);
    let (if_unused, requests): (Vec<_>, Vec<_>) = commands.partition(|_| finding.kind == UNCLAIMED_RESERVATION.name);
    json!({
        "kind": finding.kind,
        "severity": finding.severity.name(),
        "message": format!("{}. {}", finding.message.plain(&snapshot.cluster), finding.detail.plain(&snapshot.cluster)),
        "since": since(snapshot, finding).and_then(rfc3339),
        "last_seen": finding.last_seen.and_then(rfc3339),
        "roles": finding.roles.iter().map(|&role| &snapshot.cluster.roles[role].name).collect_vec(),
        "frameworks": frameworks.collect_vec(),
        "agents": finding.agents.iter().map(|&agent| snapshot.cluster.hostname(agent)).collect_vec(),
        "tasks": finding.tasks,
        "amounts": json_amounts(&snapshot.cluster, &finding.amounts),
        "evidence": finding.evidence.iter().map(|line| line.plain(&snapshot.cluster)).collect_vec(),
        "remedy": remedy(snapshot, finding, usize::MAX).join("\n"),
        "requests": requests,
        "requests_if_unused": if_unused,
    })
}

fn history(snapshot: &Snapshot, finding: &Finding) -> Option<String> {
    let ago = |time| when(time, snapshot.read_at);
    let clearing = finding.last_seen.map(|time| format!(", and last {}. It clears if it stays away", ago(time)));
    Some(format!("First seen {}{}.", ago(since(snapshot, finding)?), clearing.unwrap_or_default()))
}

fn print(snapshot: &Snapshot, findings: &[&Finding]) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    for row in grouped(findings.iter().copied()) {
        let first = row[0];
        let severity = styled([DIM, WARN, BAD][first.severity as usize], format!("{:7}", first.severity.name()));
        let (title, lines): (String, Vec<Cell>) = if row.len() == 1 {
            let lines = [&first.detail].into_iter().chain(&first.evidence).map(|line| line.plain(&snapshot.cluster));
            let lines = lines.chain(history(snapshot, first));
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
