//! One request to one agent, at the address that the master gives for it. It follows no redirect.

use super::error::AgentError;
use crate::mesos::{Login, http_client};
use crate::options::{AgentOptions, MasterOptions};
use axum::http::{StatusCode, header};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use ingest::Fault;
use ipnet::IpNet;
use model::cluster::{AgentId, Cluster};
use reqwest::Response;
use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::time::Duration;

/// To all agents, for everyone.
const REQUESTS_A_SECOND: NonZeroU32 = NonZeroU32::new(40).unwrap();
const LONGEST_QUEUE: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(4);
const MAX_REPLY_BYTES: u64 = 16 << 20;

pub struct Agents {
    http: reqwest::Client,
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
        Ok(Some(Self { http: http_client(master, true)?, networks: options.agent_networks.clone(), pace }))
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
        // Mesos is set up for TLS on all of its hosts or on none.
        let is_https = cluster.master.url.as_ref().is_some_and(|url| url.starts_with("https:"));
        let url = format!("{}://{address}{path}", if is_https { "https" } else { "http" });
        let mut request = self.http.get(url).query(query).timeout(deadline);
        if let Some(login) = login {
            request = request.header(header::AUTHORIZATION, login.authorization().map_err(|_| AgentError::NoLogin)?);
        }
        tokio::time::timeout(LONGEST_QUEUE, self.pace.until_ready()).await.map_err(|_| AgentError::Busy)?;
        let response = tokio::time::timeout(TIMEOUT, request.send()).await.map_err(|_| AgentError::Slow)??;
        match response.status() {
            StatusCode::OK => Ok(response),
            StatusCode::NOT_FOUND if path.starts_with("/files/") => Err(AgentError::NoSuchFile),
            status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN) => Err(AgentError::Forbidden(status.as_u16())),
            status => Err(AgentError::Status(status.as_u16())),
        }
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
