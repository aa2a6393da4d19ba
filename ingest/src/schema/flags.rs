//! The master's flags. It lists each under the name that it was given by, and older names say "slave".

use super::values::*;
use crate::secrets::looks_secret;
use crate::wire::json::parse;

records! {
    #[derive(Clone, Default)]
    #[serde(default)]
    pub struct Flags {
        acls: Option<FlagValue> = Text(Secret),
        allocation_interval: Option<FlagValue> = WORD,
        allocator: Option<FlagValue> = Text(Setting),
        allocator_agent_recovery_factor | "allocator_slave_recovery_factor": Option<FlagValue> = WORD,
        allocator_recovery_timeout: Option<FlagValue> = WORD,
        authorizers: Option<FlagValue> = Text(Setting),
        cluster: Option<FlagValue> = Text(Name(Family::Cluster)),
        domain: Option<FlagValue> = Text(Domain),
        fair_sharing_excluded_resource_names: Option<FlagValue> = WORD,
        filter_gpu_resources: Option<FlagValue> = WORD,
        max_executors_per_agent | "max_executors_per_slave": Option<FlagValue> = WORD,
        max_operator_event_stream_subscribers: Option<FlagValue> = WORD,
        min_allocatable_resources: Option<FlagValue> = WORD,
        offer_constraints_re2_max_program_size: Option<FlagValue> = WORD,
        offer_timeout: Option<FlagValue> = WORD,
        role_sorter: Option<FlagValue> = WORD,
        user_sorter: Option<FlagValue> = WORD,
        roles: Option<FlagValue> = Text(Names(Family::Role)),
        whitelist: Option<FlagValue> = Text(Setting),
    }
    also [field!("framework_sorter" = WORD)]
}

pub const FLAGS: Shape = Shape::Flags(Flags::FIELDS);

pub fn is_secret_flag(name: &str) -> bool {
    // These hold a login, or who may do what, though their names do not say so.
    looks_secret(name) || ["acls", "modules", "firewall_rules"].contains(&name)
}

/// For a flag that the decoder does not know by name.
pub fn other_flag(name: &str) -> Shape {
    Text(if is_secret_flag(name) { Secret } else { Setting })
}

/// A string, or else the JSON that stands in its place.
#[derive(Clone)]
pub struct FlagValue(String);

impl std::ops::Deref for FlagValue {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> serde::Deserialize<'de> for FlagValue {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let json = Raw::deserialize(input)?.get();
        Ok(Self(parse::<Str>(json).map_or_else(|_| json.to_owned(), |text| text.to_string())))
    }
}

impl Flags {
    pub fn has_acls(&self) -> bool {
        self.acls.is_some() || self.has_custom_authorizer()
    }

    pub fn has_custom_authorizer(&self) -> bool {
        self.authorizers.as_deref().is_some_and(|name| name != "local")
    }
}
