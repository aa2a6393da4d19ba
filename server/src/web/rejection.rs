use crate::auth::Denial;
use crate::mesos::ReadError;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use ingest::files::SaveError;
use queries::commands::Refusal;

/// A rejection's words, for a layer that gives them another form.
#[derive(Clone)]
pub struct Reason(pub String);

/// Why a request is not served. It is answered in plain text.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    #[error("This server does not answer to that host name. Use localhost, or add the name with --allow-host.")]
    UnknownHost,
    #[error("This request came from another site, and was refused.")]
    CrossSite,
    #[error(
        "Reach this dashboard through its sign-on proxy, which must be listed in --trusted-proxy and name the user."
    )]
    NotThroughProxy,
    #[error("Sign in first.")]
    SignIn,
    #[error("Each cluster has its own logins. Sign in to one, or give its login to an address under /c/NAME/.")]
    SignInToEach,
    #[error(
        "This server has several clusters, each with its pages and its API under {0}c/NAME/. They are listed at {0}"
    )]
    OutsideClusters(String),
    #[error("Give a name and password with HTTP Basic.")]
    BasicChallenge,
    #[error("{0}")]
    Denied(Denial),
    #[error("This server takes no passwords.")]
    NoPasswords,
    #[error("The request's body did not arrive in time.")]
    SlowBody,
    #[error("The request's body is larger than 16 KiB, or broke off.")]
    LargeBody,
    #[error("There is no such route.")]
    NoSuchRoute,
    #[error("That moment cannot be shown: {0}.")]
    NoSuchMoment(String),
    #[error("This build has no such file. Reload the page.")]
    NoSuchAsset,
    #[error("That is not one of the endpoints that offerscope proxies.")]
    UnlistedPath,
    #[error("That is not one of the GET_ calls that offerscope proxies. It only reads.")]
    UnlistedCall,
    #[error(r#"The body must be a call, such as {{"type":"GET_STATE"}}."#)]
    NotACall,
    #[error("limit and offset must be whole numbers, and order must be asc or desc.")]
    BadTaskQuery,
    #[error("This version of the server does not know that request. Reload the page.")]
    BadQuery,
    #[error("The API has no such command. openapi.json, beside it, lists them.")]
    NoSuchCommand,
    #[error("{0}")]
    BadParameter(String),
    #[error(transparent)]
    Unanswerable(#[from] Refusal),
    #[error("This source is a single snapshot, and has no history.")]
    NoHistory,
    #[error("That cannot be answered: {0}.")]
    BadHistory(String),
    #[error("Too many questions are waiting for an answer. Try again shortly.")]
    TooManyQuestions,
    #[error("The file cannot be read: {0}.")]
    NoFile(String),
    #[error("offerscope only reads.")]
    NotARead { allowed: &'static str },
    #[error("{why}")]
    RefusedByMaster { status: StatusCode, why: String },
    #[error("{0}")]
    MasterUnreadable(#[from] ReadError),
    #[error("offerscope uses at most 5% of the master's time, and has reached that limit. Try again shortly.")]
    Busy,
    #[error("The master has not been read yet. The dashboard says why.")]
    NotReadYet,
    #[error("The snapshot cannot be saved: {0}.")]
    Unsavable(#[from] SaveError),
    #[error("The server failed at this request. Its log says more.")]
    Internal,
}

impl Rejection {
    fn status(&self) -> StatusCode {
        match self {
            Self::NotACall | Self::BadTaskQuery | Self::BadQuery | Self::BadParameter(_) => StatusCode::BAD_REQUEST,
            Self::Unanswerable(Refusal::NotFound(error)) if !error.is_ambiguous => StatusCode::NOT_FOUND,
            Self::Unanswerable(Refusal::NoSuchService(_)) => StatusCode::NOT_FOUND,
            Self::Unanswerable(Refusal::Unknown { .. }) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::Unanswerable(_) => StatusCode::BAD_REQUEST,
            Self::SignIn | Self::SignInToEach | Self::BasicChallenge => StatusCode::UNAUTHORIZED,
            Self::UnknownHost | Self::CrossSite | Self::NotThroughProxy | Self::UnlistedCall => StatusCode::FORBIDDEN,
            Self::NoPasswords
            | Self::OutsideClusters(_)
            | Self::NoFile(_)
            | Self::NoSuchRoute
            | Self::NoSuchMoment(_)
            | Self::NoSuchCommand
            | Self::NoHistory
            | Self::NoSuchAsset
            | Self::UnlistedPath => StatusCode::NOT_FOUND,
            Self::NotARead { .. } => StatusCode::METHOD_NOT_ALLOWED,
            Self::SlowBody => StatusCode::REQUEST_TIMEOUT,
            Self::LargeBody => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Denied(denial) => denial.status(),
            Self::RefusedByMaster { status, .. } if status.is_client_error() || status.is_server_error() => *status,
            // A redirect, or a success without a body, is no answer that a caller could use.
            Self::RefusedByMaster { .. } | Self::MasterUnreadable(_) | Self::Unsavable(_) => StatusCode::BAD_GATEWAY,
            Self::Busy | Self::NotReadYet | Self::TooManyQuestions => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal | Self::BadHistory(_) => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<Denial> for Rejection {
    fn from(denial: Denial) -> Self {
        if matches!(denial, Denial::Wrong) { Self::BasicChallenge } else { Self::Denied(denial) }
    }
}

impl From<tokio::task::JoinError> for Rejection {
    fn from(_: tokio::task::JoinError) -> Self {
        Self::Internal
    }
}

impl From<askama::Error> for Rejection {
    fn from(error: askama::Error) -> Self {
        tracing::error!("a page cannot be written: {error}");
        Self::Internal
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let status = self.status();
        let extra = match (&self, status) {
            (Self::BasicChallenge, _) => {
                Some((header::WWW_AUTHENTICATE, r#"Basic realm="offerscope", charset="UTF-8""#))
            }
            (Self::NotARead { allowed }, _) => Some((header::ALLOW, *allowed)),
            (Self::SlowBody, _) => Some((header::CONNECTION, "close")),
            (_, StatusCode::TOO_MANY_REQUESTS) => Some((header::RETRY_AFTER, "60")),
            (_, StatusCode::SERVICE_UNAVAILABLE) => Some((header::RETRY_AFTER, "5")),
            _ => None,
        };
        let mut response = (status, format!("{self}\n")).into_response();
        response.extensions_mut().insert(Reason(self.to_string()));
        response.headers_mut().extend(extra.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
