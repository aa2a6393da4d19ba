use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "role_awake",
    step: Step::Framework,
    effect: Effect::Withholds,
    brief: "the role is suppressed",
    tally: "as it is not asking in this role",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.all_if(!case.request.subscribed || case.request.suppressed)
}

fn reason(case: &Case) -> Text {
    let (who, role) = (case.request.who(), case.request.role.text());
    if case.request.subscribed {
        text![who, " has suppressed offers for role ", role, ", as an idle framework does"]
    } else {
        text![who, " is not subscribed to role ", role]
    }
}
