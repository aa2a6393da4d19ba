//! One request to one master, with a deadline and a size limit. It follows no redirect and uses no proxy.

use super::address::Address;
use super::failure::Failure;
use super::request::{Form, Request};
use super::stream::Subscription;
use super::tls;
use crate::options::MasterOptions;
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use ingest::events::SUBSCRIBE;
use ingest::{Body, Endpoint, Fault, Format};
use reqwest::{RequestBuilder, Response};
use std::time::{Duration, Instant};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const JSON: &str = "application/json";
const PROTOBUF: &str = "application/x-protobuf";

/// Is told what a long read is doing.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);

pub struct Client {
    http: reqwest::Client,
    pub timeout: Duration,
    pub max_bytes: u64,
    pub hides_messages: bool,
}

#[derive(Clone)]
pub enum Answer {
    Body(Body),
    /// The `host:port` that a standby points to.
    Redirect(String),
    Status(StatusCode),
}

pub struct Exchange {
    pub outcome: Result<Answer, Failure>,
    /// Until the answer began, or the request failed. A master makes a whole reply before it sends any of it.
    pub wait: Duration,
}

/// For the master and for its agents.
pub fn http_client(options: &MasterOptions, uses_https: bool) -> anyhow::Result<reqwest::ClientBuilder> {
    let builder = reqwest::Client::builder()
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        // Reads are seconds apart, and a kept connection to a restarted master would fail the next one.
        .pool_max_idle_per_host(0)
        .connect_timeout(CONNECT_TIMEOUT)
        .timeout(options.timeout)
        .user_agent(concat!("offerscope/", env!("CARGO_PKG_VERSION")));
    tls::configure(builder, options, uses_https)
}

impl Client {
    pub fn new(options: &MasterOptions, uses_https: bool) -> anyhow::Result<Self> {
        Ok(Self {
            http: http_client(options, uses_https)?.build()?,
            timeout: options.timeout,
            max_bytes: options.max_reply << 20,
            hides_messages: options.hide_task_messages,
        })
    }

    pub async fn send(
        &self,
        master: &Address,
        request: &Request,
        authorization: Option<&HeaderValue>,
        progress: Progress<'_>,
    ) -> Exchange {
        let builder = self.build(master, request, authorization);
        let start = Instant::now();
        let sent = builder.send().await;
        let wait = start.elapsed();
        let outcome = match sent {
            Ok(response) => self.answer(response, request.endpoint, progress).await,
            Err(error) => Err(Failure::of_request(&error, self.timeout)),
        };
        Exchange { outcome, wait }
    }

    pub fn subscription(&self, master: &Address, authorization: Option<&HeaderValue>) -> Subscription {
        const NO_DEADLINE: Duration = Duration::from_secs(10 * 365 * 86_400);
        let [call, probe] = [Request::new(Endpoint::Events, Form::Protobuf), Request::json(Endpoint::Flags)]
            .map(|request| self.build(master, &request, authorization));
        Subscription { call: call.timeout(NO_DEADLINE), probe, timeout: self.timeout, max_bytes: self.max_bytes }
    }

    fn build(&self, master: &Address, request: &Request, authorization: Option<&HeaderValue>) -> RequestBuilder {
        let url = format!("{master}/{}{}", request.endpoint.name(), if request.with_suffix { ".json" } else { "" });
        let builder = match (
            request.endpoint,
            request.endpoint.call().or((request.endpoint == Endpoint::Events).then_some(SUBSCRIBE)),
        ) {
            (_, Some(call)) => {
                let builder = self.http.post(format!("{master}/master/api/v1"));
                builder.header(header::CONTENT_TYPE, JSON).body(format!(r#"{{"type":"{call}"}}"#))
            }
            (Endpoint::Metrics, _) => self.http.get(url).query(&[("timeout", "5secs")]),
            (Endpoint::Tasks, _) => self.http.get(url).query(&request.tasks),
            _ => self.http.get(url),
        };
        let (media_type, coding) = match request.form {
            Form::GzippedJson => (JSON, "gzip"),
            Form::PlainJson => (JSON, "identity"),
            Form::Protobuf => (PROTOBUF, "identity"),
        };
        let builder = builder.header(header::ACCEPT, media_type).header(header::ACCEPT_ENCODING, coding);
        authorization.into_iter().fold(builder, |builder, value| builder.header(header::AUTHORIZATION, value))
    }

    async fn answer(&self, response: Response, endpoint: Endpoint, progress: Progress<'_>) -> Result<Answer, Failure> {
        let text = |name: HeaderName| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_ascii_lowercase()
        };
        match (response.status(), text(header::LOCATION).split_once("//")) {
            (StatusCode::OK, _) => {
                let format =
                    if text(header::CONTENT_TYPE).starts_with(PROTOBUF) { Format::Protobuf } else { Format::Json };
                let is_gzipped = text(header::CONTENT_ENCODING) == "gzip";
                let report = |megabytes| progress(format!("Reading {endpoint}: {megabytes} MB so far"));
                let bytes = download(response, self.max_bytes, self.timeout, report).await?;
                Body::received(bytes, format, is_gzipped, self.max_bytes).map(Answer::Body).map_err(Failure::BadReply)
            }
            (StatusCode::TEMPORARY_REDIRECT, Some((_, place))) => {
                Ok(Answer::Redirect(place.split('/').next().unwrap_or_default().to_owned()))
            }
            (status, _) => Ok(Answer::Status(status)),
        }
    }
}

/// A compressed reply is held to the limit again when it is unpacked. `report` is told the megabytes so far.
pub async fn download(
    mut response: Response,
    max_bytes: u64,
    timeout: Duration,
    report: impl Fn(usize),
) -> Result<Vec<u8>, Failure> {
    const MEGABYTE: usize = 1_000_000;
    let too_large = || Failure::BadReply(Fault::TooLarge { max_bytes });
    let announced = response.content_length().unwrap_or(0);
    if announced > max_bytes {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    // Only a hint: without it the buffer doubles on the way, and so does the peak of memory.
    let _ = bytes.try_reserve_exact(announced as usize);
    while let Some(chunk) = response.chunk().await.map_err(|error| Failure::of_request(&error, timeout))? {
        if (bytes.len() + chunk.len()) as u64 > max_bytes {
            return Err(too_large());
        }
        bytes.extend_from_slice(&chunk);
        if bytes.len() >= MEGABYTE {
            report(bytes.len() / MEGABYTE);
        }
    }
    Ok(bytes)
}
