//! One file for each kind of finding.

macro_rules! kinds {
    ($($module:ident,)*) => {
        $(pub(super) mod $module;)*
        pub const KINDS: &[&super::Kind] = &[$(&$module::KIND,)*];
        /// Apart from the kinds, which pages name without ever looking for them.
        pub(super) const FINDERS: &[fn(&super::Facts) -> Vec<super::Finding>] = &[$($module::find,)*];
    };
}

// In the order that findings of one severity are shown.
kinds! {
    no_offers,
    quota_limit,
    framework_not_back,
    leaked_reservation,
    exposed_reservation,
    stuck_drain,
    idle_executor,
    quota_unmet,
    offers_held,
    framework_disconnected,
    unclaimed_reservation,
    orphan_operation,
    odd_attribute,
}

mod prelude {
    pub(super) use crate::cluster::*;
    pub(super) use crate::findings::{Facts, Finding, Kind, Severity, claims, evidence, places};
    pub(super) use crate::words::{Span, Text, agree, plural, text};
    pub(super) use itertools::Itertools;
}
