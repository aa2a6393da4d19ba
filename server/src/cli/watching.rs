//! Reading a live master more than once, for what only time can show.

use super::args::Input;
use super::terminal::{note, read, remarks};
use crate::mesos::rest_after;
use crate::mesos::{Need, Reading};
use crate::source::Source;
use anyhow::ensure;
use ingest::decode::Decoded;

use model::words::duration;
use std::time::{Duration, Instant};

/// The least time between two reads.
pub const PAUSE: Duration = Duration::from_secs(5);

pub struct Reads<'a> {
    input: &'a Input,
    source: Source,
    need: Need,
    last: Option<Reading>,
    /// Those that have been printed.
    remarks: Vec<String>,
}

impl<'a> Reads<'a> {
    pub fn new(input: &'a Input, need: Need) -> anyhow::Result<Self> {
        Ok(Self { input, source: input.source()?, need, last: None, remarks: Vec::new() })
    }

    pub fn are_live(&self) -> bool {
        matches!(self.source, Source::Masters(_))
    }

    pub fn next(&mut self) -> anyhow::Result<Decoded> {
        let (reading, decoded) = read(&self.source, &self.input.master, self.need, self.last.as_ref())?;
        let new = remarks(&reading, &decoded).into_iter().filter(|remark| !self.remarks.contains(remark));
        for remark in new.collect::<Vec<_>>() {
            note(&remark);
            self.remarks.push(remark);
        }
        self.last = self.are_live().then_some(reading);
        Ok(decoded)
    }

    /// A read with the metrics, however lately they were read.
    pub fn last(&mut self) -> anyhow::Result<Decoded> {
        self.last.iter_mut().for_each(Reading::forget_metrics);
        self.next()
    }

    /// Hands each read to `judge`, and returns what it made of the last. Only the first and the last must succeed.
    pub fn watch<T>(&mut self, length: Duration, mut judge: impl FnMut(Decoded) -> T) -> anyhow::Result<T> {
        ensure!(self.are_live(), "--watch needs a live master, and {} is a single snapshot", self.source.name());
        let mut began = Instant::now();
        judge(self.next()?);
        note(&format!("Watching the master for {}.", duration(length.as_millis() as i64)));
        let end = Instant::now() + length;
        loop {
            let pause = PAUSE.max(rest_after(began.elapsed()));
            let left = end.saturating_duration_since(Instant::now());
            if left <= pause {
                std::thread::sleep(left);
                return self.last().map(judge);
            }
            std::thread::sleep(pause);
            began = Instant::now();
            match self.next() {
                Ok(decoded) => drop(judge(decoded)),
                Err(error) => {
                    note(&format!("A read failed, and watching goes on: {error:#}"));
                    began = Instant::now();
                }
            }
        }
    }
}
