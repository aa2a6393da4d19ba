use super::books::Books;
use super::stock::Stock;
use super::supply::{Supply, Terms};
use crate::cluster::{AgentSet, Cluster};
use crate::constraints::Evaluator;
use crate::memo::Memo;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// A cluster, with the work that its verdicts share. That is done on first use. Cheap to clone.
#[derive(Clone)]
pub struct Analysis(Arc<Shared>);

struct Shared {
    cluster: Cluster,
    evaluator: Evaluator,
    stock: OnceLock<Stock>,
    books: OnceLock<Books>,
    selections: Memo<&'static str, AgentSet>,
    supplies: Memo<Terms, Supply>,
}

impl Analysis {
    pub fn new(cluster: Cluster) -> Self {
        Self(Arc::new(Shared {
            cluster,
            evaluator: Evaluator::default(),
            stock: OnceLock::new(),
            books: OnceLock::new(),
            selections: Memo::default(),
            supplies: Memo::default(),
        }))
    }

    pub fn evaluator(&self) -> &Evaluator {
        &self.0.evaluator
    }

    /// Frees what was kept for requests that will not be asked again soon.
    pub(crate) fn forget(&self) {
        self.0.evaluator.forget();
        self.0.supplies.clear();
    }

    pub fn everyone(&self) -> Range<usize> {
        0..self.agents.len()
    }

    pub(crate) fn stock(&self) -> &Stock {
        self.0.stock.get_or_init(|| Stock::new(self))
    }

    pub(crate) fn books(&self) -> &Books {
        self.0.books.get_or_init(|| Books::new(self))
    }

    pub(super) fn selections(&self) -> &Memo<&'static str, AgentSet> {
        &self.0.selections
    }

    pub(super) fn supplies(&self) -> &Memo<Terms, Supply> {
        &self.0.supplies
    }
}

impl Deref for Analysis {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.0.cluster
    }
}
