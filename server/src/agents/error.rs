use ingest::Fault;
use model::tasks::SandboxError;
use std::net::IpAddr;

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
    #[error("the agent did not answer in time")]
    Slow,
    #[error("the agent refuses this login ({0})")]
    Forbidden(u16),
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
        if error.is_timeout() { Self::Slow } else { Self::Unreachable }
    }
}
