use super::prepared::Prepared;
use crate::mesos::ReadError;
use model::status::Status;
use std::sync::Arc;
use std::time::Duration;

/// How long a caller will wait for a read that is due.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Only if there is nothing at all to show.
    ForFirst(Duration),
    ForFresh(Duration),
}

/// One identity's view at one moment.
#[derive(Default)]
pub struct View {
    pub prepared: Option<Arc<Prepared>>,
    /// Why the master cannot be read at all.
    pub fault: Option<ReadError>,
    pub status: Status,
    pub reads: u64,
    pub failures: u64,
}

impl View {
    /// Whether the latest read worked, in all that matters.
    pub fn is_up(&self) -> bool {
        self.fault.is_none() && self.prepared.as_ref().is_some_and(|one| one.reading.serious_failure().is_none())
    }
}
