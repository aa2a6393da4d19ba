//! One request to our own server.

use crate::host;
use gloo_net::http::{Request, Response};
use leptos::prelude::*;
use logic::source::Fetch;
use model::moment::Moment;
use model::status::Status;
use web_sys::AbortSignal;

const DEADLINE_MS: u32 = 120_000;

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

pub struct Reply(Response);

pub async fn fetch(what: Fetch, moment: Moment, known_etag: Option<&str>) -> Result<Reply, ServerFault> {
    let deadline = AbortSignal::timeout_with_u32(DEADLINE_MS);
    let mut request =
        Request::get(&(host::base().unwrap_or_default() + &what.address(moment))).abort_signal(Some(&deadline));
    if let Some(etag) = known_etag {
        request = request.header("if-none-match", etag);
    }
    let response = request.send().await.map_err(|_| ServerFault::Silent)?;
    if response.status() == 401 {
        return Err(ServerFault::WantsLogin);
    }
    if response.headers().get("offerscope-build").is_some_and(|build| Some(build) != host::setting("build")) {
        return Err(ServerFault::Upgraded);
    }
    Ok(Reply(response))
}

impl Reply {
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
        self.0.binary().await.map_err(|_| ServerFault::BrokeOff)
    }

    pub fn refusal(&self) -> ServerFault {
        ServerFault::Refuses(self.0.status())
    }

    pub async fn body_if_new(&self) -> Result<Vec<u8>, ServerFault> {
        if self.is_new() { self.body().await } else { Err(self.refusal()) }
    }

    pub fn status(&self) -> Result<Status, ServerFault> {
        let status = self.0.headers().get("offerscope-status").and_then(|hex| Status::from_hex(&hex));
        status.ok_or(ServerFault::Impostor(self.0.status()))
    }

    pub fn file_name(&self) -> Option<String> {
        Some(self.0.headers().get("content-disposition")?.split('"').nth(1)?.to_owned())
    }

    /// A proxy that compresses marks the tag as weak.
    pub fn etag(&self) -> Option<String> {
        Some(self.0.headers().get("etag")?.trim_start_matches("W/").to_owned())
    }
}

/// Comes back to this page afterwards.
pub fn go_to_login() {
    let (base, location) = (host::base().unwrap_or_default(), window().location());
    let here = location.pathname().unwrap_or_default() + &location.search().unwrap_or_default();
    let _ = location.assign(&format!("{base}/login?next={}", js_sys::encode_uri_component(&here)));
}
