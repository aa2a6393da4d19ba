//! One file for each gate.

macro_rules! gates {
    ($($module:ident,)*) => {
        $(pub(crate) mod $module;)*
        pub(super) const GATES: &[&super::Gate] = &[$(&$module::GATE,)*];
    };
}

// In the order that reasons are given.
gates! {
    framework_active,
    role_awake,
    agent_registered,
    agent_active,
    attribute_constraints,
    allocator_list,
    gpu_agent,
    remote_region,
    nothing_for_role,
    resource_capabilities,
    minimum,
    quota_limit,
    quota_headroom,
    agent_capabilities,
    executor_limit,
    on_offer,
    allocator_paused,
    whitelist,
    custom_allocator,
    disk_order,
    hidden_by_acls,
    unknown_constraints,
}

mod prelude {
    pub(super) use crate::cluster::*;
    pub(super) use crate::gates::{Case, Effect, Gate, Step, Wording};
    pub(super) use crate::words::{Text, text};
}
