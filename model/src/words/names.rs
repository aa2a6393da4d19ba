use crate::order::Ordered;
use itertools::Itertools;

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
    fn numbers_sort_by_value() {
        let mut hosts = ["web-10", "Web-2", "web-02a", "db-1"];
        hosts.sort_by_key(|host| natural_key(host));
        assert_eq!(hosts, ["db-1", "Web-2", "web-02a", "web-10"]);
    }

    #[test]
    fn near_misses_are_slips_not_strangers() {
        assert_eq!(near_misses("jenkisn", ["marathon", "jenkins"].into_iter()), ["jenkins"]);
        assert!(near_misses("a", ["b"].into_iter()).is_empty());
    }
}
