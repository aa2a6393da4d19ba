//! Stable sorts that share one body. The standard ones are compiled anew for each use, which for ours comes to a
//! tenth of the WebAssembly file.

use crate::pace::Pace;

use std::cmp::Ordering;

use std::vec::IntoIter;

/// Sorts `web-2` before `web-10`, ignoring case.
pub fn natural_key(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 8);
    push_natural_key(&mut key, text);
    key
}

pub fn push_natural_key(key: &mut Vec<u8>, text: &str) {
    // Where the length of the number in hand stands.
    let mut number: Option<usize> = None;
    key.reserve(3 * text.len());
    for &byte in text.as_bytes() {
        if !byte.is_ascii_digit() {
            number = None;
            key.push(byte.to_ascii_lowercase());
            continue;
        }
        let length = *number.get_or_insert_with(|| {
            key.extend_from_slice(&[b'0', 0]);
            key.len() - 1
        });
        if byte != b'0' || key[length] > 0 {
            key[length] = key[length].saturating_add(1);
            key.push(byte);
        }
    }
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

/// For each place, the index of the item that belongs there. `word` gives an item's key 64 bits at a time, and `None`
/// past its end. A later word is looked at only among items whose earlier ones are equal.
pub async fn paced_places(length: usize, word: &dyn Fn(usize, usize) -> Option<u64>, pace: &Pace) -> Vec<usize> {
    /// A longer range is first split, so that no step takes long.
    const RUN: usize = 4096;
    let (mut items, mut ties, mut settled) =
        (Vec::from_iter((0..length).map(|index| (0, index))), vec![(0..length, 0)], 0);
    while let Some((range, depth)) = ties.pop() {
        let (tied, mut has_words) = (&mut items[range.clone()], false);
        for (done, (key, index)) in tied.iter_mut().enumerate() {
            let next = word(*index, depth);
            (*key, has_words) = (next.unwrap_or(0), has_words || next.is_some());
            if done % RUN == RUN - 1 {
                pace.step(settled, length).await;
            }
        }
        let mut unsorted = if tied.is_sorted() { Vec::new() } else { vec![&mut *tied] };
        while let Some(part) = unsorted.pop() {
            let size = part.len();
            if size > RUN {
                let (low, _, high) = part.select_nth_unstable(size / 2);
                unsorted.extend([low, high]);
            } else {
                part.sort_unstable();
            }
            if size > RUN / 8 {
                pace.step(settled, length).await;
            }
        }
        let (mut start, before) = (range.start, settled);
        for run in tied.chunk_by(|a, b| a.0 == b.0) {
            if has_words && run.len() > 1 {
                ties.push((start..start + run.len(), depth + 1));
            } else {
                settled += run.len();
            }
            start += run.len();
        }
        if settled / 1024 > before / 1024 {
            pace.step(settled, length).await;
        }
    }
    items.into_iter().map(|(_, index)| index).collect()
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
