//! One request to one master, with a deadline and a size limit. It follows no redirect and uses no proxy.

use super::address::Address;
use super::tap::Tap;
use super::{Credentials, Masters, Progress};
use crate::options::MasterOptions;
use anyhow::{Context, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use model::decode::{Body, Endpoint};
use std::io::{self, ErrorKind, Read, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// For reads whose cost does not grow with the cluster.
const SMALL_READ_TIMEOUT: Duration = Duration::from_secs(10);

/// A master that does not answer in time may still be working, or may be dead. Charging the whole wait would keep a
/// restarted one unread for most of an hour.
const MOST_CHARGED_FOR_SILENCE: Duration = Duration::from_secs(10);

pub struct Client {
    pub masters: Masters,
    agent: ureq::Agent,
    pub(super) timeout: Duration,
    pub max_bytes: u64,
    pub(super) has_private_ca: bool,
    pub(super) last_leader: Mutex<Option<super::leader::Leader>>,
}

#[derive(Clone)]
pub enum Reply {
    /// Kept compressed, as it came.
    Body(Body),
    /// The `host:port` that a standby points to.
    Redirect(String),
    Status(u16),
}

pub(super) struct Request<'a> {
    pub master: &'a Address,
    pub endpoint: Endpoint,
    pub credentials: Option<&'a Credentials>,
    /// Masters before 0.25 want `.json` after a path.
    pub with_suffix: bool,
    /// Gets the compressed body as it comes.
    pub tap: Option<Tap>,
}

impl Client {
    pub fn new(masters: Masters, options: &MasterOptions) -> anyhow::Result<Self> {
        let mut tls = TlsConfig::builder();
        if let Some(path) = &options.ca_file {
            let pem = std::fs::read(path).with_context(|| format!("cannot read --ca-file {}", path.display()))?;
            let certificates = parse_pem(&pem)
                .filter_map(|item| if let Ok(PemItem::Certificate(one)) = item { Some(one) } else { None });
            let certificates: Vec<_> = certificates.collect();
            ensure!(!certificates.is_empty(), "--ca-file {} holds no PEM certificate", path.display());
            tls = tls.root_certs(RootCerts::new_with_certs(&certificates));
        }
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            // Reads are seconds apart, and a kept connection to a restarted master would fail the next one.
            .max_idle_connections(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .user_agent(concat!("offerscope/", env!("CARGO_PKG_VERSION")));
        Ok(Self {
            masters,
            agent: config.build().into(),
            timeout: options.timeout,
            max_bytes: options.max_reply << 20,
            has_private_ca: options.ca_file.is_some(),
            last_leader: Mutex::default(),
        })
    }

    /// Adds to `busy` how long the master took to start answering. Fails with the end of a sentence about the master.
    pub(super) fn send(&self, request: Request, progress: Progress, busy: &mut Duration) -> Result<Reply, String> {
        use Endpoint::*;
        let Request { master, endpoint, credentials, with_suffix, tap } = request;
        let is_small = matches!(endpoint, Version | Flags | GetMaster | MaintenanceStatus | MaintenanceSchedule);
        let timeout = if is_small { self.timeout.min(SMALL_READ_TIMEOUT) } else { self.timeout };
        let suffix = match endpoint {
            Metrics => "?timeout=5secs",
            _ if with_suffix => ".json",
            _ => "",
        };
        let mut builder =
            ureq::http::Request::builder().header("Accept", "application/json").header("Accept-Encoding", "gzip");
        if let Some(credentials) = credentials {
            builder = builder.header("Authorization", credentials.to_basic());
        }
        let start = Instant::now();
        let sent = match endpoint.call() {
            Some(call) => {
                let builder = builder
                    .method("POST")
                    .uri(format!("{master}/master/api/v1"))
                    .header("Content-Type", "application/json");
                self.run(builder, format!(r#"{{"type":"{call}"}}"#), timeout)
            }
            None => self.run(builder.uri(format!("{master}/{}{suffix}", endpoint.name())), (), timeout),
        };
        let worked = match sent {
            Ok(_) => start.elapsed(),
            Err(ureq::Error::Timeout(ureq::Timeout::Global)) if !is_small => timeout.min(MOST_CHARGED_FOR_SILENCE),
            Err(_) => Duration::ZERO,
        };
        *busy += worked;
        let mut response = sent.map_err(|error| describe(&error, timeout))?;
        let header = |name: &str| {
            response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().to_owned()
        };
        let (location, is_gzip) = (header("location"), header("content-encoding").eq_ignore_ascii_case("gzip"));
        Ok(match response.status().as_u16() {
            200 if response.body().content_length().is_some_and(|length| length > self.max_bytes) => {
                return Err(self.too_large());
            }
            200 => {
                let report = |bytes: u64| progress(format!("Reading {endpoint}: {} MB so far", bytes / 1_000_000));
                Reply::Body(self.receive(response.body_mut().as_reader(), is_gzip, timeout, &report, tap)?)
            }
            307 if location.contains("//") => {
                Reply::Redirect(location.split('/').nth(2).unwrap_or_default().to_owned())
            }
            status => Reply::Status(status),
        })
    }

    fn run(
        &self,
        builder: ureq::http::request::Builder,
        body: impl ureq::AsSendBody,
        timeout: Duration,
    ) -> Result<ureq::http::Response<ureq::Body>, ureq::Error> {
        self.agent.run(self.agent.configure_request(builder.body(body)?).timeout_global(Some(timeout)).build())
    }

    fn too_large(&self) -> String {
        format!("sent a reply that {}. Raise it with --max-reply", Body::too_large(self.max_bytes))
    }

    /// A compressed reply is held to the limit again when it is unpacked.
    fn receive(
        &self,
        mut input: impl Read,
        is_gzip: bool,
        timeout: Duration,
        report: &dyn Fn(u64),
        mut tap: Option<Tap>,
    ) -> Result<Body, String> {
        const STEP: u64 = 128 << 10;
        let (mut packed, mut packer) = (Vec::new(), GzEncoder::new(Vec::new(), Compression::fast()));
        let mut received = 0;
        loop {
            let out: &mut dyn Write = if is_gzip { &mut packed } else { &mut packer };
            let copied = io::copy(&mut input.by_ref().take(STEP.min(self.max_bytes + 1)), out)
                .map_err(|error| describe(&error.into(), timeout))?;
            received += copied;
            match copied {
                _ if received > self.max_bytes => return Err(self.too_large()),
                0 => break,
                _ if received >= 1_000_000 => report(received),
                _ => {}
            }
            tap.iter_mut().for_each(|tap| tap.pass_on(if is_gzip { &packed } else { packer.get_ref() }));
        }
        let packed = if is_gzip { packed } else { packer.finish().map_err(|error| error.to_string())? };
        tap.iter_mut().for_each(|tap| tap.pass_on(&packed));
        Ok(Body::Gzip(packed.into()))
    }
}

fn describe(error: &ureq::Error, timeout: Duration) -> String {
    let text = error.to_string();
    match error {
        ureq::Error::Timeout(ureq::Timeout::Connect) => "cannot be reached: the connection timed out".to_owned(),
        ureq::Error::Timeout(_) => format!("timed out: no whole answer within {}", humantime::format_duration(timeout)),
        ureq::Error::Io(io) if io.kind() == ErrorKind::ConnectionRefused => {
            "cannot be reached: connection refused. Check that the master is running, and its port".to_owned()
        }
        ureq::Error::Io(io)
            if matches!(io.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe) =>
        {
            "cut its reply short: the connection closed early".to_owned()
        }
        _ if text.contains("certificate") => {
            format!("has a certificate that is not trusted ({text}). For a private CA, give --ca-file")
        }
        _ if text.contains("corrupt message") => "does not speak HTTPS. Try http://".to_owned(),
        _ if text.contains("lookup") || matches!(error, ureq::Error::HostNotFound) => {
            "cannot be reached: its name does not resolve".to_owned()
        }
        ureq::Error::Protocol(_) => "does not answer in HTTP, so it is not a Mesos master".to_owned(),
        _ => format!("cannot be reached: {text}"),
    }
}
