//! Finds the leading master. A standby answers some reads with an empty 200, so everything is read from the leader.

use super::address::{Address, MESOS_PORT, Masters};
use super::client::{Answer, Client};
use super::error::{Miss, ReadError};
use super::failure::Failure;
use super::request::Request;
use super::zookeeper;
use crate::lock::lock;
use crate::options::MasterOptions;
use axum::http::{HeaderValue, StatusCode};
use ingest::{Body, Endpoint};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::Duration;

/// The way to one cluster's masters, and what has been learnt of them.
pub struct Connection {
    pub masters: Masters,
    pub(super) client: Client,
    /// For the masters that ZooKeeper names, which come without a scheme.
    uses_https: bool,
    last_leader: Mutex<Option<Leader>>,
    /// What each read last cost the master.
    pub costs: Mutex<BTreeMap<Endpoint, Duration>>,
}

#[derive(Clone)]
pub struct Leader {
    pub address: Address,
    /// The standby that named it, if neither SOURCE nor ZooKeeper does. It then gets no credentials.
    pub named_by: Option<Address>,
    /// Its answer to `GET_MASTER`.
    pub identity: Answer,
    pub notice: Option<String>,
}

/// Differs after a failover or a restart.
#[derive(Clone, PartialEq)]
pub struct LeaderId {
    address: Address,
    identity: Option<Body>,
}

/// What a master says of itself.
enum Standing {
    Leading,
    /// With the `host:port` of the leader.
    Standby(String),
    /// It refused every probe that tells. It may still name a leader, which may be itself by another name.
    Undisclosed(Option<String>),
}

impl Leader {
    pub fn id(&self) -> LeaderId {
        let identity = if let Answer::Body(body) = &self.identity { Some(body.clone()) } else { None };
        LeaderId { address: self.address.clone(), identity }
    }
}

impl Connection {
    pub fn new(masters: Masters, options: &MasterOptions) -> anyhow::Result<Self> {
        let uses_https = match &masters {
            Masters::Listed(addresses) => addresses.iter().any(|address| address.https),
            Masters::ZooKeeper(_) => options.ca_file.is_some() || options.client_cert.is_some(),
        };
        let client = Client::new(options, uses_https)?;
        Ok(Self { masters, client, uses_https, last_leader: Mutex::default(), costs: Mutex::default() })
    }

    pub(super) async fn find_leader(&self, authorization: Option<&HeaderValue>) -> Result<Leader, ReadError> {
        let mut known = match &self.masters {
            Masters::Listed(addresses) => addresses.clone(),
            Masters::ZooKeeper(ensemble) => zookeeper::masters(ensemble, self.uses_https, self.client.timeout)
                .await
                .map_err(|fault| ReadError::ZooKeeper { ensemble: self.masters.to_string(), fault })?,
        };
        let previous = lock(&self.last_leader).clone();
        known.sort_by_key(|address| previous.as_ref().is_none_or(|previous| previous.address != *address));
        let mut leader = self.search(&known, authorization).await.map_err(ReadError::NoLeader)?;
        // The standby that the notice is about is not asked again while this leader lasts.
        let same = previous.filter(|previous| previous.address == leader.address && leader.named_by.is_none());
        leader.notice = leader.notice.or(same.and_then(|previous| previous.notice));
        *lock(&self.last_leader) = Some(leader.clone());
        Ok(leader)
    }

    /// Fails if the master does not answer, and otherwise tells whether it may still lead.
    pub(super) async fn still_leads(
        &self,
        address: &Address,
        authorization: Option<&HeaderValue>,
    ) -> Result<bool, Failure> {
        let (standing, _) = self.probe(address, authorization).await?;
        Ok(!matches!(standing, Standing::Standby(_)))
    }

    async fn search(&self, known: &[Address], authorization: Option<&HeaderValue>) -> Result<Leader, Vec<Miss>> {
        let (mut misses, mut named, mut undisclosed) = (Vec::new(), Vec::new(), None);
        for address in known {
            let listed = |identity, notice| Leader { address: address.clone(), named_by: None, identity, notice };
            match self.probe(address, authorization).await {
                Ok((Standing::Leading, identity)) => return Ok(listed(identity, misnamed(&named, address).await)),
                Ok((Standing::Standby(to), _)) => match Address::new(address.https, &to, MESOS_PORT) {
                    Some(leader) => named.push((address.clone(), leader)),
                    None => misses.push(Miss::BadRedirect(address.clone())),
                },
                Ok((Standing::Undisclosed(to), identity)) => {
                    // With a login that it refuses, no other master would take us either.
                    if !matches!(identity, Answer::Status(StatusCode::UNAUTHORIZED)) {
                        let leader = to.and_then(|to| Address::new(address.https, &to, MESOS_PORT));
                        named.extend(leader.map(|leader| (address.clone(), leader)));
                    }
                    undisclosed = undisclosed.or(Some(listed(identity, None)));
                }
                Err(failure) => misses.push(Miss::NoAnswer { address: address.clone(), failure }),
            }
        }
        for (standby, leader) in named.into_iter().unique_by(|(_, leader)| leader.clone()).collect_vec() {
            misses.push(match self.probe(&leader, None).await {
                Ok((Standing::Standby(_), _)) | Err(Failure::Unavailable | Failure::Status(_)) => {
                    Miss::Election { standby, leader }
                }
                Ok((Standing::Undisclosed(_), _)) if undisclosed.is_some() => continue,
                Ok((_, identity)) => {
                    let unlisted = Miss::Unlisted { standby: standby.clone(), leader: leader.clone() };
                    let notice = authorization.map(|_| format!("{unlisted}. It was read without them."));
                    return Ok(Leader { address: leader, named_by: Some(standby), identity, notice });
                }
                Err(failure) => Miss::LeaderUnreachable { standby, leader, failure },
            });
        }
        undisclosed.ok_or(misses)
    }

    /// Also gives the answer to `GET_MASTER`. A login or a firewall can refuse any one probe, even on a standby.
    async fn probe(
        &self,
        address: &Address,
        authorization: Option<&HeaderValue>,
    ) -> Result<(Standing, Answer), Failure> {
        let ask = async |endpoint| match self
            .client
            .send(address, &Request::json(endpoint), authorization, &drop)
            .await
            .outcome?
        {
            Answer::Status(status) if status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED => {
                Err(Failure::of_status(status))
            }
            answer => Ok(answer),
        };
        let identity = ask(Endpoint::GetMaster).await?;
        if let Some(standing) = Standing::shown_by(&identity) {
            return Ok((standing, identity));
        }
        // This needs no login, but the leader may know itself by a name that we do not.
        let named = if let Answer::Redirect(to) = ask(Endpoint::Redirect).await? { Some(to) } else { None };
        if let Some(leader) = named.as_ref().and_then(|to| Address::new(address.https, to, MESOS_PORT))
            && leader.is_alias_of(address).await
        {
            return Ok((Standing::Leading, identity));
        }
        // A standby redirects these. The second waits on the allocator, and so comes last.
        for endpoint in [Endpoint::MaintenanceSchedule, Endpoint::MaintenanceStatus] {
            if let Some(standing) = Standing::shown_by(&ask(endpoint).await?) {
                return Ok((standing, identity));
            }
        }
        Ok((Standing::Undisclosed(named), identity))
    }
}

impl Standing {
    fn shown_by(answer: &Answer) -> Option<Self> {
        match answer {
            Answer::Body(_) => Some(Self::Leading),
            Answer::Redirect(to) => Some(Self::Standby(to.clone())),
            Answer::Status(_) => None,
        }
    }
}

/// A notice, if a standby names another leader than the master that answers as one.
async fn misnamed(named: &[(Address, Address)], answering: &Address) -> Option<String> {
    for (standby, leader) in named {
        if !leader.is_alias_of(answering).await {
            return Some(format!(
                "{standby} names {leader} as the leader, which is not an address that we were given. Reading \
                 {answering}, which answers as the leader."
            ));
        }
    }
    None
}
