//! `/mesos/PATH`. The caller only picks an entry of a fixed list, and the parameters of `/tasks`.

use super::rejection::Rejection;
use super::reply::gzipped;
use super::site::{Shared, Site};
use crate::auth::Identity;
use crate::feed::{Patience, Prepared, Proxied, View};
use crate::mesos::{Need, Request};
use axum::Extension;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use ingest::Endpoint;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const LONGEST_WAIT: Duration = Duration::from_secs(45);

#[derive(Deserialize)]
struct Call {
    r#type: String,
}

pub async fn proxy(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Rejection> {
    let path = uri.path().strip_prefix(&site.url("/mesos/")).unwrap_or_default().trim_matches('/');
    let is_get = method == Method::GET || method == Method::HEAD;
    let mut request = match (path.strip_prefix("master/").unwrap_or(path), Endpoint::for_path(path)) {
        ("api/v1", _) if method != Method::POST => return Err(Rejection::NotARead { allowed: "POST" }),
        ("api/v1", _) => {
            let call: Call = serde_json::from_slice(&body).map_err(|_| Rejection::NotACall)?;
            Request::json(Endpoint::for_call(&call.r#type).ok_or(Rejection::UnlistedCall)?)
        }
        ("health", _) | (_, Some(_)) if !is_get => return Err(Rejection::NotARead { allowed: "GET, HEAD" }),
        ("health", _) => {
            let prepared = current(&site, &identity).await?;
            Need::Everything.check(&prepared.reading)?;
            return Ok(().into_response());
        }
        // Through this proxy the leader is always right here.
        (_, Some(Endpoint::Redirect)) => {
            return Ok(Redirect::temporary(&site.url("/mesos/master/health")).into_response());
        }
        (_, Some(endpoint)) => Request::json(endpoint),
        _ => return Err(Rejection::UnlistedPath),
    };
    if request.endpoint == Endpoint::Tasks {
        Query(request.tasks) = Query::try_from_uri(&uri).map_err(|_| Rejection::BadTaskQuery)?;
    }
    match answer(&site, &identity, request).await? {
        Proxied::Gzip(bytes) => Ok(gzipped(&headers, "application/json", bytes)),
        Proxied::Refused(status, why) => Err(Rejection::RefusedByMaster { status, why }),
    }
}

/// From the snapshot where that has the endpoint in JSON, so that scripts and tabs share one read.
async fn answer(site: &Site, identity: &Identity, request: Request) -> Result<Proxied, Rejection> {
    let endpoint = request.endpoint;
    let feed = site.data.live().map(|live| live.feed(identity.login.as_ref()));
    let prepared = match feed.as_ref().and_then(|feed| feed.latest()) {
        Some(prepared) if !prepared.can_answer(endpoint) => prepared,
        _ => current(site, identity).await?,
    };
    let Some(feed) = feed.filter(|_| !prepared.can_answer(endpoint)) else {
        return Ok(site.workers.run(move || prepared.proxied(endpoint)).await?);
    };
    // It goes on if the caller gives up, so that the next try finds it done.
    let read = tokio::spawn(feed.on_demand.clone().proxied(request, prepared));
    let outcome = timeout(LONGEST_WAIT, read).await.map_err(|_| Rejection::Busy)??;
    match (outcome, &identity.login) {
        (Err(fault), Some(login)) if fault.is_unauthorized() => {
            site.auth.revoke(login, &site.data);
            Err(Rejection::BasicChallenge)
        }
        (outcome, _) => Ok(outcome?),
    }
}

/// A script cannot tell that a reply is stale, so it never gets the last good data in place of a fault.
async fn current(site: &Site, identity: &Identity) -> Result<Arc<Prepared>, Rejection> {
    let view = site.view(identity, Patience::ForFresh(LONGEST_WAIT)).await;
    let View { prepared, fault, status, .. } = view.ok_or(Rejection::BasicChallenge)?;
    match fault {
        Some(fault) => Err(fault.into()),
        None => prepared.filter(|_| status.progress.is_none()).ok_or(Rejection::Busy),
    }
}
