//! Ways to cut text into words. Each word comes with its place.

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-.".contains(letter)
}

/// Each run of such letters.
pub fn runs(text: &str, is_in_run: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> + Clone {
    let pieces = text.split_inclusive(move |letter| !is_in_run(letter)).scan(0, move |start, piece| {
        let run = (*start, piece.trim_end_matches(|letter| !is_in_run(letter)));
        *start += piece.len();
        Some(run)
    });
    pieces.filter(|(_, run)| !run.is_empty())
}

/// The words of a name in any style: `dbPass`, `DB_PASS`, `db.pass` and `DBPass2` all have two, and the last a number.
pub fn words_of(name: &str) -> impl Iterator<Item = &str> + Clone {
    runs(name, |letter| letter.is_ascii_alphanumeric()).flat_map(|(_, run)| {
        let mut rest = run;
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let starts_word = |&at: &usize| {
                let (before, here) = (bytes[at - 1], bytes[at]);
                let is_capitalized =
                    before.is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
                before.is_ascii_digit() != here.is_ascii_digit() || (here.is_ascii_uppercase() && is_capitalized)
            };
            let word;
            (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

/// Whether the word is in a list that has spaces between its words, in either case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
