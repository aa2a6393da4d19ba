use super::args::Diff;
use super::terminal::{BAD, GOOD, Screen, WARN, load, note, print_json, styled};
use crate::mesos::Need;
use crate::source::Source;
use itertools::Itertools;
use model::diff::ChangeKind;
use queries::commands::diff::DiffAnswer;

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
    let diff = DiffAnswer::of(&before, &after);
    if args.json {
        return print_json(&diff);
    }
    let mut screen = Screen::new();
    for (topic, changes) in &diff.changes.iter().chunk_by(|change| change.topic) {
        screen.heading([&topic.to_uppercase()])?;
        for change in changes {
            let sign = match change.change {
                ChangeKind::Added => styled(GOOD, "+"),
                ChangeKind::Removed => styled(BAD, "-"),
                ChangeKind::Changed => styled(WARN, "~"),
            };
            screen.row([sign, (&change.message).into()])?;
        }
    }
    if diff.changes.is_empty() {
        screen.line("Nothing has changed.")?;
    }
    screen.finish()?;
    diff.warnings.iter().for_each(|warning| note(warning));
    diff.not_compared
        .iter()
        .for_each(|part| note(&format!("{part} are unknown in one of the sources, and were not compared.")));
    Ok(())
}
