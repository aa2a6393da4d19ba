//! One file for each kind of finding.

pub(super) mod agents_lost;
pub(super) mod crash_loop;
pub(super) mod declined_all;
mod exposed_reservation;
pub(super) mod failing_agent;
mod framework_disconnected;
mod framework_not_back;
mod idle_executor;
mod leaked_reservation;
mod no_offers;
mod odd_attribute;
pub(super) mod offers_held;
mod orphan_operation;
mod quota_limit;
mod quota_unmet;
pub(super) mod starved;
mod stuck_drain;
pub(super) mod stuck_task;
pub(super) mod unclaimed_reservation;
mod useless_offers;

use super::facts::Facts;
use super::finding::{Finding, Kind};

/// In the order that findings of one severity are shown.
pub const KINDS: &[&Kind] = &[
    &no_offers::KIND,
    &quota_limit::KIND,
    &useless_offers::KIND,
    &offers_held::KIND,
    &starved::KIND,
    &agents_lost::KIND,
    &failing_agent::KIND,
    &crash_loop::KIND,
    &stuck_task::KIND,
    &framework_not_back::KIND,
    &leaked_reservation::KIND,
    &exposed_reservation::KIND,
    &stuck_drain::KIND,
    &idle_executor::KIND,
    &quota_unmet::KIND,
    &framework_disconnected::KIND,
    &unclaimed_reservation::KIND,
    &orphan_operation::KIND,
    &declined_all::KIND,
    &odd_attribute::KIND,
];

type Finder = fn(&Facts) -> Vec<Finding>;

/// One for each of [`KINDS`]. They stand apart so that the pages, which only name the kinds, are built without them.
pub(super) const FINDERS: [Finder; KINDS.len()] = [
    no_offers::find,
    quota_limit::find,
    useless_offers::find,
    offers_held::find,
    starved::find,
    agents_lost::find,
    failing_agent::find,
    crash_loop::find,
    stuck_task::find,
    framework_not_back::find,
    leaked_reservation::find,
    exposed_reservation::find,
    stuck_drain::find,
    idle_executor::find,
    quota_unmet::find,
    framework_disconnected::find,
    unclaimed_reservation::find,
    orphan_operation::find,
    declined_all::find,
    odd_attribute::find,
];

impl Kind {
    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().copied().find(|kind| kind.name == name)
    }
}

mod prelude {
    pub(super) use crate::cluster::*;
    pub(super) use crate::findings::claims;
    pub(super) use crate::findings::facts::Facts;
    pub(super) use crate::findings::finding::{Finding, Kind, Onset, Severity};
    pub(super) use crate::findings::phrases::{evidence, places};
    pub(super) use crate::words::{Span, Text, agree, plural, text};
    pub(super) use itertools::Itertools;
}
