//! Agents against gates, with like agents grouped; and the reverse, frameworks against one agent.

use crate::cluster::{AgentId, AgentSet, AgentState, FrameworkId, Predicate, RoleId};
use crate::gates::{Analysis, Explanation, Request, Step, Verdict, attribute_constraints};
use crate::order::Ordered;
use crate::words::Text;
use itertools::Itertools;

/// Agents that fail the same gates and constraints in the same way.
pub struct Group {
    pub agents: Vec<AgentId>,
    pub verdict: Verdict,
    pub failing: Vec<Step>,
}

/// Offerable first, then the largest.
pub fn groups(explanation: &Explanation, shown: &AgentSet) -> Vec<Group> {
    let mut splitters = explanation.hits.iter().map(|hit| hit.agents.clone()).collect_vec();
    splitters.extend(constraint_splitters(explanation));
    for state in [AgentState::Draining, AgentState::Drained, AgentState::Deactivated] {
        splitters.push(explanation.case.agents_with(state.label(), |_, agent| agent.state == state));
    }
    let mut useless = explanation.case.none();
    explanation
        .open()
        .iter()
        .filter(|&agent| explanation.flaw(agent).is_some())
        .for_each(|agent| useless.insert(agent));
    splitters.push(useless);

    let mut parts = vec![shown.clone()];
    for splitter in &splitters {
        let halves = parts.into_iter().flat_map(|part| [part.clone().and(splitter), part.without(splitter)]);
        parts = halves.filter(|part| !part.is_empty()).collect();
    }
    let failing = Step::ALL.map(|step| (step, explanation.failing(step)));
    let groups = parts.into_iter().filter_map(|part| {
        let agents = part.iter().collect_vec();
        let first = *agents.first()?;
        let failing = failing.iter().filter(|(_, set)| set.contains(first)).map(|(step, _)| *step).collect();
        Some(Group { agents, verdict: explanation.verdict(first), failing })
    });
    groups.ordered_by_key(|group| (group.verdict, std::cmp::Reverse(group.agents.len()), group.agents[0])).collect()
}

/// Among excluded agents: which constraints fail, whether for want of the attribute, and on which of a few values.
fn constraint_splitters(explanation: &Explanation) -> Vec<AgentSet> {
    const FEW_VALUES: usize = 8;
    let (case, cluster) = (&explanation.case, &explanation.case.cluster);
    let excluded = explanation.stopped_by_gate(&attribute_constraints::GATE);
    let mut splitters = vec![attribute_constraints::overruled(case)];
    for constraint in case.request.constraints.iter().flatten().flatten().unique() {
        let failing = excluded.clone().without(&cluster.evaluator().passing(cluster, constraint, case.scope.clone()));
        let column = cluster.evaluator().column(cluster, &constraint.selector);
        let by_value = constraint.predicate == Predicate::Equals && column.values.len() <= FEW_VALUES;
        for (place, _) in column.values.iter().enumerate().filter(|(_, value)| by_value || value.is_none()) {
            let mut same = case.none();
            failing.iter().filter(|&agent| column.place(agent) == place).for_each(|agent| same.insert(agent));
            splitters.push(same);
        }
        splitters.push(failing);
    }
    splitters
}

/// One framework role's verdict on one agent.
pub struct Candidate {
    pub framework: FrameworkId,
    pub role: RoleId,
    pub verdict: Verdict,
}

impl Candidate {
    pub fn why(&self, analysis: &Analysis, agent: AgentId) -> Text {
        Explanation::for_agent(analysis, Request::of(analysis, self.framework, self.role), agent).why(&[agent])
    }
}

/// Who can be offered this agent, and then who cannot.
pub fn candidates(analysis: &Analysis, agent: AgentId) -> Vec<Candidate> {
    let judged = analysis.subscriptions().map(|(framework, subscription)| {
        let explanation = Explanation::for_agent(analysis, Request::of(analysis, framework, subscription.role), agent);
        Candidate { framework, role: subscription.role, verdict: explanation.verdict(agent) }
    });
    judged.ordered_by_key(|candidate| candidate.verdict).collect()
}
