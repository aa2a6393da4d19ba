//! What an agent says of its files and its executors. Only the fields declared here are read: an executor's name, for
//! one, holds the start of its command.

use crate::fault::Fault;
use crate::wire::json::{Number, Raw, Str, parse, parse_each};
use model::cluster::{Milli, to_milli};
use model::tasks::ExecutorRun;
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
    /// Only cgroups tell this.
    mem_total_bytes: Option<Number>,
    cpus_nr_periods: Option<Number>,
    cpus_nr_throttled: Option<Number>,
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
            periods: figures.cpus_nr_periods.zip(figures.cpus_nr_throttled).map(|(all, held)| (all.0, held.0)),
            covers_pods: figures.mem_total_bytes.is_some(),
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

/// Of an agent's `/state`, or a level of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Level {
    id: String,
    completed_frameworks: Vec<Level>,
    frameworks: Vec<Level>,
    completed_executors: Vec<Level>,
    executors: Vec<Level>,
    container: Option<String>,
    directory: Option<String>,
}

/// Of `/state`.
pub fn folder_of(run: &ExecutorRun, reply: &[u8]) -> Result<Option<String>, Fault> {
    let state: Level = parse(&String::from_utf8_lossy(reply))?;
    let frameworks =
        state.completed_frameworks.into_iter().chain(state.frameworks).filter(|one| one.id == run.framework);
    let mut executors = frameworks.flat_map(|one| one.completed_executors.into_iter().chain(one.executors));
    let found =
        executors.rfind(|one| one.id == run.executor && (run.container.is_none() || one.container == run.container));
    Ok(found.and_then(|executor| executor.directory))
}
