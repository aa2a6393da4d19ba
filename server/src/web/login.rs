use super::rejection::Rejection;
use super::site::{Shared, Site};
use crate::auth::Denial;
use crate::mesos::Credentials;
use crate::options::AuthMode;
use crate::pages::LoginForm;
use axum::Form;
use axum::extract::{ConnectInfo, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use std::net::SocketAddr;
use std::time::Duration;

#[derive(Deserialize)]
pub struct Destination {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub struct Submission {
    username: String,
    password: String,
    #[serde(default)]
    next: String,
}

pub async fn form(State(site): Shared, Query(Destination { next }): Query<Destination>) -> Result<Response, Rejection> {
    if site.auth.takes_passwords(&site.data) {
        site.login_page(&next, None)
    } else {
        Ok(Redirect::to(&site.local_path(&next)).into_response())
    }
}

pub async fn submit(
    State(site): Shared,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(form): Form<Submission>,
) -> Result<Response, Rejection> {
    let auth = &site.auth;
    if !auth.takes_passwords(&site.data) {
        return Err(Rejection::NoPasswords);
    }
    let credentials = Credentials::new(&form.username, &form.password);
    let identity = match auth.verify(auth.client_address(peer.ip(), &headers), credentials, &site.data).await {
        Ok(identity) => identity,
        Err(denial) => return site.login_page(&form.next, Some(&denial)),
    };
    auth.sessions.find(&headers).inspect(|earlier| auth.sessions.end(earlier));
    let token = auth.sessions.start(identity).map_err(|error| {
        tracing::error!("the system gives no random numbers: {error}");
        Rejection::Internal
    })?;
    Ok(site.redirect_with_cookie(&headers, &site.local_path(&form.next), token, auth.access.session_lifetime))
}

pub async fn logout(State(site): Shared, headers: HeaderMap) -> Response {
    site.auth.sessions.find(&headers).inspect(|identity| site.auth.sessions.end(identity));
    site.redirect_with_cookie(&headers, &site.url("/login"), String::new(), Duration::ZERO)
}

impl Site {
    fn login_page(&self, next: &str, denial: Option<&Denial>) -> Result<Response, Rejection> {
        let (by_mesos, was_sent) = (self.auth.access.auth != AuthMode::Htpasswd, !next.is_empty() && denial.is_none());
        let (next, error) = (self.local_path(next), denial.map(Denial::to_string));
        let form = LoginForm { by_mesos, was_sent, next: &next, error: error.as_deref() };
        let page = self.pages.login(&self.place, &form)?;
        Ok((denial.map_or(StatusCode::OK, Denial::status), Html(page)).into_response())
    }

    /// `wanted` if it is a page of this dashboard, or else the first page. Browsers read `\` as `/` and drop tabs.
    fn local_path(&self, wanted: &str) -> String {
        let path = wanted.split(['?', '#']).next().unwrap_or_default().to_ascii_lowercase().replace("%2e", ".");
        let is_plain = wanted.chars().all(|c| c.is_ascii_graphic()) && !path.contains('\\') && !path.contains("//");
        let stays_inside =
            wanted.starts_with(&format!("{}/", self.place.root)) && !path.split('/').any(|part| part == "..");
        if is_plain && stays_inside { wanted.to_owned() } else { self.url("/") }
    }

    /// Lax, so that a link in an alert opens without another login.
    fn redirect_with_cookie(&self, headers: &HeaderMap, to: &str, value: String, lifetime: Duration) -> Response {
        let cookie = Cookie::build((&self.auth.sessions.cookie_name, value))
            .path(if self.listening.base_path.is_empty() { "/" } else { &self.listening.base_path })
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(self.is_https(headers))
            .max_age(lifetime.try_into().unwrap_or_default());
        ([(header::SET_COOKIE, cookie.to_string())], Redirect::to(to)).into_response()
    }
}
