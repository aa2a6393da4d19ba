//! What the name of a field, a variable, a header or a parameter says of its value.

use super::words::{is_among, is_number, words_of};

/// Wherever they stand, with or without separators.
const STEMS: [&str; 17] = [
    "secret",
    "passw",
    "passphrase",
    "passcode",
    "pswd",
    "token",
    "credential",
    "apikey",
    "accesskey",
    "privatekey",
    "privkey",
    "authorization",
    "basicauth",
    "bearer",
    "cookie",
    "signature",
    "userinfo",
];
/// These also end words that are written together, as in `PGPASS` or `rootpw`.
const ENDINGS: [&str; 9] = ["key", "keys", "pass", "pwd", "pw", "auth", "auths", "creds", "cred"];
const WORDS: &str = "jwt dsn psk pin salt pepper otp totp hmac pat sas sig community encrypt";
const ORDINARY_WORDS: &str = "bypass compass overpass surpass multipass monkey donkey turkey hockey jockey whiskey hotkey \
    valkey turnkey sacred oauth tokenizer secretary";
/// Before "key", these make it one that data is found by.
const KINDS_OF_LOOKUP: &str = "partition routing sort cache foreign row shard sharding range group grouping dedup \
    dedupe idempotency topology label tag project job object lookup index public pub metric issue lock";
/// At the end, these make it a setting about a secret. Its value is still judged by its shape.
const ABOUT: &str = "enabled disabled required ttl timeout expiry expires lifetime days seconds interval rotation length \
    count size limit rate file path dir name type mode method provider backend policy version algorithm port host \
    service endpoint team owner realm domain issuer audience scope store arn stdin error exception source serializer deserializer";
/// At the start, these make it a number of them, or the name of an error.
const NO_VALUE: &str = "max min num no expired invalid missing";
const IDENTIFYING: &str = "id ids uuid guid ulid commit sha git rev revision ref digest hash checksum md etag version \
    build release fingerprint trace image container run";

/// How surely a name is that of a secret.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Secrecy {
    None,
    /// It has such a word, which also serves in sentences and in the names of hosts and services.
    Possible,
    /// It ends in a word for a password.
    Sure,
}

fn is_secret_word(word: &str) -> bool {
    let ends_in = |ending: &&str| {
        word.len().checked_sub(ending.len()).is_some_and(|start| word[start..].eq_ignore_ascii_case(ending))
    };
    (ENDINGS.iter().any(ends_in) && !is_among(word, ORDINARY_WORDS)) || (word.len() <= 9 && is_among(word, WORDS))
}

pub fn secrecy(name: &str) -> Secrecy {
    let words = || words_of(name).filter(|word| !is_number(word));
    let is_plain = |word: &&str| word.len() < 9 || !is_among(word, ORDINARY_WORDS);
    let joined = words().filter(is_plain).collect::<String>().to_ascii_lowercase();
    let is_lookup = |before: &str, word: &str| is_among(word, "key keys") && is_among(before, KINDS_OF_LOOKUP);
    let has_word = [""]
        .into_iter()
        .chain(words())
        .zip(words())
        .any(|(before, word)| is_secret_word(word) && !is_lookup(before, word));
    let last = words().last().unwrap_or_default();
    if !(has_word || STEMS.iter().any(|stem| joined.contains(stem)))
        || is_among(last, ABOUT)
        || words().next().is_some_and(|first| is_among(first, NO_VALUE))
    {
        Secrecy::None
    } else if ["password", "passwd", "passphrase", "secret", "token", "pwd", "requirepass", "masterauth"]
        .iter()
        .any(|end| joined.ends_with(end))
    {
        Secrecy::Sure
    } else {
        Secrecy::Possible
    }
}

pub fn looks_secret(name: &str) -> bool {
    secrecy(name) != Secrecy::None
}

/// Its value may well look random, and is there to be read.
pub fn names_an_identifier(name: &str) -> bool {
    words_of(name).any(|word| is_among(word, IDENTIFYING))
}
