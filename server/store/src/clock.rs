//! How far a history trusts this machine's clock, which can be wrong for a while, in either direction.

use model::cluster::Timestamp;

/// After time that was not recorded, a history ages this many times as fast as the clock runs, until it has caught up.
const CATCH_UP: i64 = 2;
/// A clock that has gone back is believed after this many reads at most.
pub const MOST_DOUBTED_READS: u32 = 100;

#[derive(Default)]
pub struct Clock {
    /// The time from which what is too old is counted back. `None` before the first read.
    aged_to: Option<Timestamp>,
    /// From the last read but one to the last.
    last_step_ms: i64,
    /// In a row, whose time was behind the history's end.
    doubted_reads: u32,
}

impl Clock {
    pub fn aged_to(time: Timestamp) -> Self {
        Self { aged_to: Some(time), ..Self::default() }
    }

    /// Ages the history by the shorter of the last two steps, so that a jump counts for nothing. Gives its new age,
    /// which a clock that has gone back is behind.
    pub fn advance(&mut self, last_read: Option<Timestamp>, time: Timestamp) -> Timestamp {
        let step_ms = last_read.map_or(0, |last| time.saturating_sub(last).max(0));
        let sure_ms = std::mem::replace(&mut self.last_step_ms, step_ms).min(step_ms);
        let older =
            |aged_to: Timestamp| aged_to.saturating_add(sure_ms.saturating_mul(CATCH_UP)).min(time).max(aged_to);
        self.doubted_reads = 0;
        *self.aged_to.insert(self.aged_to.map_or(time, older))
    }

    pub fn set_age(&mut self, time: Timestamp) {
        self.aged_to = Some(time);
    }

    /// Either this read's time is wrong, or those of the recorded reads that it would come before. The majority wins.
    pub fn outvotes(&mut self, later_reads: u32) -> bool {
        self.doubted_reads += 1;
        self.doubted_reads > later_reads
    }
}
