//! A history's folder as a source.

use crate::mesos::{Reading, wall_clock};
use anyhow::anyhow;
use model::cluster::Timestamp;
use model::moment::TypedTime;
use model::words::{duration, utc_exact};
use std::path::{Path, PathBuf};
use store::Store;

pub struct Recorded {
    pub folder: PathBuf,
    pub file: PathBuf,
    /// Without one, the last read is meant.
    pub at: Option<TypedTime>,
}

impl Recorded {
    pub fn at_path(path: &Path) -> Option<Self> {
        Some(Self { file: Store::file_at(path)?, folder: path.to_owned(), at: None })
    }

    pub fn in_folder(path: &Path) -> anyhow::Result<Self> {
        Self::at_path(path).ok_or_else(|| {
            anyhow!("there is no history in {}. Record one with: offerscope serve MASTER --history DIR", path.display())
        })
    }

    pub fn with_store<T>(
        &self,
        hides_task_messages: bool,
        work: impl FnOnce(Store) -> Result<T, store::Error>,
    ) -> anyhow::Result<T> {
        Store::open(&self.file)
            .and_then(|store| work(store.hiding_task_messages(hides_task_messages)))
            .map_err(|error| anyhow!("the history in {} {error}", self.folder.display()))
    }

    pub fn read(&self, hides_task_messages: bool) -> anyhow::Result<Reading> {
        let now = wall_clock().unwrap_or_default();
        let asked = self.at.map(|time| time.resolve(now));
        let stored = self.with_store(hides_task_messages, |store| store.moment(asked.unwrap_or(Timestamp::MAX)))?;
        let distance = match asked {
            Some(asked) if asked - stored.time < 1000 => "as asked for".to_owned(),
            Some(asked) => format!("{} before the time asked for", duration(asked - stored.time)),
            None => "the last in the history".to_owned(),
        };
        let notice = format!("This is the read of {}, {distance}.", utc_exact(stored.time));
        let mut reading = Reading::from(stored.replies);
        reading.notice = Some(notice);
        Ok(reading)
    }
}
