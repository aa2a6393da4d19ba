//! What tabs ask about tasks and about the past. Each is answered from the cluster as the master shows it to the one who asks.

use super::api::{BYTES, Options, prepared};
use super::rejection::Rejection;
use super::site::{Shared, Site};
use super::stalls::LONGEST_STALL;
use crate::agents::{AgentError, Agents, Caller};
use crate::auth::Identity;
use crate::feed::{Patience, Prepared};
use crate::mesos::Login;
use axum::Extension;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use model::history::Outcome;
use model::moment::Moment;
use model::tasks::{self, OneTask, Question, Reply, Sandbox, TaskKey, UsagePlace, agents_to_sample, usage};
use model::wire::{from_hex, to_bytes};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;

#[derive(Deserialize)]
pub struct Asked {
    question: String,
}

/// One person's question, with all that answering it takes.
struct Desk<'a> {
    site: &'a Site,
    prepared: Arc<Prepared>,
    login: Option<Login>,
    is_past: bool,
}

pub async fn history(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(asked): Query<Asked>,
) -> Result<Response, Rejection> {
    let inquiry = from_hex(&asked.question).ok_or(Rejection::BadQuestion)?;
    // The master may no longer take this login.
    site.view(&identity, Patience::ForFirst(Duration::ZERO)).await.ok_or(Rejection::SignIn)?;
    let outcome = match site.data.history(identity.login.as_ref()) {
        Some(history) => site.workers.run(move || history.answer(&inquiry)).await?,
        None => Outcome::Refused("this source is a single snapshot, and has no history".to_owned()),
    };
    let headers = [("content-type", BYTES.to_owned()), ("offerscope-build", site.pages.build.clone())];
    Ok((headers, to_bytes(&outcome)).into_response())
}

pub async fn answer(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    Query(asked): Query<Asked>,
) -> Result<Response, Rejection> {
    let question = from_hex(&asked.question).ok_or(Rejection::BadQuestion)?;
    let reply = Desk::new(&site, &identity, &options).await?.answer(question).await;
    let reply = reply.unwrap_or_else(|why| Reply::Refused(why.to_string()));
    let headers = [("content-type", BYTES.to_owned()), ("offerscope-build", site.pages.build.clone())];
    Ok((headers, to_bytes(&reply)).into_response())
}

/// A browser saves it, and never shows it, whatever it holds.
pub async fn download(
    State(site): Shared,
    Extension(identity): Extension<Identity>,
    Query(options): Query<Options>,
    Query(asked): Query<Asked>,
) -> Result<Response, Rejection> {
    let Some(Question::Log { task, file, .. }) = from_hex(&asked.question) else { return Err(Rejection::BadQuestion) };
    let desk = Desk::new(&site, &identity, &options).await?;
    let open = async { anyhow::Ok(desk.agents()?.download(desk.caller(), &desk.sandbox(task).await?, &file).await?) };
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

impl<'a> Desk<'a> {
    async fn new(site: &'a Arc<Site>, identity: &Identity, options: &Options) -> Result<Self, Rejection> {
        let login = site.data.live().and_then(|live| live.login_for(identity.login.as_ref()));
        Ok(Self {
            site,
            prepared: prepared(site, identity, options).await?,
            login,
            is_past: options.at != Moment::Latest,
        })
    }

    async fn answer(&self, question: Question) -> anyhow::Result<Reply> {
        Ok(match question {
            Question::List(_) | Question::Search(_) => {
                self.work(move |read| tasks::answer(&read.snapshot.cluster, read.workload(), &question)).await?
            }
            Question::Task(key) => Reply::Task(Box::new(self.task(key).await?)),
            Question::Usage(place) => self.usage(place).await?,
            Question::Files { task, folder } => {
                Reply::Files(self.agents()?.list(self.caller(), &self.sandbox(task).await?, &folder).await?)
            }
            Question::Log { task, file, from, to } => {
                Reply::Log(self.agents()?.piece(self.caller(), &self.sandbox(task).await?, &file, from, to).await?)
            }
        })
    }

    async fn usage(&self, place: UsagePlace) -> anyhow::Result<Reply> {
        let (agents, same_place) = (self.agents()?, place.clone());
        let wanted =
            self.work(move |read| agents_to_sample(&read.snapshot.cluster, read.workload(), &same_place)).await??;
        let readings = self.site.sampler.sample(agents, self.caller(), &wanted).await;
        let report = self.work(move |read| usage(&read.snapshot.cluster, read.workload(), &place, &readings)).await??;
        Ok(Reply::Usage(report))
    }

    async fn task(&self, key: TaskKey) -> anyhow::Result<OneTask> {
        Ok(self.work(move |read| read.task(&key)).await??)
    }

    async fn sandbox(&self, key: TaskKey) -> anyhow::Result<Sandbox> {
        Ok(Sandbox::of(&self.prepared.snapshot.cluster, &self.task(key).await?)?)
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
