//! Where a secret begins in a value, and what is left of the value without it.

use super::commands::{start_of_password, start_of_piped};
use super::names::{Secrecy, looks_secret, names_an_identifier, secrecy};
use super::shapes::{
    is_bare_secret, looks_random, start_of_escaped_login, start_of_login, start_of_marked, start_of_webhook,
};
use super::urls::{with_url_credentials_as, without_url_credentials};
use super::words::{is_among, is_in_name, runs};
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use model::words::REDACTED;
use std::borrow::Cow;

/// Base64 that is nested more deeply is taken for a secret unread.
const MOST_ENCODINGS: usize = 3;
const SHORTEST_ENCODED: usize = 12;
/// After a word such as "token", these go on with a sentence, and are no value.
const PROSE: &str = "a an the and or of for to from in on at by with was has have had not no is are must may can cannot \
    could will expired invalid missing required failed authentication reset rotation refresh service file store generation included";

const SWITCHES: &str = "true false yes no";

/// A value that is changed always holds the mark, so that a request that repeats it is known to need filling in.
pub fn safe_label_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    match start_of_secret(Some(key), &without_url_credentials(value)) {
        Some(_) => Cow::Borrowed(REDACTED),
        None => with_url_credentials_as(value, "[redacted]@"),
    }
}

/// Free text, up to the first sign of a secret in it. Where a secret ends cannot be told, so all the rest goes.
pub fn without_secrets(text: &str) -> String {
    let text = without_url_credentials(text);
    match start_of_secret(None, &text) {
        Some(start) if text[..start].ends_with(is_in_name) => format!("{} {REDACTED}", &text[..start]),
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

/// `key` is what the value is called, if anything. The logins of URLs must have been taken out.
pub(super) fn start_of_secret(key: Option<&str>, value: &str) -> Option<usize> {
    // Most values are short names, in which nothing can hide.
    let is_short_name = value.len() < SHORTEST_ENCODED && value.chars().all(is_in_name);
    match key {
        Some(key) if looks_secret(key) && !is_among(value, SWITCHES) && !is_plain_place(key, value) => Some(0),
        _ if is_short_name => None,
        Some(key) if names_an_identifier(key) => {
            Text { text: value, encodings: 0, may_be_random: true }.start_of_secret()
        }
        Some(_) if is_bare_secret(value.trim()) => Some(0),
        _ => Text { text: value, encodings: 0, may_be_random: false }.start_of_secret(),
    }
}

/// The shell's working folder, or a web address with nothing after its host.
fn is_plain_place(key: &str, value: &str) -> bool {
    let host = value.strip_prefix("https://").or(value.strip_prefix("http://")).map(|rest| rest.trim_end_matches('/'));
    (["PWD", "OLDPWD"].contains(&key) && value.starts_with('/'))
        || host.is_some_and(|host| host.split(':').all(|part| part.chars().all(is_in_name)))
}

#[derive(Clone, Copy)]
struct Text<'a> {
    text: &'a str,
    /// How many layers of Base64 it was in.
    encodings: usize,
    /// It is known to be an id, or the like.
    may_be_random: bool,
}

impl Text<'_> {
    fn start_of_secret(self) -> Option<usize> {
        let signs = [
            start_of_named,
            start_of_password,
            start_of_piped,
            start_of_login,
            start_of_escaped_login,
            start_of_webhook,
            start_of_marked,
        ];
        signs.into_iter().filter_map(|sign| sign(self.text)).chain(self.start_of_encoded_or_random()).min()
    }

    /// What decodes to text is judged as that text, and anything else by its look.
    fn start_of_encoded_or_random(self) -> Option<usize> {
        let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/-_".contains(letter);
        let is_secret = |&(start, run): &(usize, &str)| match decoded(run) {
            Some(inner) => {
                self.encodings >= MOST_ENCODINGS
                    || is_basic_login(&inner)
                    || without_url_credentials(&inner) != inner
                    || Text { text: &inner, encodings: self.encodings + 1, ..self }.start_of_secret().is_some()
            }
            None => !self.may_be_random && looks_random(run) && !names_an_identifier(name_before(&self.text[..start])),
        };
        runs(self.text, is_base64)
            .filter(|(_, run)| run.len() >= SHORTEST_ENCODED)
            .find(is_secret)
            .map(|(start, _)| start)
    }
}

/// "request_id" in `request_id=`, `"request_id": "` or `request_id `.
fn name_before(text: &str) -> &str {
    let text = text.trim_end_matches([' ', '"', '\'', '=', ':']);
    &text[text.trim_end_matches(is_in_name).len()..]
}

fn decoded(base64: &str) -> Option<String> {
    let standard = base64.replace('-', "+").replace('_', "/");
    // Whole groups only, so that text which was cut short is read too.
    let bytes = BASE64_STANDARD_NO_PAD.decode(&standard[..standard.len() / 4 * 4]).ok()?;
    let inner = bytes.utf8_chunks().next()?.valid();
    let is_text = inner.len() + 3 >= bytes.len() && !inner.contains(|c: char| c.is_control() && !c.is_whitespace());
    is_text.then(|| inner.to_owned())
}

/// `name:password`, as HTTP Basic encodes it.
fn is_basic_login(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, password)| {
        name.len() > 1 && name.chars().all(|c| is_in_name(c) || c == '@') && !password.starts_with(['/', ' '])
    })
}

/// A value after the name of a secret, in any syntax: assignments, JSON, XML, queries, headers, options and directives.
fn start_of_named(text: &str) -> Option<usize> {
    runs(text, is_in_name).find_map(|(start, name)| {
        let (before, rest) = (&text[..start], &text[start + name.len()..]);
        let secrecy = match () {
            () if rest.is_empty() => Secrecy::None,
            () if is_idiom(before, name, rest) => Secrecy::Sure,
            () => secrecy(name),
        };
        (secrecy != Secrecy::None && has_value(before, name, secrecy, rest)).then_some(start + name.len())
    })
}

/// SQL's `IDENTIFIED BY 'PASSWORD'`, and `u=NAME&p=PASSWORD` in a query.
fn is_idiom(before: &str, name: &str, rest: &str) -> bool {
    let lately = |words: &str| {
        before[before.floor_char_boundary(before.len().saturating_sub(64))..].to_ascii_lowercase().contains(words)
    };
    (name.eq_ignore_ascii_case("by") && rest.trim_start().starts_with(['\'', '"']) && lately("identified "))
        || (name == "p" && before.ends_with('&') && (lately("?u=") || lately("&u=")))
}

fn has_value(before: &str, name: &str, secrecy: Secrecy, rest: &str) -> bool {
    const QUOTES: [char; 5] = [' ', '\t', '"', '\'', '\\'];
    let after_quotes = rest.trim_start_matches(QUOTES);
    let first_word = |text| runs(text, |letter| !letter.is_whitespace()).next().map_or("", |(_, word)| word);
    // A folder, an image or a host may be named after what it serves, and have a tag or a port.
    let is_in_path = before.ends_with('/') && !before.ends_with(" /");
    let is_port_or_tag = |value: &str| {
        let tag = value.split(|letter| !is_in_name(letter)).next().unwrap_or_default().trim_start_matches('v');
        let is_numbered = tag.starts_with(|first: char| first.is_ascii_digit());
        tag == "latest"
            || (is_numbered
                && (tag.contains('.')
                    || (secrecy != Secrecy::Sure && tag.len() <= 5 && (name == "auth" || name.contains(['.', '-'])))))
    };
    let is_switch = |value: &str| {
        is_among(
            value.trim_start_matches(QUOTES).split([' ', ',', ';', '&', ')', '}', '"']).next().unwrap_or_default(),
            SWITCHES,
        )
    };
    let is_assigned = match after_quotes.chars().next() {
        Some('=') => !is_switch(&after_quotes[1..]),
        Some(':')
            if after_quotes
                .strip_prefix(": ")
                .is_some_and(|rest| is_among(first_word(rest), PROSE) && rest.contains(' ')) =>
        {
            false
        }
        Some(':') => !is_in_path && !is_port_or_tag(&after_quotes[1..]) && !is_switch(&after_quotes[1..]),
        Some('>') => before.ends_with('<'),
        Some('%') => ["%3D", "%3d", "%3A", "%3a", "%22"].iter().any(|sign| rest.starts_with(sign)),
        _ => false,
    };
    // A list of variables gives a name and a value apart.
    let next = rest.trim_start_matches(|letter: char| QUOTES.contains(&letter) || ",\n".contains(letter));
    let is_listed = next
        .trim_start_matches("</name>")
        .trim_start()
        .trim_start_matches('<')
        .strip_prefix("value")
        .is_some_and(|rest| rest.trim_start_matches(QUOTES).starts_with([':', '=', '>']))
        || (secrecy == Secrecy::Sure
            && before.trim_end_matches(QUOTES).ends_with('(')
            && after_quotes.starts_with(','));
    // A proxy's configuration names a header, such as X-Api-Key, and then gives its value.
    let is_header = before.trim_end_matches(' ').ends_with("header");
    let is_introduced = || {
        let linked = ["is ", "provided: ", "given: "].iter().find_map(|link| after_quotes.strip_prefix(link));
        let value = first_word(linked.unwrap_or(after_quotes));
        let is_word =
            value.trim_end_matches(['.', ',', ':', ';']).chars().all(|letter| letter.is_alphabetic() || letter == '-');
        let is_sure = secrecy == Secrecy::Sure || is_among(name, "bearer authorization cookie");
        let is_prose = is_among(value.trim_end_matches(['.', ',', ':', ';']), PROSE);
        rest.starts_with([' ', '\t'])
            && !is_in_path
            && (value.len() > 1 || value.contains(char::is_alphanumeric))
            && !is_prose
            && (is_sure || !is_word)
    };
    is_assigned || is_listed || is_header || (name.starts_with('-') && !rest.starts_with('/')) || is_introduced()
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
