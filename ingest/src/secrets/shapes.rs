//! Secrets that are known by their own look, whatever they are called.

use super::urls::is_digest;
use super::words::{is_among, is_in_name, runs, words_of};

const SHORTEST_RANDOM: usize = 16;
/// The words of a name that a person chose are longer than this on average. Chance makes them about 2 letters long.
const SHORTEST_MEAN_WORD: f64 = 3.0;
/// What issuers start their tokens with, so that scanners find them.
const PREFIXES: [&str; 22] = [
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "glrt-",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "AKIA",
    "ASIA",
    "AIza",
    "hvs.",
    "dckr_pat_",
    "SG.",
    "ya29.",
];
const PASSWORD_HASHES: [&str; 12] =
    ["$1$", "$2a$", "$2b$", "$2y$", "$5$", "$6$", "$y$", "$apr1$", "$argon2", "$pbkdf2", "{SHA}", "{SSHA}"];

/// Tokens, keys and password hashes that say what they are.
pub fn start_of_marked(text: &str) -> Option<usize> {
    let is_token = |word: &str| {
        let is_web_token = word.starts_with("eyJ") && word.contains('.');
        word.len() >= SHORTEST_RANDOM && (is_web_token || PREFIXES.iter().any(|prefix| word.starts_with(prefix)))
    };
    let token = runs(text, is_in_name).find(|(_, word)| is_token(word) || word.starts_with("-----BEGIN"));
    let mut signs = text.match_indices(['$', '{']).map(|(at, _)| at);
    let hash = signs.find(|&at| PASSWORD_HASHES.iter().any(|mark| text[at..].starts_with(mark)));
    [token.map(|(start, _)| start), hash, text.find("PRIVATE KEY")].into_iter().flatten().min()
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A run of Base64's letters that no person chose. Hexadecimal is left out, since digests, commits and ids are that.
pub fn looks_random(run: &str) -> bool {
    let is_choppy = |part: &str| (part.len() as f64) < SHORTEST_MEAN_WORD * words_of(part).count() as f64;
    let has_both_cases = |part: &str| part.contains(char::is_uppercase) && part.contains(char::is_lowercase);
    let parts = || run.split(['+', '/', '-', '_']);
    // Base64 has its own signs anywhere, which cut it into parts that are too short to judge one by one.
    let mixed = parts().filter(|part| part.len() >= 5 && has_both_cases(part) && is_choppy(part)).map(str::len);
    let is_padded = run.len() >= 22 && mixed.sum::<usize>() * 3 >= run.len() * 2;
    is_padded || parts().any(|part| part.len() >= SHORTEST_RANDOM && !is_hex(part) && is_choppy(part))
}

/// For a value that is one word: a key in hexadecimal, or what a rule for strong passwords asks for.
pub fn is_bare_secret(value: &str) -> bool {
    let classes: [fn(char) -> bool; 4] =
        [char::is_uppercase, char::is_lowercase, char::is_numeric, |letter| "!#$%&*^@~".contains(letter)];
    let is_structured = value.contains(|letter: char| letter.is_whitespace() || "/{\"(".contains(letter));
    let is_address = value.rsplit_once('@').is_some_and(|(_, host)| host.contains('.') && host.chars().all(is_in_name));
    // As in `name:password`, or a line of `.pgpass`.
    let ends_in_password = value.rsplit_once(':').is_some_and(|(_, last)| {
        last.len() >= 8
            && last.chars().all(char::is_alphanumeric)
            && classes[..3].iter().all(|&class| last.contains(class))
    });
    (value.len() >= 32 && is_hex(value))
        || (ends_in_password && !is_structured)
        || ((8..=64).contains(&value.len())
            && !is_structured
            && !is_address
            && classes.iter().all(|&class| value.contains(class)))
}

/// The password in `name:password@host` or Oracle's `name/password@host`, with no scheme before it.
pub fn start_of_login(text: &str) -> Option<usize> {
    let is_in_login = |letter: char| !letter.is_whitespace() && !"\"'".contains(letter);
    runs(text, is_in_login).find_map(|(start, word)| {
        let (start, word) = word.rfind("://").map_or((start, word), |at| (start + at + 3, &word[at + 3..]));
        let (login, host) = word.split_once('@')?;

        let is_version = host.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
            && !host.contains([':', '/']);
        if host.is_empty() || login.ends_with(':') || (is_digest(host) && !host.contains('@')) {
            return None;
        }
        let sign = match (login.find(':'), login.split('/').collect::<Vec<_>>().as_slice()) {
            (Some(colon), _) => {
                Some(colon).filter(|&at| !is_among(&login[..at], "mailto sip xmpp owner contact email"))
            }
            (None, [name, password]) if !name.is_empty() && !password.is_empty() && !login.contains('.') => {
                Some(name.len()).filter(|_| !is_version && !is_among(host, "main master latest stable"))
            }
            _ => None,
        };
        Some(start + sign? + 1)
    })
}

/// A URL with a login, within the query of another.
pub fn start_of_escaped_login(text: &str) -> Option<usize> {
    let start = text.find("%3A%2F%2F").or_else(|| text.find("%3a%2f%2f"))?;
    text[start..].split([' ', '&']).next()?.contains("%40").then_some(start)
}

/// Whoever has the address of a webhook may post to it, so the path is the secret.
pub fn start_of_webhook(text: &str) -> Option<usize> {
    text.match_indices("://").find_map(|(at, _)| {
        let address = text[at + 3..].split(|letter: char| letter.is_whitespace() || "\"':".contains(letter)).next()?;
        let hook = address.to_ascii_lowercase().find("hook")?;
        let path = hook + address[hook..].find('/')? + 1;
        let parts = address[path..].split('/');
        let is_long = |part: &str| {
            part.len() >= 12 && part.contains(|letter: char| letter.is_ascii_digit() || letter.is_uppercase())
        };
        (parts.clone().count() > 3 || parts.clone().any(is_long)).then_some(at + 3 + path)
    })
}
