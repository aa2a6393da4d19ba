//! Logins, kept in memory behind an opaque cookie. A restart ends them.

use super::identity::Identity;
use crate::mesos::Credentials;
use axum::http::{HeaderMap, header};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cookie::Cookie;
use itertools::Itertools;
use moka::policy::EvictionPolicy;
use moka::sync::Cache;
use std::cmp::Reverse;
use std::time::{Duration, Instant};

const MAX_SESSIONS: u64 = 1000;
/// So that one person, or one script that signs in again and again, cannot push out everyone else.
const MAX_SESSIONS_OF_A_NAME: usize = 20;

pub struct Sessions {
    /// Browsers share cookies among all the ports of a host, so each server gives its own a name that no other has.
    pub cookie_name: String,
    by_token: Cache<String, Session>,
}

#[derive(Clone)]
struct Session {
    identity: Identity,
    started: Instant,
}

fn random_text<const BYTES: usize>() -> Result<String, getrandom::Error> {
    let mut random = [0; BYTES];
    getrandom::fill(&mut random)?;
    Ok(BASE64_URL_SAFE_NO_PAD.encode(random))
}

impl Sessions {
    pub fn new(lifetime: Duration) -> anyhow::Result<Self> {
        let suffix =
            random_text::<6>().map_err(|error| anyhow::anyhow!("the system gives no random numbers: {error}"))?;
        let cache =
            Cache::builder().max_capacity(MAX_SESSIONS).eviction_policy(EvictionPolicy::lru()).time_to_live(lifetime);
        Ok(Self { cookie_name: format!("offerscope_session_{suffix}"), by_token: cache.build() })
    }

    /// Returns the cookie's value.
    pub fn start(&self, identity: Identity) -> Result<String, getrandom::Error> {
        let token = random_text::<32>()?;
        let namesakes = self.by_token.iter().filter(|(_, session)| session.identity.name == identity.name);
        let newest_first = namesakes.sorted_by_key(|(_, session)| Reverse(session.started));
        newest_first.skip(MAX_SESSIONS_OF_A_NAME - 1).for_each(|(_, session)| self.end(&session.identity));
        let identity = Identity { session: Some(token.clone()), ..identity };
        self.by_token.insert(token.clone(), Session { identity, started: Instant::now() });
        self.by_token.run_pending_tasks();
        Ok(token)
    }

    pub fn find(&self, headers: &HeaderMap) -> Option<Identity> {
        let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        lines
            .flat_map(Cookie::split_parse)
            .flatten()
            .filter(|cookie| cookie.name() == self.cookie_name)
            .find_map(|cookie| self.by_token.get(cookie.value()))
            .map(|session| session.identity)
    }

    pub fn end(&self, identity: &Identity) {
        identity.session.iter().for_each(|token| self.by_token.invalidate(token));
    }

    pub(super) fn end_all(&self, login: &Credentials) {
        let is_theirs = |identity: &Identity| {
            identity.login.as_ref().is_some_and(|other| other.fingerprint() == login.fingerprint())
        };
        self.by_token
            .iter()
            .map(|(_, session)| session.identity)
            .filter(is_theirs)
            .for_each(|identity| self.end(&identity));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_sessions_make_room_for_new_ones() {
        let sessions = Sessions::new(Duration::from_secs(60)).unwrap();
        let named = |number: u64| Identity { name: Some(number.to_string()), ..Identity::default() };
        let tokens: Vec<String> = (0..MAX_SESSIONS + 50).map(|number| sessions.start(named(number)).unwrap()).collect();
        assert_eq!(sessions.by_token.entry_count(), MAX_SESSIONS);
        assert!(!sessions.by_token.contains_key(&tokens[0]) && sessions.by_token.contains_key(tokens.last().unwrap()));
    }
}
