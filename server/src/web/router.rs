//! The routes, and the layers around them.

use super::hub;
use super::served::Dashboards;
use super::site::Site;
use super::{answers, api, guard, headers, login, metrics, proxy, shell, v1};
use axum::Extension;
use axum::Router;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::any_service;
use axum::routing::{any, get, post};
use itertools::Itertools;
use std::sync::Arc;

pub fn router(Dashboards { root, all }: Dashboards) -> Router {
    let at = |path: &str| root.url(path);
    let of_all = Router::new().route(&at("/api/clusters"), get(hub::states));
    let routes = match (&root.place.name, root.place.clusters.is_empty()) {
        (_, true) => dashboard(&root),
        (Some(_), _) => dashboard(&root).merge(of_all),
        (None, _) => {
            let front = of_all
                .route(&at("/api/v1/clusters"), get(hub::list))
                .route(&at("/metrics"), get(hub::all_metrics))
                .fallback(get(hub::front_page));
            if root.auth.is_for_whole_server() { guarded(&root, front) } else { front }
        }
    };
    let routes =
        routes.route(&at("/assets/{build}/{name}"), get(shell::asset)).layer(Extension(hub::Sites(all.clone().into())));
    let mut router = checked(&root, routes);
    for site in all.iter().filter(|site| site.place.own_name().is_some()) {
        let own = any_service(checked(site, dashboard(site)));
        router =
            ["", "/", "/{*rest}"].into_iter().fold(router, |router, path| router.route(&site.url(path), own.clone()));
    }
    router
}

fn dashboard(site: &Arc<Site>) -> Router<Arc<Site>> {
    let at = |path: &str| site.url(path);
    let routes = Router::new()
        .route(&at("/api/cluster"), get(api::cluster))
        .route(&at("/api/tasks"), get(api::tasks))
        .route(&at("/api/snapshot"), get(api::snapshot))
        .route(&at("/metrics"), get(metrics::metrics))
        .route(&at("/mesos/{*path}"), any(proxy::proxy))
        .merge(answers::routes(site))
        .merge(v1::routes(site))
        .fallback(get(shell::page));
    guarded(site, routes)
}

/// Each of the routes then needs a login, as does any address that is no route.
fn guarded(site: &Arc<Site>, routes: Router<Arc<Site>>) -> Router<Arc<Site>> {
    routes
        .layer(from_fn_with_state(site.clone(), guard::require_identity))
        .route(&site.url("/login"), get(login::form).post(login::submit))
        .route(&site.url("/logout"), post(login::logout))
}

fn checked(site: &Arc<Site>, routes: Router<Arc<Site>>) -> Router {
    let mut router = routes
        .layer(from_fn(guard::receive_body))
        .layer(from_fn_with_state(site.clone(), guard::check_host_and_origin))
        .layer(from_fn(v1::errors_as_json));
    for path in [site.url("/healthz"), "/healthz".to_owned()].into_iter().dedup() {
        router = router.route(&path, get(async || "ok\n"));
    }
    router.layer(from_fn_with_state(site.clone(), headers::secure)).with_state(site.clone())
}
