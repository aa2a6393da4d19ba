//! One file for each gate.

mod agent_active;
mod agent_capabilities;
mod agent_registered;
mod allocator_list;
mod allocator_paused;
pub(crate) mod attribute_constraints;
mod custom_allocator;
mod disk_order;
mod executor_limit;
mod framework_active;
mod gpu_agent;
mod hidden_by_acls;
mod minimum;
mod nothing_for_role;
pub(crate) mod on_offer;
pub(crate) mod quota_headroom;
pub(crate) mod quota_limit;
mod remote_region;
mod resource_capabilities;
mod role_awake;
mod unknown_constraints;
mod whitelist;

use super::gate::Gate;

/// In the order that reasons are given.
pub const GATES: &[&Gate] = &[
    &framework_active::GATE,
    &role_awake::GATE,
    &agent_registered::GATE,
    &agent_active::GATE,
    &attribute_constraints::GATE,
    &allocator_list::GATE,
    &gpu_agent::GATE,
    &remote_region::GATE,
    &nothing_for_role::GATE,
    &resource_capabilities::GATE,
    &minimum::GATE,
    &quota_limit::GATE,
    &quota_headroom::GATE,
    &agent_capabilities::GATE,
    &executor_limit::GATE,
    &on_offer::GATE,
    &allocator_paused::GATE,
    &allocator_paused::DOUBT,
    &whitelist::GATE,
    &custom_allocator::GATE,
    &disk_order::GATE,
    &hidden_by_acls::GATE,
    &unknown_constraints::GATE,
];

mod prelude {
    pub(super) use crate::cluster::*;
    pub(super) use crate::gates::{Case, Effect, Gate, Step, Wording};
    pub(super) use crate::words::{Text, text};
}
