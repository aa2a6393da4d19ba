//! How each constraint fares, and whether the allocator agrees.

use super::repairs::{is_met_by_none, repairs};
use crate::cluster::{AgentId, AgentSet, Constraint};
use crate::constraints::{actual, value_of};
use crate::gates::{Explanation, attribute_constraints};
use crate::words::{Text, agree, count, plural, text};
use itertools::Itertools;

/// Each hint compares a constraint with every value in the cluster.
const MOST_HINTS: usize = 20;

pub struct ConstraintRow {
    pub constraint: Constraint,
    pub passing: AgentSet,
    pub failing: AgentSet,
    /// Excluded agents that dropping just this constraint would let through.
    pub failing_alone: AgentSet,
    /// How long our own evaluation took.
    pub milliseconds: f64,
    /// What looks like a slip in it.
    pub hint: Option<Text>,
}

/// One list for each group. `clock` gives milliseconds.
pub fn constraint_table(explanation: &Explanation, clock: impl Fn() -> f64) -> Vec<Vec<ConstraintRow>> {
    let case = &explanation.case;
    let (cluster, evaluator) = (&case.cluster, case.cluster.evaluator());
    let excluded = attribute_constraints::ours(case);
    let failing = |one: &Constraint| excluded.clone().without(&evaluator.passing(cluster, one, case.scope.clone()));
    let groups = || case.request.constraints.iter().flatten();
    let suspects = groups().flatten().filter(|one| is_met_by_none(cluster, one)).take(MOST_HINTS).collect_vec();
    let row = |constraint: &Constraint, failing_several: &AgentSet| {
        let start = clock();
        let passing = evaluator.evaluate(cluster, constraint);
        let milliseconds = clock() - start;
        let repairs = if suspects.contains(&constraint) { repairs(cluster, constraint) } else { Vec::new() };
        ConstraintRow {
            constraint: constraint.clone(),
            failing: passing.clone().complement(),
            passing,
            failing_alone: failing(constraint).without(failing_several),
            milliseconds,
            hint: repairs.into_iter().next().map(|repair| repair.hint),
        }
    };
    let rows = |group: &Vec<Constraint>| {
        let (mut failing_some, mut failing_several) = (case.none(), case.none());
        for agents in group.iter().map(failing) {
            failing_several.add(&failing_some.clone().and(&agents));
            failing_some.add(&agents);
        }
        group.iter().map(|constraint| row(constraint, &failing_several)).collect()
    };
    groups().map(rows).collect()
}

/// Expected against actual, on one agent.
pub struct Comparison {
    pub constraint: Constraint,
    pub actual: Text,
    pub passes: bool,
}

pub fn comparisons(explanation: &Explanation, agent: AgentId) -> Vec<Vec<Comparison>> {
    let cluster = &explanation.case.cluster;
    let compare = |constraint: &Constraint| {
        let (test, value) = (cluster.evaluator().test(constraint), value_of(cluster, agent, &constraint.selector));
        let passes = test.as_ref().as_ref().is_ok_and(|test| test.passes(cluster, value));
        Comparison { constraint: constraint.clone(), actual: actual(cluster, agent, &constraint.selector), passes }
    };
    explanation.request().constraints.iter().flatten().map(|group| group.iter().map(compare).collect()).collect()
}

/// The allocator's own lists, each under its own name.
pub fn allocator_lists(explanation: &Explanation) -> Vec<(String, AgentSet)> {
    let Some(reported) = &explanation.request().reported else { return Vec::new() };
    let first =
        ("excluded_by_attribute_constraints".to_owned(), explanation.stopped_by_gate(&attribute_constraints::GATE));
    let others = reported.other_lists.iter().map(|(name, agents)| {
        let mut set = explanation.case.none();
        agents.iter().for_each(|&agent| set.insert(agent));
        (name.clone(), set)
    });
    [first].into_iter().chain(others).collect()
}

pub enum Agreement {
    Same(Text),
    Differs(Text),
}

/// `None` where the allocator gave no list, or there is nothing to compare.
pub fn agreement(explanation: &Explanation) -> Option<Agreement> {
    let (request, case) = (explanation.request(), &explanation.case);
    let (reported, groups) = (request.reported.as_ref()?, request.constraints.as_ref()?);
    let ours = attribute_constraints::ours(case);
    if reported.overruled.is_empty() {
        let same = match ours.count() {
            0 => "The allocator agrees that its constraints exclude none.".to_owned(),
            excluded => format!("The allocator reports the same {} excluded by constraints.", count(excluded)),
        };
        return (!groups.is_empty()).then(|| Agreement::Same(same.into()));
    }
    let (admits, excludes): (Vec<AgentId>, Vec<AgentId>) =
        reported.overruled.iter().partition(|&&agent| ours.contains(agent));
    let parts = [(excludes, "excludes", "passes", "pass"), (admits, "admits", "fails", "fail")]
        .into_iter()
        .filter(|(agents, ..)| !agents.is_empty());
    let parts = parts.map(|(agents, does, one, many)| {
        let number = agents.len();
        text!["it ", does, " ", Text::list(agents), ", which ", agree(number, one, many), " by our evaluation"]
    });
    let lead = format!(
        "The allocator disagrees with offerscope on {}, and its answer is the one used: ",
        plural(reported.overruled.len(), "agent")
    );
    Some(Agreement::Differs(text![lead, Text::join(parts.collect_vec(), "; "), "."]))
}
