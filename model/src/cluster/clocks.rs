use super::Timestamp;

/// When a cluster was read. Each is `None` where nothing tells it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clocks {
    /// When the agents and frameworks were read.
    pub read_at: Option<Timestamp>,
    /// The same moment by the master's own clock, which the times in its replies are of.
    pub master_now: Option<Timestamp>,
    /// When a live master's metrics were read.
    pub counted_at: Option<Timestamp>,
    /// Its metrics are left from an earlier read.
    pub counts_are_old: bool,
    /// So are its tasks.
    pub tasks_are_old: bool,
    /// By how much events have brought the tasks past that moment.
    pub tasks_ahead_ms: i64,
    /// How often the allocator had run by then.
    pub allocation_runs: Option<u64>,
}

impl Clocks {
    /// The moment that the tasks are of, by the master's clock.
    pub fn tasks_now(self) -> Option<Timestamp> {
        self.master_now.map(|now| now.saturating_add(self.tasks_ahead_ms))
    }

    /// The same by ours, if it is after the read.
    pub fn caught_up_at(self) -> Option<Timestamp> {
        self.read_at.filter(|_| self.tasks_ahead_ms > 0).map(|time| time.saturating_add(self.tasks_ahead_ms))
    }
}
