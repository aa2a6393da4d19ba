use super::cell::Cell;
use super::column::Shortcut;
use super::column::{CellOf, Column, Style, resource_id, title_with_unit};
use super::contents::{ByIndex, Table};
use model::cluster::{AgentId, CPUS, DISK, MEM, Milli, NameId, Quantities};
use model::snapshot::Snapshot;
use queries::routing::slug;
use std::sync::{Arc, Mutex, OnceLock};

/// Adds columns one by one. Each takes an id, which must never change, a title, and a width in rem.
pub struct TableBuilder<R> {
    rows: Arc<Vec<R>>,
    table: Table,
}

/// Works something out for one row.
pub trait OfRow<R, T>: Fn(&Snapshot, &R) -> T + Send + Sync + 'static {}

impl<R, T, F: Fn(&Snapshot, &R) -> T + Send + Sync + 'static> OfRow<R, T> for F {}

impl Table {
    /// `key` names a row by Mesos's ids, so that it stays the same row from one snapshot to the next.
    pub fn of<R: Send + Sync + 'static>(
        snapshot: &Snapshot,
        rows: impl Into<Arc<Vec<R>>>,
        key: impl OfRow<R, String>,
    ) -> TableBuilder<R> {
        let rows = rows.into();
        let table = Self {
            snapshot: snapshot.clone(),
            length: rows.len(),
            columns: Vec::new(),
            key: by_index(&rows, key),
            hosts: None,
            amounts: None,
            when_empty: "None.".to_owned(),
            last_sort: Mutex::default(),
            whole_total: OnceLock::new(),
            lines: Mutex::default(),
        };
        TableBuilder { rows, table }
    }

    fn add(&mut self, style: Style, id: &str, title: &str, width: u8, cell: CellOf) {
        // Custom resources can have any names, such as `a-b` beside `a.b`.
        let mut id = slug(id);
        while id.is_empty() || self.columns.iter().any(|column| column.id == id) {
            id.push('0');
        }
        self.columns.push(Column {
            id,
            title: title.to_owned(),
            file_title: title.to_owned(),
            width,
            style,
            cell,
            shortcut: None,
            is_optional: false,
            is_slow: false,
            is_on_screen: true,
            is_in_file: style != Style::Picture,
            is_on_phones: true,
        });
    }
}

fn by_index<R: Send + Sync + 'static, T>(rows: &Arc<Vec<R>>, of_row: impl OfRow<R, T>) -> ByIndex<T> {
    let rows = rows.clone();
    Box::new(move |snapshot, index| of_row(snapshot, &rows[index]))
}

impl<R: Send + Sync + 'static> TableBuilder<R> {
    fn add(mut self, style: Style, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.table.add(style, id, title, width, by_index(&self.rows, cell));
        self
    }

    pub fn text(self, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Text, id, title, width, cell)
    }

    pub fn remark(self, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Remark, id, title, width, cell)
    }

    pub fn name(self, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Name, id, title, width, cell)
    }

    pub fn number(self, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Number, id, title, width, cell)
    }

    pub fn mark(self, id: &str, title: &str, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Mark, id, title, 3 + title.len() as u8 / 3, cell)
    }

    pub fn picture(self, id: &str, title: &str, width: u8, cell: impl OfRow<R, Cell>) -> Self {
        self.add(Style::Picture, id, title, width, cell)
    }

    /// A column for one resource. `aspect`, such as "idle", follows its name in the title and in the id.
    pub fn resource(self, name: NameId, aspect: &str, cell: impl OfRow<R, Cell>) -> Self {
        let cluster = &self.table.snapshot.cluster;
        let id = format!("{} {aspect}", resource_id(cluster, name));
        let title = format!("{} {aspect}", cluster.title_of(name)).trim_end().to_owned();
        let least = match name {
            MEM | DISK => 6,
            CPUS => 5,
            _ => 4,
        };
        let width = (2 + title.len().min(24) as u8 * 2 / 5).max(least);
        self.number(&id, &title, width, cell).last(|column| column.file_title = title_with_unit(&title, name))
    }

    /// One column for each resource. `None` is unknown.
    pub fn amounts(
        mut self,
        names: &[NameId],
        amount: impl Fn(&Snapshot, &R, NameId) -> Option<Milli> + Clone + Send + Sync + 'static,
    ) -> Self {
        for &name in names {
            let (shown, number) = (amount.clone(), amount.clone());
            self = self
                .resource(name, "", move |snapshot, row| Cell::amount(name, shown(snapshot, row, name)))
                .same_for(move |snapshot, row| number(snapshot, row, name).unwrap_or(-1));
        }
        self
    }

    /// The last column words several amounts. In a CSV file, a column of numbers for each resource takes its place.
    pub fn filed_by_resource(
        mut self,
        aspect: &str,
        cell: impl Fn(&Snapshot, &R, NameId) -> Cell + Clone + Send + Sync + 'static,
    ) -> Self {
        self = self.last(|column| column.is_in_file = false);
        for name in self.table.snapshot.resource_names() {
            let cell = cell.clone();
            self = self.resource(name, aspect, move |snapshot, row| cell(snapshot, row, name)).only_in_file();
        }
        self
    }

    fn last(mut self, change: impl FnOnce(&mut Column)) -> Self {
        if let Some(column) = self.table.columns.last_mut() {
            change(column);
        }
        self
    }

    /// For a long table: the last column's cells say just this.
    pub fn worded(self, words: impl Fn(&R, &mut dyn FnMut(&str)) + Send + Sync + 'static) -> Self {
        let rows = self.rows.clone();
        self.last(|column| {
            column.shortcut = Some(Shortcut::Words(Box::new(move |index, take| words(&rows[index], take))))
        })
    }

    /// For a long table: in the last column, rows with the same number have the same cell.
    pub fn same_for(self, number: impl OfRow<R, i64>) -> Self {
        let number = by_index(&self.rows, number);
        self.last(|column| column.shortcut = Some(Shortcut::SameFor(number)))
    }

    /// The last column is off until it is chosen.
    pub fn optional(self) -> Self {
        self.last(|column| column.is_optional = true)
    }

    pub fn slow(self) -> Self {
        self.last(|column| column.is_slow = true)
    }

    pub fn only_in_file(self) -> Self {
        self.last(|column| column.is_on_screen = false)
    }

    pub fn not_in_file(self) -> Self {
        self.last(|column| column.is_in_file = false)
    }

    pub fn not_on_phones(self) -> Self {
        self.last(|column| column.is_on_phones = false)
    }

    /// Takes the last column out again, unless the condition holds.
    pub fn only_if(mut self, condition: bool) -> Self {
        self.table.columns.pop_if(|_| !condition);
        self
    }

    pub fn hosts(mut self, agents: impl OfRow<R, Vec<AgentId>>) -> Self {
        self.table.hosts = Some(by_index(&self.rows, agents));
        self
    }

    /// The rows that the filter lets through are added up.
    pub fn totalling(mut self, amounts: impl OfRow<R, Quantities>) -> Self {
        self.table.amounts = Some(by_index(&self.rows, amounts));
        self
    }

    pub fn when_empty(mut self, text: impl Into<String>) -> Self {
        self.table.when_empty = text.into();
        self
    }

    pub fn build(self) -> Table {
        self.table
    }
}
