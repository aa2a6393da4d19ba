//! Each is answered from the cluster as the master shows it to the one who asks.

use super::flags::{AtMoment, Parameters, as_parameters, parse};
use super::streaming::respond;
use crate::auth::Identity;
use crate::feed::{Patience, View};
use crate::mesos::wall_clock;
use crate::needs::Needs;
use crate::web::api::past;
use crate::web::rejection::Rejection;
use crate::web::site::{Shared, Site};
use axum::extract::{Query, State};
use axum::response::Response;
use axum::{Extension, Json};
use model::cluster::Part;
use queries::commands::Refusal;
use queries::commands::history::{History, HistoryAnswer};
use queries::commands::usage::{Usage, UsageAnswer};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::Arc;
use std::time::Duration;

/// For a read that is due.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

async fn latest(site: &Site, identity: &Identity, patience: Patience) -> Result<View, Rejection> {
    site.view(identity, patience).await.ok_or(Rejection::BasicChallenge)
}

pub async fn query<Q: Needs>(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(parameters): Query<Parameters>,
) -> Result<Response, Rejection> {
    let AtMoment { query, at } = parse::<AtMoment<Q>>(&parameters)?;
    let prepared = if let Some(time) = at {
        let status = latest(&site, &identity, Patience::ForFirst(Duration::ZERO)).await?.status;
        let view = past(&site, &identity, time, status).await?;
        view.prepared.ok_or_else(|| Rejection::NoSuchMoment(view.status.fault.unwrap_or_default()))?
    } else {
        let view = latest(&site, &identity, Patience::ForFresh(LONGEST_WAIT)).await?;
        // A page may show the last good data under a banner, but a script would take it for the present.
        view.fault.map_or(Ok(()), Err)?;
        view.prepared.ok_or(Rejection::NotReadYet)?
    };
    if site.data.live().is_some() && at.is_none() {
        query.need().check(&prepared.reading)?;
        query.need().check_marathon(&prepared.snapshot.cluster)?;
    }
    let workers = if Q::IS_HEAVY { &site.heavy_answers } else { &site.light_answers };
    let worded = |refusal| match refusal {
        Refusal::Invalid(why) => Refusal::Invalid(as_parameters::<Q>(why)),
        other => other,
    };
    respond(workers, move || Ok(query.answer(&*prepared).map_err(worded)?)).await
}

pub async fn history(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(parameters): Query<Parameters>,
) -> Result<Response, Rejection> {
    let span = parse::<History>(&parameters)?.span(wall_clock().unwrap_or_default())?;
    let history = history_for(&site, &identity).await?;
    let answer = move || history.events(span).map(|(recorded, events)| HistoryAnswer::of(recorded, &events));
    respond(&site.light_answers, move || answer().map_err(Rejection::BadHistory)).await
}

pub async fn usage(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(parameters): Query<Parameters>,
) -> Result<Response, Rejection> {
    let query = parse::<Usage>(&parameters)?;
    let span = query.span(wall_clock().unwrap_or_default())?;
    let history = history_for(&site, &identity).await?;
    let answer = move || history.usage(span, &query.by).map(UsageAnswer::from);
    respond(&site.heavy_answers, move || answer().map_err(Rejection::BadHistory)).await
}

async fn history_for(site: &Site, identity: &Identity) -> Result<Arc<crate::feed::History>, Rejection> {
    // The master may no longer take this login.
    latest(site, identity, Patience::ForFirst(Duration::ZERO)).await?;
    site.data.history(identity.login.as_ref()).ok_or(Rejection::NoHistory)
}

/// List the clusters of this server
#[derive(clap::Args)]
pub struct Clusters {}

#[derive(Serialize, JsonSchema)]
pub struct ClustersAnswer {
    pub clusters: Vec<ClusterLine>,
}

#[derive(Serialize, JsonSchema)]
pub struct ClusterLine {
    /// Its name in the file of clusters, or else the master's `--cluster`, or else "default".
    name: String,
    /// The latest read worked.
    up: bool,
    /// It is null unless the cluster is up.
    agents: Option<usize>,
}

pub async fn clusters(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(parameters): Query<Parameters>,
) -> Result<Json<ClustersAnswer>, Rejection> {
    parse::<Clusters>(&parameters)?;
    let view = latest(&site, &identity, Patience::ForFresh(LONGEST_WAIT)).await?;
    Ok(Json(ClustersAnswer { clusters: vec![ClusterLine::of(&site, &view)] }))
}

impl ClusterLine {
    pub fn of(site: &Site, view: &View) -> Self {
        let cluster = view.prepared.as_ref().map(|prepared| &prepared.snapshot.cluster);
        let name = site.place.name.clone().or_else(|| cluster?.master.cluster_name.clone());
        Self {
            name: name.unwrap_or_else(|| "default".to_owned()),
            up: view.is_up(),
            agents: cluster
                .filter(|cluster| view.is_up() && cluster.knows(Part::Agents))
                .map(|cluster| cluster.registered_agents()),
        }
    }
}
