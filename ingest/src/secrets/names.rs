/// Whether a field, a variable, a header or a parameter of this name would hold a secret.
pub fn looks_secret(key: &str) -> bool {
    const FRAGMENTS: [&str; 13] = [
        "secret",
        "passw",
        "passphrase",
        "token",
        "credential",
        "apikey",
        "accesskey",
        "privatekey",
        "authorization",
        "basicauth",
        "bearer",
        "cookie",
        "signature",
    ];
    const WORDS: [&str; 9] = ["key", "keys", "pass", "pwd", "auth", "auths", "digestauth", "jwt", "dsn"];
    let key = key.to_ascii_lowercase();
    let words = || key.split(|c: char| !c.is_ascii_alphanumeric());
    let joined: String = words().collect();
    // `sig` alone is what signs an Azure URL.
    key == "sig"
        || FRAGMENTS.iter().any(|fragment| joined.contains(fragment))
        || words().any(|word| WORDS.contains(&word))
}
