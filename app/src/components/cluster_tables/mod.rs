//! The tables that several pages show.

mod capacity;
mod ledger;
mod offers;
mod reach;
mod verdicts;
mod work;

pub use capacity::capacity_card;
pub use ledger::{balance_bar, ledger_table};
pub use offers::{offers_table, operations_table};
pub use reach::{REACH_PAINTS, reach_table};
pub use verdicts::candidates_table;
pub use work::{describe, held_as, work_card, work_table};
