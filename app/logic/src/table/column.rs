use super::cell::Cell;
use model::cluster::{CPUS, Cluster, DISK, GPUS, MEM, NameId};
use model::snapshot::Snapshot;

type WordsOf = Box<dyn Fn(usize, &mut dyn FnMut(&str)) + Send + Sync>;
type NumberOf = Box<dyn Fn(&Snapshot, usize) -> i64 + Send + Sync>;
pub(super) type CellOf = Box<dyn Fn(&Snapshot, usize) -> Cell + Send + Sync>;

/// Spares a sort or a filter of a long table the making of each cell.
pub(super) enum Shortcut {
    /// Hands over the cell's text.
    Words(WordsOf),
    /// Rows with the same number have the same cell.
    SameFor(NumberOf),
}

pub(super) struct Column {
    /// Its name in an address, which stays when the title is reworded.
    pub id: String,
    pub title: String,
    /// Its heading in a CSV file.
    pub file_title: String,
    /// In rem.
    pub width: u8,
    pub style: Style,
    pub cell: CellOf,
    pub shortcut: Option<Shortcut>,
    pub is_optional: bool,
    /// Too costly to sort by.
    pub is_slow: bool,
    pub is_on_screen: bool,
    pub is_in_file: bool,
    pub is_on_phones: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Text,
    /// The same, but smaller and quieter.
    Remark,
    /// Never wrapped.
    Name,
    /// Exported as a bare number.
    Number,
    Mark,
    /// Neither sorted, filtered nor exported.
    Picture,
}

impl Style {
    pub fn wraps(self) -> bool {
        matches!(self, Self::Text | Self::Remark)
    }
}

impl Column {
    pub fn is_sortable(&self) -> bool {
        self.is_on_screen && !self.is_slow && self.style != Style::Picture
    }
}

/// What the ids of a resource's columns start with.
pub fn resource_id(cluster: &Cluster, name: NameId) -> &str {
    match name {
        CPUS => "cpu",
        MEM => "memory",
        GPUS => "gpu",
        _ => cluster.resource_name(name),
    }
}

/// "Memory idle (MB)".
pub fn title_with_unit(title: &str, name: NameId) -> String {
    format!("{title}{}", if name == MEM || name == DISK { " (MB)" } else { "" })
}
