//! Secrets in addresses.

use std::borrow::Cow;

/// Takes `user:password@` out of each URL in the text.
pub fn without_url_credentials(text: &str) -> Cow<'_, str> {
    with_url_credentials_as(text, "")
}

pub(super) fn with_url_credentials_as<'t>(text: &'t str, stand_in: &str) -> Cow<'t, str> {
    if !text.contains('@') || !text.contains("://") {
        return Cow::Borrowed(text);
    }
    let clean = |word: &str| {
        let (scheme, rest) =
            word.split_once("://").filter(|(_, rest)| !(rest.starts_with("git@") && rest.matches('@').count() == 1))?;
        Some(format!("{scheme}://{stand_in}{}", &rest[end_of_credentials(rest)?..]))
    };
    text.split_inclusive(char::is_whitespace).map(|word| clean(word).unwrap_or_else(|| word.to_owned())).collect()
}

/// A password may itself hold a slash or an `@`, so the last `@` ends it, unless that pins an image to a digest.
fn end_of_credentials(place: &str) -> Option<usize> {
    let end = place.rmatch_indices('@').map(|(at, _)| at + 1).find(|&end| !is_digest(&place[end..]))?;
    // With no colon there is no password, and an `@` after a slash is part of the path.
    let before = &place[..end];
    (before.contains(':') || !before.contains('/')).then_some(end)
}

/// An address that a page may link to: HTTP or HTTPS, less its credentials, its query and its fragment.
pub fn safe_web_address(address: &str) -> Option<String> {
    let address = without_url_credentials(address.trim());
    let (scheme, place) = address.split(['?', '#', ';']).next()?.split_once("://")?;
    let is_web = ["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web));
    let is_plain = !place.is_empty() && !place.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    (is_web && is_plain).then(|| format!("{}://{place}", scheme.to_ascii_lowercase()))
}

/// What follows the `@` of an image that is pinned.
pub(super) fn is_digest(text: &str) -> bool {
    ["sha256:", "sha384:", "sha512:"].iter().any(|hash| text.starts_with(hash))
}

#[cfg(test)]
mod tests {
    use super::*;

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
    fn an_at_sign_that_ends_no_credentials_stays() {
        for harmless in ["docker://app@sha256:abc", "docker://hub:5000/app@sha256:abc", "https://npm.example.com/@a/b"]
        {
            assert_eq!(without_url_credentials(harmless), harmless);
        }
        assert_eq!(without_url_credentials("docker://me:pw@hub/app@sha256:abc"), "docker://hub/app@sha256:abc");
        assert_eq!(without_url_credentials("zk://me:p/w@d@h:2181/mesos"), "zk://h:2181/mesos");
    }
}
