use super::args;
use super::terminal::{DIM, Screen, note, print_json, styled};
use crate::feed::events_in;
use crate::mesos::wall_clock;
use crate::source::Recorded;
use anyhow::{anyhow, ensure};
use model::words::utc_exact;
use queries::commands::history::HistoryAnswer;
use std::path::Path;

pub fn run(args: &args::History) -> anyhow::Result<()> {
    let history = Recorded::in_folder(&args.folder)?;
    if let Some(folder) = &args.backup {
        ensure!(
            !args.hide_task_messages,
            "a backup is a whole copy, so --hide-task-messages cannot apply. Leave it out"
        );
        return back_up(&history, folder);
    }
    let span = args.query.span(wall_clock().unwrap_or_default())?;
    let (recorded, events) = history.with_store(args.hide_task_messages, |store| events_in(&store, span))?;
    if args.json {
        return print_json(&HistoryAnswer::of(recorded, &events));
    }
    let mut screen = Screen::new();
    for event in &events {
        screen.row([
            styled(DIM, utc_exact(event.time)),
            event.topic.name().into(),
            event.message.to_string().into(),
        ])?;
    }
    if events.is_empty() {
        screen.line("No event was recorded in that time.")?;
    }
    screen.finish()?;
    note(&recorded.map_or("The history has no read yet.".to_owned(), |span| {
        format!("The history runs from {} to {}.", utc_exact(span.from), utc_exact(span.to))
    }));
    Ok(())
}

fn back_up(history: &Recorded, folder: &Path) -> anyhow::Result<()> {
    let (from, to) = (history.folder.display(), folder.display());
    ensure!(
        Recorded::at_path(folder).is_none(),
        "{to} already has a history, which is left as it is. Name a new folder"
    );
    ensure!(!folder.is_file(), "{to} is a file. Name a new folder");
    history.with_store(false, |store| store.recorded())?;
    store::back_up(&history.file, folder).map_err(|error| match error {
        store::Error::Full => anyhow!("the disk of {to} has no room for the backup. Free some space, or name another"),
        error => anyhow!("no backup was made in {to}: the history in {from}, or its copy, {error}"),
    })?;
    note(&format!("Copied the history in {from} to {to}."));
    Ok(())
}
