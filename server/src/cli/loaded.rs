//! One read for a command, which works out no more of it than its query asks for.

use super::args::Report;
use super::terminal::print_json;
use crate::needs::Needs;
use ingest::decode::Decoded;
use model::cluster::{Clocks, Timestamp, Workload};
use model::flow::Flow;
use model::gates::Analysis;
use model::snapshot::{Snapshot, Watch};
use queries::commands::Read;
use std::cell::{OnceCell, RefCell};

pub struct Loaded {
    cluster: Analysis,
    workload: Workload,
    pub clocks: Clocks,
    /// What earlier reads had shown, if this one was recorded.
    watch: RefCell<Option<Watch>>,
    flow: OnceCell<Flow>,
    snapshot: OnceCell<Snapshot>,
}

impl Loaded {
    pub fn new(Decoded { mut cluster, mut workload, clocks, mut watch, .. }: Decoded) -> Self {
        if let Some(watch) = &mut watch {
            watch.recall(&mut cluster, &mut workload, clocks);
        }
        Self {
            cluster: Analysis::new(cluster),
            workload,
            clocks,
            watch: watch.into(),
            flow: OnceCell::new(),
            snapshot: OnceCell::new(),
        }
    }
}

impl Read for Loaded {
    fn cluster(&self) -> &Analysis {
        &self.cluster
    }

    fn workload(&self) -> &Workload {
        &self.workload
    }

    fn flow(&self) -> &Flow {
        self.flow.get_or_init(|| {
            Flow::of(&self.cluster, self.clocks, self.watch.borrow_mut().as_mut().map(|watch| &mut watch.offers))
        })
    }

    fn snapshot(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| {
            Snapshot::of(self.cluster.clone(), &self.workload, self.clocks, self.watch.borrow_mut().as_mut())
        })
    }

    fn time(&self) -> Option<Timestamp> {
        self.clocks.read_at
    }
}

impl<Q: Needs> Report<Q> {
    pub fn load(&self) -> anyhow::Result<Loaded> {
        self.input.load(self.query.need()).map(Loaded::new)
    }

    /// As JSON if that was asked for, and otherwise with `print`.
    pub fn show(&self, read: &Loaded, print: impl FnOnce(Q::Answer) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let answer = self.query.answer(read)?;
        if self.json { print_json(&answer) } else { print(answer) }
    }
}
