//! Checks a name and password.

use super::throttle::BLOCKED_FOR;
use super::{Auth, Identity};
use crate::feed::{DataSource, Live};
use crate::mesos::{Credentials, Login, MasterReply};
use crate::printable::printable;
use axum::http::StatusCode;
use ingest::Endpoint;
use std::net::IpAddr;
use std::time::Duration;

const LONGEST_WAIT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum Denial {
    #[error("That name and password do not match.")]
    Wrong,
    #[error("Too many failed attempts. Try again in {} seconds.", BLOCKED_FOR.as_secs())]
    Throttled,
    #[error(
        "The master has authentication turned off and would accept any password, so nobody is let in. Start it with \
         --authenticate_http_readonly, or run offerscope with --auth htpasswd."
    )]
    MasterIsOpen,
    #[error("The password cannot be checked now: {0}.")]
    Unavailable(String),
}

impl Denial {
    pub fn status(&self) -> StatusCode {
        match self {
            Self::Wrong => StatusCode::UNAUTHORIZED,
            Self::Throttled => StatusCode::TOO_MANY_REQUESTS,
            Self::MasterIsOpen => StatusCode::FORBIDDEN,
            Self::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl Auth {
    /// For scripts, which send their password with every request.
    pub async fn verify_basic(
        &self,
        client: IpAddr,
        credentials: Credentials,
        data: &DataSource,
    ) -> Result<Identity, Denial> {
        match self.remembered.get(&credentials.fingerprint()) {
            Some(identity) if !self.throttle.is_blocked(client, &credentials.principal) => Ok(identity),
            _ => self.check_in_turn(client, credentials, data, true).await,
        }
    }

    pub async fn verify(
        &self,
        client: IpAddr,
        credentials: Credentials,
        data: &DataSource,
    ) -> Result<Identity, Denial> {
        self.check_in_turn(client, credentials, data, false).await
    }

    async fn check_in_turn(
        &self,
        client: IpAddr,
        credentials: Credentials,
        data: &DataSource,
        may_remember: bool,
    ) -> Result<Identity, Denial> {
        let (name, key) = (credentials.principal.clone(), credentials.fingerprint());
        let turn = tokio::time::timeout(LONGEST_WAIT, self.checking.lock()).await;
        let _turn = turn.map_err(|_| Denial::Unavailable("too many are being checked".to_owned()))?;
        if self.throttle.is_blocked(client, &name) {
            return Err(Denial::Throttled);
        }
        if let Some(identity) = self.remembered.get(&key).filter(|_| may_remember) {
            return Ok(identity);
        }
        let login = match (self.htpasswd.clone(), data.live()) {
            (Some(file), _) => {
                let accepted = tokio::task::spawn_blocking(move || file.accepts(&credentials)).await.unwrap_or(false);
                accepted.then_some(None).ok_or(Denial::Wrong)
            }
            (None, Some(live)) => ask_master(live, credentials).await.map(Some),
            (None, None) => Err(Denial::Wrong),
        };
        match &login {
            Ok(_) => tracing::info!(%client, "{} signed in", printable(&name)),
            // The name is left out: people type passwords into that field.
            Err(denial) => tracing::warn!(%client, "a login failed: {}", printable(&denial.to_string())),
        }
        if matches!(login, Err(Denial::Wrong | Denial::MasterIsOpen)) {
            self.throttle.note_failure(client, &name);
        }
        let identity = Identity { name: Some(name), login: login?, session: None };
        self.remembered.insert(key, identity.clone());
        Ok(identity)
    }
}

/// Mesos has no login call. A password is proved by a cheap read that the master refuses to a wrong one.
async fn ask_master(live: &Live, mut credentials: Credentials) -> Result<Credentials, Denial> {
    // Basic cannot carry a colon in a name: the master would take its end for part of the password.
    if credentials.principal.is_empty() || credentials.principal.contains(':') {
        return Err(Denial::Wrong);
    }
    let try_with = async |mut credentials: Credentials, endpoint: Endpoint| {
        credentials.proved_by = Some(endpoint);
        match live.ask(Some(&Login::Password(credentials)), endpoint).await {
            Ok(MasterReply::Body(_) | MasterReply::Status(StatusCode::FORBIDDEN)) => Ok(Some(true)),
            Ok(MasterReply::Status(_)) => Ok(None),
            Err(error) if error.is_unauthorized() => Ok(Some(false)),
            Err(error) => Err(Denial::Unavailable(error.to_string())),
        }
    };
    // Each of Mesos's two realms is guarded or not by itself. The second read waits on the allocator.
    for endpoint in [Endpoint::GetMaster, Endpoint::MaintenanceStatus] {
        if try_with(Credentials::new("offerscope-probe", "not-a-password"), endpoint).await? == Some(false) {
            credentials.proved_by = Some(endpoint);
            return match try_with(credentials.clone(), endpoint).await? {
                Some(true) => Ok(credentials),
                Some(false) => Err(Denial::Wrong),
                None => Err(Denial::Unavailable(format!("the master gave no clear answer to {endpoint}"))),
            };
        }
    }
    Err(Denial::MasterIsOpen)
}
