//! What the front end fetches. These routes are private to one build.

use super::headers::text;
use super::rejection::Rejection;
use super::site::{Shared, Site};
use crate::auth::Identity;
use crate::feed::{Patience, Prepared, View};
use crate::mesos::{Need, Reading};
use axum::Extension;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ingest::decode::Tracker;
use ingest::files::{Privacy, save};
use ingest::{Endpoint, Replies};
use model::moment::{Moment, TypedTime};
use model::status::Status;
use model::words::snapshot_file_name;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::sync::Arc;
use std::time::Duration;

/// After this a first read answers with its progress, and the tab asks again.
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// After this a snapshot that waits for its turn to be read is answered with 202, and the tab asks again.
const SAVE_WAIT: Duration = Duration::from_secs(45);
pub(super) const BYTES: &str = "application/octet-stream";

#[derive(Deserialize)]
pub struct Options {
    #[serde(default, deserialize_with = "moment")]
    pub(super) at: Moment,
    anonymize: Option<String>,
}

fn moment<'de, D: Deserializer<'de>>(input: D) -> Result<Moment, D::Error> {
    String::deserialize(input)?.parse().map_err(D::Error::custom)
}

pub async fn cluster(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let mut view = view(&site, &identity, &options).await?;
    (view.status.user, view.status.can_sign_out) = (identity.name.clone(), identity.session.is_some());
    view.status.reaches_agents = site.agents.is_some() && options.at == Moment::Latest;
    let about = [("offerscope-status", view.status.to_hex()), ("offerscope-build", site.pages.build.clone())];
    let body = match (&view.prepared, &view.fault) {
        (Some(prepared), _) => {
            let is_known = text(&headers, "if-none-match").is_some_and(|tags| tags.contains(&prepared.etag));
            let body = if is_known {
                StatusCode::NOT_MODIFIED.into_response()
            } else {
                let (own, read) = (site.clone(), prepared.clone());
                site.packers
                    .run(move || {
                        own.versions.send(&identity, &headers, ("cluster", &read.etag), read.cluster_download())
                    })
                    .await?
            };
            ([(header::ETAG, prepared.etag.clone())], body).into_response()
        }
        (None, Some(fault)) => Rejection::from(fault.clone()).into_response(),
        (None, None) if options.at != Moment::Latest => missing(&view, &options).into_response(),
        (None, None) => (StatusCode::ACCEPTED, view.status.progress.clone().unwrap_or_default()).into_response(),
    };
    Ok((about, body).into_response())
}

pub async fn tasks(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let prepared = prepared(&site, &identity, &options).await?;
    let about = [("etag", prepared.etag.clone()), ("offerscope-build", site.pages.build.clone())];
    let own = site.clone();
    let send = move || own.versions.send(&identity, &headers, ("all tasks", &prepared.etag), prepared.tasks_download());
    Ok((about, site.workers.run(send).await?).into_response())
}

pub async fn snapshot(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
) -> Result<Response, Rejection> {
    let held = prepared(&site, &identity, &options).await?;
    let mut reading = held.reading.clone();
    // Events come in protobuf, and what a snapshot holds must be JSON.
    reading
        .replies
        .bodies
        .retain(|&endpoint, body| endpoint != Endpoint::Events || body.format() == ingest::Format::Json);
    if let Some(live) = site.data.live().filter(|_| options.at == Moment::Latest) {
        let read = tokio::spawn(live.feed(identity.login.as_ref()).on_demand.clone().for_saving());
        let Ok(outcome) = tokio::time::timeout(SAVE_WAIT, read).await else {
            return Ok((StatusCode::ACCEPTED, Rejection::Busy.to_string()).into_response());
        };
        reading = match outcome? {
            Ok(mut fresh) => {
                fresh.replies.marathons = reading.replies.marathons;
                fresh
            }
            // The last moment of a master that has gone is worth saving.
            Err(fault) if !fault.is_unauthorized() && has_state_in_json(&reading.replies) => reading,
            Err(fault) => return Err(fault.into()),
        };
    }
    let privacy = if options.anonymize.is_some() { Privacy::Anonymous } else { Privacy::WithoutSecrets };
    let name = snapshot_file_name(&held.snapshot.cluster, reading.replies.read_at, privacy == Privacy::Anonymous);
    let archive = site.saver.run(move || archive(reading, privacy)).await??;
    let headers = [
        (header::CONTENT_TYPE, "application/gzip".to_owned()),
        (header::CONTENT_DISPOSITION, format!(r#"attachment; filename="{name}""#)),
    ];
    Ok((headers, archive).into_response())
}

fn has_state_in_json(replies: &Replies) -> bool {
    replies.has(Endpoint::GetState) || replies.has(Endpoint::State)
}

fn archive(mut reading: Reading, privacy: Privacy) -> Result<Vec<u8>, Rejection> {
    let decoded = reading.decode(None, &mut Tracker::default())?;
    // A recorded read is saved as it was, with what had failed in it.
    if reading.at.is_some() {
        Need::ForSaving.check(&reading)?;
    }
    let mut archive = Vec::new();
    save(&reading.replies, &decoded, privacy, &mut archive)?;
    Ok(archive)
}

pub(super) async fn prepared(
    site: &Arc<Site>,
    identity: &Identity,
    options: &Options,
) -> Result<Arc<Prepared>, Rejection> {
    let view = view(site, identity, options).await?;
    view.prepared.clone().ok_or_else(|| missing(&view, options))
}

fn missing(view: &View, options: &Options) -> Rejection {
    match options.at {
        Moment::Latest => Rejection::NotReadYet,
        _ => Rejection::NoSuchMoment(view.status.fault.clone().unwrap_or_default()),
    }
}

async fn view(site: &Arc<Site>, identity: &Identity, options: &Options) -> Result<View, Rejection> {
    let latest = async |wait| site.view(identity, Patience::ForFirst(wait)).await.ok_or(Rejection::SignIn);
    match options.at {
        Moment::Latest => latest(FIRST_WAIT).await,
        Moment::Failover => site.data.other_moment(options.at).ok_or(Rejection::NoSuchRoute),
        Moment::Past(time) => past(site, identity, time, latest(Duration::ZERO).await?.status).await,
    }
}

/// `latest` is the status of the same identity's latest read.
pub(super) async fn past(
    site: &Arc<Site>,
    identity: &Identity,
    time: TypedTime,
    latest: Status,
) -> Result<View, Rejection> {
    let (own, login) = (site.clone(), identity.login.clone());
    Ok(site.opener.run(move || own.data.past(login.as_ref(), time, latest)).await?)
}
