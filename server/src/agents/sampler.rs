//! Asks agents what their executors use, each no more than once in a few seconds.

use super::client::own_path;
use super::client::{Agents, Caller};
use super::error::AgentError;
use crate::mesos::Login;
use futures_util::future::join_all;
use ingest::agent_replies;
use model::cluster::AgentId;
use model::tasks::{AgentUse, Sample, use_between};
use moka::sync::Cache;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::Mutex;

const FRESH_FOR: Duration = Duration::from_secs(10);
/// An older sample would give a rate of long ago.
const USABLE_FOR: Duration = Duration::from_secs(60);
/// Between the first two samples of an agent.
const FIRST_GAP: Duration = Duration::from_secs(1);
const MOST_KEPT: u64 = 2000;

/// An agent may refuse one person and not another.
type Key = (Option<[u8; 32]>, String);

pub struct Sampler(Cache<Key, Arc<Mutex<Option<Sampled>>>>);

struct Sampled {
    at: Instant,
    samples: Vec<Sample>,
    outcome: AgentUse,
}

impl Default for Sampler {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(MOST_KEPT).time_to_idle(USABLE_FOR).build())
    }
}

impl Sampler {
    /// They are asked side by side, so one that is slow or gone costs only its own figures.
    pub async fn sample(&self, agents: &Agents, caller: Caller<'_>, wanted: &[AgentId]) -> Vec<(AgentId, AgentUse)> {
        join_all(wanted.iter().map(async |&agent| (agent, self.sample_one(agents, caller, agent).await))).await
    }

    async fn sample_one(&self, agents: &Agents, caller: Caller<'_>, agent: AgentId) -> AgentUse {
        let person =
            if let Some(Login::Password(credentials)) = caller.login { Some(credentials.fingerprint()) } else { None };
        let slot = self.0.get_with((person, caller.cluster.mesos_id(agent).to_owned()), Arc::default);
        let mut last = slot.lock().await;
        if let Some(fresh) = last.as_ref().filter(|last| last.at.elapsed() < FRESH_FOR) {
            return fresh.outcome.clone();
        }
        let earlier = last.take().filter(|last| last.outcome.is_ok() && last.at.elapsed() < USABLE_FOR);
        let (samples, outcome) = match two_samples(agents, caller, agent, earlier.map(|earlier| earlier.samples)).await
        {
            Ok([earlier, later]) => {
                let uses = use_between(&earlier, &later);
                (later, Ok(uses))
            }
            Err(error) => (Vec::new(), Err(error.to_string())),
        };
        last.insert(Sampled { at: Instant::now(), samples, outcome }).outcome.clone()
    }
}

async fn two_samples(
    agents: &Agents,
    caller: Caller<'_>,
    agent: AgentId,
    earlier: Option<Vec<Sample>>,
) -> Result<[Vec<Sample>; 2], AgentError> {
    let earlier = match earlier {
        Some(earlier) => earlier,
        None => {
            let first = statistics(agents, caller, agent).await?;
            tokio::time::sleep(FIRST_GAP).await;
            first
        }
    };
    Ok([earlier, statistics(agents, caller, agent).await?])
}

pub(super) async fn statistics(agents: &Agents, caller: Caller<'_>, agent: AgentId) -> Result<Vec<Sample>, AgentError> {
    let path = own_path(caller.cluster, agent, "monitor/statistics")?;
    Ok(agent_replies::samples(&agents.read(caller, agent, &path, &[]).await?)?)
}
