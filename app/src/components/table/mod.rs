//! The one table. It filters, sorts, picks columns and exports through the route, and draws only the rows in view.

mod body;
mod cell;
mod order;
mod tools;

pub use cell::Cell;

use super::kept::Kept;
use super::layout::{card, empty};
use super::prose::maybe;
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{AgentId, CPUS, DISK, MEM, Milli, NameId};
use std::sync::Arc;

pub struct Table<R> {
    rows: Arc<Vec<R>>,
    spec: Spec,
}

/// A table without the type of its rows, so that the rest is compiled once.
struct Spec {
    ui: Ui,
    label: String,
    /// Starts its keys in the route. Empty for a page's main table.
    prefix: &'static str,
    length: usize,
    columns: Vec<Column>,
    hosts: Option<Box<dyn Fn(usize) -> Vec<AgentId> + Send + Sync>>,
    /// The page applies the filter itself. This is the field's hint.
    own_filter: Option<&'static str>,
    when_empty: String,
    /// What the rows follow from, beyond the snapshot and the route.
    inputs: String,
}

type CellOf = Box<dyn Fn(&Ui, usize) -> Cell + Send + Sync>;

struct Column {
    title: String,
    /// In rem, where rows are windowed.
    width: u8,
    cell: CellOf,
    style: Style,
    is_optional: bool,
    /// Too costly to work out for every row, except for a CSV file.
    is_slow: bool,
    /// Follows the title in a CSV file.
    unit: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Text,
    /// Never wrapped.
    Name,
    /// Exported as a bare number.
    Number,
    Mark,
    /// Left out of a CSV file.
    Picture,
}

impl<R: Send + Sync + 'static> Table<R> {
    pub fn new(ui: &Ui, label: impl Into<String>, prefix: &'static str, rows: impl Into<Arc<Vec<R>>>) -> Self {
        let rows = rows.into();
        let spec = Spec {
            ui: ui.clone(),
            label: label.into(),
            prefix,
            length: rows.len(),
            columns: Vec::new(),
            hosts: None,
            own_filter: None,
            when_empty: "None.".to_owned(),
            inputs: String::new(),
        };
        Self { rows, spec }
    }

    fn add(
        mut self,
        style: Style,
        title: &str,
        width: u8,
        cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static,
    ) -> Self {
        let rows = self.rows.clone();
        self.spec.add(style, title, width, Box::new(move |ui, index| cell(ui, &rows[index])));
        self
    }

    pub fn text(self, title: &str, width: u8, cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static) -> Self {
        self.add(Style::Text, title, width, cell)
    }

    pub fn name(self, title: &str, width: u8, cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static) -> Self {
        self.add(Style::Name, title, width, cell)
    }

    pub fn number(self, title: &str, width: u8, cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static) -> Self {
        self.add(Style::Number, title, width, cell)
    }

    pub fn mark(self, title: &str, cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static) -> Self {
        self.add(Style::Mark, title, 3 + title.len() as u8 / 3, cell)
    }

    pub fn picture(self, title: &str, width: u8, cell: impl Fn(&Ui, &R) -> Cell + Send + Sync + 'static) -> Self {
        self.add(Style::Picture, title, width, cell)
    }

    /// One column for each resource. `None` is unknown.
    pub fn amounts(
        mut self,
        names: &[NameId],
        amount: impl Fn(&Ui, &R, NameId) -> Option<Milli> + Clone + Send + Sync + 'static,
    ) -> Self {
        for &name in names {
            let (title, amount) = (self.spec.ui.title_of(name).to_owned(), amount.clone());
            self = self
                .number(
                    &title,
                    if [CPUS, MEM, DISK].contains(&name) { 6 } else { 4 + title.len().min(20) as u8 / 3 },
                    move |ui, row| Cell::amount(name, amount(ui, row, name)),
                )
                .in_units_of(name);
        }
        self
    }

    fn last(mut self, change: impl FnOnce(&mut Column)) -> Self {
        self.spec.columns.last_mut().map(change);
        self
    }

    pub fn in_units_of(self, name: NameId) -> Self {
        self.last(|column| column.unit = if name == MEM || name == DISK { " (MB)" } else { "" })
    }

    /// The last column is off until it is chosen.
    pub fn optional(self) -> Self {
        self.last(|column| column.is_optional = true)
    }

    pub fn slow(self) -> Self {
        self.last(|column| column.is_slow = true)
    }

    /// Takes the last column out again, unless the condition holds.
    pub fn only_if(mut self, condition: bool) -> Self {
        self.spec.columns.pop_if(|_| !condition);
        self
    }

    pub fn hosts(mut self, agents: impl Fn(&R) -> Vec<AgentId> + Send + Sync + 'static) -> Self {
        let rows = self.rows.clone();
        self.spec.hosts = Some(Box::new(move |index| agents(&rows[index])));
        self
    }

    pub fn filtered_by_page(mut self, hint: &'static str) -> Self {
        self.spec.own_filter = Some(hint);
        self
    }

    pub fn depending_on(mut self, inputs: String) -> Self {
        self.spec.inputs = inputs;
        self
    }

    pub fn when_empty(mut self, text: impl Into<String>) -> Self {
        self.spec.when_empty = text.into();
        self
    }

    pub fn card(self) -> AnyView {
        self.card_with(Vec::new(), Vec::new())
    }

    /// With more controls, and more below the rows.
    pub fn card_with(self, controls: Vec<AnyView>, below: Vec<AnyView>) -> AnyView {
        self.spec.card(controls, below)
    }

    /// Nothing at all if it has no rows.
    pub fn card_if_any(self) -> AnyView {
        maybe((self.spec.length > 0).then(|| self.card()))
    }
}

/// A table with its rows filtered and sorted.
#[derive(Clone)]
struct Arranged {
    spec: Arc<Spec>,
    order: Arc<Vec<usize>>,
    /// The columns that are on.
    shown: Arc<Vec<usize>>,
}

impl Spec {
    fn add(&mut self, style: Style, title: &str, width: u8, cell: CellOf) {
        let title = title.to_owned();
        self.columns.push(Column { title, width, cell, style, is_optional: false, is_slow: false, unit: "" });
    }

    fn key(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    fn setting(&self, name: &str) -> &str {
        self.ui.route.text(&self.key(name))
    }

    fn card(self, mut controls: Vec<AnyView>, below: Vec<AnyView>) -> AnyView {
        let spec = Arc::new(self);
        let order = spec.order();
        let is_arranged = order.is_some();
        let table = Arranged { shown: Arc::new(spec.shown_columns()), spec, order: order.unwrap_or_default() };
        let (spec, filter) = (&table.spec, table.spec.setting("q"));
        controls.extend(tools::tools(&table, is_arranged));
        let body = match table.order.is_empty() {
            true if !is_arranged => body::pending(),
            true if filter.is_empty() => empty(&spec.when_empty),
            true => empty(format!("Nothing matches “{filter}”. Shorten or clear the filter.")),
            false => Kept { props: table.clone(), component: body::body }.into_any(),
        };
        card(&spec.label, controls, [body].into_iter().chain(below).collect())
    }
}
