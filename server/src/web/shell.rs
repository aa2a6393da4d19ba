//! The page that loads the front end, and the front end's files.

use super::headers::text;
use super::rejection::Rejection;
use super::reply::{accepts, gzipped};
use super::site::Shared;
use crate::auth::Identity;
use crate::feed::Patience;
use axum::Extension;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use queries::routing::Page;
use std::time::Duration;

/// An unknown address gets the same page under a 404, and the front end says what there is instead.
pub async fn page(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    headers: HeaderMap,
    uri: Uri,
) -> Result<Response, Rejection> {
    let Some(path) = uri.path().strip_prefix(&site.url("/")) else {
        return Ok(Redirect::to(&site.url("/")).into_response());
    };
    let first = path.split('/').next().unwrap_or_default();
    if ["api", "assets", "mesos"].contains(&first) {
        return Err(Rejection::NoSuchRoute);
    }
    let status = if let Page::Unknown(_) = Page::parse(first) { StatusCode::NOT_FOUND } else { StatusCode::OK };
    // The master is read while a browser starts the front end. A load balancer's check is no reason to read it.
    if status == StatusCode::OK && text(&headers, "accept").is_some_and(|media| media.contains("text/html")) {
        site.data.view(identity.login.as_ref(), Patience::ForFirst(Duration::ZERO)).await;
    }
    Ok((status, Html(site.pages.shell(&site.place, &Page::parse(path))?)).into_response())
}

pub async fn asset(
    State(site): Shared,
    Path((build, name)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let (bytes, media_type) =
        site.pages.file(&name).filter(|_| build == site.pages.build).ok_or(Rejection::NoSuchAsset)?;
    let caching = [(header::CACHE_CONTROL, "public, max-age=31536000, immutable")];
    let Some(brotli) = site.pages.in_brotli(&name).filter(|_| accepts(&headers, "br")) else {
        return Ok((caching, gzipped(&headers, media_type, bytes)).into_response());
    };
    let about =
        [(header::CONTENT_TYPE, media_type), (header::CONTENT_ENCODING, "br"), (header::VARY, "Accept-Encoding")];
    Ok((caching, about, brotli).into_response())
}
