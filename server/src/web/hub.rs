//! What a server of several clusters tells of them all. Each is asked side by side, and none is waited for long.

use super::api::BYTES;
use super::families::Families;
use super::guard::identify;
use super::metrics;
use super::rejection::Rejection;
use super::site::{Shared, Site};
use super::v1::{ClusterLine, ClustersAnswer};
use crate::auth::Identity;
use crate::feed::{Patience, View};
use axum::Json;
use axum::extract::{ConnectInfo, FromRequestParts, Query, State};
use axum::http::request::Parts;
use axum::http::{Uri, header};
use axum::response::{Html, IntoResponse, Response};
use futures_util::future::{join_all, try_join_all};
use model::status::Origin;
use model::wire::{from_hex, to_bytes};
use queries::tab::clusters::{ClusterState, ClustersQuery, Contact, Glance};
use serde::Deserialize;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

const WAIT_FOR_PAGES: Duration = Duration::from_millis(500);
const WAIT_FOR_SCRIPTS: Duration = Duration::from_millis(1500);

/// Every cluster of the server, as an extension of its requests.
#[derive(Clone)]
pub struct Sites(pub Arc<[Arc<Site>]>);

/// Each cluster, with who the caller is there. A password is never among what is tried, as it is for one cluster only.
pub struct Admitted(Vec<(Arc<Site>, Option<Identity>)>);

#[derive(Deserialize)]
pub struct Asked {
    query: String,
}

impl<S: Send + Sync> FromRequestParts<S> for Admitted {
    type Rejection = Rejection;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Rejection> {
        let ConnectInfo(peer) =
            ConnectInfo::<SocketAddr>::from_request_parts(request, state).await.map_err(|_| Rejection::Internal)?;
        let (Sites(sites), mut all) = (request.extensions.get().ok_or(Rejection::Internal)?, Vec::new());
        for site in sites.iter() {
            // Where one login is for the whole server, its guard has named the caller already.
            let identity = match request.extensions.get::<Identity>().filter(|_| site.auth.is_for_whole_server()) {
                Some(identity) => Some(identity.clone()),
                None => identify(site, peer, &request.headers, None).await?,
            };
            all.push((site.clone(), identity));
        }
        Ok(Self(all))
    }
}

impl Admitted {
    /// A cluster has no view where the caller has yet to sign in.
    async fn views(self, patience: Patience) -> Vec<(Arc<Site>, Option<View>)> {
        let view = async |(site, identity): (Arc<Site>, Option<Identity>)| {
            let view = match identity {
                Some(identity) => site.view(&identity, patience).await,
                None => None,
            };
            (site, view)
        };
        join_all(self.0.into_iter().map(view)).await
    }

    async fn for_scripts(self) -> Result<Vec<(Arc<Site>, View)>, Rejection> {
        let views = self
            .views(Patience::ForFresh(WAIT_FOR_SCRIPTS))
            .await
            .into_iter()
            .filter_map(|(site, view)| Some((site, view?)));
        Some(views.collect::<Vec<_>>()).filter(|views| !views.is_empty()).ok_or(Rejection::SignInToEach)
    }
}

pub async fn front_page(State(root): Shared, uri: Uri) -> Result<Response, Rejection> {
    match uri.path().strip_prefix(&root.place.base) {
        Some("/") => Ok(Html(root.pages.shell(&root.place, &queries::routing::Page::Overview)?).into_response()),
        Some("") | None => Ok(axum::response::Redirect::to(&root.url("/")).into_response()),
        Some(_) => Err(Rejection::OutsideClusters(root.url("/"))),
    }
}

pub async fn states(
    State(root): Shared,
    mut admitted: Admitted,
    Query(asked): Query<Asked>,
) -> Result<Response, Rejection> {
    let query: ClustersQuery = from_hex(&asked.query).ok_or(Rejection::BadQuery)?;
    admitted.0.retain(|(site, _)| site.place.name != query.except);
    let states = admitted
        .views(Patience::ForFirst(WAIT_FOR_PAGES))
        .await
        .into_iter()
        .map(|(site, view)| state(site, view, query.clone()));
    let headers = [(header::CONTENT_TYPE.as_str(), BYTES.to_owned()), ("offerscope-build", root.pages.build.clone())];
    Ok((headers, to_bytes(&try_join_all(states).await?)).into_response())
}

async fn state(site: Arc<Site>, view: Option<View>, query: ClustersQuery) -> Result<ClusterState, Rejection> {
    let (contact, prepared) = view.map_or((Contact::NeedsLogin, None), |view| (contact(&view), view.prepared));
    let (glance, hits) = match prepared {
        Some(read) => {
            site.workers
                .run(move || (Some(Glance::of(&read.snapshot)), query.hits(&read.snapshot, &read.workload)))
                .await?
        }
        None => Default::default(),
    };
    Ok(ClusterState {
        name: site.place.name.clone().unwrap_or_default(),
        base: site.place.base.clone(),
        contact,
        glance,
        hits,
    })
}

fn contact(View { prepared, status, .. }: &View) -> Contact {
    let failed_part =
        || prepared.as_ref()?.reading.serious_failure().map(|(endpoint, why)| format!("{endpoint} {why}"));
    match status.fault.clone().or_else(failed_part) {
        Some(why) => Contact::Failing { why, age_ms: status.age_ms },
        None if prepared.is_none() => Contact::Reading,
        None if status.origin == Origin::Live => Contact::Live { age_ms: status.age_ms },
        None => Contact::Saved,
    }
}

pub async fn list(admitted: Admitted) -> Result<Json<ClustersAnswer>, Rejection> {
    Ok(Json(ClustersAnswer {
        clusters: admitted.for_scripts().await?.iter().map(|(site, view)| ClusterLine::of(site, view)).collect(),
    }))
}

pub async fn all_metrics(admitted: Admitted) -> Result<Families, Rejection> {
    let views = admitted.for_scripts().await?;
    Ok(try_join_all(views.iter().map(|(site, view)| metrics::of_site(site, view))).await?.into_iter().collect())
}
