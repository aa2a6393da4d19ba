//! The answer in a sentence, and where the agents drop out.

use super::useless::{Useless, useless};
use crate::cluster::{AgentSet, Constraint};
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
    cause_given(explanation, useless(explanation))
}

pub(crate) fn cause_given(explanation: &Explanation, useless: Option<Useless>) -> Text {
    let Some(useless) = useless.filter(|useless| useless.is_certain()) else {
        let rules = withholding(explanation);
        return if explanation.withheld.is_empty() && !explanation.case.scope.is_empty() {
            Text::sentences(["No rule of the allocator withholds an agent.".into(), rules])
        } else {
            rules
        };
    };
    Text::sentences([useless.detail(explanation), withholding(explanation)])
}

/// What keeps agents from it, or may. It is empty if nothing does.
pub(crate) fn withholding(explanation: &Explanation) -> Text {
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
    let withheld = match decisive.filter(|_| is_starved) {
        Some(hit) if matches!(hit.gate.reason, Wording::Blanket(_)) => {
            text![explanation.message(hit, &[]).capitalized(), "."]
        }
        Some(hit) if hit.gate.name == attribute_constraints::GATE.name => {
            text!["Its own constraints exclude every one.", unmet_constraints(explanation)]
        }
        _ => tally(explanation),
    };
    let doubts = explanation.hits.iter().filter(|hit| hit.gate.effect == Effect::Doubts).map(|hit| {
        let agents = hit.agents.count();
        let verdict = if hit.gate.name == crate::gates::on_offer::GATE.name { "" } else { "uncertain " };
        format!("{} {} {verdict}{}.", count(agents), agree(agents, "is", "are"), hit.gate.tally).into()
    });
    Text::sentences([withheld].into_iter().chain(doubts))
}

/// Names the constraints that no agent passes, or else says that it takes several to exclude them all.
fn unmet_constraints(explanation: &Explanation) -> Text {
    const MOST_NAMED: usize = 3;
    let (case, cluster) = (&explanation.case, &explanation.case.cluster);
    let groups = case.request.constraints.as_deref().unwrap_or_default();
    let is_unmet = |one: &&Constraint| cluster.evaluator().passing(cluster, one, case.scope.clone()).is_empty();
    let unmet = groups.iter().flatten().unique().filter(is_unmet).take(MOST_NAMED).map(Text::code).collect_vec();
    match groups {
        _ if !unmet.is_empty() => text![" No agent passes ", Text::either(unmet), "."],
        [only] if only.len() > 1 => text![" No agent passes all of ", Text::list(only.iter().map(Text::code)), "."],
        _ => text![],
    }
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
        none if none.is_empty() => text![],
        parts => text!["Withheld: ", parts, "."],
    }
}
