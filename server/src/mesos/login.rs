use super::credentials::{Credentials, read_small_file};
use crate::options::MasterOptions;
use anyhow::{Context, ensure};
use axum::http::HeaderValue;
use ingest::Endpoint;
use std::path::{Path, PathBuf};

/// What a request proves its sender with.
#[derive(Clone)]
pub enum Login {
    Password(Credentials),
    /// It is read for each visit, since a token expires and whoever renews it writes the file again.
    TokenFile(PathBuf),
}

impl Login {
    /// The service account, if the flags name one.
    pub fn from_options(options: &MasterOptions) -> anyhow::Result<Option<Self>> {
        Ok(match (&options.credentials, &options.token_file) {
            (Some(path), _) => Some(Self::Password(Credentials::from_file(path)?)),
            (None, Some(path)) => token(path).map(|_| Some(Self::TokenFile(path.clone())))?,
            (None, None) => None,
        })
    }

    pub fn authorization(&self) -> anyhow::Result<HeaderValue> {
        let mut value = HeaderValue::try_from(match self {
            Self::Password(credentials) => credentials.to_basic(),
            Self::TokenFile(path) => format!("token={}", token(path)?),
        })?;
        value.set_sensitive(true);
        Ok(value)
    }

    /// For a person's login: the read that proved it, and whose 401 ends it.
    pub(super) fn proved_by(&self) -> Option<Endpoint> {
        match self {
            Self::Password(credentials) => credentials.proved_by,
            Self::TokenFile(_) => None,
        }
    }
}

fn token(path: &Path) -> anyhow::Result<String> {
    let text = read_small_file(path).with_context(|| format!("cannot read --token-file {}", path.display()))?;
    let token = text.strip_prefix("token=").unwrap_or(&text);
    ensure!(
        !token.is_empty() && token.chars().all(|c| c.is_ascii_graphic()),
        "--token-file {} holds no token. Write only the token there, on one line",
        path.display()
    );
    Ok(token.to_owned())
}
