//! One constraint against one value.

use super::re2::Pattern;
use crate::cluster::{AgentId, Cluster, Constraint, Selector, Value, ValueForm};

/// What a selector reads on an agent.
pub(crate) fn value_of(cluster: &Cluster, agent: AgentId, selector: &Selector) -> Option<Value> {
    let text = match selector {
        Selector::Attribute(name) => {
            let first = cluster.attributes_of(agent).iter().find(|one| &cluster.texts[one.name] == name);
            return first.map(|attribute| attribute.value);
        }
        Selector::Hostname => cluster.agents[agent].hostname,
        Selector::Region => cluster.agents[agent].region?,
        Selector::Zone => cluster.agents[agent].zone?,
    };
    Some(Value { text, form: ValueForm::Text })
}

/// A constraint that is ready to be tested.
pub struct Test {
    constraint: Constraint,
    pattern: Option<Pattern>,
}

impl Test {
    /// Fails with a sentence if the regex is bad.
    pub fn new(constraint: &Constraint) -> Result<Self, String> {
        let pattern = constraint.predicate.is_regex().then(|| Pattern::new(&constraint.operand)).transpose()?;
        Ok(Self { constraint: constraint.clone(), pattern })
    }

    /// Whether the master may refuse it. The size is an estimate, so one just under the limit counts too.
    pub fn may_be_too_large(&self, cluster: &Cluster) -> bool {
        let limit = u64::from(cluster.policy.max_regex_size);
        self.pattern.as_ref().is_some_and(|pattern| pattern.estimated_size > limit - limit / 20)
    }

    pub fn passes(&self, cluster: &Cluster, value: Option<Value>) -> bool {
        let predicate = self.constraint.predicate;
        match value {
            None => predicate.is_negated(),
            Some(_) if !predicate.has_operand() => !predicate.is_negated(),
            // Mesos lets numbers and ranges through every text test, negated or not.
            Some(value) => value.form != ValueForm::Text || self.passes_text(&cluster.texts[value.text]),
        }
    }

    pub(crate) fn passes_text(&self, text: &str) -> bool {
        self.is_hit(text) != self.constraint.predicate.is_negated()
    }

    /// The text equals the value, or matches the regex.
    pub fn is_hit(&self, text: &str) -> bool {
        self.pattern.as_ref().map_or_else(|| text == self.constraint.operand, |pattern| pattern.matches(text))
    }
}
