//! What counts as a secret.

use model::words::REDACTED;
use serde_json::Value;
use std::borrow::Cow;

pub fn looks_secret(key: &str) -> bool {
    const FRAGMENTS: [&str; 12] = [
        "secret",
        "passw",
        "passphrase",
        "token",
        "credential",
        "apikey",
        "accesskey",
        "privatekey",
        "authorization",
        "bearer",
        "cookie",
        "signature",
    ];
    const WORDS: [&str; 7] = ["key", "keys", "pass", "pwd", "auth", "jwt", "dsn"];
    let key = key.to_ascii_lowercase();
    let words = || key.split(|c: char| !c.is_ascii_alphanumeric());
    let joined: String = words().collect();
    // `sig` alone is what signs an Azure URL.
    key == "sig"
        || FRAGMENTS.iter().any(|fragment| joined.contains(fragment))
        || words().any(|word| WORDS.contains(&word))
}

pub fn safe_label_value<'a>(key: &str, value: &'a str) -> Cow<'a, str> {
    let assigns_secret = |part: &str| part.split_once('=').is_some_and(|(name, _)| looks_secret(name));
    if looks_secret(key) || value.contains("PRIVATE KEY") || value.split([' ', '&', '?', ';', ',']).any(assigns_secret)
    {
        Cow::Borrowed(REDACTED)
    } else {
        without_url_credentials(value)
    }
}

/// Redacts every `{"key":…,"value":…}` within.
pub fn safe_labels(mut json: Value) -> Value {
    fn walk(json: &mut Value) {
        if let (Some(key), Some(value)) = (json["key"].as_str(), json["value"].as_str()) {
            json["value"] = safe_label_value(key, value).into_owned().into();
        }
        match json {
            Value::Array(items) => items.iter_mut().for_each(walk),
            Value::Object(members) => members.values_mut().for_each(walk),
            _ => {}
        }
    }
    walk(&mut json);
    json
}

/// Takes `user:password@` out of each URL in the text. A password may itself hold a slash or an `@`.
pub fn without_url_credentials(text: &str) -> Cow<'_, str> {
    if !text.contains('@') || !text.contains("://") {
        return Cow::Borrowed(text);
    }
    let cleaned = text.split_inclusive(char::is_whitespace).map(|word| {
        let parts = word.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1)));
        parts.map_or_else(|| word.to_owned(), |(scheme, place)| format!("{scheme}://{place}"))
    });
    Cow::Owned(cleaned.collect())
}

/// Free text, up to the first sign of a secret in it. Where a secret ends cannot be told, so all the rest goes.
pub fn without_secrets(text: &str) -> String {
    let text = without_url_credentials(text);
    let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || "_-.".contains(letter);
    let mut start = 0;
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        let rest = &text[start + word.len()..];
        let is_assigned = || rest.trim_start_matches([' ', '"', '\'', '\\']).starts_with(['=', ':']);
        let is_named =
            ["password", "passwd", "secret", "token", "bearer"].iter().any(|name| word.eq_ignore_ascii_case(name));
        // A JSON web token, or the start of a key in PEM.
        if (word.starts_with("eyJ") && word.len() > 20) || word.starts_with("-----BEGIN") {
            return format!("{}{REDACTED}", &text[..start]);
        }
        if !rest.is_empty() && looks_secret(word) && (is_named || word.starts_with('-') || is_assigned()) {
            return format!("{} {REDACTED}", &text[..start + word.len()]);
        }
        start += piece.len();
    }
    text.into_owned()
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

/// An address that a page may link to: HTTP or HTTPS, less its credentials, its query and its fragment.
pub fn safe_web_address(address: &str) -> Option<String> {
    let address = without_url_credentials(address.trim());
    let (scheme, place) = address.split(['?', '#', ';']).next()?.split_once("://")?;
    let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let is_plain = !place.is_empty() && !place.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    (is_web && is_plain).then(|| format!("{}://{place}", scheme.to_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_its_secrets_and_keeps_its_meaning() {
        let secret = [
            "cannot reach postgres://me:hunter2@db/shop",
            "exit 1: DB_PASSWORD=hunter2 ./run",
            r#"bad config {"apiKey" : "hunter2"}"#,
            "401 for https://x.example.com/a?b=1&access_token=hunter2",
            "Failed to fetch https://x.example.com/a?sv=2024&sig=hunter2",
            "sent Authorization: Basic hunter2",
            "ran mysql --password hunter2",
            "the password is hunter2",
            "-----BEGIN RSA PRIVATE KEY-----\nhunter2",
            "got eyJhbGciOiJIUzI1NiJ9.hunter2",
        ];
        for message in secret {
            assert!(!safe_message(message).contains("hunter2"), "{}", safe_message(message));
        }
        for message in
            ["Command exited with status 1", "Memory limit exceeded: Requested: 64MB", "naïve monkey: no key"]
        {
            assert_eq!(safe_message(message), message);
        }
        assert_eq!(safe_message(&"é".repeat(999)).chars().count(), 301);
    }

    #[test]
    fn only_a_web_address_without_secrets_is_linked() {
        let address = safe_web_address(" HTTPS://me:hunter2@ui.example.com:8080/jobs?token=hunter2#x");
        assert_eq!(address.as_deref(), Some("https://ui.example.com:8080/jobs"));
        for other in ["javascript:alert(1)", "javascript://x/%0aalert(1)", "//ui.example.com", "http://", "http://a b"]
        {
            assert_eq!(safe_web_address(other), None, "{other}");
        }
    }

    #[test]
    fn secret_labels_are_known_by_key_or_value() {
        for key in ["DB_PASSWORD", "apiKey", "aws.access-key", "auth", "X-Token"] {
            assert_eq!(safe_label_value(key, "x"), REDACTED, "{key}");
        }
        for key in ["resource_id", "keyspace", "author", "compass"] {
            assert_eq!(safe_label_value(key, "x"), "x", "{key}");
        }
        assert_eq!(safe_label_value("db", "jdbc:x://h/d?password=p"), REDACTED);
        assert_eq!(safe_label_value("db", "zk://me:p/w@d@h:2181/mesos"), "zk://h:2181/mesos");
    }
}
