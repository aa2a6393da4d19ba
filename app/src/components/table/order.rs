//! Which rows and columns are shown, and in what order.

use super::{Column, Spec, Style};
use crate::ui::Ui;
use itertools::Itertools;
use model::order::paced_places;
use model::pace::Pace;
use model::search::Needle;
use model::words::natural_key;
use std::sync::Arc;

const ARRANGING: [&str; 3] = ["q", "sort", "columns"];

impl Spec {
    /// The column, and whether it runs from high to low.
    pub(super) fn sorting(&self) -> Option<(usize, bool)> {
        let sort = self.setting("sort");
        let title = sort.strip_prefix('-').unwrap_or(sort);
        let column = self.columns.iter().position(|column| column.is_sortable() && column.title == title)?;
        Some((column, sort != title))
    }

    pub(super) fn shown_columns(&self) -> Vec<usize> {
        let toggled = self.setting("columns").split(',').collect_vec();
        let is_on =
            |(index, column): &(usize, &Column)| *index == 0 || column.is_optional == toggled.contains(&&*column.title);
        self.columns.iter().enumerate().filter(is_on).map(|(index, _)| index).collect()
    }

    /// `None` while a long table is being sorted or searched.
    pub(super) fn order(self: &Arc<Self>) -> Option<Arc<Vec<usize>>> {
        let (for_sort, for_lines) = (self.clone(), self.clone());
        let sorted = match self.sorting() {
            Some(by) => self.gradually(&["sort"], "Sorting", async move |_, pace| for_sort.sorted(by, pace).await)?,
            None => Arc::new((0..self.length).collect()),
        };
        let needles = Needle::words(self.setting("q"));
        if self.own_filter.is_some() || needles.is_empty() {
            return Some(sorted);
        }
        let lines = self.gradually(&["columns"], "Searching", async move |_, pace| for_lines.lines(pace).await)?;
        self.gradually(&ARRANGING, "Searching", async move |_, pace| {
            let mut found = Vec::new();
            for (done, &row) in sorted.iter().enumerate() {
                found.extend(needles.iter().all(|needle| needle.is_in(&lines[row])).then_some(row));
                pace.light_step(done, sorted.len()).await;
            }
            found
        })
    }

    /// A result holds while the route changes only in how tables are arranged, apart from our own `settings`.
    fn gradually<T: Send + Sync + 'static>(
        &self,
        settings: &[&str],
        doing: &'static str,
        work: impl AsyncFnOnce(&Ui, &Pace) -> T + 'static,
    ) -> Option<Arc<T>> {
        let arranges = |key: &str| ARRANGING.contains(&key.rsplit('-').next().unwrap_or(key));
        let is_ours =
            |key: &str| settings.iter().chain(self.own_filter.map(|_| &"q")).any(|setting| key == self.key(setting));
        let mut route = self.ui.here();
        route.query.retain(|(key, _)| !arranges(key) || is_ours(key));
        let inputs = format!("{} {} {}", self.length, self.inputs, route.address());
        self.ui.gradually(&self.key(&settings.join(" ")), &inputs, doing, work)
    }

    /// Cells without a number go last either way.
    async fn sorted(&self, (column, descending): (usize, bool), pace: &Pace) -> Vec<usize> {
        let key = |row| {
            let cell = (self.columns[column].cell)(&self.ui, row);
            (cell.number, if cell.number.is_some() { Vec::new() } else { natural_key(&cell.text) })
        };
        let keys = self.for_each_row(key, &pace.stage(0.0..0.4)).await;
        let by_key = |a: usize, b: usize| {
            let ((a, a_text), (b, b_text)) = (&keys[a], &keys[b]);
            let rising = a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)).then_with(|| a_text.cmp(b_text));
            a.is_none().cmp(&b.is_none()).then(if descending { rising.reverse() } else { rising })
        };
        paced_places(self.length, &by_key, &pace.stage(0.4..1.0)).await
    }

    /// The words that each row shows.
    async fn lines(&self, pace: &Pace) -> Vec<Box<str>> {
        let columns = self.shown_columns().into_iter().map(|index| &self.columns[index]);
        let columns = columns.filter(|column| !column.is_slow && matches!(column.style, Style::Text | Style::Name));
        let columns = columns.collect_vec();
        let line = |row| columns.iter().map(|column| (column.cell)(&self.ui, row).text).collect_vec().join("\n").into();
        self.for_each_row(line, pace).await
    }

    async fn for_each_row<T>(&self, make: impl Fn(usize) -> T, pace: &Pace) -> Vec<T> {
        let mut made = Vec::with_capacity(self.length);
        for row in 0..self.length {
            made.push(make(row));
            pace.light_step(row, self.length).await;
        }
        made
    }
}

impl Column {
    pub(super) fn is_sortable(&self) -> bool {
        !self.is_slow && self.style != Style::Picture
    }
}
