//! The constraints of one app that count its instances, as those come and go in a plan.

use super::marathon::{Field, Judges, Limit};
use crate::cluster::{AgentId, Spec};
use crate::order::Ordered;
use foldhash::HashMap;
use itertools::Itertools;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Counters(Vec<Counter>);

#[derive(Clone)]
pub struct Counter {
    field: Arc<Field>,
    limit: Limit,
    /// Only of the groups that have an instance.
    counts: HashMap<usize, u32>,
}

impl Counters {
    pub fn new(judges: &Judges, spec: &Spec) -> Self {
        let counters = spec.constraints.iter().filter_map(|one| {
            Some(Counter {
                limit: judges.limit(one, spec.instances)?,
                field: judges.field(one),
                counts: HashMap::default(),
            })
        });
        Self(counters.collect())
    }

    pub fn add(&mut self, agent: AgentId, change: i32) {
        for Counter { field, counts, .. } in &mut self.0 {
            let Some(group) = field.group(agent) else { continue };
            match counts.get(&group).unwrap_or(&0).saturating_add_signed(change) {
                0 => counts.remove(&group),
                count => counts.insert(group, count),
            };
        }
    }

    /// Whether an agent may have one more instance.
    pub fn admission(&self) -> impl Fn(AgentId) -> bool {
        let admissions = self.0.iter().map(|counter| (counter, counter.admission())).collect_vec();
        move |agent| admissions.iter().all(|(counter, admits)| counter.group(agent).is_some_and(admits))
    }

    /// The most instances that any one host may have.
    pub fn most_per_host(&self) -> Option<usize> {
        self.0.iter().filter_map(Counter::most_per_host).min()
    }

    /// Those by which an instance on one host can close another host.
    pub fn shared(&self) -> impl Iterator<Item = &Counter> {
        self.0.iter().filter(|counter| counter.most_per_host().is_none())
    }

    /// Whether so many instances start in every order of offers, if they do in one.
    pub fn ignores_order(&self) -> bool {
        self.shared().at_most_one().is_ok_and(|counter| counter.is_none_or(|one| matches!(one.limit, Limit::AtMost(_))))
    }
}

impl Counter {
    pub fn group(&self, agent: AgentId) -> Option<usize> {
        self.field.group(agent)
    }

    pub fn groups(&self) -> usize {
        self.field.texts.len()
    }

    /// It is the same for counters that have the same groups.
    pub fn grouping(&self) -> usize {
        Arc::as_ptr(&self.field).addr()
    }

    fn most_per_host(&self) -> Option<usize> {
        match self.limit {
            Limit::AtMost(most) if self.field.is_distinct => Some(most),
            _ => None,
        }
    }

    fn here(&self, group: usize) -> usize {
        self.counts.get(&group).map_or(0, |&count| count as usize)
    }

    fn admission(&self) -> impl Fn(usize) -> bool {
        let overall = self.limit.overall(self.counts.values());
        move |group| self.limit.admits(self.here(group), overall)
    }

    /// The least that the groups can be worth which admit the last of several instances, wherever the `others` go first.
    ///
    /// A group is worth `None` if no instance can come to be in it.
    pub fn least_left(&self, worths: &[Option<f64>], others: usize) -> f64 {
        let is_possible = |&group: &usize| worths[group].is_some() || self.here(group) > 0;
        let groups =
            (0..worths.len()).filter(is_possible).map(|group| (group, worths[group].unwrap_or(0.0))).collect_vec();
        if others == 0 {
            let admits = self.admission();
            return groups.iter().filter(|&&(group, _)| admits(group)).map(|&(_, worth)| worth).sum();
        }
        let poorest = groups.iter().map(|&(_, worth)| worth).reduce(f64::min).unwrap_or(0.0);
        // A group is closed once it has `full` instances. As many as can be are closed, and those are the richest.
        let left = |full: usize, most_closed: usize| {
            let open = groups.iter().map(|&(group, worth)| (full.saturating_sub(self.here(group)), worth));
            let (closable, safe): (Vec<_>, Vec<_>) =
                open.filter(|&(need, _)| need > 0).partition(|&(need, _)| need <= others);
            let spent = closable.iter().map(|&(need, _)| need).ordered().scan(0, |sum, need| {
                *sum += need;
                Some(*sum)
            });
            let closed = spent.take_while(|&sum| sum <= others).count().min(most_closed);
            let kept = closable.iter().map(|&(_, worth)| worth).ordered_by(|a, b| b.total_cmp(a)).skip(closed);
            kept.chain(safe.iter().map(|&(_, worth)| worth)).sum::<f64>()
        };
        match self.limit {
            Limit::AtMost(most) => left(most, usize::MAX),
            Limit::Together if self.counts.is_empty() => poorest,
            Limit::Together => self.least_left(worths, 0),
            Limit::Even(wanted) => {
                let fewest = groups.iter().map(|&(group, _)| self.here(group).max(1)).min().unwrap_or(1);
                let with_all_in_use = left(fewest + 1, usize::MAX).max(poorest);
                let to_spare = wanted.checked_sub(self.counts.len() + 1);
                to_spare.map_or(with_all_in_use, |most| match self.counts.len() + others < wanted {
                    true => left(1, most),
                    false => left(1, most).min(with_all_in_use),
                })
            }
            Limit::Shares { groups: wanted, .. } if groups.len() >= wanted => poorest,
            Limit::Shares { .. } => 0.0,
        }
    }
}
