use super::site::{Shared, Site};
use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue};
use axum::middleware::Next;
use axum::response::Response;

const HEADERS: [(&str, &str); 7] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; style-src 'self'; img-src 'self'; \
         font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// Adds each of our headers that a handler has not set itself.
pub async fn secure(State(site): Shared, request: Request, next: Next) -> Response {
    let mut response = next.run(request).await;
    // A browser would otherwise offer one cluster the password that it was given for another.
    let realm = site
        .place
        .own_name()
        .filter(|_| !site.auth.is_for_whole_server())
        .and_then(|name| format!(r#"Basic realm="offerscope {name}", charset="UTF-8""#).parse().ok());
    if let Some((challenge, realm)) = response.headers_mut().get_mut("www-authenticate").zip(realm) {
        *challenge = realm;
    }
    let own_tls = site.listening.tls_cert.as_ref().map(|_| ("strict-transport-security", "max-age=31536000"));
    for (name, value) in HEADERS.into_iter().chain(own_tls) {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

impl Site {
    /// Anyone may claim HTTPS: all that it gets them is a stricter cookie.
    pub(super) fn is_https(&self, headers: &HeaderMap) -> bool {
        self.listening.tls_cert.is_some()
            || text(headers, "x-forwarded-proto") == Some("https")
            || text(headers, "origin").is_some_and(|origin| origin.starts_with("https://"))
    }
}
