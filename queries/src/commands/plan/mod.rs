mod change;
mod losses;
mod maintenance;
mod services;

pub use change::{Change, Effect, Side};
pub use losses::Losses;
pub use maintenance::{Batch, Roll, Shrink};
pub use services::Service;

use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::fit::role_named;
use clap::ArgGroup;
use model::cluster::{AgentSet, Cluster, Part, Quota, Selector};
use model::explain::QuotaEdit;
use model::gates::Analysis;
use model::plan::{MOST_ADDED, Percent, Tempo};
use model::rollups::fleet;
use model::search::{choose_agents, find_agent};
use model::snapshot::Snapshot;
use schemars::JsonSchema;
use serde::Serialize;
use std::num::NonZeroUsize;

/// Say what a change of quota, or hosts lost, added or drained, would do to every service and framework
#[derive(clap::Args)]
#[command(group(ArgGroup::new("change").required(true).multiple(true).args(["role", "lose", "add", "roll", "lose_any", "shrink"])))]
#[command(group(ArgGroup::new("draining").args(["roll", "shrink"])))]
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
    /// Instead, find the hosts that can be switched off
    #[arg(long, conflicts_with_all = ["role", "lose", "add", "lose_any"])]
    shrink: bool,
    /// The most of a service that one batch may stop, though one instance always may [default: 25%]
    #[arg(long, value_name = "PERCENT", requires = "draining")]
    max_down: Option<Percent>,
    /// The most hosts in one batch
    #[arg(long, value_name = "COUNT", requires = "draining", value_parser = clap::value_parser!(u32).range(1..))]
    max_batch: Option<u32>,
    /// The hosts of --roll that have been drained already
    #[arg(long, value_name = "HOSTS", requires = "roll", conflicts_with = "shrink")]
    done: Option<String>,
    /// The only hosts that --shrink may switch off
    #[arg(long, value_name = "HOSTS", requires = "shrink", conflicts_with = "roll")]
    among: Option<String>,
    /// Keep enough to lose any one zone, region, or value of an attribute such as rack
    #[arg(long, value_name = "GROUP", requires = "shrink", conflicts_with = "roll")]
    survive: Option<String>,
    /// How much of the CPU and of the memory that stay must be free [default: 20%]
    #[arg(long, value_name = "PERCENT", requires = "shrink", conflicts_with = "roll")]
    headroom: Option<Percent>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum PlanAnswer {
    Change(Change),
    Roll(Roll),
    LoseAny(Losses),
    Shrink(Shrink),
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
        require(
            cluster,
            if self.roll.is_some() || self.lose_any.is_some() || self.shrink { &[Part::Tasks] } else { &[] },
        )?;
        Ok(match (&self.roll, &self.lose_any) {
            (Some(hosts), _) => PlanAnswer::Roll(Roll::of(read, self.roll(read.snapshot(), hosts)?)),
            (_, Some(group)) => PlanAnswer::LoseAny(Losses::of(read, grouping(cluster, group)?)),
            _ if self.shrink => PlanAnswer::Shrink(Shrink::of(read, self.shrink(read)?)),
            _ => PlanAnswer::Change(Change::of(read, &self.change(read)?)),
        })
    }
}

impl Plan {
    pub fn moves_work(&self) -> bool {
        self.roll.is_some() || self.lose_any.is_some() || self.lose.is_some() || self.shrink
    }

    fn tempo(&self) -> Tempo {
        Tempo {
            max_down: self.max_down.unwrap_or(Tempo::default().max_down),
            max_batch: self.max_batch.and_then(|most| NonZeroUsize::new(most as usize)),
        }
    }

    fn roll(&self, snapshot: &Snapshot, hosts: &str) -> Result<model::plan::Roll, Refusal> {
        let done = self.done.as_deref().filter(|done| !done.trim().is_empty()).map(|done| agents(snapshot, done));
        Ok(model::plan::Roll {
            hosts: agents(snapshot, hosts)?,
            done: done.transpose()?.unwrap_or_default(),
            tempo: self.tempo(),
        })
    }

    fn shrink(&self, read: &dyn Read) -> Result<model::plan::Shrink, Refusal> {
        Ok(model::plan::Shrink {
            among: self.among.as_deref().map(|hosts| agents(read.snapshot(), hosts)).transpose()?,
            survive: self.survive.as_deref().map(|group| grouping(read.cluster(), group)).transpose()?,
            headroom: self.headroom.unwrap_or(model::plan::Shrink::default().headroom),
            tempo: self.tempo(),
        })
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

fn grouping(cluster: &Analysis, group: &str) -> Result<Selector, Refusal> {
    let names = cluster.attribute_names();
    let is_own =
        |own: &Selector| own.noun().eq_ignore_ascii_case(group.trim_start_matches('@')) && !names.contains(&group);
    let by = [Selector::Zone, Selector::Region].into_iter().find(is_own).unwrap_or_else(|| Selector::parse(group));
    match fleet(cluster, &by).iter().any(|group| group.value.is_some()) {
        true => Ok(by),
        false => Err(Refusal::Invalid(format!(
            "No agent has a {}. The agents' attributes are: {}",
            by.noun(),
            names.join(", ")
        ))),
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
