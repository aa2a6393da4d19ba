//! Where the allocator has listed its own exclusions, that list overrules our evaluation.

use super::prelude::*;
use crate::constraints::{Pattern, failure, value_of};
use itertools::Itertools;

/// A framework that is pinned to a thousand hosts would otherwise give each agent a thousand reasons.
const MOST_NAMED: usize = 10;

pub const GATE: Gate = Gate {
    name: "attribute_constraints",
    step: Step::Constraints,
    effect: Effect::Bars,
    brief: "fails the constraints",
    tally: "by its constraints",
    agents,
    reason: Wording::Together(reason),
};

fn agents(case: &Case) -> AgentSet {
    ours(case).differing(&overruled(case))
}

pub fn ours(case: &Case) -> AgentSet {
    let groups = case.request.constraints.as_deref().unwrap_or_default();
    case.cluster.evaluator().excluded(&case.cluster, groups, case.scope.clone())
}

pub fn overruled(case: &Case) -> AgentSet {
    let mut set = case.none();
    case.request.reported.iter().flat_map(|reported| &reported.overruled).for_each(|&agent| set.insert(agent));
    set
}

fn reason(case: &Case, agents: &[AgentId]) -> Text {
    let (Some(groups), Some(&first)) = (&case.request.constraints, agents.first()) else {
        return "the allocator excludes it by constraints that we cannot evaluate".into();
    };
    if case.request.reported.as_ref().is_some_and(|reported| reported.overruled.binary_search(&first).is_ok()) {
        return "the allocator excludes it by constraints, though it passes them by our evaluation".into();
    }
    let cluster = &case.cluster;
    let failures = groups.iter().flatten().unique().filter_map(|one| {
        let test = cluster.evaluator().test(one);
        let passes = |agent| {
            test.as_ref().as_ref().is_ok_and(|test| test.passes(cluster, value_of(cluster, agent, &one.selector)))
        };
        let failing = agents.iter().copied().filter(|&agent| !passes(agent)).collect_vec();
        let partly = || case.lax_patterns.get(one, || Pattern::partly(one));
        (!failing.is_empty()).then(|| failure(cluster, one, &failing, partly().as_ref().as_ref()))
    });
    let mut failures = failures.dedup();
    let named = failures.by_ref().take(MOST_NAMED).collect_vec();
    let more = failures.next().map(|_| "it fails other constraints too".into());
    Text::join(named.into_iter().chain(more), "; ")
}
