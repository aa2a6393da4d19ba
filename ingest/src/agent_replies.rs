//! What an agent says of its files and its executors. Only the fields declared here are read: an executor's name, for
//! one, holds the start of its command.

use crate::fault::Fault;
use crate::wire::json::{Number, Raw, Str, parse, parse_each};
use model::cluster::{Milli, to_milli};
use model::tasks::{FileEntry, Sample};
use serde::Deserialize;

#[derive(Deserialize)]
struct Executor<'a> {
    #[serde(borrow)]
    framework_id: Str<'a>,
    executor_id: Str<'a>,
    statistics: Option<Statistics>,
}

#[derive(Deserialize)]
struct Statistics {
    timestamp: Number,
    cpus_user_time_secs: Option<Number>,
    cpus_system_time_secs: Option<Number>,
    mem_rss_bytes: Option<Number>,
    mem_limit_bytes: Option<Number>,
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    path: Str<'a>,
    mode: Str<'a>,
    size: Number,
    mtime: Option<Number>,
}

/// A file's bytes stand in the JSON as they are, be they text or not.
#[derive(Deserialize)]
pub struct Piece {
    #[serde(with = "serde_bytes")]
    pub data: Vec<u8>,
    pub offset: u64,
}

/// Of `/monitor/statistics`.
pub fn samples(reply: &[u8]) -> Result<Vec<Sample>, Fault> {
    let text = String::from_utf8_lossy(reply);
    let records: Vec<Raw> = parse(&text)?;
    let in_megabytes =
        |bytes: Option<Number>| -> Option<Milli> { bytes.map(|bytes| to_milli((bytes.0 / 1_048_576.0).round())) };
    let sample = |executor: Executor| {
        let figures = executor.statistics?;
        let cpu_time =
            figures.cpus_user_time_secs.map(|user| user.0 + figures.cpus_system_time_secs.unwrap_or_default().0);
        Some(Sample {
            framework_id: executor.framework_id.to_string(),
            executor_id: executor.executor_id.to_string(),
            at: figures.timestamp.0,
            cpu_time,
            memory: in_megabytes(figures.mem_rss_bytes),
            memory_limit: in_megabytes(figures.mem_limit_bytes),
        })
    };
    Ok(parse_each(&records).flatten().filter_map(sample).collect())
}

/// Of `/files/browse`.
pub fn files(reply: &[u8]) -> Result<Vec<FileEntry>, Fault> {
    let text = String::from_utf8_lossy(reply);
    let entry = |file: File| FileEntry {
        name: file.path.rsplit('/').next().unwrap_or_default().to_owned(),
        is_folder: file.mode.starts_with('d'),
        bytes: file.size.0 as u64,
        changed: Number::time(file.mtime),
    };
    Ok(parse::<Vec<File>>(&text)?.into_iter().map(entry).collect())
}

/// Of `/files/read`.
pub fn piece(reply: &[u8]) -> Result<Piece, Fault> {
    serde_json::from_slice(reply).map_err(|_| Fault::NotJson)
}
