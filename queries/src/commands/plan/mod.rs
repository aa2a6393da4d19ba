mod change;
mod maintenance;

pub use change::{Change, Effect, Side};
pub use maintenance::{Losses, Roll};

use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::fit::role_named;
use clap::ArgGroup;
use model::cluster::{AgentSet, Cluster, Part, Quota};
use model::explain::QuotaEdit;
use model::plan::MOST_ADDED;
use model::search::{choose_agents, find_agent};
use model::snapshot::Snapshot;
use schemars::JsonSchema;
use serde::Serialize;

/// Say what a change of quota, or hosts lost, added or drained, would do to every framework
#[derive(clap::Args)]
#[command(group(ArgGroup::new("change").required(true).multiple(true).args(["role", "lose", "add", "roll", "lose_any"])))]
#[command(group(ArgGroup::new("bounds").multiple(true).requires("role").args(["guarantee", "limit"])))]
pub struct Plan {
    /// The top-level role whose quota changes
    #[arg(long, requires = "bounds")]
    role: Option<String>,
    /// Take the role as a new one, even if its name is close to another's
    #[arg(long, requires = "role")]
    new_role: bool,
    /// Its new guarantee, as in 'cpus:8;mem:32GiB', or none. Without this flag it stays as it is
    #[arg(long, value_name = "SIZE")]
    guarantee: Option<String>,
    /// Its new limit, in the same way
    #[arg(long, value_name = "SIZE")]
    limit: Option<String>,
    /// Hosts that go for good, as in 'web-2, zone:east-c, rack:r1'
    #[arg(long, value_name = "HOSTS")]
    lose: Option<String>,
    /// The number of hosts to add
    #[arg(long, value_name = "COUNT", requires = "like", value_parser = clap::value_parser!(u32).range(1..=MOST_ADDED as i64))]
    add: Option<u32>,
    /// The host whose resources and attributes the new ones have
    #[arg(long, value_name = "HOST", requires = "add")]
    like: Option<String>,
    /// Plan rolling maintenance of these hosts instead
    #[arg(long, value_name = "HOSTS", conflicts_with_all = ["role", "lose", "add", "lose_any"])]
    roll: Option<String>,
    /// Instead, try the loss of each zone, each region, or each value of an attribute such as rack
    #[arg(long, value_name = "GROUP", conflicts_with_all = ["role", "lose", "add"])]
    lose_any: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PlanAnswer {
    Change(Change),
    Roll(Roll),
    LoseAny(Losses),
}

impl Query for Plan {
    const NAME: &str = "plan";
    type Answer = PlanAnswer;
}

impl Command for Plan {
    const IS_HEAVY: bool = true;

    fn answer(&self, read: &dyn Read) -> Result<PlanAnswer, Refusal> {
        let cluster = read.cluster();
        require(cluster, &[Part::Agents, Part::Subscriptions])?;
        require(cluster, if self.roll.is_some() || self.lose_any.is_some() { &[Part::Tasks] } else { &[] })?;
        Ok(match (&self.roll, &self.lose_any) {
            (Some(hosts), _) => PlanAnswer::Roll(Roll::of(cluster, read.workload(), &agents(read.snapshot(), hosts)?)),
            (_, Some(group)) => PlanAnswer::LoseAny(Losses::of(cluster, read.workload(), group)?),
            _ => PlanAnswer::Change(Change::of(read, &self.change(read)?)),
        })
    }
}

impl Plan {
    pub fn moves_work(&self) -> bool {
        self.roll.is_some() || self.lose_any.is_some() || self.lose.is_some()
    }

    fn change(&self, read: &dyn Read) -> Result<model::plan::Plan, Refusal> {
        let like = self.like.as_deref().map(|host| find_agent(read.cluster(), host)).transpose()?;
        Ok(model::plan::Plan {
            quota: self.role.as_deref().map(|role| self.quota(read.cluster(), role)).transpose()?,
            lose: self.lose.as_deref().map(|hosts| agents(read.snapshot(), hosts)).transpose()?.unwrap_or_default(),
            add: self.add.map(|number| number as usize).zip(like),
        })
    }

    fn quota(&self, cluster: &Cluster, role: &str) -> Result<(String, Quota), Refusal> {
        require(cluster, &[Part::Quota])?;
        if self.limit.is_some() && cluster.policy.guarantee_is_limit() {
            return Err(Refusal::Invalid(
                "before Mesos 1.9 a role's guarantee is its limit too, so leave out --limit".to_owned(),
            ));
        }
        let now = QuotaEdit::current(cluster, &role_named(cluster, role, self.new_role)?.name);
        let edit = QuotaEdit {
            role: now.role,
            guarantee: self.guarantee.clone().unwrap_or(now.guarantee),
            limit: self.limit.clone().unwrap_or(now.limit),
        };
        let parsed = edit.parse(cluster);
        // Someone who gives only a guarantee may not know of the limit that the role has.
        let hint =
            |error| format!("{error} It is {}. Give a new one with --limit, or --limit '' for none.", edit.limit);
        let limit_error = if self.limit.is_none() { parsed.limit_error.map(hint) } else { parsed.limit_error };
        let error = edit.role_fault(cluster).or(parsed.guarantee_error).or(limit_error);
        error.map_or(Ok((edit.role, parsed.quota)), |error| Err(Refusal::Invalid(error)))
    }
}

fn agents(snapshot: &Snapshot, hosts: &str) -> Result<AgentSet, Refusal> {
    match choose_agents(snapshot, hosts) {
        (_, faults) if !faults.is_empty() => Err(Refusal::Invalid(faults.join(" "))),
        (none, _) if none.is_empty() => {
            Err(Refusal::Invalid("the list of hosts is empty. Name some, as in 'web-2, rack:r1'".to_owned()))
        }
        (agents, _) => Ok(agents),
    }
}
