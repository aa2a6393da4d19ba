//! One request to our own server.

use crate::host;
use gloo_net::http::Request;
use leptos::prelude::*;
use queries::tab::patch::{HAS, IS_PATCH, patched};
use std::time::Duration;

use model::status::Status;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal};

const DEADLINE: Duration = Duration::from_secs(120);

/// Why the server has no news. Each reads as a clause about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ServerFault {
    #[error("it does not answer")]
    Silent,
    #[error("it is slow to answer")]
    Slow,
    #[error("its answer broke off")]
    BrokeOff,
    #[error("its data is damaged")]
    Damaged,
    #[error("it asks for a login")]
    WantsLogin,
    #[error("someone else has signed in")]
    OtherUser,
    #[error("it has been upgraded")]
    Upgraded,
    #[error("something in its place answers HTTP {0}")]
    Impostor(u16),
    #[error("it answers HTTP {0}")]
    Refuses(u16),
    #[error("it is reading the master again")]
    Restarted,
    /// In the server's own words.
    #[error("{0}")]
    Reported(String),
}

impl ServerFault {
    /// Then every request fails, and a banner says that the page shows the last good data.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Silent | Self::Refuses(502..=504))
    }
}

/// Its signal fires when it is dropped.
pub struct Abort(Option<AbortController>);

impl Abort {
    pub fn new() -> Self {
        Self(AbortController::new().ok())
    }

    pub fn signal(&self) -> Option<AbortSignal> {
        self.0.as_ref().map(AbortController::signal)
    }
}

impl Drop for Abort {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

/// Ends a request that is no longer wanted, or that has taken too long.
struct Guard(Abort, Option<TimeoutHandle>);

impl Drop for Guard {
    fn drop(&mut self) {
        self.1.iter().for_each(TimeoutHandle::clear);
    }
}

pub struct Response(web_sys::Response, #[allow(dead_code, reason = "it acts when dropped")] Guard);

/// The tag of what the tab has of the same thing.
#[derive(Clone, Copy)]
pub enum Known<'a> {
    Nothing,
    /// The server may answer with a patch.
    Earlier(&'a str),
    /// It may also answer that nothing has changed.
    Latest(&'a str),
}

/// `address` is without the base path.
pub async fn fetch(address: &str, known: Known<'_>) -> Result<Response, ServerFault> {
    fetch_url(&(host::base().unwrap_or_default() + address), known).await
}

pub async fn fetch_url(url: &str, known: Known<'_>) -> Result<Response, ServerFault> {
    let abort = Abort::new();
    let controller = abort.0.clone();
    let guard = Guard(abort, set_timeout_with_handle(move || drop(Abort(controller)), DEADLINE).ok());
    let mut request = Request::get(url).abort_signal(guard.0.signal().as_ref());
    if let Known::Latest(etag) = known {
        request = request.header("if-none-match", etag);
    }
    if let Known::Earlier(etag) | Known::Latest(etag) = known {
        request = request.header(HAS, etag);
    }
    let response = request.send().await.map_err(|_| ServerFault::Silent)?;
    if response.status() == 401 {
        return Err(ServerFault::WantsLogin);
    }
    if response.headers().get("offerscope-build").is_some_and(|build| Some(build) != host::setting("build")) {
        return Err(ServerFault::Upgraded);
    }
    Ok(Response(response.into(), guard))
}

impl Response {
    fn header(&self, name: &str) -> Option<String> {
        self.0.headers().get(name).ok()?
    }

    pub fn is_new(&self) -> bool {
        self.0.status() == 200
    }

    pub fn is_unchanged(&self) -> bool {
        self.0.status() == 304
    }

    /// The server has held the request for a while, and wants to be asked again.
    pub fn is_pending(&self) -> bool {
        self.0.status() == 202
    }

    pub async fn body(&self) -> Result<Vec<u8>, ServerFault> {
        Ok(js_sys::Uint8Array::new(&self.buffer().await?).to_vec())
    }

    pub async fn buffer(&self) -> Result<JsValue, ServerFault> {
        whole(self.0.array_buffer()).await
    }

    pub fn is_patch(&self) -> bool {
        self.header(IS_PATCH).is_some()
    }

    /// The new bytes, from a patch and the old ones.
    pub async fn patching(&self, old: &[u8]) -> Result<Vec<u8>, ServerFault> {
        patched(old, &self.body().await?).ok_or(ServerFault::Damaged)
    }

    /// Its bytes never pass through the page.
    pub async fn blob(&self) -> Result<JsValue, ServerFault> {
        whole(self.0.blob()).await
    }

    pub fn refusal(&self) -> ServerFault {
        ServerFault::Refuses(self.0.status())
    }

    pub async fn body_if_new(&self) -> Result<Vec<u8>, ServerFault> {
        if self.is_new() { self.body().await } else { Err(self.refusal()) }
    }

    pub fn status(&self) -> Result<Status, ServerFault> {
        let status = self.header("offerscope-status").and_then(|hex| Status::from_hex(&hex));
        status.ok_or(ServerFault::Impostor(self.0.status()))
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.header("content-disposition")?.split('"').nth(1)?.to_owned())
    }

    /// A proxy that compresses marks the tag as weak.
    pub fn etag(&self) -> Option<String> {
        Some(self.header("etag")?.trim_start_matches("W/").to_owned())
    }
}

async fn whole(body: Result<js_sys::Promise, JsValue>) -> Result<JsValue, ServerFault> {
    async { JsFuture::from(body?).await }.await.map_err(|_| ServerFault::BrokeOff)
}

/// Comes back to this page afterwards.
pub fn go_to_login() {
    let (base, location) = (host::base().unwrap_or_default(), window().location());
    let here = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
    let _ = location.assign(&format!("{base}/login?next={}", js_sys::encode_uri_component(&here)));
}
