use super::{Column, Test, value_of};
use crate::cluster::{AgentSet, Cluster, Constraint, Predicate, Selector};
use crate::memo::Memo;
use std::ops::Range;
use std::sync::Arc;

/// Evaluates constraints against one cluster, and remembers the results: frameworks often share them.
#[derive(Default)]
pub struct Evaluator {
    columns: Memo<Selector, Column>,
    tests: Memo<Constraint, Result<Test, String>>,
    passing: Memo<Constraint, AgentSet>,
}

impl Evaluator {
    pub fn column(&self, cluster: &Cluster, selector: &Selector) -> Arc<Column> {
        self.columns.get(selector, || Column::new(cluster, selector))
    }

    pub(crate) fn forget(&self) {
        self.columns.clear();
        self.tests.clear();
        self.passing.clear();
    }

    pub fn test(&self, constraint: &Constraint) -> Arc<Result<Test, String>> {
        self.tests.get(constraint, || Test::new(constraint))
    }

    /// The agents that no group lets through.
    pub fn excluded(&self, cluster: &Cluster, groups: &[Vec<Constraint>], scope: Range<usize>) -> AgentSet {
        if groups.is_empty() {
            return AgentSet::none(scope);
        }
        let passing = groups.iter().map(|group| self.passing_all(cluster, group.iter(), scope.clone()));
        passing.fold(AgentSet::all(scope.clone()), |excluded, passing| excluded.without(&passing))
    }

    pub(crate) fn passing_all<'a>(
        &self,
        cluster: &Cluster,
        constraints: impl Iterator<Item = &'a Constraint>,
        scope: Range<usize>,
    ) -> AgentSet {
        constraints.fold(AgentSet::all(scope.clone()), |set, one| set.and(&self.passing(cluster, one, scope.clone())))
    }

    pub(crate) fn passing(&self, cluster: &Cluster, constraint: &Constraint, scope: Range<usize>) -> Arc<AgentSet> {
        if scope.len() == cluster.agents.len() {
            return self.passing.get(constraint, || self.evaluate(cluster, constraint));
        }
        let test = self.test(constraint);
        let passes = |value| test.as_ref().as_ref().is_ok_and(|test| test.passes(cluster, value));
        Arc::new(AgentSet::matching(scope, |agent| passes(value_of(cluster, agent, &constraint.selector))))
    }

    /// Does the work afresh. A bad regex passes nothing.
    pub(crate) fn evaluate(&self, cluster: &Cluster, constraint: &Constraint) -> AgentSet {
        let (column, test) = (self.column(cluster, &constraint.selector), self.test(constraint));
        if constraint.predicate == Predicate::Equals {
            return column.passing_equals(cluster, &constraint.operand);
        }
        let passes = |&value| test.as_ref().as_ref().is_ok_and(|test| test.passes(cluster, value));
        let passes: Vec<bool> = column.values.iter().map(passes).collect();
        AgentSet::matching(0..cluster.agents.len(), |agent| passes[column.place(agent)])
    }
}
