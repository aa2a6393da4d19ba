//! Amounts by resource name. Sums saturate and differences stop at zero, as in Mesos.

use super::NameId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::iter::Sum;
use std::ops::{AddAssign, Sub};

/// Thousandths, Mesos's own fixed point. Ranges and sets count their members.
pub type Milli = i64;
pub const ONE: Milli = 1000;

pub fn to_milli(value: f64) -> Milli {
    ((value * 1000.0).round() as Milli).max(0)
}

/// The amount in Mesos's units.
pub fn to_units(amount: Milli) -> f64 {
    amount as f64 / 1000.0
}

type Entries = SmallVec<[(NameId, Milli); 5]>;

fn position(entries: &Entries, name: NameId) -> Result<usize, usize> {
    entries.binary_search_by_key(&name, |&(name, _)| name)
}

/// A name that is absent has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Quantities(Entries);

impl Quantities {
    pub fn get(&self, name: NameId) -> Milli {
        position(&self.0, name).map_or(0, |at| self.0[at].1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (NameId, Milli)> + Clone {
        self.0.iter().copied()
    }

    pub fn add(&mut self, name: NameId, amount: Milli) {
        if amount <= 0 {
            return;
        }
        match position(&self.0, name) {
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(amount),
            Err(at) => self.0.insert(at, (name, amount)),
        }
    }

    /// Up or down.
    pub fn shift(&mut self, name: NameId, change: Milli) {
        match position(&self.0, name) {
            Ok(at) if change < 0 && self.0[at].1 <= -change => _ = self.0.remove(at),
            Ok(at) => self.0[at].1 = self.0[at].1.saturating_add(change),
            Err(_) => self.add(name, change),
        }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.iter().all(|(name, amount)| self.get(name) >= amount)
    }

    pub fn map(&self, change: impl Fn(NameId, Milli) -> Milli) -> Self {
        self.iter().map(|(name, amount)| (name, change(name, amount))).collect()
    }

    pub fn only(&self, wanted: impl Fn(NameId) -> bool) -> Self {
        self.iter().filter(|&(name, _)| wanted(name)).collect()
    }
}

impl FromIterator<(NameId, Milli)> for Quantities {
    fn from_iter<I: IntoIterator<Item = (NameId, Milli)>>(amounts: I) -> Self {
        let mut sum = Self::default();
        for (name, amount) in amounts {
            sum.add(name, amount);
        }
        sum
    }
}

impl<'a> Sum<&'a Quantities> for Quantities {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        parts.flat_map(Self::iter).collect()
    }
}

impl AddAssign<&Quantities> for Quantities {
    fn add_assign(&mut self, other: &Self) {
        for (name, amount) in other.iter() {
            self.add(name, amount);
        }
    }
}

impl Sub for &Quantities {
    type Output = Quantities;

    fn sub(self, other: Self) -> Quantities {
        self.map(|name, amount| amount - other.get(name))
    }
}

/// A name that is absent is unlimited, and a limit of zero is a limit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Limits(Entries);

impl Limits {
    pub fn get(&self, name: NameId) -> Option<Milli> {
        position(&self.0, name).ok().map(|at| self.0[at].1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (NameId, Milli)> + Clone {
        self.0.iter().copied()
    }

    pub fn cap(&self, name: NameId) -> Milli {
        self.get(name).unwrap_or(Milli::MAX)
    }
}

impl FromIterator<(NameId, Milli)> for Limits {
    fn from_iter<I: IntoIterator<Item = (NameId, Milli)>>(limits: I) -> Self {
        let mut entries: Entries = limits.into_iter().map(|(name, limit)| (name, limit.max(0))).collect();
        entries.sort_unstable();
        entries.dedup_by_key(|(name, _)| *name);
        Self(entries)
    }
}

/// The least that is worth offering: alternatives, of which one must be met in full.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Minimum {
    pub alternatives: Vec<Quantities>,
}

impl Minimum {
    pub(crate) fn admits(&self, offer: &Quantities) -> bool {
        !offer.is_empty() && (self.alternatives.is_empty() || self.alternatives.iter().any(|least| offer.covers(least)))
    }
}
