use super::arrangement::Sort;
use super::cell::Cell;
use super::column::Column;
use model::cluster::{AgentId, Quantities};
use model::snapshot::Snapshot;
use std::sync::{Arc, Mutex, OnceLock};

pub(super) type ByIndex<T> = Box<dyn Fn(&Snapshot, usize) -> T + Send + Sync>;

/// Rows and columns, with the snapshot that they are of. The rows' type is hidden, so that the rest is compiled once.
pub struct Table {
    pub(super) snapshot: Snapshot,
    pub length: usize,
    pub(super) columns: Vec<Column>,
    pub(super) key: ByIndex<String>,
    pub(super) hosts: Option<ByIndex<Vec<AgentId>>>,
    pub(super) amounts: Option<ByIndex<Quantities>>,
    pub when_empty: String,
    pub(super) last_sort: Mutex<Option<(Sort, Arc<Vec<usize>>)>>,
    pub(super) lines: Mutex<Lines>,
    pub(super) whole_total: OnceLock<String>,
}

/// The words that each row shows in some columns. A search that is given up leaves those that it has made.
#[derive(Default)]
pub(super) struct Lines {
    pub columns: Vec<usize>,
    pub of_rows: Vec<Option<Box<str>>>,
}

impl Table {
    pub(super) fn cell(&self, column: usize, row: usize) -> Cell {
        (self.columns[column].cell)(&self.snapshot, row)
    }

    pub fn has_hosts(&self) -> bool {
        self.hosts.is_some()
    }
}
