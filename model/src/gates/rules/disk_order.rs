use super::prelude::*;

pub const GATE: Gate = Gate {
    name: "disk_order",
    step: Step::Quota,
    effect: Effect::Doubts,
    brief: "depends on the order of its disks",
    tally: "by the order of their disks",
    agents,
    reason: Wording::Blanket(reason),
};

fn agents(case: &Case) -> AgentSet {
    case.shortfalls.by_disk_order.clone()
}

fn reason(_: &Case) -> Text {
    "quota caps disk, some disks here cannot be split, and Mesos fits them in random order".into()
}
