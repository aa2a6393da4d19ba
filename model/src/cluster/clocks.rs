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
    /// How often the allocator had run by then.
    pub allocation_runs: Option<u64>,
}
