//! `snapshot` and `export`.

use super::args::Save;
use super::terminal::load;
use crate::mesos::Need;
use crate::pages::Pages;
use anyhow::Context;
use ingest::decode::decode;
use ingest::files::{Opener, Privacy, save};
use model::status::{Origin, Status};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

pub fn snapshot(args: &Save) -> anyhow::Result<()> {
    let (reading, decoded) = load(&args.input.source()?, &args.input.master, Need::ForSaving)?;
    let privacy = if args.anonymize { Privacy::Anonymous } else { Privacy::WithoutSecrets };
    write_whole(&args.output, |out| Ok(save(&reading.replies, &decoded, privacy, out)?))
}

pub fn export(args: &Save) -> anyhow::Result<()> {
    let pages = Pages::load()?;
    let need = if args.anonymize { Need::ForSaving } else { Need::Everything };
    let (reading, mut decoded) = load(&args.input.source()?, &args.input.master, need)?;
    let mut source = args.input.source()?.name();
    if args.anonymize {
        let (mut archive, mut opener) = (Vec::new(), Opener::default());
        save(&reading.replies, &decoded, Privacy::Anonymous, &mut archive)?;
        source = "an anonymized snapshot".to_owned();
        opener.add(&source, archive)?;
        decoded = decode(&opener.finish()?)?;
    }
    decoded.workload.forget_free_text();
    let status = Status { origin: Origin::File, source, read_at: decoded.clocks.read_at, ..Status::default() };
    let (snapshot, workload) = decoded.into_snapshot(None);
    write_whole(&args.output, |out| Ok(out.write_all(pages.export(&snapshot, &workload, &status)?.as_bytes())?))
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
        let mut file = BufWriter::new(tempfile::Builder::new().prefix(".offerscope-").tempfile_in(folder)?);
        write(&mut file)?;
        let file = file.into_inner().map_err(io::IntoInnerError::into_error)?;
        file.as_file().sync_all()?;
        file.persist(path).map_err(|error| error.error)?;
        Ok(())
    };
    written().with_context(|| format!("cannot write {}", path.display()))?;
    let _ = writeln!(io::stderr(), "Wrote {}", crate::printable::printable(&path.display().to_string()));
    Ok(())
}
