use super::time::rfc3339;
use crate::cluster::{Cluster, Timestamp};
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

/// A name less the number or id that some schedulers end each task's with.
pub fn stem(name: &str) -> &str {
    let is_serial = |part: &str| {
        !part.is_empty()
            && (part.bytes().all(|byte| byte.is_ascii_digit())
                || (part.len() >= 4 && part.bytes().all(|byte| byte.is_ascii_hexdigit())))
    };
    let mut stem = name;
    while let Some((rest, _)) =
        stem.rsplit_once(['.', '-', '_', ':', '#', ' ']).filter(|(rest, last)| !rest.is_empty() && is_serial(last))
    {
        stem = rest;
    }
    stem
}

/// "offerscope-showcase-20261225T060830Z.tar.gz". It is safe in a header and as a path.
pub fn snapshot_file_name(cluster: &Cluster, time: Option<Timestamp>, is_anonymous: bool) -> String {
    let words = |name: &str| {
        let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("-").chars().take(60).collect::<String>()
    };
    let name =
        if is_anonymous { Some("anonymized".to_owned()) } else { cluster.master.cluster_name.as_deref().map(words) };
    let time = time.and_then(rfc3339).map(|time| format!("-{}", time.replace(['-', ':'], "")));
    let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| "snapshot".to_owned());
    format!("offerscope-{name}{}.tar.gz", time.unwrap_or_default())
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
