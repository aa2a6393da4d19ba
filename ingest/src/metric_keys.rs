//! Which role, framework or principal each key of the master's metrics names.

/// A saved snapshot's metrics have lost the hidden names. These keys record that there were some.
pub const HIDDEN_NAMES: &str = "offerscope/hidden_names";
pub const HIDDEN_GUARANTEES: &str = "offerscope/hidden_guarantees";

pub const ALLOCATION_RUNS: &str = "allocator/mesos/allocation_runs";

/// Whom a metric's key names. A role may hold slashes, so keys are matched from both ends.
pub enum Subject<'a> {
    Nobody,
    Role {
        prefix: &'a str,
        role: &'a str,
        suffix: &'a str,
    },
    Framework {
        id: &'a str,
        rest: &'a str,
    },
    Principal(&'a str),
    /// It names a role or framework in a way that we do not know.
    Unknown,
}

impl<'a> Subject<'a> {
    pub fn of(key: &'a str) -> Self {
        const ROLE_KEYS: [(&str, &str); 3] = [
            ("allocator/mesos/roles/", "/shares/"),
            ("allocator/mesos/offer_filters/roles/", "/active"),
            ("allocator/mesos/quota/roles/", "/resources/"),
        ];
        let of_role = ROLE_KEYS.into_iter().find_map(|(prefix, marker)| {
            let rest = key.strip_prefix(prefix)?;
            let (role, suffix) = rest.split_at(rest.rfind(marker)?);
            Some(Self::Role { prefix, role, suffix })
        });
        let of_framework = || {
            let (id, rest) = key.strip_prefix("master/frameworks/")?.split_once('/')?.1.split_once('/')?;
            Some(Self::Framework { id, rest })
        };
        let of_principal = || Some(Self::Principal(key.strip_prefix("frameworks/")?.rsplit_once('/')?.0));
        let names_someone = key.contains("roles/") || key.contains("frameworks/");
        of_role.or_else(of_framework).or_else(of_principal).unwrap_or(if names_someone {
            Self::Unknown
        } else {
            Self::Nobody
        })
    }
}

/// The role in the rest of a framework's key, if that is `roles/ROLE/suppressed`.
pub fn suppressed_role(rest: &str) -> Option<&str> {
    rest.strip_prefix("roles/")?.strip_suffix("/suppressed")
}

/// Whether the rest of a framework's key names a counter that the decoder reads.
pub fn is_counter(rest: &str) -> bool {
    ["offers/sent", "offers/accepted", "offers/declined", "offers/rescinded", "calls/accept", "operations"]
        .contains(&rest)
}

/// The reason, if the key counts tasks that the master has rejected.
pub fn rejected_tasks(key: &str) -> Option<&str> {
    key.strip_prefix("master/task_error/source_master/reason_")
}

/// The type, if the key counts operations that the master has rejected.
pub fn rejected_operations(key: &str) -> Option<&str> {
    key.strip_prefix("master/operations/")?.strip_suffix("/error")
}

/// What it counts, if the key counts messages or calls that the master has dropped.
pub fn dropped(key: &str) -> Option<&str> {
    let name = key.strip_prefix("master/")?;
    (name.starts_with("invalid_") || ["dropped_messages", "tasks_dropped", "operations/dropped"].contains(&name))
        .then_some(name)
}

/// Whether the decoder takes a figure from this key.
pub fn is_used(key: &str) -> bool {
    match Subject::of(key) {
        Subject::Role { suffix, .. } => suffix == "/active",
        Subject::Framework { rest, .. } => is_counter(rest) || suppressed_role(rest).is_some(),
        _ if rejected_tasks(key).or(rejected_operations(key)).or(dropped(key)).is_some() => true,
        _ => ["master/elected", "master/uptime_secs", "master/slaves_unreachable", ALLOCATION_RUNS].contains(&key),
    }
}
