//! Questions that are answered from the gates: why, what would help, what if, and will it fit.

mod additions;
mod constraint_table;
mod departure;
mod fates;
mod fit;
mod fixes;
mod framework_call;
mod funnel;
mod marathon;
mod matrix;

mod placement;
mod quota_edit;
mod repairs;

mod size;
mod useless;
mod what_if;

pub(crate) use additions::add_like;
pub use constraint_table::*;
pub(crate) use departure::reopened;
pub use departure::{Departure, without};
pub use fates::{Fate, Fates, too_little};
pub use fit::*;
pub use fixes::*;
pub use framework_call::{Call, as_mesos_json, edit_warnings, json_caveat};
pub use funnel::*;
pub use marathon::{AppEdit, AppFix, BadEdit, Diagnosis, Half, Hurdle, Placing, Remedy};
pub(crate) use marathon::{Instance, Setting, app_fixes, could_hang, starts_of};
pub use matrix::*;

pub(crate) use placement::Ground;
pub use placement::{Access, Placer};
pub use quota_edit::{QuotaCalls, QuotaEdit, quota_calls, say_bounds, say_quota_change};

pub use size::Size;
pub use useless::{Scarcity, Useless};
pub(crate) use useless::{common_flaw, useless};

/// To be said beside every answer that Mesos has room.
pub const OWN_RULES: &str =
    "A scheduler's own placement rules are unknown, and may keep its tasks from the room that Mesos has.";
pub use what_if::*;

/// The limits of every explanation, to be said once.
pub const UNKNOWABLE: &str = "No snapshot shows which agents a framework has declined for now (only the count of \
    its role's filters is known), when an offer will come, or what the scheduler's own placement rules do with it.";
