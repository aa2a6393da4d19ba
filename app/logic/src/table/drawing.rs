//! The part of a table that is on screen, as plain values with no index in them.

use super::arrangement::{Arrangement, Sort};
use super::column::{Column, Style};
use super::contents::Table;
use super::rows::Rows;
use crate::look::Bar;
use crate::page_text::PageText;
use std::ops::Range;
use std::sync::Arc;

/// Up to this many rows are all drawn, and may wrap.
const SHORT: usize = 60;
/// The rem that a table has on a screen of 1280 px.
const LAPTOP: f64 = 60.0;
/// The same on a phone.
const PHONE: f64 = 19.0;
/// To fit a laptop, words may be given as little as this part of their width. Numbers keep all of theirs.
const TIGHTEST: f64 = 0.62;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    pub headings: Vec<Heading>,
    /// In rem, below which the table scrolls sideways.
    pub least_width: f64,
    pub width_on_phones: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub id: String,
    pub title: String,
    pub style: Style,
    /// In rem, where the contents may not choose it.
    pub width: Option<f64>,
    pub is_on_phones: bool,
    /// Whether the rows run from high to low, if they are sorted by it.
    pub is_descending: Option<bool>,
    /// What a click does.
    pub next_sort: Option<Sort>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrawnRow {
    pub key: String,
    /// Counted from zero.
    pub place: usize,
    pub cells: Vec<Arc<DrawnCell>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct DrawnCell {
    pub column: String,
    pub heading: String,
    pub style: Style,
    pub is_on_phones: bool,
    pub sentence: PageText,
    /// All of its text, where that may be cut.
    pub title: Option<String>,
    pub bar: Option<Bar>,
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnChoice {
    pub id: String,
    pub title: String,
    pub is_on: bool,
}

impl Table {
    /// All but the first, which is always on. None, if the table is taken in at a glance.
    pub fn column_choices(&self, arrangement: &Arrangement) -> Vec<ColumnChoice> {
        const FEW: usize = 6;
        let (shown, on_screen) =
            (self.columns_shown(arrangement), || self.columns.iter().filter(|one| one.is_on_screen));
        if on_screen().count() <= FEW && on_screen().count() == shown.len() && !on_screen().any(|one| one.is_optional) {
            return Vec::new();
        }
        let choice = |(index, column): (usize, &Column)| ColumnChoice {
            id: column.id.clone(),
            title: column.title.clone(),
            is_on: shown.contains(&index),
        };
        self.columns.iter().enumerate().skip(1).filter(|(_, column)| column.is_on_screen).map(choice).collect()
    }
}

impl Rows {
    /// A long table draws only the rows in view, all of one height.
    pub fn is_windowed(&self) -> bool {
        self.len() > SHORT
    }

    fn shown(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().map(|&index| &self.table.columns[index])
    }

    pub fn header(&self) -> Header {
        let is_elastic = |column: &Column| column.style.wraps() || column.style == Style::Name;
        let elastic: f64 = self.shown().filter(|column| is_elastic(column)).map(width).sum();
        let rigid: f64 = self.shown().filter(|column| !is_elastic(column)).map(width).sum();
        let squeeze = ((LAPTOP - rigid) / elastic.max(1.0)).clamp(TIGHTEST, 1.0);
        let heading = |column: &Column| {
            let sort = self.arrangement.sort.as_ref().filter(|sort| sort.column == column.id && column.is_sortable());
            let is_descending = sort.map(|sort| sort.is_descending);
            let next = is_descending.map_or(column.style == Style::Number, |is_descending| !is_descending);
            let fitted = width(column) * if is_elastic(column) { squeeze } else { 1.0 };
            Heading {
                id: column.id.clone(),
                title: column.title.clone(),
                style: column.style,
                width: (self.is_windowed() || column.style == Style::Picture).then_some(fitted),
                is_on_phones: column.is_on_phones,
                is_descending,
                next_sort: column.is_sortable().then(|| Sort { column: column.id.clone(), is_descending: next }),
            }
        };
        Header {
            headings: self.shown().map(heading).collect(),
            least_width: if self.is_windowed() {
                rigid + elastic * squeeze
            } else {
                ((rigid + elastic) * 0.75).min(52.0)
            },
            width_on_phones: self.shown().filter(|one| one.is_on_phones).map(|one| width(one).min(PHONE)).sum(),
        }
    }

    pub fn place_of(&self, key: &str) -> Option<usize> {
        self.order.iter().position(|&row| (self.table.key)(&self.table.snapshot, row) == key)
    }

    pub fn drawn(&self, places: Range<usize>) -> Vec<DrawnRow> {
        let table = &self.table;
        let cell = |index: usize, row| {
            let (column, mut cell) = (&table.columns[index], table.cell(index, row));
            let may_be_cut = self.is_windowed() && (column.style.wraps() || column.style == Style::Name);
            Arc::new(DrawnCell {
                heading: column.title.clone(),
                column: column.id.clone(),
                style: column.style,
                is_on_phones: column.is_on_phones,
                title: may_be_cut.then(|| cell.text.clone()),
                bar: cell.bar.take(),
                depth: cell.depth,
                sentence: cell.into_sentence(&table.snapshot),
            })
        };
        let rows = self.order.iter().enumerate().skip(places.start).take(places.len());
        rows.map(|(place, &row)| DrawnRow {
            key: (table.key)(&table.snapshot, row),
            place,
            cells: self.columns.iter().map(|&index| cell(index, row)).collect(),
        })
        .collect()
    }
}

/// Text may take two lines of a windowed row, and so needs less.
fn width(column: &Column) -> f64 {
    f64::from(if column.style.wraps() { column.width * 2 / 3 } else { column.width })
}
