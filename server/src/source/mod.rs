//! Where a cluster comes from: live masters, files, or the built-in recordings.

mod demo;
mod files;

pub use demo::demo;

use crate::mesos::{Client, Credentials, Masters, Progress, Reader};
use crate::options::MasterOptions;
use anyhow::{anyhow, bail};
use model::decode::{Decoded, Replies, decode};
use model::scrub::without_url_credentials;
use std::path::{Path, PathBuf};

pub enum Source {
    Masters(Masters),
    Files(Vec<PathBuf>),
    Stdin,
}

impl Source {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        if text == "-" {
            return Ok(Self::Stdin);
        }
        if Path::new(text).exists() {
            return Ok(Self::Files(vec![text.into()]));
        }
        if text.split(',').all(|path| Path::new(path).exists()) {
            return Ok(Self::Files(text.split(',').map(PathBuf::from).collect()));
        }
        if !text.contains(':') {
            bail!("there is no file or folder {text}. For a master, give HOST:PORT");
        }
        if without_url_credentials(text) != text
            && text.starts_with("zk:")
            && std::env::args_os().any(|argument| argument == text)
        {
            bail!(
                "SOURCE holds a password, which other users can see in the process list. Pass it in MESOS_MASTER instead"
            );
        }
        Masters::parse(text).map(Self::Masters)
    }

    /// Safe to show.
    pub fn name(&self) -> String {
        match self {
            Self::Masters(masters) => masters.to_string(),
            Self::Files(paths) => {
                let names = paths.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
                names.collect::<Vec<_>>().join(", ")
            }
            Self::Stdin => "standard input".to_owned(),
        }
    }

    /// With anything that had to be worked around.
    pub fn read(
        &self,
        options: &MasterOptions,
        progress: Progress,
    ) -> anyhow::Result<(Replies, Decoded, Option<String>)> {
        let credentials = options.credentials.as_deref().map(Credentials::from_file).transpose()?;
        let replies = match self {
            Self::Masters(masters) => {
                let client = Client::new(masters.clone(), options)?;
                let reading = Reader::new(&client, credentials.as_ref(), progress).snapshot()?;
                return Ok((reading.answers.replies, reading.decoded, reading.notice));
            }
            Self::Files(paths) => files::open(paths, progress)?,
            Self::Stdin => files::open_stdin()?,
        };
        progress("Decoding".to_owned());
        let decoded = decode(&replies).map_err(|error| anyhow!("{}: {error}", self.name()))?;
        Ok((replies, decoded, None))
    }
}
