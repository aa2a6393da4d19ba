//! Each is answered from the cluster as the master shows it to the one who asks.

use super::flags::{AtMoment, Parameters, as_parameters, parse};
use super::streaming::respond;
use crate::auth::Identity;
use crate::feed::{Patience, Prepared, View};
use crate::mesos::wall_clock;
use crate::needs::Needs;
use crate::web::api::past;
use crate::web::rejection::Rejection;
use crate::web::site::{Shared, Site};
use axum::extract::{Query, State};
use axum::response::Response;
use axum::{Extension, Json};
use model::cluster::{Part, Timestamp, Workload};
use model::flow::Flow;
use model::gates::Analysis;
use model::snapshot::Snapshot;
use queries::commands::history::{History, HistoryAnswer};
use queries::commands::{Read, Refusal};
use schemars::JsonSchema;
use serde::Serialize;
use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;

/// For a read that is due.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

struct Held {
    prepared: Arc<Prepared>,
    detailed: OnceCell<Option<Workload>>,
}

impl Read for Held {
    fn cluster(&self) -> &Analysis {
        &self.snapshot().cluster
    }

    fn workload(&self) -> &Workload {
        self.prepared.workload()
    }

    fn detailed_workload(&self) -> &Workload {
        self.detailed.get_or_init(|| self.prepared.detailed_workload()).as_ref().unwrap_or(self.workload())
    }

    fn flow(&self) -> &Flow {
        &self.snapshot().report.flow
    }

    fn snapshot(&self) -> &Snapshot {
        &self.prepared.snapshot
    }

    fn time(&self) -> Option<Timestamp> {
        self.snapshot().read_at
    }
}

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
    respond(workers, move || Ok(query.answer(&Held { prepared, detailed: OnceCell::new() }).map_err(worded)?)).await
}

pub async fn history(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(parameters): Query<Parameters>,
) -> Result<Response, Rejection> {
    let span = parse::<History>(&parameters)?.span(wall_clock().unwrap_or_default())?;
    // The master may no longer take this login.
    latest(&site, &identity, Patience::ForFirst(Duration::ZERO)).await?;
    let history = site.data.history(identity.login.as_ref()).ok_or(Rejection::NoHistory)?;
    let answer = move || history.events(span).map(|(recorded, events)| HistoryAnswer::of(recorded, &events));
    respond(&site.light_answers, move || answer().map_err(Rejection::BadHistory)).await
}

/// List the clusters of this server
#[derive(clap::Args)]
pub struct Clusters {}

#[derive(Serialize, JsonSchema)]
pub struct ClustersAnswer {
    clusters: Vec<ClusterLine>,
}

#[derive(Serialize, JsonSchema)]
struct ClusterLine {
    /// The master's `--cluster`, or else "default".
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
    let cluster = view.prepared.as_ref().map(|prepared| &prepared.snapshot.cluster);
    let line = ClusterLine {
        name: cluster.and_then(|cluster| cluster.master.cluster_name.clone()).unwrap_or_else(|| "default".to_owned()),
        up: view.is_up(),
        agents: cluster
            .filter(|cluster| view.is_up() && cluster.knows(Part::Agents))
            .map(|cluster| cluster.registered_agents()),
    };
    Ok(Json(ClustersAnswer { clusters: vec![line] }))
}
