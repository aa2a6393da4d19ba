//! The checks that come before a handler.

use super::headers::text;
use super::reply::refuse;
use super::{Shared, Site};
use crate::auth::{Denial, Identity};
use crate::mesos::Credentials;
use crate::options::AuthMode;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::{IpAddr, SocketAddr};

/// The host guards against DNS rebinding, and the origin against another site's forms.
pub async fn check_host_and_origin(State(site): Shared, request: Request, next: Next) -> Response {
    let host = text(request.headers(), "host").or(request.uri().authority().map(Authority::as_str)).unwrap_or_default();
    if !site.answers_to(host) {
        return refuse(
            403,
            "This server does not answer to that host name. Use localhost, or add the name with --allow-host.",
        );
    }
    if !request.method().is_safe() && !is_same_origin(request.headers(), host) {
        return refuse(403, "This request came from another site, and was refused.");
    }
    next.run(request).await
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
) -> Response {
    let path = request.uri().path().strip_prefix(&site.listening.base_path).unwrap_or_default();
    let is_for_scripts = path == "/metrics" || path.starts_with("/mesos/");
    let (auth, headers) = (&site.auth, request.headers());
    let basic = text(headers, "authorization").and_then(Credentials::from_basic).filter(|_| is_for_scripts);
    let identity = match (auth.access.auth, auth.sessions.find(headers), basic) {
        (AuthMode::Header, ..) => match auth.named_by_proxy(peer.ip(), headers) {
            Some(identity) => identity,
            None => {
                return refuse(
                    403,
                    "Reach this dashboard through its sign-on proxy, which must be listed in --trusted-proxy and name the user.",
                );
            }
        },
        _ if !auth.takes_passwords(&site.supply) => Identity::default(),
        (.., Some(credentials)) => {
            match auth.verify_basic(auth.client_address(peer.ip(), headers), credentials, &site.supply).await {
                Ok(identity) => identity,
                Err(denial) => return denied(&denial),
            }
        }
        (_, Some(identity), None) => identity,
        _ if is_for_scripts => return challenge(),
        _ if path.starts_with("/api/") => return refuse(401, "Sign in first."),
        _ => {
            let here = request.uri().path_and_query().map_or("", |here| here.as_str());
            return Redirect::to(&site.url(&format!("/login?next={}", utf8_percent_encode(here, NON_ALPHANUMERIC))))
                .into_response();
        }
    };
    request.extensions_mut().insert(identity);
    next.run(request).await
}

pub fn challenge() -> Response {
    let mut response = refuse(401, "Give a name and password with HTTP Basic.");
    response
        .headers_mut()
        .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static(r#"Basic realm="offerscope", charset="UTF-8""#));
    response
}

fn denied(denial: &Denial) -> Response {
    if denial.status() == StatusCode::UNAUTHORIZED {
        challenge()
    } else {
        refuse(denial.status().as_u16(), &denial.message())
    }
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
