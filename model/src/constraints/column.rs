use super::value_of;
use crate::cluster::{AgentId, Cluster, Selector, Value};
use foldhash::fast::FixedState;
use indexmap::IndexSet;

/// What one selector reads on every agent, so that a test runs once for each distinct value.
pub struct Column {
    /// Each distinct value, `None` standing for agents that have none.
    pub values: Vec<Option<Value>>,
    places: Vec<u32>,
}

impl Column {
    pub(super) fn new(cluster: &Cluster, selector: &Selector) -> Self {
        let mut values = IndexSet::with_hasher(FixedState::default());
        let place = |agent| {
            let (place, _is_new) = values.insert_full(value_of(cluster, agent, selector));
            place as u32
        };
        let places = cluster.agents.indices().map(place).collect();
        Self { values: values.into_iter().collect(), places }
    }

    /// The index of the agent's value in `values`.
    pub fn place(&self, agent: AgentId) -> usize {
        self.places[agent.index()] as usize
    }

    pub fn value(&self, agent: AgentId) -> Option<Value> {
        self.values[self.place(agent)]
    }

    pub fn texts<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = &'a str> + Clone {
        let texts = self.values.iter().flatten().filter(|value| value.form == crate::cluster::ValueForm::Text);
        texts.map(|value| &cluster.texts[value.text])
    }
}
