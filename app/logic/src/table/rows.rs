//! Which rows and columns of a table are shown, and in what order.

use super::arrangement::{Arrangement, Sort};
use super::column::{Column, Style};
use super::contents::{Lines, Table};
use itertools::Itertools;
use model::cluster::Quantities;
use model::order::{natural_key, paced_places};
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
        let (mut keys, reading) = (Vec::with_capacity(self.length), pace.stage(0.0..0.4));
        for row in 0..self.length {
            let cell = self.cell(column, row);
            keys.push((cell.number, if cell.number.is_some() { Vec::new() } else { natural_key(&cell.text) }));
            reading.light_step(row, self.length).await;
        }
        let by_key = |a: usize, b: usize| {
            let ((a, a_text), (b, b_text)) = (&keys[a], &keys[b]);
            let rising = a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)).then_with(|| a_text.cmp(b_text));
            a.is_none().cmp(&b.is_none()).then(if sort.is_descending { rising.reverse() } else { rising })
        };
        let order = Arc::new(paced_places(self.length, &by_key, &pace.stage(0.4..1.0)).await);
        *lock(&self.last_sort) = Some((sort.clone(), order.clone()));
        order
    }

    /// The rows that show every word, in any column that is on.
    async fn matching(&self, rows: &[usize], columns: &[usize], needles: &[Needle], pace: &Pace) -> Vec<usize> {
        let columns =
            columns.iter().copied().filter(|&index| self.columns[index].style != Style::Picture).collect_vec();
        let is_slow = columns.iter().any(|&index| self.columns[index].is_slow);
        let mut found = Vec::new();
        for (done, &row) in rows.iter().enumerate() {
            if self.shows(row, &columns, needles) {
                found.push(row);
            }
            if is_slow { pace.step(done, rows.len()).await } else { pace.light_step(done, rows.len()).await }
        }
        found
    }

    fn shows(&self, row: usize, columns: &[usize], needles: &[Needle]) -> bool {
        let mut lines = lock(&self.lines);
        if lines.columns != columns {
            *lines = Lines { columns: columns.to_vec(), of_rows: vec![None; self.length] };
        }
        let line = lines.of_rows[row].get_or_insert_with(|| {
            columns
                .iter()
                .map(|&column| self.cell(column, row).searchable(&self.snapshot))
                .collect_vec()
                .join("\n")
                .into()
        });
        needles.iter().all(|needle| needle.is_in(line))
    }

    async fn total(&self, rows: &[usize], pace: &Pace) -> Option<String> {
        let (amounts, mut total) = (self.amounts.as_ref()?, Quantities::default());
        for (done, &row) in rows.iter().enumerate() {
            total += &amounts(&self.snapshot, row);
            pace.light_step(done, rows.len()).await;
        }
        Some(self.snapshot.cluster.say_all(&total))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
