//! One request to one agent, at the address that the master gives for it. It follows no redirect.

use super::error::AgentError;
use crate::mesos::{Login, http_client};
use crate::options::{AgentOptions, MasterOptions, Scheme};
use axum::http::{StatusCode, header};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use ingest::Fault;
use ipnet::IpNet;
use model::cluster::{AgentId, Cluster};
use model::tasks::ExecutorRun;
use moka::sync::Cache;
use reqwest::{Client, Response, Url};
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::time::Duration;

/// To all agents, for everyone.
const REQUESTS_A_SECOND: NonZeroU32 = NonZeroU32::new(40).unwrap();
const LONGEST_QUEUE: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(4);
const MOST_PINNED: u64 = 64;
const MOST_FOLDERS: u64 = 1000;
const FOLDER_KEPT_FOR: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: u64 = 16 << 20;

pub struct Agents {
    http: Client,
    /// For agents whose certificate names only their host: a client that takes that name to mean that address.
    pinned: Cache<(String, SocketAddr), Client>,
    /// The real folders of executors, by the id of their agent.
    pub(super) folders: Cache<(String, ExecutorRun), Option<String>>,
    options: MasterOptions,
    networks: Vec<IpNet>,
    pace: DefaultDirectRateLimiter,
}

/// Who asks, and the cluster as a live master has shown it to them.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub cluster: &'a Cluster,
    pub login: Option<&'a Login>,
}

impl Agents {
    pub fn new(options: &AgentOptions, master: &MasterOptions) -> anyhow::Result<Option<Self>> {
        if options.agent_networks.is_empty() {
            return Ok(None);
        }
        let pace = RateLimiter::direct(Quota::per_second(REQUESTS_A_SECOND));
        Ok(Some(Self {
            http: http_client(master, true)?.build()?,
            pinned: Cache::new(MOST_PINNED),
            folders: Cache::builder().max_capacity(MOST_FOLDERS).time_to_live(FOLDER_KEPT_FOR).build(),
            options: master.clone(),
            networks: options.agent_networks.clone(),
            pace,
        }))
    }

    /// A whole reply, which must be short.
    pub(super) async fn read(
        &self,
        caller: Caller<'_>,
        agent: AgentId,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<Vec<u8>, AgentError> {
        let (mut response, mut bytes) = (self.open(caller, agent, path, query, TIMEOUT).await?, Vec::new());
        while let Some(chunk) = response.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > MAX_REPLY_BYTES {
                return Err(Fault::TooLarge { max_bytes: MAX_REPLY_BYTES }.into());
            }
        }
        Ok(bytes)
    }

    /// The reply must begin soon, and end within `deadline`.
    pub(super) async fn open(
        &self,
        Caller { cluster, login }: Caller<'_>,
        agent: AgentId,
        path: &str,
        query: &[(&str, &str)],
        deadline: Duration,
    ) -> Result<Response, AgentError> {
        let address = self.address_of(cluster, agent)?;
        let is_masters_https = cluster.master.url.as_ref().is_some_and(|url| url.starts_with("https:"));
        let is_https = self.options.agent_scheme.map_or(is_masters_https, |scheme| scheme == Scheme::Https);
        let url = format!("{}://{address}{path}", if is_https { "https" } else { "http" });
        let url = Url::parse(&url).map_err(|_| AgentError::NoAddress)?;
        let send = async |client: Client, url: Url| -> Result<Response, AgentError> {
            let mut request = client.get(url).query(query).timeout(deadline);
            if let Some(login) = login {
                request =
                    request.header(header::AUTHORIZATION, login.authorization().map_err(|_| AgentError::NoLogin)?);
            }
            tokio::time::timeout(LONGEST_QUEUE, self.pace.until_ready()).await.map_err(|_| AgentError::Busy)?;
            Ok(tokio::time::timeout(TIMEOUT, request.send()).await.map_err(|_| AgentError::Slow)??)
        };
        let hostname = cluster.hostname(agent);
        let is_pinned = is_https && self.pinned.contains_key(&(hostname.to_ascii_lowercase(), address));
        let first = is_pinned.then(|| self.by_name(url.clone(), hostname, address)).flatten();
        let (client, first_url) = first.unwrap_or_else(|| (self.http.clone(), url.clone()));
        let response = match send(client, first_url).await {
            Err(untrusted @ AgentError::Untrusted(_)) if is_pinned => {
                self.pinned.invalidate(&(hostname.to_ascii_lowercase(), address));
                return Err(untrusted);
            }
            Err(untrusted @ AgentError::Untrusted(_)) => {
                let (client, url) = self.by_name(url, hostname, address).ok_or(untrusted)?;
                send(client, url).await?
            }
            sent => sent?,
        };
        match response.status() {
            StatusCode::OK => Ok(response),
            StatusCode::NOT_FOUND if path.starts_with("/files/") => Err(AgentError::NoSuchFile),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => Err(AgentError::Forbidden(status.as_u16())),
            status => Err(AgentError::Status(status.as_u16())),
        }
    }

    /// The same request under the agent's hostname. It still goes to `address`, so a hostname that is itself an address is refused.
    fn by_name(&self, mut url: Url, hostname: &str, address: SocketAddr) -> Option<(Client, Url)> {
        url.set_host(Some(hostname)).ok()?;
        let name = url.domain()?;
        let build = || http_client(&self.options, true).ok()?.resolve(name, address).build().ok();
        Some((self.pinned.optionally_get_with((name.to_owned(), address), build)?, url))
    }

    /// No name is ever looked up.
    fn address_of(&self, cluster: &Cluster, agent: AgentId) -> Result<SocketAddr, AgentError> {
        let address = cluster.agents[agent].address.and_then(|address| cluster.texts[address].parse().ok());
        let address: SocketAddr = address.ok_or(AgentError::NoAddress)?;
        let ip = address.ip().to_canonical();
        if self.networks.iter().any(|network| network.contains(&ip)) {
            Ok(address)
        } else {
            Err(AgentError::OutsideNetworks(ip))
        }
    }
}

/// The path of an endpoint of the agent's own process.
pub(super) fn own_path(cluster: &Cluster, agent: AgentId, endpoint: &str) -> Result<String, AgentError> {
    let is_plain = |name: &&str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "()_-".contains(letter))
    };
    let process = cluster.agents[agent].process.map(|name| &cluster.texts[name]).filter(is_plain);
    Ok(format!("/{}/{endpoint}", process.ok_or(AgentError::NoAddress)?))
}
