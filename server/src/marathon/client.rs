//! Requests to one address of a Marathon. It follows no redirect.

use crate::mesos::{Address, Credentials, Failure, Login, Masters, download, http_client, read_small_file};
use crate::options::MasterOptions;
use axum::http::{StatusCode, header};
use ingest::marathon::{MarathonReplies, Route};
use ingest::{Body, Fault, Format};
use std::path::Path;
use std::time::Duration;

pub struct Client {
    pub address: Address,
    http: reqwest::Client,
    login: Option<Login>,
    timeout: Duration,
    max_bytes: u64,
}

/// It reads as the end of a sentence about that Marathon.
#[derive(Debug, thiserror::Error)]
pub enum MarathonError {
    #[error("cannot be reached: connection refused. Check that it is running, and its port")]
    Refused,
    #[error("does not answer in HTTP")]
    NotHttp,
    #[error(transparent)]
    NoAnswer(Failure),
    #[error("wants a login (401 Unauthorized). Give one with --marathon-credentials FILE")]
    WantsLogin,
    #[error("refuses the login (401 Unauthorized). Check --marathon-credentials, or that the token has not expired")]
    RefusesLogin,
    #[error("answers /{} with HTTP {}{}", .0.path(), .1.as_u16(), advice(*.1))]
    Status(Route, StatusCode),
    #[error("sent a reply to /{} that {}", .0.path(), .1)]
    BadReply(Route, Fault),
    #[error("cannot be read: {0:#}")]
    Own(#[from] anyhow::Error),
}

fn advice(status: StatusCode) -> &'static str {
    match status {
        StatusCode::FORBIDDEN => ". This login may not read it",
        StatusCode::NOT_FOUND => ". Check that this is Marathon's own address, with any path that a proxy gives it",
        _ if status.is_redirection() => ". Redirects are not followed, so give the address that it leads to",
        _ if status.is_server_error() => ". It may have no leader just now",
        _ => "",
    }
}

impl From<Failure> for MarathonError {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::ConnectionRefused => Self::Refused,
            Failure::NotHttp => Self::NotHttp,
            other => Self::NoAnswer(other),
        }
    }
}

impl Client {
    /// What proves us to the master goes to Marathon only at the same origin, as on DC/OS, and a password never does.
    pub fn new(address: Address, options: &MasterOptions, masters: Option<&Masters>) -> anyhow::Result<Self> {
        let is_same_origin =
            |master: &Address| (master.https, &master.authority) == (address.https, &address.authority);
        let mut options = options.clone();
        if !matches!(masters, Some(Masters::Listed(all)) if all.iter().any(is_same_origin)) {
            (options.token_file, options.client_cert, options.client_key) = (None, None, None);
        }
        let own = options.marathon_credentials.as_deref().map(credentials).transpose()?;
        Ok(Self {
            http: http_client(&options, address.https)?.build()?,
            login: own.map(Login::Password).or(options.token_file.map(Login::TokenFile)),
            timeout: options.timeout,
            max_bytes: options.max_reply << 20,
            address,
        })
    }

    pub async fn read_into(
        &self,
        mut replies: MarathonReplies,
        route: Route,
    ) -> Result<MarathonReplies, MarathonError> {
        let (body, max_bytes) = (self.get(route).await?, self.max_bytes);
        let reduce = move || body.text(max_bytes).and_then(|text| replies.add(route, &text)).map(|()| replies);
        let reduced = tokio::task::spawn_blocking(reduce).await.map_err(anyhow::Error::from)?;
        reduced.map_err(|fault| MarathonError::BadReply(route, fault))
    }

    async fn get(&self, route: Route) -> Result<Body, MarathonError> {
        let mut request = self.http.get(format!("{}/{}", self.address, route.path()));
        for embed in route.embeds() {
            request = request.query(&[("embed", embed)]);
        }
        if let Some(login) = &self.login {
            request = request.header(header::AUTHORIZATION, login.authorization()?);
        }
        let request = request.header(header::ACCEPT, "application/json").header(header::ACCEPT_ENCODING, "gzip");
        let response = request.send().await.map_err(|error| Failure::of_request(&error, self.timeout))?;
        let is_gzipped = response.headers().get(header::CONTENT_ENCODING).is_some_and(|coding| coding == "gzip");
        let (bytes, is_gzipped) = match (response.status(), route) {
            (StatusCode::OK, _) => (download(response, self.max_bytes, self.timeout, drop).await?, is_gzipped),
            // It has no pods.
            (StatusCode::NOT_FOUND, Route::Pods) => (b"[]".to_vec(), false),
            (StatusCode::UNAUTHORIZED, _) if self.login.is_some() => return Err(MarathonError::RefusesLogin),
            (StatusCode::UNAUTHORIZED, _) => return Err(MarathonError::WantsLogin),
            (status, _) => return Err(MarathonError::Status(route, status)),
        };
        Body::received(bytes, Format::Json, is_gzipped, self.max_bytes)
            .map_err(|fault| MarathonError::BadReply(route, fault))
    }
}

/// As for the master, or as `USER:PASSWORD`, which is how Marathon's own flag takes it.
fn credentials(path: &Path) -> anyhow::Result<Credentials> {
    let text = read_small_file(path).unwrap_or_default();
    match text
        .split_once(':')
        .filter(|(user, _)| !user.contains(|c: char| c == '{' || c.is_whitespace()) && text.lines().count() == 1)
    {
        Some((user, password)) => Ok(Credentials::new(user, password)),
        None => Credentials::from_file(path),
    }
}
