//! `snapshot` and `export`.

use super::args::{Export, Save};
use super::terminal::load;
use super::terminal::note;
use crate::mesos::Need;
use crate::pages::Pages;
use crate::source::Source;
use anyhow::Context;
use ingest::decode::decode;
use ingest::files::{Opener, Privacy, save};
use model::moment::TypedTime;
use model::services::USUAL_TEAM_KEY;
use model::status::{Origin, Status};
use std::fs::Metadata;
use std::io::{self, IsTerminal, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

pub fn snapshot(args: &Save) -> anyhow::Result<()> {
    let (reading, decoded) = load(&source_of(args)?, &args.input.master, Need::ForSaving)?;
    let privacy = if args.anonymize { Privacy::Anonymous } else { Privacy::WithoutSecrets };
    write_whole(&args.output, |out| Ok(save(&reading.replies, &decoded, privacy, out)?))
}

pub fn export(Export { save: args, team_label }: &Export) -> anyhow::Result<()> {
    let pages = Pages::load()?;
    let need = if args.anonymize { Need::ForSaving } else { Need::Everything };
    let from = source_of(args)?;
    let (reading, mut decoded) = load(&from, &args.input.master, need)?;
    let mut source = from.name();
    let timeline = match &from {
        Source::History(history) if !args.anonymize => {
            // An export is handed on, so it has no task's message.
            let end = reading.replies.read_at.unwrap_or_default();
            Some(history.with_store(true, |store| store.timeline(None, Some(TypedTime::At(end)), None, end))?)
        }
        _ => None,
    };
    if args.anonymize {
        let (mut archive, mut opener) = (Vec::new(), Opener::default());
        save(&reading.replies, &decoded, Privacy::Anonymous, &mut archive)?;
        source = "an anonymized snapshot".to_owned();
        opener.add(&source, archive)?;
        decoded = decode(&opener.finish()?)?;
    }
    decoded.workload.forget_free_text(team_label);
    decoded
        .watch
        .iter_mut()
        .flat_map(|watch| watch.ended_tasks.details_mut())
        .for_each(|details| details.forget_free_text(team_label));
    decoded.cluster.coverage.team_label = Some(team_label.clone());
    let is_own_key = team_label != USUAL_TEAM_KEY && !args.anonymize;
    if is_own_key && decoded.workload.records.iter().all(|task| task.details.labels.is_empty()) {
        note(&format!("No task has a label named {team_label}, so the export has no teams."));
    }
    let status = Status {
        origin: Origin::File,
        source,
        read_at: decoded.clocks.read_at,
        has_history: timeline.is_some(),
        ..Status::default()
    };
    let (snapshot, workload) = decoded.into_snapshot(None);
    let page = pages.export(&snapshot, &workload, timeline.as_ref(), &status)?;
    write_whole(&args.output, |out| Ok(out.write_all(page.as_bytes())?))
}

/// Refuses an output that would replace its own source, by whatever path or link it is named.
fn source_of(args: &Save) -> anyhow::Result<Source> {
    let source = args.input.source()?;
    let identity = |path: &Path| path.metadata().ok().filter(Metadata::is_file).map(|file| (file.dev(), file.ino()));
    let Some(output) = identity(&args.output) else { return Ok(source) };
    // In a folder, only a reply is part of the source. An earlier export beside the replies is not.
    let is_reply_within = |folder: &Path| {
        let paths = args.output.canonicalize().ok().zip(folder.canonicalize().ok());
        paths.is_some_and(|(file, folder)| {
            file.starts_with(folder) && file.extension().is_none_or(|kind| kind != "html")
        })
    };
    let is_source = match &source {
        Source::Files(paths) => paths.iter().any(|path| identity(path) == Some(output) || is_reply_within(path)),
        Source::History(history) => identity(&history.file) == Some(output),
        Source::Stdin => identity(Path::new("/dev/stdin")) == Some(output),
        Source::Masters(_) => false,
    };
    anyhow::ensure!(
        !is_source,
        "-o would overwrite {}, which SOURCE is read from. Name another file",
        args.output.display()
    );
    Ok(source)
}

/// The file appears whole or not at all, and one that was there survives a failure.
fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>) -> anyhow::Result<()> {
    if path == Path::new("-") {
        anyhow::ensure!(
            !io::stdout().is_terminal(),
            "standard output is a terminal. Name a file with -o, or redirect it"
        );
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        return Ok(io::stdout().write_all(&bytes)?);
    }
    let written = || {
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // A device or a pipe cannot be replaced.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return write(&mut std::fs::File::create(path)?);
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        anyhow::ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        // The long work is done in memory, and an interrupt waits for the short rest, so none leaves a file behind.
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        let _runtime = hold_interrupts()?;
        let mut file = tempfile::Builder::new().prefix(".offerscope-").tempfile_in(folder)?;
        file.write_all(&bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|error| error.error)?;
        Ok(())
    };
    written().with_context(|| format!("cannot write {}", path.display()))?;
    let _ = writeln!(io::stderr(), "Wrote {}", crate::printable::printable(&path.display().to_string()));
    Ok(())
}

/// From now on the usual signals no longer end the process.
fn hold_interrupts() -> io::Result<Runtime> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    runtime.block_on(async { kinds.into_iter().try_for_each(|kind| signal(kind).map(drop)) })?;
    Ok(runtime)
}
