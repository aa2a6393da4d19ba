//! `/mesos/PATH`. The caller only picks an entry of a fixed list: none of its bytes reach the master.

use super::guard::challenge;
use super::reply::{gzipped, off_thread, refuse};
use super::{Shared, Site};
use crate::auth::Identity;
use crate::feed::{Patience, Proxied};
use axum::Extension;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use model::decode::Endpoint;
use serde::Deserialize;
use std::time::Duration;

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
) -> Response {
    let path = uri.path().strip_prefix(&site.url("/mesos/")).unwrap_or_default();
    let is_get = method == Method::GET || method == Method::HEAD;
    let wrong_method = |allowed| ([(header::ALLOW, allowed)], refuse(405, "offerscope only reads.")).into_response();
    let endpoint = match (path.strip_prefix("master/").unwrap_or(path), Endpoint::for_path(path)) {
        ("api/v1", _) if method != Method::POST => return wrong_method("POST"),
        ("api/v1", _) => match serde_json::from_slice::<Call>(&body).map(|call| Endpoint::for_call(&call.r#type)) {
            Ok(Some(endpoint)) => endpoint,
            Ok(None) => {
                return refuse(403, "That is not one of the GET_ calls that offerscope passes on. It only reads.");
            }
            Err(_) => return refuse(400, r#"The body must be a call, such as {"type":"GET_STATE"}."#),
        },
        ("health" | "redirect", _) | (_, Some(_)) if !is_get => return wrong_method("GET, HEAD"),
        // Through this proxy the leader is always right here.
        ("redirect", _) => return Redirect::temporary(&site.url("/mesos/master/health")).into_response(),
        ("health", _) => {
            return answer(&site, &identity, None).await.map_or_else(|refusal| *refusal, |_| ().into_response());
        }
        (_, Some(endpoint)) => endpoint,
        _ => return refuse(404, "That is not one of the reads that offerscope passes on."),
    };
    match answer(&site, &identity, Some(endpoint)).await {
        Ok(bytes) => gzipped(&headers, "application/json", bytes).await,
        Err(refusal) => *refusal,
    }
}

/// From the snapshot where that has the endpoint, so that scripts and tabs share one read.
async fn answer(site: &Site, identity: &Identity, endpoint: Option<Endpoint>) -> Result<Bytes, Box<Response>> {
    let live = site.supply.live().map(|live| (live.clone(), live.feed(identity.login.as_ref())));
    let earlier = live.as_ref().and_then(|(_, feed)| feed.latest());
    let prepared = match earlier.filter(|prepared| endpoint.is_some_and(|endpoint| !prepared.has_asked(endpoint))) {
        Some(prepared) => prepared,
        None => {
            let view = site.view(identity, Patience::ForFresh(LONGEST_WAIT)).await.ok_or_else(challenge)?;
            if let Some(fault) = view.fault {
                return Err(refuse(502, &fault.message).into());
            }
            view.prepared.filter(|_| view.status.progress.is_none()).ok_or_else(busy)?
        }
    };
    let Some(endpoint) = endpoint else { return Ok(Bytes::new()) };
    let proxied = match live.filter(|_| !prepared.has_asked(endpoint)) {
        Some((live, feed)) => {
            match tokio::time::timeout(LONGEST_WAIT, tokio::spawn(feed.extra(live, endpoint, prepared))).await {
                Ok(Ok(Ok(proxied))) => proxied,
                Ok(Ok(Err(fault))) => match identity.login.as_ref().filter(|_| fault.unauthorized) {
                    Some(login) => {
                        site.auth.revoke(login, &site.supply);
                        return Err(challenge().into());
                    }
                    None => Proxied::Refused(502, fault.message),
                },
                _ => return Err(busy().into()),
            }
        }
        None => off_thread(move || prepared.proxied(endpoint)).await?,
    };
    match proxied {
        Proxied::Gzip(bytes) => Ok(bytes),
        // A redirect or a success without a body is no answer that a caller could use.
        Proxied::Refused(status, why) => Err(refuse(if status < 400 { 502 } else { status }, &why).into()),
    }
}

fn busy() -> Response {
    refuse(503, "The master is being spared: reads take at most 5% of its time. Try again shortly.")
}
