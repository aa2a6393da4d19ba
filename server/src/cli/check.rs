use super::Exit;
use super::args::Check;
use super::terminal::{BAD, BOLD, Cell, DIM, Screen, WARN, note, print_json, styled, unless_closed};
use super::watching::{Reads, watch};
use crate::feed::WATCH_INTERVAL;
use crate::needs::Needs;
use model::findings::{Finding, KINDS, Kind, OFFERS_HELD, STUCK_TASK, Severity, grouped};
use model::flow::time_to_prove_hoarding;
use model::services::marathon_hint;
use model::snapshot::{Snapshot, Watch};
use model::words::{count, plural, when};
use queries::commands::check::{remedy, since};
use queries::commands::explain::limits_of_flow;
use std::time::Duration;

/// Of one row's findings and of one finding's requests, in the terminal.
const MOST_SHOWN: usize = 5;

pub fn run(args: &Check) -> anyhow::Result<Exit> {
    let query = &args.report.query;
    let mut reads = Reads::new(&args.report.input, query.need())?;
    let snapshot = read(args, &mut reads)?;
    let (findings, (checked, unjudged)) = (query.findings(&snapshot), query.kinds(&snapshot));
    let printed = if args.report.json {
        print_json(&query.report(&snapshot))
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
    marathon_hint(&snapshot.cluster).iter().for_each(|hint| note(hint));
    let threshold = Severity::ALL.into_iter().find(|severity| severity.name() == args.fail_on);
    let fails = threshold.is_some_and(|threshold| findings.iter().any(|finding| finding.severity >= threshold));
    Ok(if fails { Exit::Negative } else { Exit::Done })
}

/// Without `--watch`, a live master is read a second time only if a framework seems to answer no offer.
fn read(args: &Check, reads: &mut Reads) -> anyhow::Result<Snapshot> {
    if let Some(length) = args.watch {
        return Ok(watch(&args.report.input, args.report.query.need(), length)?.snapshot.clone());
    }
    let (decoded, mut watch) = (reads.next()?, Watch::default());
    let clocks = decoded.clocks;
    let (first, _) = decoded.into_snapshot(reads.are_live().then_some(&mut watch));
    let may_be_held = reads.are_live() && first.has_contested_offers() && args.report.query.wants(OFFERS_HELD.name);
    let Some(wait_ms) = time_to_prove_hoarding(&first.cluster, clocks).filter(|_| may_be_held) else {
        return Ok(first);
    };
    let wait = Duration::from_millis(wait_ms.unsigned_abs()).max(WATCH_INTERVAL);
    note(&format!("A framework has answered none of its offers. Reading again in {} s.", wait.as_secs()));
    // The findings are those of the second read alone.
    let mut watch = Watch { offers: watch.offers, ..Watch::default() };
    drop(first);
    std::thread::sleep(wait);
    Ok(reads.last()?.into_snapshot(Some(&mut watch)).0)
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
