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

    /// Those from this one on, and then those before it.
    pub(crate) fn round_from(&self, start: AgentId) -> impl Iterator<Item = AgentId> {
        const BITS: usize = usize::BITS as usize;
        let (blocks, bit) = (self.bits.as_slice(), start.index().saturating_sub(self.first));
        let (first, later) = (bit / BITS, usize::MAX << (bit % BITS));
        (0..=blocks.len()).filter(|_| !blocks.is_empty()).flat_map(move |step| {
            let place = (first + step) % blocks.len();
            let mask = if step == 0 {
                later
            } else if step == blocks.len() {
                !later
            } else {
                usize::MAX
            };
            let rests = std::iter::successors(Some(blocks[place] & mask), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| AgentId::new(self.first + place * BITS + rest.trailing_zeros() as usize))
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_round_meets_each_member_once_from_any_start() {
        let set = AgentSet::matching(0..200, |agent| agent.index() % 3 != 1);
        for start in (0..200).map(AgentId::new) {
            let (before, after): (Vec<_>, Vec<_>) = set.iter().partition(|&agent| agent < start);
            assert_eq!(set.round_from(start).collect::<Vec<_>>(), [after, before].concat());
        }
        assert_eq!(AgentSet::none(0..0).round_from(AgentId::new(0)).count(), 0);
    }
}
