use super::server::ServerFault;

/// Why a query has no answer. Each reads as a clause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unanswered {
    #[error("the request to the offerscope server failed, because {0}")]
    Server(#[from] ServerFault),
    #[error("the browser could not work it out, because {0}")]
    Browser(String),
    #[error("{0}")]
    Refused(String),
}
