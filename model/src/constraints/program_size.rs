//! Estimates the size of the program that RE2 makes of a regex. Mesos refuses a constraint whose program is too large.
//!
//! The weights are calibrated against the sizes that Mesos 1.11 reports.

use regex_syntax::hir::{Class, ClassUnicodeRange, Hir, HirKind};

const OVERHEAD: u64 = 4;
/// Accepting every character beyond ASCII, in UTF-8.
const ALL_OF_UNICODE: u64 = 6;

pub(super) fn estimate(regex: &Hir) -> u64 {
    size(regex).saturating_add(OVERHEAD)
}

fn size(regex: &Hir) -> u64 {
    let sum = |parts: &[Hir]| parts.iter().map(size).fold(0, u64::saturating_add);
    match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => 0,
        HirKind::Literal(literal) => literal.0.len() as u64,
        HirKind::Class(Class::Bytes(class)) => class.ranges().len() as u64,
        HirKind::Class(Class::Unicode(class)) => class_size(class.ranges()),
        HirKind::Capture(group) => size(&group.sub).saturating_add(2),
        HirKind::Concat(parts) => sum(parts),
        HirKind::Alternation(branches) => {
            let shared =
                |pair: &[Hir]| start(&pair[0]).iter().zip(start(&pair[1])).take_while(|(a, b)| a == b).count() as u64;
            sum(branches).saturating_sub(branches.windows(2).map(shared).sum())
        }
        HirKind::Repetition(repeat) => {
            let (one, least) = (size(&repeat.sub), u64::from(repeat.min));
            match repeat.max.map(u64::from) {
                Some(most) => one.saturating_mul(most).saturating_add(most - least),
                None => one.saturating_mul(least.max(1)).saturating_add(least.min(1)),
            }
        }
    }
}

/// RE2 writes once the text that neighbouring branches start with.
fn start(branch: &Hir) -> &[u8] {
    match branch.kind() {
        HirKind::Literal(literal) => &literal.0,
        HirKind::Concat(parts) => parts.first().map_or(&[], start),
        _ => &[],
    }
}

fn class_size(ranges: &[ClassUnicodeRange]) -> u64 {
    let has = |first: char, last: char| ranges.iter().any(|range| range.start() <= first && last <= range.end());
    let is_other_case = |range: &&ClassUnicodeRange| {
        let (first, last) = (range.start(), range.end());
        first.is_ascii_uppercase()
            && last.is_ascii_uppercase()
            && has(first.to_ascii_lowercase(), last.to_ascii_lowercase())
    };
    let in_ascii =
        ranges.iter().filter(|range| range.start().is_ascii()).filter(|range| !is_other_case(range)).count() as u64;
    let beyond = ranges.iter().filter(|range| !range.end().is_ascii()).map(|range| 2 * range.end().len_utf8() as u64);
    in_ascii + if has('\u{80}', char::MAX) { ALL_OF_UNICODE } else { beyond.sum() }
}

#[cfg(test)]
mod tests {
    use crate::constraints::Pattern;

    #[test]
    fn the_estimate_is_close_to_what_mesos_reports() {
        let hosts =
            |name: &str, number| (0..number).map(|n| name.replace('N', &n.to_string())).collect::<Vec<_>>().join("|");
        let measured = [
            (".{1,10}".to_owned(), 93),
            (".{1,12}".to_owned(), 111),
            ("a{99}".to_owned(), 103),
            ("[a-z0-9-]{1,30}".to_owned(), 123),
            (r"\d{1,3}\.\d{1,3}\.\d{1,3}\.\d{1,3}".to_owned(), 27),
            (r"\w+-\w+\..*".to_owned(), 22),
            (r"a\Wb".to_owned(), 17),
            (hosts("web-N.example.com", 3), 89),
            (hosts("web-N.example.com", 4), 116),
            (hosts(r"web-N\.example\.com", 8), 112),
        ];
        for (regex, size) in measured {
            let estimate = Pattern::new(&regex).unwrap().estimated_size;
            assert!(estimate.abs_diff(size) <= 2, "{regex}: {estimate}, not {size}");
        }
    }
}
