use crate::seeded;
use offerscope_model::constraints::Pattern;
use proptest::prelude::*;

/// Where RE2 and Rust's engine differ. Each answer is that of RE2's `FullMatch`, and `None` is a refused pattern.
const RE2: &[(&str, &str, Option<bool>)] = &[
    ("r", "r1", Some(false)),
    ("a|ab", "ab", Some(true)),
    ("a*?", "aaa", Some(true)),
    ("", "", Some(true)),
    ("a$", "a\n", Some(false)),
    (".", "\n", Some(false)),
    ("(?s).", "\n", Some(true)),
    (".", "é", Some(true)),
    (r"\d", "٣", Some(false)),
    (r"\w", "é", Some(false)),
    (r"\s", "\u{b}", Some(false)),
    (r"é\b", "é", Some(false)),
    (r"\pL+", "éa", Some(true)),
    (r"\p{^Greek}", "α", Some(false)),
    (r"\Qa.b\E+", "a.bb", Some(true)),
    (r"\101", "A", Some(true)),
    (r"\C\C", "é", Some(true)),
    (r"\<a\>", "<a>", Some(true)),
    ("a{,2}", "a{,2}", Some(true)),
    ("a{02}", "a{02}", Some(true)),
    ("{", "{", Some(true)),
    ("[a&&b]", "&", Some(true)),
    ("[a~~b]", "~", Some(true)),
    ("[[a]", "[", Some(true)),
    ("[]a]", "]", Some(true)),
    ("[^[:alpha:]]", "1", Some(true)),
    ("(?i)É", "é", Some(true)),
    ("(?P<x>a)", "a", Some(true)),
    ("a)(b", "ab", None),
    ("a**", "a", None),
    ("a{1001}", "a", None),
    ("a{2,1}", "a", None),
    (r"(a)\1", "aa", None),
    ("(?=a)a", "a", None),
    ("(?x)a", "a", None),
    (r"\u0061", "a", None),
    ("[b-a]", "a", None),
];

#[test]
fn answers_are_re2s() {
    for &(pattern, value, expected) in RE2 {
        assert_eq!(Pattern::new(pattern).ok().map(|one| one.matches(value)), expected, "{pattern} on {value:?}");
    }
}

/// A pattern with a text that it was built to match.
fn pattern_and_match() -> impl Strategy<Value = (String, String)> {
    let leaves = [
        ("a", "a"),
        (".", "é"),
        (r"\d", "7"),
        (r"\Q*(\E", "*("),
        ("[^a-c]", "&"),
        (r"\x{e9}", "é"),
        (r"\-", "-"),
        ("}", "}"),
    ];
    let leaf =
        proptest::sample::select(leaves.to_vec()).prop_map(|(pattern, text)| (pattern.to_owned(), text.to_owned()));
    leaf.prop_recursive(4, 24, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| (a.0 + &b.0, a.1 + &b.1)),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| (format!("(?:{}|{})", a.0, b.0), b.1)),
            (inner.clone(), 0..4usize).prop_map(|(a, times)| (format!("({}){{{times}}}", a.0), a.1.repeat(times))),
            (inner, 0..3usize).prop_map(|(a, times)| (format!("({})*?", a.0), a.1.repeat(times))),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_pattern_matches_its_own_text_and_only_whole((pattern, text) in pattern_and_match()) {
        let fenced = Pattern::new(&format!("\n{pattern}\n")).unwrap();
        let [whole, before, after] = [format!("\n{text}\n"), format!("x\n{text}\n"), format!("\n{text}\nx")];
        prop_assert_eq!([whole, before, after].map(|value| fenced.matches(&value)), [true, false, false]);
    }

    #[test]
    fn any_pattern_compiles_or_says_why(pattern in r"[\\()\[\]{}|*+?^$.,:<>=!PQEpxdi0-9aé-]{0,12}") {
        match Pattern::new(&pattern) {
            Ok(one) => prop_assert_eq!(one.matches("a"), Pattern::new(&pattern).unwrap().matches("a")),
            Err(why) => prop_assert!(!why.is_empty()),
        }
    }
}
