use anyhow::{Context, bail};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ingest::Endpoint;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use std::io::{self, Read};
use std::path::Path;

const MAX_FILE_BYTES: u64 = 64 << 10;

/// It has no `Debug` or `Display`, so that the secret cannot reach a log.
#[derive(Clone, Deserialize)]
pub struct Credentials {
    pub principal: String,
    secret: String,
    /// For a person's login: the read that proved it, and whose 401 ends it.
    #[serde(skip)]
    pub proved_by: Option<Endpoint>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CredentialsFile {
    One(Credentials),
    List { credentials: Vec<Credentials> },
}

impl Credentials {
    pub fn new(principal: &str, secret: &str) -> Self {
        Self { principal: principal.to_owned(), secret: secret.to_owned(), proved_by: None }
    }

    pub fn from_file(path: &Path) -> anyhow::Result<Self> {
        let text =
            read_small_file(path).with_context(|| format!("cannot read the credentials in {}", path.display()))?;
        let all: Option<Vec<Self>> = if text.starts_with('{') {
            serde_json::from_str(&text).ok().map(|file| match file {
                CredentialsFile::One(one) => vec![one],
                CredentialsFile::List { credentials } => credentials,
            })
        } else {
            let lines =
                text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()).filter(|words| !words.is_empty());
            lines.map(|words| (words.len() == 2).then(|| Self::new(words[0], words[1]))).collect()
        };
        match all.as_deref() {
            Some([one]) => Ok(one.clone()),
            Some(several @ [_, _, ..]) => bail!(
                "{} holds {} credentials. Give a file with only the one to read as",
                path.display(),
                several.len()
            ),
            _ => bail!(
                r#"{} holds no credentials. Write one line of PRINCIPAL SECRET, or {{"principal": "…", "secret": "…"}}"#,
                path.display()
            ),
        }
    }

    /// Reads the value of an `Authorization` header.
    pub fn from_basic(header: &str) -> Option<Self> {
        let (_, encoded) = header.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))?;
        let pair = String::from_utf8(BASE64_STANDARD.decode(encoded.trim()).ok()?).ok()?;
        pair.split_once(':').map(|(principal, secret)| Self::new(principal, secret))
    }

    pub(super) fn to_basic(&self) -> String {
        format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", self.principal, self.secret)))
    }

    pub fn matches_bcrypt(&self, hash: &str) -> bool {
        bcrypt::verify(&self.secret, hash).unwrap_or(false)
    }

    /// Keys what is cached for this identity. Another password is another identity.
    pub fn fingerprint(&self) -> [u8; 32] {
        Sha256::new()
            .chain_update(self.principal.len().to_le_bytes())
            .chain_update(&self.principal)
            .chain_update(&self.secret)
            .finalize()
            .into()
    }
}

/// The text of a file that holds one setting, without what an editor puts around it.
pub fn read_small_file(path: &Path) -> io::Result<String> {
    let text = io::read_to_string(std::fs::File::open(path)?.take(MAX_FILE_BYTES))?;
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}
