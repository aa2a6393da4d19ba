use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::values::{AgentName, Amounts, plain};
use itertools::Itertools;
use model::cluster::AppConstraint;
use model::cluster::{Capability, Cluster, Part};
use model::explain::{self, Size};
use model::gates::{Analysis, RolePath};
use model::search::{find_framework, find_or_imagine_role};
use model::words::plural;
use schemars::JsonSchema;
use serde::Serialize;

/// Say where Mesos has room for a task of some size, and how many copies quota allows
#[derive(clap::Args)]
pub struct Fit {
    /// The role that would run it. It can be left out if the framework, or for a constraint Marathon, has only one
    #[arg(long, required_unless_present_any = ["framework", "constraint"])]
    role: Option<String>,
    /// Take the role as a new one, even if its name is close to another's
    #[arg(long, requires = "role")]
    new_role: bool,
    /// The size of one copy, as in 'cpus:8;mem:32GiB' . Without a unit, mem and disk are in MB
    #[arg(long, value_name = "SIZE")]
    resources: String,
    /// Apply this framework's constraints and capabilities
    #[arg(long, value_name = "NAME|ID")]
    framework: Option<String>,
    /// Apply a constraint as Marathon writes it, such as hostname:UNIQUE. It can be given several times
    #[arg(long, value_name = "FIELD:OPERATOR[:VALUE]")]
    constraint: Vec<AppConstraint>,
}

#[derive(Serialize, JsonSchema)]
pub struct FitAnswer {
    /// The total that quota allows.
    instances: u64,
    from_reservations: Amounts,
    from_unreserved: Amounts,
    /// It is empty if the total is 0.
    agents: Vec<Place>,
    near_misses: Vec<NearMiss>,
    /// Agents that have room, but are withheld.
    closed: Vec<Closed>,
    /// Why the other agents have no room.
    blockers: Vec<Blocker>,
    /// If it fits nowhere, the largest size that does.
    largest: Option<Amounts>,
    notes: Vec<String>,
    assumptions: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    #[serde(flatten)]
    agent: AgentName,
    instances: u64,
    /// The capabilities that a framework needs there.
    needs: Vec<&'static str>,
    /// The task must take a whole disk there.
    whole_disk: bool,
}

#[derive(Serialize, JsonSchema)]
struct NearMiss {
    #[serde(flatten)]
    agent: AgentName,
    short: Amounts,
}

#[derive(Serialize, JsonSchema)]
struct Closed {
    #[serde(flatten)]
    agent: AgentName,
    instances: u64,
    message: String,
}

#[derive(Serialize, JsonSchema)]
struct Blocker {
    cause: &'static str,
    resource: Option<String>,
    agents: usize,
    message: String,
}

/// A role that nothing uses yet must be confirmed if its name looks like a slip.
pub(crate) fn role_named(cluster: &Cluster, name: &str, is_new: bool) -> Result<RolePath, Refusal> {
    find_or_imagine_role(cluster, name, is_new).map_err(|error| {
        let hint = if error.choices.is_empty() { "" } else { ". If you mean a new role, add --new-role." };
        Refusal::Invalid(format!("{error}{hint}"))
    })
}

impl Fit {
    pub fn try_on(&self, cluster: &Analysis) -> Result<explain::Fit, Refusal> {
        require(
            cluster,
            if self.framework.is_some() { &[Part::Agents, Part::Subscriptions] } else { &[Part::Agents] },
        )?;
        let size = Size::parse(cluster, &self.resources).map_err(Refusal::Invalid)?;
        let framework = self.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
        let marathons = cluster
            .live_frameworks()
            .filter(|(_, one)| framework.is_none() && one.is_like_marathon())
            .map(|(id, _)| id);
        let subscriptions = framework.into_iter().chain(marathons).flat_map(|id| &cluster.frameworks[id].subscriptions);
        let roles = subscriptions.map(|one| &*cluster.roles[one.role].name).unique().collect_vec();
        let role = self
            .role
            .as_deref()
            .or(roles.iter().copied().exactly_one().ok())
            .or((framework.is_none() && roles.is_empty()).then_some("*"))
            .ok_or_else(|| {
                Refusal::Invalid(format!(
                    "the framework has {}, so give one with --role. {}",
                    plural(roles.len(), "role"),
                    roles.join(", ")
                ))
            })?;
        Ok(explain::fit(cluster, role_named(cluster, role, self.new_role)?, framework, &size, &self.constraint))
    }
}

impl FitAnswer {
    pub fn of(cluster: &Cluster, fit: &explain::Fit) -> Self {
        let agent = |id| AgentName::of(cluster, id);
        let place = |one: &explain::Place| Place {
            agent: agent(one.agent),
            instances: one.instances,
            needs: one.needs.iter().map(Capability::name).collect(),
            whole_disk: one.takes_whole_disk,
        };
        let blocker = |one: &explain::Blocker| Blocker {
            cause: one.cause,
            resource: one.resource.clone(),
            agents: one.agents.len(),
            message: one.message.plain(cluster),
        };
        let closed =
            |&(id, instances): &_| Closed { agent: agent(id), instances, message: fit.why_closed(id).plain(cluster) };
        Self {
            instances: fit.instances,
            from_reservations: Amounts::of(cluster, &fit.from_reservations),
            from_unreserved: Amounts::of(cluster, &fit.from_unreserved),
            agents: fit.places.iter().map(place).collect(),
            near_misses: fit
                .near_misses
                .iter()
                .map(|(id, short)| NearMiss { agent: agent(*id), short: Amounts::of(cluster, short) })
                .collect(),
            closed: fit.closed.iter().map(closed).collect(),
            blockers: fit.blockers.iter().map(blocker).collect(),
            largest: fit.largest.as_ref().map(|size| Amounts::of(cluster, size)),
            notes: plain(cluster, &fit.notes),
            assumptions: cluster.coverage.assumptions(),
        }
    }
}

impl Query for Fit {
    const NAME: &str = "fit";
    type Answer = FitAnswer;
}

impl Command for Fit {
    const IS_HEAVY: bool = true;

    fn answer(&self, read: &dyn Read) -> Result<FitAnswer, Refusal> {
        Ok(FitAnswer::of(read.cluster(), &self.try_on(read.cluster())?))
    }
}
