use crate::mesos::Failure;
use ingest::Fault;
use model::tasks::SandboxError;
use std::net::IpAddr;
use std::time::Duration;

/// Why an agent gave no answer. It reads as a clause.
#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error("no agent is asked for anything until --agent-networks lists the networks that they are in")]
    Off,
    #[error("the agent's address, {0}, is outside --agent-networks")]
    OutsideNetworks(IpAddr),
    #[error("the master gives no IP address for the agent")]
    NoAddress,
    #[error("the agent cannot be reached")]
    Unreachable,
    #[error(
        "the agent's certificate is not trusted ({0}). It must be for the agent's hostname or IP address, from a CA in --ca-file"
    )]
    Untrusted(String),
    #[error("the agent does not complete a TLS handshake. If agents speak plain HTTP, give --agent-scheme http")]
    NotTls,
    #[error("the agent hangs up on plain HTTP. If agents use TLS, give --agent-scheme https")]
    HungUp,
    #[error("the agent did not answer in time")]
    Slow,
    #[error("the agent refuses this login ({0})")]
    Forbidden(u16),
    #[error(
        "the agent refuses the sandbox of this ended task (403). Once a framework has nothing left on an agent, only a login whose access_sandboxes ACL allows any user can read its sandboxes there"
    )]
    EndedSandbox,
    #[error("the agent has no such file. It removes a sandbox some time after its task has ended")]
    NoSuchFile,
    #[error("the agent answers with HTTP {0}")]
    Status(u16),
    #[error("the agent sent a reply that {0}")]
    BadReply(#[from] Fault),
    #[error("too many requests to agents are waiting")]
    Busy,
    #[error("the login for the agent cannot be read")]
    NoLogin,
    #[error("{0}")]
    Sandbox(#[from] SandboxError),
}

impl From<reqwest::Error> for AgentError {
    fn from(error: reqwest::Error) -> Self {
        let is_plain = error.url().is_some_and(|url| url.scheme() == "http");
        match Failure::of_request(&error, Duration::ZERO) {
            Failure::Timeout(_) | Failure::ConnectTimeout => Self::Slow,
            Failure::Untrusted(why) => Self::Untrusted(why),
            Failure::NotTls | Failure::Handshake => Self::NotTls,
            Failure::ClosedEarly if is_plain && error.is_request() => Self::HungUp,
            _ => Self::Unreachable,
        }
    }
}
