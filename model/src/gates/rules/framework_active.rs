use super::prelude::*;
use crate::words::{plural, utc};

pub const GATE: Gate = Gate {
    name: "framework_active",
    step: Step::Framework,
    effect: Effect::Withholds,
    brief: "the framework is not active",
    tally: "as the framework is not active",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(!matches!(case.request.state, FrameworkState::Active | FrameworkState::Unknown))
}

fn reason(case: &Case) -> Text {
    let state = match case.request.state {
        FrameworkState::Recovered => " has not subscribed since the master failed over",
        FrameworkState::Disconnected => " is disconnected",
        FrameworkState::Completed => " has been removed",
        _ => " is deactivated",
    };
    let framework = case
        .request
        .framework
        .map(|id| &case.cluster.frameworks[id])
        .filter(|_| case.request.state == FrameworkState::Completed);
    let when = framework.and_then(|one| one.removed).map(|time| format!(", at {}", utc(time)));
    let killed = framework
        .filter(|one| one.killed_by_removal > 0)
        .map(|one| format!(", which killed {}", plural(one.killed_by_removal, "task")));
    text![case.request.who(), state, when.unwrap_or_default(), killed.unwrap_or_default()]
}
