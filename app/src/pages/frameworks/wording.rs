//! What the list and a framework's own page both say.

use model::cluster::{Cluster, Framework, FrameworkState, Part, Subscription};
use model::text;
use model::words::{Span, Text};

/// For a setting that a framework lacks. A summary shows no settings at all.
pub fn absent(cluster: &Cluster, framework: &Framework) -> &'static str {
    if cluster.knows(Part::Subscriptions) && !framework.is_forgotten { "none" } else { "unknown" }
}

pub fn say_roles(cluster: &Cluster, framework: &Framework) -> Text {
    let role = |one: &Subscription| text![one.role, if one.suppressed == Some(true) { " (suppressed)" } else { "" }];
    match Text::join(framework.subscriptions.iter().map(role), ", ") {
        none if none.is_empty() => absent(cluster, framework).into(),
        roles => roles,
    }
}

pub fn say_registered(framework: &Framework) -> Text {
    let otherwise = if framework.state == FrameworkState::Recovered { "not yet" } else { "unknown" };
    framework.registered.map_or(otherwise.into(), |time| Span::Time(time).into())
}
