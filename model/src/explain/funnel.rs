//! The answer in a sentence, and where the agents drop out.

use crate::cluster::AgentSet;
use crate::gates::{Effect, Explanation, Step, Verdict, Wording, attribute_constraints};
use crate::order::Ordered;
use crate::words::{Text, agree, count, plural, text};
use itertools::Itertools;

pub struct Stage {
    pub step: Step,
    /// The agents that got this far and no further.
    pub dropped: AgentSet,
    pub left: usize,
}

/// What is dropped at all stages and what is left after the last add up to the cluster.
pub fn funnel(explanation: &Explanation) -> Vec<Stage> {
    let mut left = explanation.case.all_if(true);
    let stages = Step::ALL.into_iter().filter_map(|step| {
        let failing = explanation.failing(step);
        let dropped = left.clone().and(&failing);
        left = std::mem::take(&mut left).without(&failing);
        let is_rare = matches!(step, Step::Framework | Step::Other);
        (!is_rare || !failing.is_empty()).then(|| Stage { step, dropped, left: left.count() })
    });
    stages.collect()
}

/// "jenkins can be offered none of the 19 agents".
pub fn headline(explanation: &Explanation) -> Text {
    let (all, open) = (explanation.case.scope.len(), explanation.open().count());
    let can =
        if explanation.with_verdict(Verdict::Uncertain).is_empty() { " can be offered " } else { " may be offered " };
    let share = match (open, all) {
        (_, 0) => "nothing: the cluster has no agents".to_owned(),
        (0, 1) => "nothing on the only agent".to_owned(),
        (1, 1) => "the only agent".to_owned(),
        (0, _) => format!("none of the {}", plural(all, "agent")),
        _ if open == all => format!("all {}", plural(all, "agent")),
        _ => format!("{} of the {}", count(open), plural(all, "agent")),
    };
    let is_quota_unknown = open > 0 && !Step::Quota.is_known(&explanation.case.cluster);
    text![explanation.request().who(), can, share, if is_quota_unknown { ", if quota allows" } else { "" }]
}

/// Why, in a sentence or two.
pub fn cause(explanation: &Explanation) -> Text {
    let all = explanation.case.scope.len();
    if all == 0 {
        return "No agent is registered.".into();
    }
    let withholding = || explanation.hits.iter().filter(|hit| hit.gate.effect != Effect::Doubts);
    let is_starved = explanation.withheld.count() == all;
    // The gate that stops every agent, or else the one whose lifting would free the most.
    let decisive = withholding().find(|hit| hit.agents.count() == all).or_else(|| {
        let alone = withholding().map(|hit| (explanation.withheld_only_by(hit.gate).count(), hit));
        alone
            .filter(|(freed, hit)| *freed > 0 && hit.gate.step == Step::Quota)
            .max_by_key(|(freed, _)| *freed)
            .map(|(_, hit)| hit)
    });
    let mut said = match decisive.filter(|_| is_starved) {
        Some(hit) if matches!(hit.gate.reason, Wording::Blanket(_)) => {
            text![explanation.message(hit, &[]).capitalized(), "."]
        }
        Some(hit) if hit.gate.name == attribute_constraints::GATE.name => {
            "Its own constraints exclude every one.".into()
        }
        _ => tally(explanation),
    };
    for hit in explanation.hits.iter().filter(|hit| hit.gate.effect == Effect::Doubts) {
        let agents = hit.agents.count();
        let verdict = if hit.gate.name == crate::gates::on_offer::GATE.name { "" } else { "uncertain " };
        said.push(format!(" {} {} {verdict}{}.", count(agents), agree(agents, "is", "are"), hit.gate.tally));
    }
    if let Some(flaw) = common_flaw(explanation) {
        said.push(format!(" No offer could start a task: they would hold {flaw}."));
    }
    said
}

fn tally(explanation: &Explanation) -> Text {
    let mut counted = explanation.case.none();
    let mut parts = Vec::new();
    for hit in explanation.hits.iter().filter(|hit| hit.gate.effect != Effect::Doubts) {
        let (all, new) = (hit.agents.count(), hit.agents.clone().without(&counted).count());
        counted.add(&hit.agents);
        // The allocator's own list, which is quoted beside this, has all that fail the constraints.
        let is_short_of_the_list = hit.gate.name == attribute_constraints::GATE.name && new < all;
        let overlap = is_short_of_the_list
            .then(|| format!(" ({} fail them, with {} counted under another reason)", count(all), count(all - new)));
        if new > 0 {
            parts.push((new, format!("{} {}{}", count(new), hit.gate.tally, overlap.unwrap_or_default())));
        }
    }
    match parts.into_iter().ordered_by_key(|(agents, _)| std::cmp::Reverse(*agents)).map(|(_, said)| said).join(", ") {
        none if none.is_empty() => "No rule of the allocator withholds an agent.".into(),
        parts => text!["Withheld: ", parts, "."],
    }
}

/// What the offers lack, if there are some and none could start a task.
pub(crate) fn common_flaw(explanation: &Explanation) -> Option<&'static str> {
    let flaws: Option<Vec<_>> = explanation.open().iter().map(|agent| explanation.flaw(agent)).collect();
    let flaws = flaws.filter(|flaws| !flaws.is_empty())?;
    Some(flaws.into_iter().all_equal_value().unwrap_or("no CPU or no memory"))
}
