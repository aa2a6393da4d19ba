//! Where a cluster comes from: live masters, files, a history, or the built-in recordings.

mod demo;
mod files;
mod recorded;

pub use demo::{DEMO_HISTORY, ORDINARY_HISTORY, demo};
pub use recorded::Recorded;

use crate::marathon::Marathons;
use crate::mesos::{
    Connection, Login, Masters, Need, Progress, Read, Reading, Retries, Visit, holds_password, parse_masters,
    read_small_file,
};
use crate::options::MasterOptions;
use anyhow::{Context, anyhow, bail, ensure};
use futures_util::FutureExt;
use futures_util::future::try_join;

use ingest::decode::{Decoded, Tracker, decode};
use model::moment::TypedTime;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A longer file holds replies, not addresses.
const MAX_ADDRESS_FILE_BYTES: u64 = 4 << 10;

pub enum Source {
    Masters(Masters),
    Files(Vec<PathBuf>),
    History(Recorded),
    Stdin,
}

impl Source {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        if text == "-" {
            return Ok(Self::Stdin);
        }
        if let Some(history) = Recorded::at_path(Path::new(text)) {
            return Ok(Self::History(history));
        }
        if Path::new(text).exists() {
            return Ok(Self::Files(vec![text.into()]));
        }
        if text.split(',').all(|path| Path::new(path).exists()) {
            return Ok(Self::Files(text.split(',').map(PathBuf::from).collect()));
        }
        if let Some(path) = text.trim().strip_prefix("file://") {
            return Self::from_file_url(Path::new(path));
        }
        if !text.contains(':') {
            bail!("there is no file or folder {text}. For a master, give HOST:PORT");
        }
        let masters = parse_masters(text)?;
        ensure!(
            !holds_password(&masters) || !std::env::args_os().any(|argument| argument == text),
            "SOURCE holds a password, which other users can see in the process list. Pass it in MESOS_MASTER or a \
             file:// instead"
        );
        Ok(Self::Masters(masters))
    }

    pub fn at(self, at: Option<TypedTime>) -> anyhow::Result<Self> {
        match self {
            Self::History(history) => Ok(Self::History(Recorded { at, ..history })),
            _ if at.is_some() => bail!(
                "--at needs a history as SOURCE, and {} is not one. Give the folder that serve --history records in",
                self.name()
            ),
            other => Ok(other),
        }
    }

    /// As for Mesos's own tools, the file holds the masters' address. Anything else is taken for saved replies.
    fn from_file_url(path: &Path) -> anyhow::Result<Self> {
        let about = path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let is_short = about.is_file() && about.len() <= MAX_ADDRESS_FILE_BYTES;
        match is_short.then(|| read_small_file(path)) {
            Some(Ok(text)) if !text.starts_with('{') => {
                parse_masters(&text).map(Self::Masters).with_context(|| format!("in {}", path.display()))
            }
            _ => Ok(Self::Files(vec![path.to_owned()])),
        }
    }

    /// Safe to show.
    pub fn name(&self) -> String {
        match self {
            Self::Masters(masters) => masters.to_string(),
            Self::Files(paths) => {
                let names = paths.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy());
                names.collect::<Vec<_>>().join(", ")
            }
            Self::History(history) => Self::Files(vec![history.folder.clone()]).name(),
            Self::Stdin => "standard input".to_owned(),
        }
    }

    /// Of a live master, the dear parts of an `earlier` reading are not read again.
    pub fn read(
        &self,
        options: &MasterOptions,
        need: Need,
        earlier: Option<&Reading>,
        progress: Progress,
    ) -> anyhow::Result<(Reading, Decoded)> {
        let (login, need) = (Login::from_options(options)?, need.given(!options.marathon.is_empty()));
        let marathons = Marathons::new(options, self.masters(), Duration::ZERO)?;
        // A history is of the past, and has its own.
        let is_wanted = need.reads_marathon() && !matches!(self, Self::History(_));
        let of_marathons = async { if is_wanted { marathons.read_once().await } else { Vec::new() } };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let mut reading = match self {
            Self::Masters(masters) => {
                let connection = Connection::new(masters.clone(), options)?;
                let of_master = async {
                    let mut visit = Visit::begin(&connection, login.as_ref(), Retries::Some, progress).await?;
                    Read::new(&mut visit, earlier).all_for(need).await
                };
                let (mut reading, marathons) = runtime.block_on(try_join(of_master, of_marathons.map(Ok)))?;
                progress("Decoding the master's replies".to_owned());
                reading.replies.marathons = marathons;
                let decoded = reading.decode(None, &mut Tracker::default())?;
                need.check(&reading)?;
                need.check_marathon(&decoded.cluster)?;
                return Ok((reading, decoded));
            }
            Self::Files(paths) => Reading::from(files::open(paths, progress)?),
            Self::History(history) => history.read(options.hide_task_messages)?,
            Self::Stdin => files::open_stdin()?.into(),
        };
        let live = runtime.block_on(of_marathons);
        let has_live_marathon = !live.is_empty();
        if has_live_marathon {
            reading.replies.marathons = live;
            reading.notice = Some(
                "Marathon was read just now, but the master's replies are saved ones, and may be older.".to_owned(),
            );
        }
        reading.replies.hides_messages = options.hide_task_messages;
        progress("Decoding".to_owned());
        let decoded = decode(&reading.replies).map_err(|error| anyhow!("{}: {error}", self.name()))?;
        if has_live_marathon {
            need.check_marathon(&decoded.cluster)?;
        }
        Ok((reading, decoded))
    }

    pub fn masters(&self) -> Option<&Masters> {
        if let Self::Masters(masters) = self { Some(masters) } else { None }
    }
}
