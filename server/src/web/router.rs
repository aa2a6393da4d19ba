//! The routes, and the layers around them.

use super::site::Site;
use super::{answers, api, guard, headers, login, metrics, proxy, shell, v1};
use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::{any, get, post};
use itertools::Itertools;
use std::sync::Arc;

pub fn router(site: Arc<Site>) -> Router {
    let at = |path: &str| site.url(path);
    // A route that is added here needs a login, as does any address that is no route.
    let guarded = Router::new()
        .route(&at("/api/cluster"), get(api::cluster))
        .route(&at("/api/tasks"), get(api::tasks))
        .route(&at("/api/snapshot"), get(api::snapshot))
        .route(&at("/metrics"), get(metrics::metrics))
        .route(&at("/mesos/{*path}"), any(proxy::proxy))
        .merge(answers::routes(&site))
        .merge(v1::routes(&site))
        .fallback(get(shell::page))
        .layer(from_fn_with_state(site.clone(), guard::require_identity));
    let open = Router::new()
        .route(&at("/login"), get(login::form).post(login::submit))
        .route(&at("/logout"), post(login::logout))
        .route(&at("/assets/{build}/{name}"), get(shell::asset));
    let mut router = open
        .merge(guarded)
        .layer(from_fn(guard::receive_body))
        .layer(from_fn_with_state(site.clone(), guard::check_host_and_origin))
        .layer(from_fn_with_state(site.clone(), v1::errors_as_json));
    for path in [at("/healthz"), "/healthz".to_owned()].into_iter().dedup() {
        router = router.route(&path, get(async || "ok\n"));
    }
    router.layer(from_fn_with_state(site.clone(), headers::secure)).with_state(site)
}
