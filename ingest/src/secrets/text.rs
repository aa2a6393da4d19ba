//! Secrets in free text: assignments, JSON, queries, headers, and any of those in Base64.

use super::names::looks_secret;
use super::urls::without_url_credentials;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use model::words::REDACTED;

/// Base64 that is nested more deeply is taken for a secret unread.
const MOST_ENCODINGS: usize = 3;
const SHORTEST_ENCODED: usize = 12;

/// Free text, up to the first sign of a secret in it. Where a secret ends cannot be told, so all the rest goes.
pub fn without_secrets(text: &str) -> String {
    let text = without_url_credentials(text);
    match start_of_secret(&text, 0) {
        Some(start) if text[..start].ends_with(is_in_word) => format!("{} {REDACTED}", &text[..start]),
        Some(start) => format!("{}{REDACTED}", &text[..start]),
        None => text.into_owned(),
    }
}

/// A task's status message, as it may be shown.
pub fn safe_message(message: &str) -> String {
    const MOST_LETTERS: usize = 300;
    let safe = without_secrets(message.trim());
    match safe.char_indices().nth(MOST_LETTERS) {
        Some((end, _)) => format!("{}…", &safe[..end]),
        None => safe,
    }
}

pub(super) fn holds_secret(text: &str) -> bool {
    start_of_secret(text, 0).is_some()
}

fn start_of_secret(text: &str, encodings: usize) -> Option<usize> {
    [start_of_named_secret(text), start_of_encoded_secret(text, encodings)].into_iter().flatten().min()
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-.".contains(letter)
}

/// Each run of such letters, with its place.
fn runs(text: &str, is_in_run: fn(char) -> bool) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive(move |letter| !is_in_run(letter)).scan(0, move |start, piece| {
        let run = (*start, piece.trim_end_matches(|letter| !is_in_run(letter)));
        *start += piece.len();
        Some(run)
    })
}

fn start_of_named_secret(text: &str) -> Option<usize> {
    const INTRODUCTIONS: [&str; 7] = ["password", "passwd", "secret", "token", "bearer", "authorization", "cookie"];
    runs(text, is_in_word).filter(|(_, word)| !word.is_empty()).find_map(|(start, word)| {
        let (end, rest) = (start + word.len(), &text[start + word.len()..]);
        let is_web_token = word.starts_with("eyJ") && word.len() > 20 && word.contains('.');
        if is_web_token || word.starts_with("-----BEGIN") {
            return Some(start);
        }
        let after_quotes = || rest.trim_start_matches([' ', '"', '\'', '\\']);
        let is_assigned = || {
            let is_escaped = ["%3D", "%3d", "%3A", "%3a", "%22"].iter().any(|sign| rest.starts_with(sign));
            is_escaped || after_quotes().starts_with(['=', ':'])
        };
        let is_introduction = || INTRODUCTIONS.iter().any(|name| word.eq_ignore_ascii_case(name));
        // A proxy's configuration names a header, such as X-Api-Key, and then gives its value.
        let is_header = || text[..start].trim_end_matches(' ').ends_with("header");
        // A list of variables in JSON gives a name and a value apart.
        let is_listed = || after_quotes().strip_prefix(',').is_some_and(starts_with_value_member);
        let has_value = || is_introduction() || word.starts_with('-') || is_assigned() || is_header() || is_listed();
        (!rest.is_empty() && looks_secret(word) && has_value()).then_some(end)
    })
}

fn starts_with_value_member(json: &str) -> bool {
    json.trim_start_matches([' ', '\n', '"', '\\']).starts_with("value")
}

fn start_of_encoded_secret(text: &str, encodings: usize) -> Option<usize> {
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/-_".contains(letter);
    let hides_secret = |encoded: &str| {
        let standard = encoded.replace('-', "+").replace('_', "/");
        // Whole groups only, so that text which was cut short is read too.
        let bytes = BASE64_STANDARD_NO_PAD.decode(&standard[..standard.len() / 4 * 4]).unwrap_or_default();
        let inner = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let is_text = inner.len() + 3 >= bytes.len() && !inner.contains(|c: char| c.is_control() && !c.is_whitespace());
        is_text
            && (encodings >= MOST_ENCODINGS
                || is_login(inner)
                || without_url_credentials(inner) != inner
                || start_of_secret(inner, encodings + 1).is_some())
    };
    runs(text, is_base64).find(|(_, run)| run.len() >= SHORTEST_ENCODED && hides_secret(run)).map(|(start, _)| start)
}

/// `name:password`, as HTTP Basic encodes it.
fn is_login(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, password)| {
        name.len() > 1 && name.chars().all(|c| is_in_word(c) || c == '@') && !password.starts_with(['/', ' '])
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use base64::prelude::BASE64_STANDARD;

    const SECRET: [&str; 14] = [
        "cannot reach postgres://me:hunter2@db/shop",
        "exit 1: DB_PASSWORD=hunter2 ./run",
        r#"bad config {"apiKey" : "hunter2"}"#,
        r#"{"env":[{"name":"DB_PASSWORD","value":"hunter2"}]}"#,
        "401 for https://x.example.com/a?b=1&access_token=hunter2",
        "sent to https://x.example.com/?next=%2Fa%3Ftoken%3Dhunter2",
        "Failed to fetch https://x.example.com/a?sv=2024&sig=hunter2",
        "sent Authorization: Basic hunter2",
        "http-request set-header Authorization Basic hunter2",
        "proxy_set_header X-Api-Key hunter2;",
        "ran mysql --password hunter2",
        "the password is hunter2",
        "-----BEGIN RSA PRIVATE KEY-----\nhunter2",
        "got eyJhbGciOiJIUzI1NiJ9.hunter2",
    ];

    #[test]
    fn a_message_loses_its_secrets_and_keeps_its_meaning() {
        for message in SECRET {
            assert!(!safe_message(message).contains("hunter2"), "{}", safe_message(message));
        }
        let harmless = [
            "Command exited with status 1",
            "Memory limit exceeded: Requested: 64MB",
            "naïve monkey: no key",
            "cannot pull docker://app@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
            "options eyJzZXJ2aWNlIjp7Im5hbWUiOiJrYWZrYSJ9fQ==",
        ];
        for message in harmless {
            assert_eq!(safe_message(message), message);
        }
        assert_eq!(safe_message(&"é".repeat(999)).chars().count(), 301);
    }

    #[test]
    fn base64_hides_no_secret() {
        for message in SECRET.into_iter().chain(["admin:hunter2"]) {
            let once = BASE64_STANDARD.encode(message);
            for encoded in [BASE64_STANDARD.encode(&once), once] {
                assert_eq!(without_secrets(&format!("got {encoded}")), "got [redacted]", "{message}");
            }
        }
    }
}
