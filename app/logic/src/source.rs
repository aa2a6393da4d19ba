//! The names of the data that a tab can hold.

use model::moment::Moment;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Server(Moment),
    /// What an exported file holds.
    Embedded,
    /// A file that was opened in this tab.
    Dropped,
    /// A file to compare with.
    Baseline,
    /// The first snapshot that this tab showed.
    FirstSeen,
}

impl Source {
    pub fn is_past(self) -> bool {
        matches!(self, Self::Server(Moment::Past(_)))
    }
}
