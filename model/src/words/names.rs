use crate::order::Ordered;
use itertools::Itertools;

/// The candidates that `typed` may be a slip for, nearest first.
pub(crate) fn near_misses<'a>(typed: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    const LONGEST: usize = 256;
    let allowed = if typed.len() < 6 { 1 } else { 2 };
    let lower = typed.to_lowercase();
    let similar_length = |name: &&str| name.len().abs_diff(typed.len()) <= allowed && name.len() <= LONGEST;
    let scored =
        candidates.filter(similar_length).map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name));
    let near = scored.filter(|&(distance, name)| distance <= allowed && distance < typed.len() && name != typed);
    near.ordered().dedup().map(|(_, name)| name).take(5).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn near_misses_are_slips_not_strangers() {
        assert_eq!(near_misses("jenkisn", ["marathon", "jenkins"].into_iter()), ["jenkins"]);
        assert!(near_misses("a", ["b"].into_iter()).is_empty());
    }
}
