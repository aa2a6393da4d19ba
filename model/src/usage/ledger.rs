//! Sums over time. Each is in Mesos's units times milliseconds, and CPU comes before memory.

use super::accounts::Holdings;
use foldhash::HashMap;

/// Of one account.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub allocated: [f64; 2],
    pub instances: f64,
    /// How long it held anything.
    pub held_ms: f64,
    pub used: [f64; 2],
    /// What was allocated to the instances whose use was measured, while it was.
    pub sampled: [f64; 2],
    /// The most that one instance used. This alone is no sum.
    pub peak: [f64; 2],
}

/// Accounts go by number.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pub observed_ms: f64,
    /// The cluster's CPU, memory and agents.
    pub capacity: [f64; 3],
    pub tallies: HashMap<u32, Tally>,
}

fn add_to<const N: usize>(sums: &mut [f64; N], more: [f64; N], weight: f64) {
    sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more * weight);
}

impl Tally {
    pub fn add(&mut self, other: &Self, weight: f64) {
        add_to(&mut self.allocated, other.allocated, weight);
        add_to(&mut self.used, other.used, weight);
        add_to(&mut self.sampled, other.sampled, weight);
        self.instances += other.instances * weight;
        self.held_ms += other.held_ms * weight;
        self.peak = [0, 1].map(|at| self.peak[at].max(other.peak[at]));
    }

    /// The part of its allocation whose use was measured.
    pub fn sampled_share(&self) -> f64 {
        let shares =
            [0, 1].into_iter().filter(|&at| self.allocated[at] > 0.0).map(|at| self.sampled[at] / self.allocated[at]);
        shares.reduce(f64::min).unwrap_or(0.0).min(1.0)
    }
}

impl Ledger {
    /// For a time in which the cluster held this. `numbers` are those of its accounts, in order.
    ///
    /// Between two reads each counts for half, so a task that began or ended there is off by half a read at most.
    pub fn hold(&mut self, holdings: &Holdings, numbers: &[u32], ms: f64) {
        self.observed_ms += ms;
        add_to(&mut self.capacity, holdings.capacity, ms);
        for (&number, &(_, [cpus, mem, instances])) in numbers.iter().zip(&holdings.accounts) {
            self.charge(number, &Tally { allocated: [cpus, mem], instances, held_ms: 1.0, ..Tally::default() }, ms);
        }
    }

    pub fn charge(&mut self, number: u32, tally: &Tally, weight: f64) {
        self.tallies.entry(number).or_default().add(tally, weight);
    }

    /// `weight` is the part of the other that counts.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.observed_ms += other.observed_ms * weight;
        add_to(&mut self.capacity, other.capacity, weight);
        other.tallies.iter().for_each(|(&number, tally)| self.charge(number, tally, weight));
    }
}
