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
    let read = |source: &str| {
        let (_, decoded) = load(&Source::parse(source)?, &args.master, Need::Everything)?;
        anyhow::Ok(decoded.into_snapshot(None).0)
    };
    let (before, after) = (read(&args.before)?, read(&args.after)?);
    let diff = at_once(async |pace| diff(&before, &after, pace).await);
    let not_compared = diff.not_compared.iter().map(|part| part.label()).collect_vec();
    if args.json {
        let changes = diff.changes.iter().map(
            |one| json!({"topic": one.topic.name(), "change": one.kind.name(), "message": one.message.plain(&after.cluster)}),
        );
        return print_json(&json!({"changes": changes.collect_vec(), "not_compared": not_compared}));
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
    not_compared
        .iter()
        .for_each(|part| note(&format!("{part} are unknown in one of the sources, and were not compared.")));
    Ok(())
}
