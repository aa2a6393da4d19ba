use super::value_of;
use crate::cluster::{AgentId, AgentSet, Cluster, Selector, Value, ValueForm};
use crate::order::Ordered;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use std::sync::OnceLock;

/// What one selector reads on every agent, so that a test runs once for each distinct value.
pub struct Column {
    /// Each distinct value, `None` standing for agents that have none.
    pub values: Vec<Option<Value>>,
    places: Vec<u32>,
    /// The agents whose value is a number, a range or a set.
    pub not_text: AgentSet,
    /// All agents, in the order of their values.
    by_text: OnceLock<Vec<AgentId>>,
}

impl Column {
    pub(super) fn new(cluster: &Cluster, selector: &Selector) -> Self {
        let mut values = IndexSet::with_hasher(FixedState::default());
        let place = |agent| {
            let (place, _is_new) = values.insert_full(value_of(cluster, agent, selector));
            place as u32
        };
        let places: Vec<u32> = cluster.agents.indices().map(place).collect();
        let is_not_text =
            |agent: AgentId| values[places[agent.index()] as usize].is_some_and(|value| value.form != ValueForm::Text);
        let not_text = AgentSet::matching(0..cluster.agents.len(), is_not_text);
        Self { values: values.into_iter().collect(), places, not_text, by_text: OnceLock::new() }
    }

    /// The agents that pass `== text`. A framework can be pinned to thousands of hosts, so none is searched for.
    pub(super) fn passing_equals(&self, cluster: &Cluster, text: &str) -> AgentSet {
        let text_of = |&agent: &AgentId| self.value(agent).map(|value| &cluster.texts[value.text]);
        let ordered = self.by_text.get_or_init(|| cluster.agents.indices().ordered_by_key(text_of).collect());
        let from = ordered.partition_point(|agent| text_of(agent) < Some(text));
        let mut passing = self.not_text.clone();
        ordered[from..]
            .iter()
            .take_while(|agent| text_of(agent) == Some(text))
            .for_each(|&agent| passing.insert(agent));
        passing
    }

    /// The index of the agent's value in `values`.
    pub fn place(&self, agent: AgentId) -> usize {
        self.places[agent.index()] as usize
    }

    pub fn value(&self, agent: AgentId) -> Option<Value> {
        self.values[self.place(agent)]
    }

    pub fn texts<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = &'a str> + Clone {
        let texts = self.values.iter().flatten().filter(|value| value.form == ValueForm::Text);
        texts.map(|value| &cluster.texts[value.text])
    }
}
