//! The checks that come before a handler.

use super::headers::text;
use super::rejection::Rejection;
use super::site::{Shared, Site};
use crate::auth::Identity;
use crate::mesos::Credentials;
use crate::options::AuthMode;
use axum::body::to_bytes;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::HeaderMap;
use axum::http::uri::Authority;
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

const MAX_BODY_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

/// A client that sends its body slowly, or never, would otherwise hold its connection for good.
pub async fn receive_body(request: Request, next: Next) -> Result<Response, Rejection> {
    let (head, body) = request.into_parts();
    let received = tokio::time::timeout(BODY_TIMEOUT, to_bytes(body, MAX_BODY_BYTES)).await;
    let body = received.map_err(|_| Rejection::SlowBody)?.map_err(|_| Rejection::LargeBody)?;
    Ok(next.run(Request::from_parts(head, body.into())).await)
}

/// The host guards against DNS rebinding, and the origin against another site's forms.
pub async fn check_host_and_origin(State(site): Shared, request: Request, next: Next) -> Result<Response, Rejection> {
    let host = text(request.headers(), "host").or(request.uri().authority().map(Authority::as_str)).unwrap_or_default();
    if !site.answers_to(host) {
        return Err(Rejection::UnknownHost);
    }
    if !request.method().is_safe() && !is_same_origin(request.headers(), host) {
        return Err(Rejection::CrossSite);
    }
    Ok(next.run(request).await)
}

fn is_same_origin(headers: &HeaderMap, host: &str) -> bool {
    match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some(site), _) => ["same-origin", "none"].contains(&site),
        (None, Some(origin)) => {
            origin.split_once("://").is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host))
        }
        // A browser always sends one of the two, so this is a script, which no other site can make send a cookie.
        (None, None) => true,
    }
}

pub async fn require_identity(
    State(site): Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    mut request: Request,
    next: Next,
) -> Result<Response, Rejection> {
    let path = request.uri().path().strip_prefix(&site.place.base).unwrap_or_default();
    let is_for_scripts = path == "/metrics" || path.starts_with("/mesos/") || path.starts_with(super::v1::PREFIX);
    let basic = text(request.headers(), "authorization").and_then(Credentials::from_basic).filter(|_| is_for_scripts);
    let identity = match identify(&site, peer, request.headers(), basic).await? {
        Some(identity) => identity,
        _ if is_for_scripts => return Err(Rejection::BasicChallenge),
        _ if path.starts_with("/api/") => return Err(Rejection::SignIn),
        _ => {
            let here = request.uri().path_and_query().map_or("", |here| here.as_str());
            let login = format!("/login?next={}", utf8_percent_encode(here, NON_ALPHANUMERIC));
            return Ok(Redirect::to(&site.url(&login)).into_response());
        }
    };
    request.extensions_mut().insert(identity);
    Ok(next.run(request).await)
}

/// `None` if the caller has yet to sign in.
pub async fn identify(
    site: &Site,
    peer: SocketAddr,
    headers: &HeaderMap,
    basic: Option<Credentials>,
) -> Result<Option<Identity>, Rejection> {
    let auth = &site.auth;
    Ok(match (auth.access.auth, basic) {
        (AuthMode::Header, _) => Some(auth.named_by_proxy(peer.ip(), headers).ok_or(Rejection::NotThroughProxy)?),
        _ if !auth.takes_passwords(&site.data) => Some(Identity::default()),
        (_, Some(credentials)) => {
            Some(auth.verify_basic(auth.client_address(peer.ip(), headers), credentials, &site.data).await?)
        }
        (_, None) => auth.sessions.find(headers),
    })
}

impl Site {
    fn answers_to(&self, host: &str) -> bool {
        let (listening, authority) = (&self.listening, host.parse::<Authority>().ok().filter(|_| !host.contains('@')));
        let name = authority.as_ref().map_or("", Authority::host);
        let is_local = name.eq_ignore_ascii_case("localhost")
            || name.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        let is_guarded_otherwise = self.auth.access.auth != AuthMode::None || listening.allow_open_access;
        is_local
            || listening.allow_host.iter().any(|allowed| allowed.eq_ignore_ascii_case(name))
            || (is_guarded_otherwise && listening.allow_host.is_empty())
    }
}
