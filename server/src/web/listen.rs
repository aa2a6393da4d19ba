use super::recording::record;
use super::router::router;
use super::served::{Dashboards, Served};
use super::site::Site;
use super::stalls::ImpatientAcceptor;
use crate::options::Access;
use crate::options::{AuthMode, Listening};
use crate::pages::Pages;
use crate::printable::printable;
use anyhow::{Context, anyhow};
use axum_server::Handle;
use futures_util::future::{join_all, select_all};

use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use hyper_util::rt::TokioTimer;
use std::io::{ErrorKind, IsTerminal};
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use tokio::signal::unix::{SignalKind, signal};

const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);
/// How long the start waits to learn whether the master wants a login.
const PROBE_WAIT: Duration = Duration::from_secs(1);

/// Serves until SIGTERM or SIGINT.
pub fn run(listening: &Listening, access: &Access, served: Served) -> anyhow::Result<()> {
    let dashboards = served.into_dashboards(listening, access, Pages::load()?)?;
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        let recordings = select_all(dashboards.all.iter().map(|site| tokio::spawn(record(site.clone()))));
        tokio::select! {
            served = serve(dashboards) => served,
            (refusal, ..) = recordings => Err(anyhow!(refusal?)),
        }
    });
    // A read of a master that hangs is not waited for.
    runtime.shutdown_background();
    served
}

async fn serve(dashboards: Dashboards) -> anyhow::Result<()> {
    let site = dashboards.root.clone();
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let tls = tls_config(&site.listening).await?;
    let listener = bind(site.listening.listen)?;
    let url = format!("http{}://{}{}", if tls.is_some() { "s" } else { "" }, listener.local_addr()?, site.url("/"));
    warn_of_setup(&site);
    let probes = dashboards.all.iter().map(|site| tokio::spawn(try_out(site.clone())));
    let _ = tokio::time::timeout(PROBE_WAIT, join_all(probes)).await;
    tracing::info!("offerscope is at {url}");
    let has_desktop = cfg!(target_os = "macos")
        || ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].iter().any(|name| std::env::var_os(name).is_some());
    if site.listening.open && has_desktop && std::io::stderr().is_terminal() {
        tokio::task::spawn_blocking(move || webbrowser::open(&url));
    }

    let handle = Handle::new();
    let mut server = axum_server::from_tcp(listener)?.handle(handle.clone());
    server.http_builder().http1().timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT);
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::info!("stopping");
        handle.graceful_shutdown(Some(SHUTDOWN_GRACE));
    });
    let service = router(dashboards).into_make_service_with_connect_info::<SocketAddr>();
    Ok(match tls {
        Some(tls) => server.acceptor(RustlsAcceptor::new(tls).acceptor(ImpatientAcceptor)).serve(service).await,
        None => server.acceptor(ImpatientAcceptor).serve(service).await,
    }?)
}

fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    let listener = TcpListener::bind(address).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => {
            anyhow!("{address} is already in use. Choose another port with --listen {}:PORT", address.ip())
        }
        _ => anyhow!("cannot listen on {address}: {error}. Choose another address with --listen"),
    })?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

async fn tls_config(listening: &Listening) -> anyhow::Result<Option<RustlsConfig>> {
    let (Some(certificate), Some(key)) = (&listening.tls_cert, &listening.tls_key) else { return Ok(None) };
    let config = RustlsConfig::from_pem_file(certificate, key).await;
    config.map(Some).with_context(|| {
        format!(
            "--tls-cert {} and --tls-key {} are not a PEM certificate and its key",
            certificate.display(),
            key.display()
        )
    })
}

fn warn_of_setup(site: &Site) {
    let (access, listening) = (&site.auth.access, &site.listening);
    if access.auth == AuthMode::Header && access.trusted_proxy.is_empty() {
        tracing::warn!("--auth header has no --trusted-proxy, so nobody is let in");
    }
    if site.auth.takes_passwords(&site.data) && !listening.listen.ip().is_loopback() && listening.tls_cert.is_none() {
        tracing::warn!("passwords will cross the network in the clear, unless a proxy adds HTTPS. See --tls-cert");
    }
}

async fn try_out(site: Arc<Site>) {
    let Some(live) = site.data.live() else { return };
    let of = site.place.own_name().map(|name| format!("cluster {name}: ")).unwrap_or_default();
    match live.try_out().await {
        Err(error)
            if error.is_unauthorized()
                && !live.has_service_account()
                && site.auth.access.htpasswd.is_none()
                && site.auth.takes_passwords(&site.data) =>
        {
            tracing::info!(
                "{of}the master wants a login (401), so people sign in with their Mesos principal and secret"
            );
        }
        Err(error) => tracing::warn!("{of}{}", printable(&error.to_string())),
        Ok(()) => {}
    }
}
