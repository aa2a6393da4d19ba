//! The tables that several pages show.

mod capacity;
mod effects;
mod ledger;
mod offers;
mod reach;
mod verdicts;
mod work;

pub use capacity::{CapacityTable, resource_cell};
pub use effects::effects_table;
pub use ledger::ledger_table;
pub use offers::{OffersTable, OperationsTable, offers_table, operations_table};
pub use reach::{REACH_PAINTS, reach_table};
pub use verdicts::{CandidatesTable, candidates_table};
pub use work::{WORK_LABEL, WorkTable, describe, held_as, work_table};
