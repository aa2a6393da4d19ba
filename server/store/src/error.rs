use model::cluster::Timestamp;
use model::words::{count, utc_exact};
use rusqlite::ErrorCode;
use std::io;

/// Each reads as the end of a sentence about the history.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("has format {found}, and this offerscope reads up to format {known}. Upgrade offerscope to open it")]
    Newer { found: i64, known: i64 },
    #[error("is being recorded by another offerscope. Stop that one, or give this one a folder of its own")]
    Taken,
    #[error(
        "is of another cluster: this master has none of its agents or frameworks. Give this cluster a folder of its own"
    )]
    OtherCluster,
    #[error(
        "is damaged ({0}). It has been left as it is. Restore it from a backup, or move it away to start a new one"
    )]
    Damaged(String),
    #[error(
        "cannot be written, because the disk is full. Free some space, or restart with a lower --history-max and \
         --history-trim"
    )]
    Full,
    #[error(
        "keeps charts and events but no pages, because one moment takes {} MiB, which is over half of its size. \
         Raise --history-max",
        count(bytes.div_ceil(1 << 20))
    )]
    TooSmall { bytes: u64 },
    #[error(
        "ends at {}, which this machine's clock has yet to reach. Check the clock. If it is right, recording resumes \
         by itself",
        utc_exact(*last)
    )]
    ClockBehind { last: Timestamp },
    #[error("has no read yet")]
    Empty,
    #[error("has no read from before {}. Its first is of {}", utc_exact(*asked), utc_exact(*first))]
    TooEarly { asked: Timestamp, first: Timestamp },
    #[error("cannot be used ({0}). Check that its disk has space, and that this user may read and write it")]
    Unusable(String),
}

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            // Our statements are right for our tables, so any other fault in one means that those have changed.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) | None => {
                Self::damaged(error)
            }
            Some(_) => Self::Unusable(error.to_string()),
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::StorageFull { Self::Full } else { Self::Unusable(error.to_string()) }
    }
}
