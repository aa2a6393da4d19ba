//! The past on a page: charts, events, and when findings began.

mod charts;
mod events;
mod gone;
mod onset;
mod rows;
mod scale;
mod thing;

pub use charts::{CapacityCharts, Charts};
pub use events::{EventList, event_rows};
pub use gone::{GoneLinks, use_gone};
pub use onset::{Onsets, use_onsets};
pub use rows::{FindingBars, Marks};
pub use scale::{Recalled, Ruler, provide_scale, timeline_of};
pub use thing::HistoryOf;
