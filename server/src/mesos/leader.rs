//! Finds the leading master. A standby answers some reads with an empty 200, so everything is read from the leader.

use super::address::Address;
use super::{Masters, ReadError, Reader, Reply, zookeeper};
use crate::lock::lock;
use itertools::Itertools;
use model::decode::Endpoint;

/// Cheap, guarded by the master's login, and redirected by a standby.
pub(super) const PROBE: Endpoint = Endpoint::MaintenanceStatus;

#[derive(Clone)]
pub(super) struct Leader {
    pub address: Address,
    /// Listed in SOURCE or in ZooKeeper. No other gets credentials.
    pub is_known: bool,
    pub probe: Reply,
    pub notice: Option<String>,
}

impl Reader<'_> {
    pub(super) fn find_leader(&self) -> Result<Leader, ReadError> {
        let mut known = match &self.client.masters {
            Masters::Listed(addresses) => addresses.clone(),
            Masters::ZooKeeper(ensemble) => {
                zookeeper::masters(ensemble, self.client.has_private_ca, self.client.timeout)
                    .map_err(|fault| ReadError::new(format!("{} {fault}", self.client.masters)))?
            }
        };
        let last = || lock(&self.client.last_leader);
        let previous = last().clone();
        known.sort_by_key(|address| previous.as_ref().is_none_or(|previous| previous.address != *address));
        let mut leader = self.search(&known)?;
        // The standby that the notice is about is not asked again while this leader lasts.
        let same = previous.filter(|previous| previous.address == leader.address && leader.is_known);
        leader.notice = leader.notice.or(same.and_then(|previous| previous.notice));
        *last() = Some(leader.clone());
        Ok(leader)
    }

    fn search(&self, known: &[Address]) -> Result<Leader, ReadError> {
        let (mut faults, mut advertised, mut refusing) = (Vec::new(), Vec::new(), None);
        for address in known {
            match self.send(address, true, PROBE, false) {
                Ok(Reply::Redirect(to)) => {
                    advertised.extend(Address::new(address.https, &to).map(|leader| (address, leader)))
                }
                // A standby asks for the login before it redirects.
                Ok(probe @ Reply::Status(401)) => refusing = refusing.or(Some((address, probe))),
                Ok(Reply::Status(503)) => faults
                    .push(format!("{address} answers 503: no master is leading, or the leader is still recovering")),
                Ok(Reply::Status(status @ 500..)) => faults.push(format!("{address} answers with HTTP error {status}")),
                Ok(probe) => {
                    let stranger = advertised.iter().find(|(_, leader)| !leader.is_alias_of(address));
                    let notice = stranger.map(|(standby, leader)| {
                        format!("{standby} names {leader} as the leader, which is not an address that we were given. Reading {address}, which answers as the leader.")
                    });
                    return Ok(Leader { address: address.clone(), is_known: true, probe, notice });
                }
                Err(fault) => faults.push(format!("{address} {fault}")),
            }
        }
        if let Some((address, probe)) = refusing {
            return Ok(Leader { address: address.clone(), is_known: true, probe, notice: None });
        }
        for (standby, leader) in advertised.into_iter().unique_by(|(_, leader)| leader.clone()) {
            let is_login = self.credentials.is_some_and(|credentials| credentials.proved_by.is_some());
            let unlisted = format!(
                "{standby} names {leader} as the leader. Credentials go only to the masters in SOURCE, so add it there"
            );
            faults.push(match self.send(&leader, false, PROBE, false) {
                Ok(Reply::Redirect(_) | Reply::Status(500..)) => format!("{standby} names {leader} as the leader, which does not answer as one. An election may be under way"),
                Ok(probe) if self.credentials.is_some() && (is_login || matches!(probe, Reply::Status(401))) => unlisted,
                Ok(probe) => {
                    let notice = self.credentials.map(|_| format!("{unlisted}. It was read without them."));
                    return Ok(Leader { address: leader, is_known: false, probe, notice });
                }
                Err(fault) => format!("{standby} is a standby and names {leader} as the leader, which {fault}. List every master in SOURCE by an address that works from here"),
            });
        }
        faults.extend(faults.is_empty().then(|| format!("{} redirects to no usable address", self.client.masters)));
        Err(ReadError::new(faults.join("; ")))
    }
}
