use super::args::Diff;
use super::terminal::{BAD, GOOD, Screen, WARN, load, note, print_json, styled};
use crate::mesos::Need;
use crate::source::Source;
use itertools::Itertools;
use model::diff::{ChangeKind, diff};
use model::pace::at_once;
use serde_json::json;

pub fn run(args: &Diff) -> anyhow::Result<()> {
    anyhow::ensure!(args.before != "-" || args.after != "-", "only one SOURCE can be standard input");
    let mut times = args.at.iter().copied();
    let mut source = |text: &str| match Source::parse(text)? {
        history @ Source::History(_) => history.at(times.next()),
        other => Ok(other),
    };
    let (before, after) = (source(&args.before)?, source(&args.after)?);
    anyhow::ensure!(times.next().is_none(), "--at can be given once for each SOURCE that is a history's folder");
    let read = |source| anyhow::Ok(load(&source, &args.master, Need::Everything)?.1.into_snapshot(None).0);
    let (before, after) = (read(before)?, read(after)?);
    let diff = at_once(async |pace| diff(&before, &after, pace).await);
    let not_compared = diff.not_compared.iter().map(|part| part.label()).collect_vec();
    if args.json {
        let changes = diff.changes.iter().map(
            |one| json!({"topic": one.topic.name(), "change": one.kind.name(), "message": one.message.plain(&after.cluster)}),
        );
        return print_json(
            &json!({"changes": changes.collect_vec(), "not_compared": not_compared, "warnings": diff.warnings}),
        );
    }
    let mut screen = Screen::new();
    for (topic, changes) in &diff.changes.iter().chunk_by(|change| change.topic) {
        screen.heading([&topic.name().to_uppercase()])?;
        for change in changes {
            let sign = match change.kind {
                ChangeKind::Added => styled(GOOD, "+"),
                ChangeKind::Removed => styled(BAD, "-"),
                ChangeKind::Changed => styled(WARN, "~"),
            };
            screen.row([sign, change.message.plain(&after.cluster).into()])?;
        }
    }
    if diff.changes.is_empty() {
        screen.line("Nothing has changed.")?;
    }
    screen.finish()?;
    diff.warnings.iter().for_each(|warning| note(warning));
    not_compared
        .iter()
        .for_each(|part| note(&format!("{part} are unknown in one of the sources, and were not compared.")));
    Ok(())
}
