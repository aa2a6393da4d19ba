//! The members of a range or set resource. A set's items are numbered by their [`super::Sym`].

use super::{Milli, ONE};

/// First and last member.
pub type Interval = (u64, u64);

/// Sorts the intervals and joins those that touch.
pub fn coalesce(mut intervals: Vec<Interval>) -> Vec<Interval> {
    intervals.retain(|(first, last)| first <= last);
    intervals.sort_unstable();
    intervals.dedup_by(|(next_first, next_last), (_, last)| {
        let touches = *next_first <= last.saturating_add(1);
        if touches {
            *last = (*last).max(*next_last);
        }
        touches
    });
    intervals
}

pub fn member_count(intervals: &[Interval]) -> Milli {
    let count = intervals.iter().fold(0u64, |sum, (first, last)| sum.saturating_add(last - first).saturating_add(1));
    Milli::try_from(count).unwrap_or(Milli::MAX).saturating_mul(ONE)
}

/// Both lists must be coalesced.
pub(crate) fn intersection(left: &[Interval], right: &[Interval]) -> Vec<Interval> {
    let overlaps = left.iter().flat_map(|&(first, last)| {
        let from = right.partition_point(|&(_, end)| end < first);
        let near = right[from..].iter().take_while(move |&&(start, _)| start <= last);
        near.map(move |&(start, end)| (first.max(start), last.min(end)))
    });
    overlaps.collect()
}

/// Reads `[1-5, 9-9]`.
pub fn parse_ranges(text: &str) -> Option<Vec<Interval>> {
    let inner = text.trim().strip_prefix('[')?.strip_suffix(']')?;
    let ranges = inner.split(',').filter(|range| !range.trim().is_empty()).map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some((first.trim().parse().ok()?, last.trim().parse().ok()?)).filter(|(first, last)| first <= last)
    });
    ranges.collect::<Option<_>>().map(coalesce)
}

/// Reads `{a, b}`.
pub fn parse_set(text: &str) -> Option<impl Iterator<Item = &str>> {
    let inner = text.trim().strip_prefix('{')?.strip_suffix('}')?;
    Some(inner.split(',').map(str::trim).filter(|item| !item.is_empty()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_inclusive_and_join() {
        let ranges = parse_ranges("[80-80, 5-9, 10-12]").unwrap();
        assert_eq!(ranges, [(5, 12), (80, 80)]);
        assert_eq!(member_count(&ranges), 9 * ONE);
        assert_eq!(intersection(&ranges, &[(1, 5), (12, 99)]), [(5, 5), (12, 12), (80, 80)]);
        assert_eq!(parse_ranges("[9-1]"), None);
        assert_eq!(member_count(&[(0, u64::MAX)]), Milli::MAX);
    }
}
