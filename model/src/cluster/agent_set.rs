use super::AgentId;
use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A set of agents within a scope: the whole cluster, or one agent. Sets that are combined share their scope.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentSet {
    first: usize,
    bits: FixedBitSet,
}

impl AgentSet {
    pub fn none(scope: Range<usize>) -> Self {
        Self { first: scope.start, bits: FixedBitSet::with_capacity(scope.len()) }
    }

    pub fn all(scope: Range<usize>) -> Self {
        Self::none(scope).complement()
    }

    pub fn of(scope: Range<usize>, agents: impl IntoIterator<Item = AgentId>) -> Self {
        let mut set = Self::none(scope);
        agents.into_iter().for_each(|agent| set.insert(agent));
        set
    }

    pub fn matching(scope: Range<usize>, mut test: impl FnMut(AgentId) -> bool) -> Self {
        let mut set = Self::none(scope.clone());
        scope.map(AgentId::new).filter(|&agent| test(agent)).for_each(|agent| set.insert(agent));
        set
    }

    pub fn contains(&self, agent: AgentId) -> bool {
        agent.index().checked_sub(self.first).is_some_and(|bit| self.bits.contains(bit))
    }

    pub fn insert(&mut self, agent: AgentId) {
        self.set(agent, true);
    }

    /// An agent outside the scope is ignored.
    pub fn set(&mut self, agent: AgentId, member: bool) {
        if let Some(bit) = agent.index().checked_sub(self.first).filter(|&bit| bit < self.bits.len()) {
            self.bits.set(bit, member);
        }
    }

    pub fn count(&self) -> usize {
        self.bits.count_ones(..)
    }

    pub(crate) fn count_differing(&self, other: &Self) -> usize {
        self.bits.symmetric_difference_count(&other.bits)
    }

    pub fn is_empty(&self) -> bool {
        self.bits.is_clear()
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.bits.is_disjoint(&other.bits)
    }

    pub fn iter(&self) -> impl Iterator<Item = AgentId> {
        self.bits.ones().map(|bit| AgentId::new(self.first + bit))
    }

    /// The same for equal sets, whatever the width of a machine word.
    pub(crate) fn fingerprint(&self) -> u64 {
        let halves =
            |&block: &usize| (0..usize::BITS / 32).map(move |half| (block as u64 >> (32 * half)) & 0xffff_ffff);
        let words = self.bits.as_slice().iter().flat_map(halves).zip(0u64..);
        let words = words.filter(|&(word, _)| word != 0).map(|(word, place)| place << 32 | word);
        // SplitMix64's finaliser.
        words.fold(0, |hash: u64, word| {
            let mixed = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)]
                .into_iter()
                .fold(word, |x: u64, (shift, factor)| (x ^ (x >> shift)).wrapping_mul(factor));
            hash.wrapping_add(mixed ^ (mixed >> 31))
        })
    }

    pub(crate) fn complement(mut self) -> Self {
        self.bits.toggle_range(..);
        self
    }

    pub fn add(&mut self, other: &Self) {
        self.bits.union_with(&other.bits);
    }

    pub fn or(mut self, other: &Self) -> Self {
        self.add(other);
        self
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.bits.intersect_with(&other.bits);
        self
    }

    pub fn without(mut self, other: &Self) -> Self {
        self.bits.difference_with(&other.bits);
        self
    }

    pub fn differing(mut self, other: &Self) -> Self {
        self.bits.symmetric_difference_with(&other.bits);
        self
    }
}
