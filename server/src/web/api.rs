//! What the front end fetches. These routes are private to one build.

use super::headers::text;
use super::reply::{gzipped, off_thread, refuse};
use super::{Shared, Site};
use crate::auth::Identity;
use crate::feed::{Patience, View};
use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use model::files::{Privacy, save};
use serde::Deserialize;
use std::time::Duration;

/// After this a first read answers with its progress, and the tab asks again.
const FIRST_WAIT: Duration = Duration::from_secs(1);
const BYTES: &str = "application/octet-stream";

/// Saving unpacks the whole state, so it is done for one caller at a time.
static SAVING: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[derive(Deserialize)]
pub struct Options {
    /// The demo's second recording.
    sequel: Option<String>,
    anonymize: Option<String>,
}

pub async fn cluster(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    headers: HeaderMap,
) -> Response {
    let Some(mut view) = view(&site, &identity, &options).await else { return refuse(401, "Sign in first.") };
    (view.status.user, view.status.can_sign_out) = (identity.name, identity.session.is_some());
    let about = [("offerscope-status", view.status.to_hex()), ("offerscope-build", site.pages.build.clone())];
    let body = match (&view.prepared, &view.fault) {
        (Some(prepared), _) => {
            let is_known = text(&headers, "if-none-match").is_some_and(|tags| tags.contains(&prepared.etag));
            let body = if is_known {
                StatusCode::NOT_MODIFIED.into_response()
            } else {
                gzipped(&headers, BYTES, prepared.cluster_gzip.clone()).await
            };
            ([(header::ETAG, prepared.etag.clone())], body).into_response()
        }
        (None, Some(fault)) => refuse(502, &fault.message),
        (None, None) => refuse(202, view.status.progress.as_deref().unwrap_or_default()),
    };
    (about, body).into_response()
}

pub async fn tasks(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    headers: HeaderMap,
) -> Response {
    let Some(prepared) = view(&site, &identity, &options).await.and_then(|view| view.prepared) else {
        return not_yet();
    };
    let about = [("etag", prepared.etag.clone()), ("offerscope-build", site.pages.build.clone())];
    match off_thread(move || prepared.tasks_gzip()).await {
        Ok(bytes) => (about, gzipped(&headers, BYTES, bytes).await).into_response(),
        Err(failure) => *failure,
    }
}

pub async fn snapshot(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
) -> Response {
    let Some(prepared) = view(&site, &identity, &options).await.and_then(|view| view.prepared) else {
        return not_yet();
    };
    let privacy = if options.anonymize.is_some() { Privacy::Anonymous } else { Privacy::WithoutSecrets };
    let turn = SAVING.lock().await;
    let saved = off_thread(move || {
        let (_turn, mut archive) = (turn, Vec::new());
        save(&prepared.replies, &prepared.snapshot, privacy, &mut archive).map(|()| archive)
    });
    let headers = [
        (header::CONTENT_TYPE, "application/gzip"),
        (header::CONTENT_DISPOSITION, r#"attachment; filename="offerscope-snapshot.tar.gz""#),
    ];
    match saved.await {
        Ok(Ok(archive)) => (headers, archive).into_response(),
        Ok(Err(error)) => refuse(502, &format!("The snapshot cannot be saved: {error}.")),
        Err(failure) => *failure,
    }
}

async fn view(site: &Site, identity: &Identity, options: &Options) -> Option<View> {
    match options.sequel.as_ref().and_then(|_| site.supply.sequel()) {
        Some(sequel) => Some(sequel),
        None => site.view(identity, Patience::ForFirst(FIRST_WAIT)).await,
    }
}

fn not_yet() -> Response {
    refuse(503, "The master has not been read yet. The dashboard says why.")
}
