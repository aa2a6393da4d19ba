use super::router::router;
use super::site::Site;
use super::stalls::ImpatientAcceptor;
use crate::agents::Agents;
use crate::auth::Auth;
use crate::feed::DataSource;
use crate::options::{AuthMode, Listening};
use crate::pages::Pages;
use crate::printable::printable;
use anyhow::{Context, anyhow};
use axum_server::Handle;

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
pub fn run(listening: Listening, auth: Auth, data: DataSource, agents: Option<Agents>) -> anyhow::Result<()> {
    let site = Arc::new(Site::new(listening, auth, data, agents, Pages::load()?));
    let runtime = tokio::runtime::Runtime::new()?;
    let served = runtime.block_on(async {
        tokio::select! {
            served = serve(site.clone()) => served,
            refusal = record(&site.data) => Err(anyhow!(refusal)),
        }
    });
    // A read of a master that hangs is not waited for.
    runtime.shutdown_background();
    served
}

async fn record(data: &DataSource) -> String {
    match data.live() {
        Some(live) => live.keep_recording().await,
        None => std::future::pending().await,
    }
}

async fn serve(site: Arc<Site>) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let tls = tls_config(&site.listening).await?;
    let listener = bind(site.listening.listen)?;
    let url = format!("http{}://{}{}", if tls.is_some() { "s" } else { "" }, listener.local_addr()?, site.url("/"));
    let _ = tokio::time::timeout(PROBE_WAIT, tokio::spawn(warn_of_setup(site.clone()))).await;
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
    let service = router(site).into_make_service_with_connect_info::<SocketAddr>();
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

async fn warn_of_setup(site: Arc<Site>) {
    let (access, listening) = (&site.auth.access, &site.listening);
    if access.auth == AuthMode::Header && access.trusted_proxy.is_empty() {
        tracing::warn!("--auth header has no --trusted-proxy, so nobody is let in");
    }
    if site.auth.takes_passwords(&site.data) && !listening.listen.ip().is_loopback() && listening.tls_cert.is_none() {
        tracing::warn!("passwords will cross the network in the clear, unless a proxy adds HTTPS. See --tls-cert");
    }
    let Some(live) = site.data.live() else { return };
    match live.try_out().await {
        Err(error)
            if error.is_unauthorized()
                && !live.has_service_account()
                && site.auth.access.htpasswd.is_none()
                && site.auth.takes_passwords(&site.data) =>
        {
            tracing::info!("the master wants a login (401), so people sign in with their Mesos principal and secret");
        }
        Err(error) => tracing::warn!("{}", printable(&error.to_string())),
        Ok(()) => {}
    }
}
