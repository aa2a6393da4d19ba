use super::address::Address;
use super::failure::Failure;
use ingest::decode::DecodeError;
use ingest::{Endpoint, Fault, Refusal};
use itertools::Itertools;

/// Why a master could not be read, in words that are safe to show and say what to do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReadError {
    #[error("{ensemble} {fault}")]
    ZooKeeper { ensemble: String, fault: ZooKeeperFault },
    #[error("{}", .0.iter().join("; "))]
    NoLeader(Vec<Miss>),
    #[error("{0} has just stopped leading")]
    Deposed(Address),
    #[error("{master} {failure}")]
    NoAnswer { master: Address, failure: Failure },
    #[error("{master} {refused}")]
    Unauthorized { master: Address, refused: RefusedLogin },
    #[error("{0} forbids this reader its state (403). Check the master's ACLs and firewall rules")]
    Forbidden(Address),
    #[error(
        "{master} is not a Mesos master: it answers {endpoint} with HTTP {status}. Check the host, the port and any path"
    )]
    NotMesos { master: Address, endpoint: Endpoint, status: u16 },
    #[error("{master}: {error}. {}", advice_on(error))]
    Undecodable { master: String, error: DecodeError },
    /// A command's answer would rest on it.
    #[error("{master}: {endpoint} {refusal}. There is no answer without it, so try again")]
    Incomplete { master: String, endpoint: Endpoint, refusal: Refusal },
    /// A command's answer would rest on it.
    #[error("{0}")]
    Marathon(String),
    #[error("{0}")]
    TokenFile(String),
    #[error("reading stopped unexpectedly. The server's log says more")]
    BrokeOff,
}

impl ReadError {
    /// The master wants a login, or refuses the one it got.
    pub fn is_unauthorized(&self) -> bool {
        matches!(self, Self::Unauthorized { .. })
    }
}

fn advice_on(error: &DecodeError) -> &'static str {
    match error {
        DecodeError::Unreadable { fault: Fault::TooLarge { .. }, .. } => "Raise it with --max-reply",
        _ => "Check that this is a Mesos master's own address, with no proxy or login page in front",
    }
}

/// Why one address led to no leader.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Miss {
    #[error("{address} {failure}{}", tls_hint(address, failure))]
    NoAnswer { address: Address, failure: Failure },
    #[error("{0} redirects to no usable address")]
    BadRedirect(Address),
    #[error("{standby} names {leader} as the leader, which does not answer as one. An election may be under way")]
    Election { standby: Address, leader: Address },
    #[error("{standby} names {leader} as the leader. Credentials go only to the masters in SOURCE, so add it there")]
    Unlisted { standby: Address, leader: Address },
    #[error(
        "{standby} is a standby and names {leader} as the leader, which {failure}. List every master in SOURCE by an \
         address that works from here"
    )]
    LeaderUnreachable { standby: Address, leader: Address, failure: Failure },
}

impl Miss {
    /// Whether the same address may well lead to a leader in a moment.
    pub(super) fn may_pass(&self) -> bool {
        match self {
            Self::NoAnswer { failure, .. } => failure.is_worth_retrying(),
            Self::Election { .. } => true,
            Self::BadRedirect(_) | Self::Unlisted { .. } | Self::LeaderUnreachable { .. } => false,
        }
    }
}

/// A master with TLS hangs up on plain HTTP.
fn tls_hint(address: &Address, failure: &Failure) -> &'static str {
    if !address.https && *failure == Failure::ClosedEarly { ". If it uses TLS, try https://" } else { "" }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RefusedLogin {
    #[error(
        "wants a login (401 Unauthorized). Give a principal and secret with --credentials FILE, or a DC/OS token with \
         --token-file FILE"
    )]
    None,
    #[error("refuses the credentials of {principal} (401 Unauthorized). Check the principal and its secret")]
    Password { principal: String },
    #[error("refuses the token (401 Unauthorized). It may have expired: write a new one to the file of --token-file")]
    Token,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ZooKeeperFault {
    #[error("has no such path. Use the one in the masters' --zk flag")]
    NoPath,
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("cannot be reached: ZooKeeper did not answer in time")]
    Timeout,
    #[error("lists no master: none is running, or none has been elected yet")]
    NoMaster,
}
