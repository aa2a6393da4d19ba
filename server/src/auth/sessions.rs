//! Logins, kept in memory behind an opaque cookie. A restart ends them.

use super::Identity;
use crate::mesos::Credentials;
use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cookie::Cookie;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use std::time::Duration;

pub const COOKIE: &str = "offerscope_session";
const MAX_SESSIONS: u64 = 1000;

pub struct Sessions(Cache<String, Identity>);

impl Sessions {
    pub fn new(lifetime: Duration) -> Self {
        Self(
            Cache::builder()
                .max_capacity(MAX_SESSIONS)
                .eviction_policy(EvictionPolicy::lru())
                .time_to_live(lifetime)
                .build(),
        )
    }

    /// Returns the cookie's value.
    pub fn start(&self, identity: Identity) -> Result<String, getrandom::Error> {
        let mut random = [0; 32];
        getrandom::fill(&mut random)?;
        let token = BASE64_URL_SAFE_NO_PAD.encode(random);
        self.0.insert(token.clone(), Identity { session: Some(token.clone()), ..identity });
        self.0.run_pending_tasks();
        Ok(token)
    }

    pub fn find(&self, headers: &HeaderMap) -> Option<Identity> {
        let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .filter(|cookie| cookie.name() == COOKIE)
            .find_map(|cookie| self.0.get(cookie.value()))
    }

    pub fn end(&self, identity: &Identity) {
        identity.session.iter().for_each(|token| self.0.invalidate(token));
    }

    pub(super) fn end_all(&self, login: &Credentials) {
        let is_theirs = |identity: &Identity| {
            identity.login.as_ref().is_some_and(|other| other.fingerprint() == login.fingerprint())
        };
        self.0.iter().filter(|(_, identity)| is_theirs(identity)).for_each(|(_, identity)| self.end(&identity));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_sessions_make_room_for_new_ones() {
        let sessions = Sessions::new(Duration::from_secs(60));
        let tokens: Vec<String> =
            (0..MAX_SESSIONS + 50).map(|_| sessions.start(Identity::default()).unwrap()).collect();
        assert_eq!(sessions.0.entry_count(), MAX_SESSIONS);
        assert!(!sessions.0.contains_key(&tokens[0]) && sessions.0.contains_key(tokens.last().unwrap()));
    }
}
