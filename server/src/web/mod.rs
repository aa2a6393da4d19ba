//! The HTTP server: its routes and the layers around them.

mod api;
mod guard;
mod headers;
mod listen;
mod login;
mod metrics;
mod proxy;
mod reply;
mod shell;

pub use listen::run;

use crate::auth::{Auth, Identity};
use crate::feed::{Patience, Supply, View};
use crate::options::Listening;
use crate::pages::Pages;
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, get, post};
use std::sync::Arc;

const MAX_BODY_BYTES: usize = 16 << 10;

struct Site {
    listening: Listening,
    auth: Auth,
    supply: Supply,
    pages: Pages,
}

type Shared = axum::extract::State<Arc<Site>>;

fn router(site: Arc<Site>) -> Router {
    let at = |path: &str| site.url(path);
    // A route that is added here needs a login, as does any address that is no route.
    let guarded = Router::new()
        .route(&at("/api/cluster"), get(api::cluster))
        .route(&at("/api/tasks"), get(api::tasks))
        .route(&at("/api/snapshot"), get(api::snapshot))
        .route(&at("/metrics"), get(metrics::metrics))
        .route(&at("/mesos/{*path}"), any(proxy::proxy))
        .fallback(get(shell::page))
        .layer(from_fn_with_state(site.clone(), guard::require_identity));
    let open = Router::new()
        .route(&at("/login"), get(login::form).post(login::submit))
        .route(&at("/logout"), post(login::logout))
        .route(&at("/assets/{build}/{name}"), get(shell::asset));
    let mut router = open.merge(guarded).layer(from_fn_with_state(site.clone(), guard::check_host_and_origin));
    for path in itertools::Itertools::dedup([at("/healthz"), "/healthz".to_owned()].into_iter()) {
        router = router.route(&path, get(async || "ok\n"));
    }
    router
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(site.clone(), headers::secure))
        .with_state(site)
}

impl Site {
    fn url(&self, path: &str) -> String {
        format!("{}{path}", self.listening.base_path)
    }

    /// `None` if the master wants a login, or no longer takes this one, which is then ended.
    async fn view(&self, identity: &Identity, patience: Patience) -> Option<View> {
        let view = self.supply.view(identity.login.as_ref(), patience).await;
        if view.fault.as_ref().is_some_and(|fault| fault.unauthorized) {
            identity.login.iter().for_each(|login| self.auth.revoke(login, &self.supply));
            if identity.login.is_some() || (identity.name.is_none() && self.auth.takes_passwords(&self.supply)) {
                return None;
            }
        }
        Some(view)
    }
}
