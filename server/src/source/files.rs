use crate::mesos::Progress;
use anyhow::{Context, ensure};
use ingest::Replies;
use ingest::files::Opener;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, IsTerminal};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use walkdir::{DirEntry, WalkDir};

const MAX_FOLDER_DEPTH: usize = 16;

pub fn open(paths: &[PathBuf], progress: Progress) -> anyhow::Result<Replies> {
    let (mut opener, mut folders) = (Opener::default(), HashSet::new());
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !(entry.file_name() == ".git" || Opener::ignores(&entry.file_name().to_string_lossy()))
    };
    for path in paths {
        let mut entries = WalkDir::new(path)
            .follow_links(true)
            .max_depth(MAX_FOLDER_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted);
        while let Some(entry) = entries.next() {
            let entry = match entry {
                // Bundles have links that lead nowhere, or back to a folder that they are in.
                Err(error) if error.depth() > 0 => {
                    let is_denied = |cause: &&io::Error| cause.kind() == io::ErrorKind::PermissionDenied;
                    if let Some((path, cause)) = error.path().zip(error.io_error().filter(is_denied)) {
                        opener.add_unreadable(&path.display().to_string(), cause);
                    }
                    continue;
                }
                entry => entry?,
            };
            let about = entry.metadata()?;
            // Links can lead to one folder in countless ways.
            if about.is_dir() && !folders.insert((about.dev(), about.ino())) {
                entries.skip_current_dir();
            }
            // A pipe is read only when it is named itself, as by `<(curl …)`.
            if entry.file_type().is_dir() || (entry.depth() > 0 && !entry.file_type().is_file()) {
                continue;
            }
            let name = entry.path().display().to_string();
            progress(format!("Reading {name}"));
            match File::open(entry.path()) {
                Ok(file) if about.is_file() => opener.add_file(&name, about.len(), &mut BufReader::new(file))?,
                Ok(mut pipe) => opener.add_stream(&name, &mut pipe)?,
                Err(error) if entry.depth() > 0 => opener.add_unreadable(&name, &error),
                Err(error) => return Err(error).context(format!("cannot read {name}")),
            }
        }
    }
    Ok(opener.finish()?)
}

pub fn open_stdin() -> anyhow::Result<Replies> {
    ensure!(
        !io::stdin().is_terminal(),
        "SOURCE is -, but nothing is piped in. Try: curl -sL MASTER:5050/master/state | offerscope summary -"
    );
    let mut opener = Opener::default();
    opener.add_stream("standard input", &mut io::stdin().lock())?;
    Ok(opener.finish()?)
}
