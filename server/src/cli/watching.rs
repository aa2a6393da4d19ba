//! Reading a live master more than once, for what only time can show.

use super::args::Input;
use super::terminal::{note, read, remarks};
use crate::feed::{Prepared, Watcher};
use crate::marathon::Marathons;
use crate::mesos::{Connection, Login, Need, Reading};
use crate::options::MasterOptions;
use crate::source::Source;
use anyhow::Context;
use ingest::decode::Decoded;
use model::flow::OfferLog;
use model::snapshot::Watch;
use std::sync::Arc;

use model::words::duration;
use std::time::Duration;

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
        let new = remarks(&reading, &decoded.cluster).into_iter().filter(|remark| !self.remarks.contains(remark));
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
}

/// Reads and follows a live master as the server does. Only the first read and the last must succeed.
pub fn watch(input: &Input, need: Need, length: Duration) -> anyhow::Result<Arc<Prepared>> {
    let (source, options) = (input.source()?, &input.master);
    let masters = source
        .masters()
        .with_context(|| format!("--watch needs a live master, and {} is a single snapshot", source.name()))?;
    let need = need.given(!options.marathon.is_empty());
    let of_marathons = MasterOptions {
        marathon: if need.reads_marathon() { options.marathon.clone() } else { Vec::new() },
        ..options.clone()
    };
    let memory = Watch { offers: OfferLog::for_watch_of(length.as_millis() as i64), ..Watch::default() };
    let runtime = tokio::runtime::Runtime::new()?;
    let watched = runtime.block_on(async {
        let marathons = Marathons::new(&of_marathons, Some(masters), Duration::ZERO)?.waited_for();
        let watcher =
            Watcher::new(Connection::new(masters.clone(), options)?, marathons, Login::from_options(options)?, memory);
        let read = async |known: &[String]| {
            let prepared = watcher.read().await?;
            need.check(&prepared.reading)?;
            need.check_marathon(&prepared.snapshot.cluster)?;
            let said = remarks(&prepared.reading, &prepared.snapshot.cluster);
            said.iter().filter(|remark| !known.contains(remark)).for_each(|remark| note(remark));
            anyhow::Ok((prepared, said))
        };
        let (_, said) = read(&[]).await?;
        note(&format!("Watching the master for {}.", duration(length.as_millis() as i64)));
        watcher.watch(length, |error| note(&format!("A read failed, and watching goes on: {error}"))).await;
        Ok(read(&said).await?.0)
    });
    runtime.shutdown_background();
    watched
}
