pub mod list;
pub mod one;

use crate::ui::Ui;
use model::cluster::{Framework, FrameworkState, Part};
use model::text;
use model::words::{Span, Text};

/// For a setting that a framework lacks. A summary shows no settings at all.
fn absent(ui: &Ui) -> &'static str {
    if ui.knows(Part::Subscriptions) { "none" } else { "unknown" }
}

fn say_roles(ui: &Ui, framework: &Framework) -> Text {
    let role = |one: &model::cluster::Subscription| {
        text![one.role, if one.suppressed == Some(true) { " (suppressed)" } else { "" }]
    };
    match Text::join(framework.subscriptions.iter().map(role), ", ") {
        none if none.is_empty() => absent(ui).into(),
        roles => roles,
    }
}

fn say_registered(framework: &Framework) -> Text {
    let otherwise = if framework.state == FrameworkState::Recovered { "not yet" } else { "unknown" };
    framework.registered.map_or(otherwise.into(), |time| Span::Time(time).into())
}
