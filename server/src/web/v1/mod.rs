//! The JSON API: `GET /api/v1/COMMAND?FLAG=VALUE` gives what the command prints with `--json`.

mod answers;
mod flags;
mod openapi;
mod streaming;

use super::rejection::{Reason, Rejection};
use super::site::Site;
use crate::needs::Needs;
use axum::extract::Request;
use axum::http::header;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, any, get};
use axum::{Json, Router};
use openapi::{Description, Failure};
use queries::commands::history::{History, HistoryAnswer};
use queries::commands::lists::{Agents, Frameworks, Reservations, Roles};
use queries::commands::usage::{Usage, UsageAnswer};
use std::sync::Arc;

pub use answers::{ClusterLine, ClustersAnswer};

pub const PREFIX: &str = "/api/v1/";

/// Routes and their description grow together.
struct Api<'a> {
    site: &'a Site,
    router: Router<Arc<Site>>,
    description: Description,
}

impl Api<'_> {
    fn route(self, name: &str, handler: MethodRouter<Arc<Site>>) -> Self {
        Self { router: self.router.route(&self.site.url(&format!("{PREFIX}{name}")), handler), ..self }
    }

    fn query<Q: Needs>(mut self) -> Self {
        self.description.add::<Q::Answer>(Q::NAME, flags::definition::<flags::AtMoment<Q>>());
        self.route(Q::NAME, get(answers::query::<Q>))
    }
}

pub fn routes(site: &Site) -> Router<Arc<Site>> {
    let mut api = Api { site, router: Router::new(), description: Description::default() }
        .query::<queries::commands::summary::Summary>()
        .query::<Agents>()
        .query::<Frameworks>()
        .query::<Roles>()
        .query::<Reservations>()
        .query::<queries::commands::services::Services>()
        .query::<queries::commands::tasks::Tasks>()
        .query::<queries::commands::explain::Explain>()
        .query::<queries::commands::fit::Fit>()
        .query::<queries::commands::plan::Plan>()
        .query::<queries::commands::check::Check>()
        .route("history", get(answers::history))
        .route("usage", get(answers::usage))
        .route("clusters", get(answers::clusters));
    api.description.add::<HistoryAnswer>("history", flags::definition::<History>());
    api.description.add::<UsageAnswer>("usage", flags::definition::<Usage>());
    api.description.add::<answers::ClustersAnswer>("clusters", flags::definition::<answers::Clusters>());
    let document = Json(api.description.finish(&site.url(PREFIX.trim_end_matches('/'))));
    api.route("openapi.json", get(async move || document))
        .route("{*other}", any(async || Rejection::NoSuchCommand))
        .router
}

/// Whatever refuses a request to the API, the caller gets JSON.
pub async fn errors_as_json(request: Request, next: Next) -> Response {
    let is_for_api = request.uri().path().contains(PREFIX) && !request.uri().path().contains("/mesos/");
    let response = next.run(request).await;
    if !is_for_api || response.status().is_success() {
        return response;
    }
    let (mut head, _) = response.into_parts();
    let error =
        head.extensions.remove().map_or_else(|| format!("{}. The API takes only GET.", head.status), |Reason(why)| why);
    for stale in [header::CONTENT_TYPE, header::CONTENT_LENGTH] {
        head.headers.remove(stale);
    }
    (head, Json(Failure { error })).into_response()
}
