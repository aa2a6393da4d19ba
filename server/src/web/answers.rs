//! What tabs ask about tasks and about the past. Each is answered from the cluster as the master shows it to the one who asks.

use super::api::{BYTES, Options, prepared};
use super::rejection::Rejection;
use super::site::{Shared, Site};
use super::stalls::LONGEST_STALL;
use crate::agents::{AgentError, Agents, Caller};
use crate::auth::Identity;
use crate::feed::{Download, Patience, Prepared, etag_of};
use crate::mesos::Login;
use anyhow::Context;
use axum::body::Body;
use axum::extract::{self, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};
use futures_util::future::join_all;
use model::cluster::TaskState;
use model::cluster::Timestamp;
use model::moment::Moment;
use model::services::OneService;
use model::tasks::{Sandbox, TaskKey, agents_to_sample, usage};
use model::wire::{from_hex, to_bytes};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use queries::Query;
use queries::tab::server::*;

use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;
use store::Store;

#[derive(Deserialize)]
struct Asked {
    query: String,
}

/// How the server answers a query about a moment.
trait Served: ServerQuery {
    fn answer(self, seen: &Seen<'_>) -> impl Future<Output = anyhow::Result<Self::Answer>> + Send;
}

/// How it answers one about the past.
trait Recalled: ServerQuery {
    fn answer(&self, store: &Store, now: Timestamp) -> Result<Self::Answer, store::Error>;
}

/// One moment as one person sees it.
struct Seen<'a> {
    site: &'a Site,
    prepared: Arc<Prepared>,
    login: Option<Login>,
    is_past: bool,
}

pub fn routes(site: &Site) -> Router<Arc<Site>> {
    let routes = [
        (ListTasks::NAME, get(serve::<ListTasks>)),
        (FindTask::NAME, get(serve::<FindTask>)),
        (SearchTasks::NAME, get(serve::<SearchTasks>)),
        (ListServices::NAME, get(serve::<ListServices>)),
        (FindService::NAME, get(serve::<FindService>)),
        (ExplainService::NAME, get(serve::<ExplainService>)),
        (ListRecovering::NAME, get(serve::<ListRecovering>)),
        (ListShares::NAME, get(serve::<ListShares>)),
        (TailLogs::NAME, get(serve::<TailLogs>)),
        (SearchLog::NAME, get(serve::<SearchLog>)),
        (MeasureUsage::NAME, get(serve::<MeasureUsage>)),
        (ListFiles::NAME, get(serve::<ListFiles>)),
        (ReadLog::NAME, get(serve::<ReadLog>)),
        (RecallTimeline::NAME, get(recall::<RecallTimeline>)),
        (RecallFindings::NAME, get(recall::<RecallFindings>)),
        (FindGone::NAME, get(recall::<FindGone>)),
        (RecallUsage::NAME, get(recall::<RecallUsage>)),
        (CountCosts::NAME, get(serve::<CountCosts>)),
    ];
    let router = Router::new().route(&site.url("/api/file"), get(download));
    routes
        .into_iter()
        .fold(router, |router, (name, route)| router.route(&site.url(&format!("/api/answer/{name}")), route))
}

async fn serve<Q: Served>(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    extract::Query(options): extract::Query<Options>,
    extract::Query(asked): extract::Query<Asked>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let query: Q = from_hex(&asked.query).ok_or(Rejection::BadQuery)?;
    let answer = query.answer(&Seen::new(&site, &identity, &options).await?).await;
    respond::<Q>(site, identity, headers, answer.map_err(|why| why.to_string())).await
}

async fn recall<Q: Recalled>(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    extract::Query(asked): extract::Query<Asked>,
    headers: HeaderMap,
) -> Result<Response, Rejection> {
    let query: Q = from_hex(&asked.query).ok_or(Rejection::BadQuery)?;
    // The master may no longer take this login.
    site.view(&identity, Patience::ForFirst(Duration::ZERO)).await.ok_or(Rejection::SignIn)?;
    let answer = match site.data.history(identity.login.as_ref()) {
        Some(history) => site.workers.run(move || history.recall(|store, now| query.answer(store, now))).await?,
        None => Err("this source is a single snapshot, and has no history".to_owned()),
    };
    respond::<Q>(site, identity, headers, answer).await
}

async fn respond<Q: ServerQuery>(
    site: Arc<Site>,
    identity: Identity,
    request: HeaderMap,
    answer: Answered<Q>,
) -> Result<Response, Rejection> {
    let (answer, own) = (Download::new(to_bytes(&answer)), site.clone());
    let tag = etag_of(&answer.plain);
    let about = [("etag", tag.clone()), ("offerscope-build", site.pages.build.clone())];
    let body = site.packers.run(move || own.versions.send(&identity, &request, (Q::NAME, &tag), &answer)).await?;
    Ok((about, body).into_response())
}

macro_rules! served_from_tasks {
    ($($query:ty),*) => {$(
        impl Served for $query {
            async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
                seen.as_a_tab_would(self).await
            }
        }
    )*};
}

served_from_tasks!(
    ListTasks,
    SearchTasks,
    ListServices,
    ExplainService,
    ListShares,
    ListRecovering,
    FindService,
    FindTask
);

impl Served for TailLogs {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        let (agents, OneService { service, tasks, .. }) = (seen.agents()?, seen.as_a_tab_would(self.service).await?);
        let running = tasks.into_iter().filter(|task| task.state == TaskState::Running).take(MOST_TAILED);
        let tails = running.chain(service.last_failure).map(async |task| {
            let key = TaskKey { id: task.id.clone(), framework: Some(task.framework.key.clone()), ended: task.ended };
            let read = async {
                anyhow::Ok(agents.piece(seen.caller(), &seen.sandbox(key).await?, &self.file, None, None).await?)
            };
            Tail { task, piece: read.await.map_err(|why| why.to_string()) }
        });
        Ok(join_all(tails.collect::<Vec<_>>()).await)
    }
}

impl Served for SearchLog {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        Ok(seen.agents()?.search(seen.caller(), &seen.sandbox(self.task).await?, &self.file, &self.wanted).await?)
    }
}

impl Served for MeasureUsage {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        let (agents, place) = (seen.agents()?, self.0.clone());
        let wanted = seen.work(move |read| agents_to_sample(&read.snapshot.cluster, &read.workload, &place)).await??;
        let readings = seen.site.sampler.sample(agents, seen.caller(), &wanted).await;
        Ok(seen.work(move |read| usage(&read.snapshot.cluster, &read.workload, &self.0, &readings)).await??)
    }
}

impl Served for ListFiles {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        let entries = seen.agents()?.list(seen.caller(), &seen.sandbox(self.task).await?, &self.folder).await?;
        Ok(Folder { path: self.folder, entries })
    }
}

impl Served for ReadLog {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        let Self { task, file, from, to } = self;
        Ok(seen.agents()?.piece(seen.caller(), &seen.sandbox(task).await?, &file, from, to).await?)
    }
}

impl Served for CountCosts {
    async fn answer(self, seen: &Seen<'_>) -> anyhow::Result<Self::Answer> {
        Ok(seen.site.data.live().context("a saved source is not read again")?.costs())
    }
}

impl Recalled for RecallUsage {
    fn answer(&self, store: &Store, now: Timestamp) -> Result<Self::Answer, store::Error> {
        const MOST_LINES: usize = 2000;
        Ok(store.usage(store.recorded()?.narrowed(self.from, self.to, now), &self.by)?.cut_to(MOST_LINES))
    }
}

impl Recalled for RecallTimeline {
    fn answer(&self, store: &Store, now: Timestamp) -> Result<Self::Answer, store::Error> {
        store.timeline(self.from, self.to, self.of.as_ref(), now)
    }
}

impl Recalled for RecallFindings {
    fn answer(&self, store: &Store, _: Timestamp) -> Result<Self::Answer, store::Error> {
        store.lasting(self.0)
    }
}

impl Recalled for FindGone {
    fn answer(&self, store: &Store, _: Timestamp) -> Result<Self::Answer, store::Error> {
        store.gone(&self.0)
    }
}

/// A browser saves it, and never shows it, whatever it holds.
async fn download(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    extract::Query(options): extract::Query<Options>,
    extract::Query(asked): extract::Query<Asked>,
) -> Result<Response, Rejection> {
    let ReadLog { task, file, .. } = from_hex(&asked.query).ok_or(Rejection::BadQuery)?;
    let seen = Seen::new(&site, &identity, &options).await?;
    let open = async { anyhow::Ok(seen.agents()?.download(seen.caller(), &seen.sandbox(task).await?, &file).await?) };
    let response = open.await.map_err(|why| Rejection::NoFile(why.to_string()))?;
    let chunks = futures_util::stream::try_unfold(response, async |mut response| {
        anyhow::Ok(tokio::time::timeout(LONGEST_STALL, response.chunk()).await??.map(|chunk| (chunk, response)))
    });
    let name = utf8_percent_encode(file.rsplit('/').next().unwrap_or_default(), NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, BYTES.to_owned()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
    ];
    Ok((headers, Body::from_stream(chunks)).into_response())
}

impl<'a> Seen<'a> {
    async fn new(site: &'a Arc<Site>, identity: &Identity, options: &Options) -> Result<Self, Rejection> {
        let login = site.data.live().and_then(|live| live.login_for(identity.login.as_ref()));
        Ok(Self {
            site,
            prepared: prepared(site, identity, options).await?,
            login,
            is_past: options.at != Moment::Latest,
        })
    }

    async fn as_a_tab_would<Q: ServerQuery>(&self, query: Q) -> anyhow::Result<Q::Answer> {
        let About::Tasks(answer) = Q::ABOUT else { anyhow::bail!("the tasks alone do not answer this") };
        self.work(move |read| answer(&query, &read.snapshot.cluster, &read.workload)).await?.map_err(anyhow::Error::msg)
    }

    async fn sandbox(&self, key: TaskKey) -> anyhow::Result<Sandbox> {
        Ok(Sandbox::of(&self.prepared.snapshot.cluster, &self.as_a_tab_would(FindTask(key)).await?)?)
    }

    /// For whatever goes through every task.
    async fn work<T: Send + 'static>(&self, work: impl FnOnce(&Prepared) -> T + Send + 'static) -> anyhow::Result<T> {
        let prepared = self.prepared.clone();
        Ok(self.site.workers.run(move || work(&prepared)).await?)
    }

    fn agents(&self) -> anyhow::Result<&Agents> {
        anyhow::ensure!(!self.is_past, "agents are asked only about the present");
        Ok(self.site.agents.as_ref().ok_or(AgentError::Off)?)
    }

    fn caller(&self) -> Caller<'_> {
        Caller { cluster: &self.prepared.snapshot.cluster, login: self.login.as_ref() }
    }
}
