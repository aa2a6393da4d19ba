//! Why a service's instances do not start: each agent through Mesos's gates and then Marathon's rules, and what would help.

mod case;
mod diagnosis;
mod edit;
mod fixes;
mod ground;
mod rules;
mod second_opinion;
mod setting;
mod wording;

pub use diagnosis::{Diagnosis, Half, Hurdle, Placing};
pub use edit::{AppEdit, BadEdit};
pub use fixes::{AppFix, Remedy};
pub(crate) use fixes::{app_fixes, could_hang, starts_of};
pub(crate) use setting::{Instance, Setting};
