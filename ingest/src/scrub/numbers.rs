//! A regex for a set of numbers, in which a run or a repeating pattern takes little room.

use itertools::Itertools;

/// Matches the decimal form of each of these numbers, and nothing else. There must be some.
pub fn regex_of(numbers: impl Iterator<Item = usize>) -> String {
    let mut texts = numbers.map(|number| number.to_string()).collect_vec();
    texts.sort_unstable();
    endings(&texts.iter().map(String::as_bytes).dedup().collect_vec())
}

/// Takes them in order. Digits that are followed alike share a class.
fn endings(texts: &[&[u8]]) -> String {
    let mut branches: Vec<(String, String)> = Vec::new();
    for same_start in texts.chunk_by(|a, b| a.first() == b.first()) {
        let Some(&digit) = same_start[0].first() else { continue };
        let rest = endings(&same_start.iter().map(|text| &text[1..]).collect_vec());
        match branches.iter_mut().find(|(_, known)| *known == rest) {
            Some((digits, _)) => digits.push(digit.into()),
            None => branches.push((char::from(digit).into(), rest)),
        }
    }
    let say = |(digits, rest): &(String, String)| match digits.len() {
        1 => format!("{digits}{rest}"),
        10 => format!("[0-9]{rest}"),
        _ => format!("[{digits}]{rest}"),
    };
    let choices = branches.iter().map(say).join("|");
    match (branches.len(), texts.first().is_some_and(|text| text.is_empty())) {
        (0, _) | (1, false) => choices,
        (_, false) => format!("(?:{choices})"),
        (_, true) => format!("(?:{choices})?"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::constraints::Pattern;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    proptest! {
        #![proptest_config(Config { cases: 50, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_matches_just_those_numbers(numbers in proptest::collection::btree_set(0..1200_usize, 1..900)) {
            let pattern = Pattern::new(&regex_of(numbers.iter().copied())).unwrap();
            prop_assert!((0..2000).filter(|number| pattern.matches(&number.to_string())).eq(numbers));
        }
    }

    #[test]
    fn a_long_run_is_short() {
        assert_eq!(regex_of(2000..4000), "[23][0-9][0-9][0-9]");
    }
}
