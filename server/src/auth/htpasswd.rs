use crate::mesos::Credentials;
use anyhow::{bail, ensure};
use std::collections::BTreeMap;
use std::path::Path;

pub struct Htpasswd(BTreeMap<String, String>);

impl Htpasswd {
    pub fn load(path: &Path) -> anyhow::Result<Self> {
        let text = std::fs::read_to_string(path)?;
        let mut users = BTreeMap::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
            match line.split_once(':') {
                _ if line.is_empty() || line.starts_with('#') => {}
                Some((name, hash)) if hash.parse::<bcrypt::HashParts>().is_ok() => {
                    drop(users.insert(name.to_owned(), hash.to_owned()))
                }
                _ => bail!("line {number} is not NAME:BCRYPT-HASH. Write it with htpasswd -B"),
            }
        }
        ensure!(!users.is_empty(), "it lists nobody. Add a user with htpasswd -B");
        Ok(Self(users))
    }

    /// An unknown name is checked against another's hash, so that the time taken does not give it away.
    pub fn accepts(&self, credentials: &Credentials) -> bool {
        let own = self.0.get(&credentials.principal);
        own.or(self.0.values().next()).is_some_and(|hash| credentials.matches_bcrypt(hash)) && own.is_some()
    }
}
