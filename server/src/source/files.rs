use crate::mesos::Progress;
use anyhow::{Context, ensure};
use ingest::files::Opener;
use ingest::{Fault, MAX_REPLY_BYTES, Replies};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::PathBuf;
use walkdir::{DirEntry, WalkDir};

const MAX_FOLDER_DEPTH: usize = 16;

pub fn open(paths: &[PathBuf], progress: Progress) -> anyhow::Result<Replies> {
    let mut opener = Opener::default();
    let is_wanted = |entry: &DirEntry| {
        entry.depth() == 0 || !(entry.file_name() == ".git" || Opener::ignores(&entry.file_name().to_string_lossy()))
    };
    for path in paths {
        for entry in WalkDir::new(path)
            .follow_links(true)
            .max_depth(MAX_FOLDER_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted)
        {
            let entry = entry?;
            // A pipe is read only when it is named itself, as by `<(curl …)`.
            if entry.file_type().is_dir() || (entry.depth() > 0 && !entry.file_type().is_file()) {
                continue;
            }
            let name = entry.path().display().to_string();
            progress(format!("Reading {name}"));
            let size = entry.metadata()?.len();
            ensure!(size <= MAX_REPLY_BYTES, "{name} {}", Fault::TooLarge { max_bytes: MAX_REPLY_BYTES });
            let bytes = File::open(entry.path()).and_then(|file| read(file, size));
            opener.add(&name, bytes.with_context(|| format!("cannot read {name}"))?)?;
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
    opener.add("standard input", read(io::stdin().lock(), 0).context("cannot read standard input")?)?;
    Ok(opener.finish()?)
}

fn read(input: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    input.take(MAX_REPLY_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}
