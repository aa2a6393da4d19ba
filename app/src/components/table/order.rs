//! Which rows and columns are shown, and in what order.

use super::{Column, Spec, Style};
use itertools::Itertools;
use model::order::Ordered;
use model::search::Needle;
use model::words::natural_key;
use std::sync::Arc;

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

    pub(super) fn order(&self) -> Vec<usize> {
        let mut order = match self.sorting() {
            Some((column, descending)) => self.remember("sort", || self.sorted(column, descending)).to_vec(),
            None => (0..self.length).collect(),
        };
        let needles = Needle::words(self.setting("q"));
        if self.own_filter.is_none() && !needles.is_empty() {
            let lines = self.remember("columns", || self.lines());
            order.retain(|&row| needles.iter().all(|needle| needle.is_in(&lines[row])));
        }
        order
    }

    /// A result holds while the route changes only in how tables are arranged, apart from our own `setting`.
    fn remember<T: Send + Sync + 'static>(&self, setting: &str, compute: impl FnOnce() -> T) -> Arc<T> {
        let arranges = |key: &str| ["q", "sort", "columns"].contains(&key.rsplit('-').next().unwrap_or(key));
        let mut route = self.ui.here();
        route.query.retain(|(key, _)| !arranges(key) || (self.own_filter.is_some() && *key == self.key("q")));
        let inputs = format!("{} {} {} {}", self.length, self.inputs, self.setting(setting), route.address());
        self.ui.loaded.remember(&self.key(setting), &inputs, compute)
    }

    /// Cells without a number go last either way.
    fn sorted(&self, column: usize, descending: bool) -> Vec<usize> {
        let key = |row| {
            let cell = (self.columns[column].cell)(&self.ui, row);
            (cell.number, if cell.number.is_some() { Vec::new() } else { natural_key(&cell.text) })
        };
        let keys = (0..self.length).map(key).collect_vec();
        let by_key = |&a: &usize, &b: &usize| {
            let ((a, a_text), (b, b_text)) = (&keys[a], &keys[b]);
            let rising = a.unwrap_or(0.0).total_cmp(&b.unwrap_or(0.0)).then_with(|| a_text.cmp(b_text));
            a.is_none().cmp(&b.is_none()).then(if descending { rising.reverse() } else { rising })
        };
        (0..self.length).ordered_by(by_key).collect()
    }

    /// The words that each row shows.
    fn lines(&self) -> Vec<String> {
        let columns = self.shown_columns().into_iter().map(|index| &self.columns[index]);
        let columns = columns.filter(|column| !column.is_slow && matches!(column.style, Style::Text | Style::Name));
        let columns = columns.collect_vec();
        (0..self.length).map(|row| columns.iter().map(|column| (column.cell)(&self.ui, row).text).join("\n")).collect()
    }
}

impl Column {
    pub(super) fn is_sortable(&self) -> bool {
        !self.is_slow && self.style != Style::Picture
    }
}
