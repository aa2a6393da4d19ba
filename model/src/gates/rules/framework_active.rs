use super::prelude::*;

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
    text![case.request.who(), state]
}
