//! Which rows and columns of a table are shown, and in what order.

use super::arrangement::{Arrangement, Sort};
use super::column::Shortcut;
use super::column::{Column, Style};
use super::contents::{Lines, Table};
use super::sort_keys::SortKeys;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::Quantities;
use model::order::paced_places;
use model::pace::Pace;
use model::search::Needle;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub struct Rows {
    pub table: Arc<Table>,
    pub arrangement: Arrangement,
    pub(super) order: Arc<Vec<usize>>,
    /// The columns that are on.
    pub(super) columns: Vec<usize>,
    /// Such as "0.5 CPU and 1 GiB memory", of these rows alone.
    pub total: Option<String>,
}

impl Rows {
    pub async fn arrange(table: Arc<Table>, arrangement: Arrangement, pace: &Pace) -> Self {
        let columns = table.columns_shown(&arrangement);
        let mut order = table.sorted(arrangement.sort.as_ref(), &pace.stage(0.0..0.45)).await;
        let needles = Needle::words(&arrangement.filter);
        if !needles.is_empty() {
            order = Arc::new(table.matching(&order, &columns, &needles, &pace.stage(0.45..0.9)).await);
        }
        let total = table.total(&order, &pace.stage(0.9..1.0)).await;
        Self { table, arrangement, order, columns, total }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// One on each line.
    pub fn hostnames(&self) -> String {
        let snapshot = &self.table.snapshot;
        let agents = self.table.hosts.iter().flat_map(|hosts| self.order.iter().flat_map(|&row| hosts(snapshot, row)));
        // A name with a line break in it must not become two.
        agents.unique().map(|agent| snapshot.cluster.hostname(agent).replace(char::is_control, "?") + "\n").collect()
    }
}

impl Table {
    pub(super) fn columns_shown(&self, arrangement: &Arrangement) -> Vec<usize> {
        let is_on =
            |column: &Column| column.is_on_screen && column.is_optional == arrangement.toggled.contains(&column.id);
        (0..self.columns.len()).filter(|&index| index == 0 || is_on(&self.columns[index])).collect()
    }

    /// Cells without a number go last either way.
    async fn sorted(&self, sort: Option<&Sort>, pace: &Pace) -> Arc<Vec<usize>> {
        let is_it = |column: &Column| column.is_sortable() && sort.is_some_and(|sort| sort.column == column.id);
        let (Some(sort), Some(column)) = (sort, self.columns.iter().position(is_it)) else {
            return Arc::new((0..self.length).collect());
        };
        if let Some((_, order)) = lock(&self.last_sort).as_ref().filter(|(last, _)| last == sort) {
            return order.clone();
        }
        let keys = SortKeys::of(self, column, &pace.stage(0.0..0.4)).await;
        let word = |row, depth| keys.word(row, depth, sort.is_descending);
        let order = Arc::new(paced_places(self.length, &word, &pace.stage(0.4..1.0)).await);
        *lock(&self.last_sort) = Some((sort.clone(), order.clone()));
        order
    }

    /// The rows that show every word, in any column that is on.
    async fn matching(&self, rows: &[usize], columns: &[usize], needles: &[Needle], pace: &Pace) -> Vec<usize> {
        let searched = columns.iter().copied().filter(|&index| self.columns[index].style != Style::Picture);
        let (quick, plain): (Vec<_>, Vec<_>) = searched.partition(|&index| self.columns[index].shortcut.is_some());
        let (is_slow, mut found) = (plain.iter().any(|&index| self.columns[index].is_slow), rows.to_vec());
        for (place, needle) in needles.iter().enumerate() {
            let pace = pace.stage(place as f64 / needles.len() as f64..(place + 1) as f64 / needles.len() as f64);
            let (rows, mut known) = (std::mem::take(&mut found), vec![HashMap::default(); quick.len()]);
            for (done, &row) in rows.iter().enumerate() {
                let is_in_quick =
                    quick.iter().zip(&mut known).any(|(&column, known)| self.shortcut_has(column, row, needle, known));
                if is_in_quick || (!plain.is_empty() && self.line_has(&plain, row, needle)) {
                    found.push(row);
                }
                if is_slow { pace.step(done, rows.len()).await } else { pace.light_step(done, rows.len()).await }
            }
        }
        found
    }

    fn shortcut_has(&self, column: usize, row: usize, needle: &Needle, known: &mut HashMap<i64, bool>) -> bool {
        let mut has = false;
        match &self.columns[column].shortcut {
            Some(Shortcut::Words(words)) => words(row, &mut |text| has = needle.is_in(text)),
            Some(Shortcut::SameFor(number)) => {
                let look = || needle.is_in(&self.cell(column, row).searchable(&self.snapshot));
                has = *known.entry(number(&self.snapshot, row)).or_insert_with(look);
            }
            None => {}
        }
        has
    }

    fn line_has(&self, columns: &[usize], row: usize, needle: &Needle) -> bool {
        let mut lines = lock(&self.lines);
        if lines.columns != columns {
            *lines = Lines { columns: columns.to_vec(), of_rows: vec![None; self.length] };
        }
        let words =
            || columns.iter().map(|&column| self.cell(column, row).searchable(&self.snapshot)).join("\n").into();
        needle.is_in(lines.of_rows[row].get_or_insert_with(words))
    }

    async fn total(&self, rows: &[usize], pace: &Pace) -> Option<String> {
        let (amounts, mut total) = (self.amounts.as_ref()?, Quantities::default());
        let is_whole = rows.len() == self.length;
        if let Some(known) = self.whole_total.get().filter(|_| is_whole) {
            return Some(known.clone());
        }
        for (done, &row) in rows.iter().enumerate() {
            total += &amounts(&self.snapshot, row);
            pace.light_step(done, rows.len()).await;
        }
        let total = self.snapshot.cluster.say_all(&total);
        Some(if is_whole { self.whole_total.get_or_init(|| total).clone() } else { total })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
