//! Stable sorts that share one body. The standard ones are compiled anew for each use, which for ours comes to a
//! tenth of the WebAssembly file.

use crate::pace::Pace;
use itertools::Itertools;
use std::cmp::Ordering;
use std::collections::VecDeque;
use std::vec::IntoIter;

/// Sorts `web-2` before `web-10`, ignoring case.
pub fn natural_key(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 8);
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', u8::try_from(digits.len()).unwrap_or(u8::MAX)]);
            key.extend(digits);
        } else {
            key.extend(run.iter().map(u8::to_ascii_lowercase));
        }
    }
    key
}

pub trait Ordered: Iterator + Sized {
    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }

    fn ordered_by(self, compare: impl Fn(&Self::Item, &Self::Item) -> Ordering) -> IntoIter<Self::Item> {
        let mut items: Vec<Self::Item> = self.collect();
        let places = places(items.len(), &|a, b| compare(&items[a], &items[b]));
        arrange(places, &mut |a, b| items.swap(a, b));
        items.into_iter()
    }

    /// Works out each key once.
    fn ordered_by_key<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> IntoIter<Self::Item> {
        let mut items: Vec<Self::Item> = self.collect();
        let keys: Vec<K> = items.iter().map(key).collect();
        arrange(places(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| items.swap(a, b));
        items.into_iter()
    }
}

impl<I: Iterator> Ordered for I {}

/// For each place, the index of the item that belongs there. Short runs are sorted, and then merged two at a time.
pub async fn paced_places(length: usize, compare: &dyn Fn(usize, usize) -> Ordering, pace: &Pace) -> Vec<usize> {
    const RUN: usize = 4096;
    let (sorting, merging, mut runs) = (pace.stage(0.0..0.6), pace.stage(0.6..1.0), VecDeque::<Vec<usize>>::new());
    for start in (0..length).step_by(RUN) {
        let run = places(RUN.min(length - start), &|a, b| compare(start + a, start + b));
        runs.push_back(run.into_iter().map(|index| start + index).collect());
        sorting.step(start, length).await;
    }
    let (mut moved, moves) = (0, length * runs.len().next_power_of_two().ilog2() as usize);
    loop {
        let first = runs.pop_front().unwrap_or_default();
        let Some(second) = runs.pop_front() else { return first };
        let mut merged = Vec::with_capacity(first.len() + second.len());
        for index in first.into_iter().merge_by(second, |&a, &b| compare(a, b).then(a.cmp(&b)).is_lt()) {
            merged.push(index);
            moved += 1;
            merging.light_step(moved, moves).await;
        }
        runs.push_back(merged);
    }
}

/// For each place, the index of the item that belongs there.
#[inline(never)]
fn places(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..length).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Follows each cycle of the permutation.
#[inline(never)]
fn arrange(mut places: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..places.len() {
        let mut at = start;
        loop {
            let from = std::mem::replace(&mut places[at], at);
            if from == start {
                break;
            }
            swap(at, from);
            at = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut hosts = ["web-10", "Web-2", "web-02a", "db-1"];
        hosts.sort_by_key(|host| natural_key(host));
        assert_eq!(hosts, ["db-1", "Web-2", "web-02a", "web-10"]);
    }
}
