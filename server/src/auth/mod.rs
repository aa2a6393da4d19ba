//! Authentication.

mod htpasswd;
mod identity;
mod sessions;
mod throttle;
mod verify;

pub use identity::Identity;
pub use verify::Denial;

use crate::feed::DataSource;
use crate::mesos::Credentials;
use crate::options::{Access, AuthMode};
use anyhow::Context;
use axum::http::HeaderMap;
use htpasswd::Htpasswd;
use moka::sync::Cache;
use sessions::Sessions;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use throttle::Throttle;

/// How long a script's Basic login is believed without a new check.
const REMEMBERED_FOR: Duration = Duration::from_secs(60);

pub struct Auth {
    pub access: Access,
    pub sessions: Sessions,
    htpasswd: Option<Arc<Htpasswd>>,
    throttle: Throttle,
    remembered: Cache<[u8; 32], Identity>,
    /// Passwords are checked one at a time, so that a crowd cannot outrun the throttle or use up the processor.
    checking: tokio::sync::Mutex<()>,
}

impl Auth {
    pub fn new(access: Access) -> anyhow::Result<Self> {
        let file = access.htpasswd.as_deref().filter(|_| access.auth == AuthMode::Htpasswd);
        let htpasswd = file
            .map(|path| Htpasswd::load(path).with_context(|| format!("--htpasswd {}", path.display())))
            .transpose()?;
        Ok(Self {
            sessions: Sessions::new(access.session_lifetime)?,
            htpasswd: htpasswd.map(Arc::new),
            throttle: Throttle::new(),
            remembered: Cache::builder().max_capacity(1000).time_to_live(REMEMBERED_FOR).build(),
            checking: tokio::sync::Mutex::default(),
            access,
        })
    }

    /// Whether one login is good for every cluster of a server.
    pub fn is_for_whole_server(&self) -> bool {
        matches!(self.access.auth, AuthMode::Htpasswd | AuthMode::Header)
    }

    /// Whether people sign in with a password. Without `--auth` they do once the master asks for one.
    pub fn takes_passwords(&self, data: &DataSource) -> bool {
        match self.access.auth {
            AuthMode::Mesos | AuthMode::Htpasswd => true,
            AuthMode::None => data.live().is_some_and(|live| live.wants_login()),
            AuthMode::Header => false,
        }
    }

    fn trusts(&self, peer: IpAddr) -> bool {
        self.access.trusted_proxy.iter().any(|network| network.contains(&peer.to_canonical()))
    }

    /// The user that a trusted proxy names. Two headers may mean that it passed on the client's own, so they name nobody.
    pub fn named_by_proxy(&self, peer: IpAddr, headers: &HeaderMap) -> Option<Identity> {
        let mut names = headers.get_all(self.access.user_header.as_str()).iter();
        let name = names.next().filter(|name| !name.is_empty() && names.next().is_none() && self.trusts(peer))?;
        Some(Identity {
            name: Some(String::from_utf8_lossy(name.as_bytes()).chars().take(200).collect()),
            ..Identity::default()
        })
    }

    /// The peer, or whom it forwards for if it is a trusted proxy.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let forwarded = || {
            headers
                .get_all("x-forwarded-for")
                .iter()
                .next_back()?
                .to_str()
                .ok()?
                .rsplit(',')
                .next()?
                .trim()
                .parse()
                .ok()
        };
        self.trusts(peer).then(forwarded).flatten().unwrap_or(peer)
    }

    /// The master no longer takes this person's password.
    pub fn revoke(&self, login: &Credentials, data: &DataSource) {
        self.remembered.invalidate(&login.fingerprint());
        self.sessions.end_all(login);
        data.live().inspect(|live| live.forget(login));
    }
}
