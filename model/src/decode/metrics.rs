//! The master's metrics: suppression, decline filters, its clock, and signs of what ACLs hide.

use super::Endpoint;
use super::builder::Builder;
use super::json::{Number, Pairs, parse};

/// A saved snapshot's metrics have lost the hidden names. These keys record that there were some.
pub const HIDDEN_NAMES: &str = "offerscope/hidden_names";
pub const HIDDEN_GUARANTEES: &str = "offerscope/hidden_guarantees";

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

#[derive(Default)]
pub struct Metrics {
    pub known: bool,
    pub uptime_ms: Option<i64>,
    pub names_strangers: bool,
    pub strangers_have_guarantees: bool,
}

pub fn read(builder: &mut Builder) -> Metrics {
    let read = builder.first_of(&[Endpoint::Metrics], |builder, _, text| {
        let values: Pairs<Option<Number>> = parse(text)?;
        if values.get("master/elected").copied().flatten().is_some_and(|elected| elected.0 == 0.0) {
            return Err("is from a master that is not leading".to_owned());
        }
        let mut metrics = Metrics { known: true, ..Metrics::default() };
        for (key, value) in &values.0 {
            note(builder, &mut metrics, key, value.unwrap_or_default());
        }
        Ok(metrics)
    });
    read.unwrap_or_default()
}

fn note(builder: &mut Builder, metrics: &mut Metrics, key: &str, value: Number) {
    let lists_roles = builder.reader.replies.has(Endpoint::Roles);
    match Subject::of(key) {
        Subject::Role { role: "", .. } => {}
        Subject::Role { role, suffix, .. } => match builder.roles.get(role) {
            Some(&role) if suffix == "/active" => builder.cluster.roles[role].filters = Some(value.0 as u32),
            None if lists_roles && (value.0 > 0.0 || !suffix.starts_with("/resources/")) => {
                metrics.names_strangers = true;
                metrics.strangers_have_guarantees |= suffix.ends_with("/guarantee");
            }
            _ => {}
        },
        Subject::Framework { id, rest } => {
            let Some(&framework) = builder.frameworks.get(id) else {
                metrics.names_strangers |=
                    !builder.frameworks.is_empty() || builder.reader.replies.has(Endpoint::GetState);
                return;
            };
            let Some(&role) = suppressed_role(rest).and_then(|role| builder.roles.get(role)) else { return };
            let subscriptions = builder.cluster.frameworks[framework].subscriptions.iter_mut();
            subscriptions.filter(|one| one.role == role).for_each(|one| one.suppressed = Some(value.0 > 0.0));
        }
        _ => match key {
            "master/uptime_secs" => metrics.uptime_ms = Some(value.milliseconds()),
            "master/slaves_unreachable" => builder.cluster.master.unreachable_agents = Some(value.0 as u32),
            HIDDEN_NAMES => metrics.names_strangers = true,
            HIDDEN_GUARANTEES => metrics.strangers_have_guarantees = true,
            _ => {}
        },
    }
}
