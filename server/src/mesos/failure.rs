use axum::http::StatusCode;
use ingest::Fault;
use openssl::error::ErrorStack;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::time::Duration;

/// OpenSSL's codes for why a handshake ended, from its `sslerr.h`.
const CERTIFICATE_NOT_VERIFIED: i32 = 134;
const NO_TLS_RECORD: [i32; 2] = [198, 267];
/// The alerts for a failed handshake, a bad or unknown certificate, an unknown CA, and a missing certificate.
const TURNED_AWAY: [i32; 5] = [1040, 1042, 1046, 1048, 1116];

/// Why a request got no answer that can be used. It reads as the end of a sentence about the master.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("cannot be reached: its name does not resolve")]
    NoSuchHost,
    #[error("cannot be reached: the connection timed out")]
    ConnectTimeout,
    #[error("cannot be reached: connection refused. Check that the master is running, and its port")]
    ConnectionRefused,
    #[error("cannot be reached: {0}")]
    Unreachable(String),
    #[error(
        "has a certificate that is not trusted ({0}). For a private CA or a self-signed certificate, give --ca-file, \
         and use a name that the certificate is for"
    )]
    Untrusted(String),
    #[error("does not speak HTTPS. Try http://")]
    NotTls,
    #[error(
        "ended the TLS handshake. If it wants a client certificate, give one that it trusts with --client-cert and \
         --client-key. If it does not use TLS, try http://"
    )]
    Handshake,
    #[error("does not answer in HTTP, so it is not a Mesos master")]
    NotHttp,
    #[error("timed out: no whole answer within {}", humantime::format_duration(*.0))]
    Timeout(Duration),
    #[error("cut its reply short: the connection closed early")]
    ClosedEarly,
    #[error("answers 503: no master is leading, or the leader is overloaded or still recovering")]
    Unavailable,
    #[error("answers with HTTP error {}", .0.as_u16())]
    Status(StatusCode),
    #[error("sent a reply that {0}{advice}", advice = if matches!(.0, Fault::TooLarge { .. }) { ". Raise it with --max-reply" } else { "" })]
    BadReply(Fault),
}

impl Failure {
    pub(super) fn of_status(status: StatusCode) -> Self {
        if status == StatusCode::SERVICE_UNAVAILABLE { Self::Unavailable } else { Self::Status(status) }
    }

    pub fn of_request(error: &reqwest::Error, timeout: Duration) -> Self {
        let causes: Vec<&(dyn Error + 'static)> =
            std::iter::successors(error.source(), |&cause| cause.source()).collect();
        let io_kind = causes.iter().rev().find_map(|cause| cause.downcast_ref::<io::Error>()).map(io::Error::kind);
        let http = causes.iter().find_map(|cause| cause.downcast_ref::<hyper::Error>());
        let tls_reasons: Vec<i32> = causes
            .iter()
            .filter_map(|cause| cause.downcast_ref::<ErrorStack>())
            .flat_map(|stack| stack.errors().iter().map(openssl::error::Error::reason_code))
            .collect();
        let is_closed =
            matches!(io_kind, Some(ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset | ErrorKind::BrokenPipe))
                || http.is_some_and(hyper::Error::is_incomplete_message);
        let is_https = error.url().is_some_and(|url| url.scheme() == "https");

        if error.is_timeout() {
            if error.is_connect() { Self::ConnectTimeout } else { Self::Timeout(timeout) }
        } else if error.is_dns() {
            Self::NoSuchHost
        } else if io_kind == Some(ErrorKind::ConnectionRefused) {
            Self::ConnectionRefused
        } else if tls_reasons.contains(&CERTIFICATE_NOT_VERIFIED) {
            Self::Untrusted(verification_fault(&causes))
        } else if tls_reasons.iter().any(|reason| NO_TLS_RECORD.contains(reason)) {
            Self::NotTls
        } else if tls_reasons.iter().any(|reason| TURNED_AWAY.contains(reason))
            || (is_https && error.is_connect() && (is_closed || io_kind.is_none()))
        {
            Self::Handshake
        } else if is_closed {
            Self::ClosedEarly
        } else if http.is_some_and(hyper::Error::is_parse) {
            Self::NotHttp
        } else {
            Self::Unreachable(causes.last().map_or_else(|| error.to_string(), ToString::to_string))
        }
    }

    /// A timeout is not, since the master may still be working on the last try.
    pub(super) fn is_worth_retrying(&self) -> bool {
        matches!(self, Self::ClosedEarly | Self::Unavailable | Self::Status(_))
    }

    /// Whether the master itself may be gone.
    pub(super) fn is_silence(&self) -> bool {
        !matches!(self, Self::Unavailable | Self::Status(_) | Self::BadReply(_))
    }
}

/// Such as "hostname mismatch". `native-tls` gives it only in brackets, at the end of its message.
fn verification_fault(causes: &[&(dyn Error + 'static)]) -> String {
    let bracketed = |cause: &&dyn Error| Some(cause.to_string().strip_suffix(')')?.rsplit_once(" (")?.1.to_owned());
    causes.iter().rev().find_map(|&cause| bracketed(&cause)).unwrap_or_else(|| "it cannot be verified".to_owned())
}
