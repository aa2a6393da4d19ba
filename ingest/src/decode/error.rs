use crate::endpoint::Endpoint;
use crate::fault::Fault;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DecodeError {
    #[error("the reply to {endpoint} {fault}")]
    Unreadable { endpoint: Endpoint, fault: Fault },
    #[error(
        "nothing here describes a cluster. Save the leading master's /master/state, or its reply to GET_STATE, and \
         open that"
    )]
    NoCluster,
}
