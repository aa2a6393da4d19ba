use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::values::{AgentName, Amounts, FrameworkName, Parts, Streamed};
use itertools::Itertools;
use model::cluster::*;
use model::gates::Analysis;
use model::rollups::{Balance, Capacity, Entry, OutlinedRole, ledger};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// List the agents, with what each has and what is idle
#[derive(clap::Args)]
pub struct Agents {}

#[derive(Serialize, JsonSchema)]
pub struct AgentsAnswer {
    agents: Streamed<AgentLine>,
}

#[derive(Serialize, JsonSchema)]
struct AgentLine {
    #[serde(flatten)]
    name: AgentName,
    state: &'static str,
    region: Option<String>,
    zone: Option<String>,
    version: Option<String>,
    /// Of a repeated name, the first value.
    attributes: BTreeMap<String, String>,
    tasks: Option<u32>,
    total: Amounts,
    #[serde(flatten)]
    parts: Parts,
}

impl Query for Agents {
    const NAME: &str = "agents";
    type Answer = AgentsAnswer;
}

impl Command for Agents {
    fn answer(&self, read: &dyn Read) -> Result<AgentsAnswer, Refusal> {
        let cluster = read.cluster().clone();
        require(&cluster, &[Part::Agents])?;
        Ok(AgentsAnswer {
            agents: Streamed::new(cluster.agents.len(), move |place| agent_line(&cluster, AgentId::new(place))),
        })
    }
}

fn agent_line(cluster: &Analysis, id: AgentId) -> AgentLine {
    let (agent, text) = (&cluster.agents[id], |text: Sym| cluster.texts[text].to_owned());
    let attributes = cluster.noted_attributes(id).map(|(one, _)| one).unique_by(|one| one.name);
    AgentLine {
        name: AgentName::of(cluster, id),
        state: agent.state.id(),
        region: agent.region.map(text),
        zone: agent.zone.map(text),
        version: agent.version.map(text),
        attributes: attributes.map(|one| (text(one.name), text(one.value.text))).collect(),
        tasks: agent.tasks,
        total: cluster.named_totals([id].into_iter(), |_| true).into_iter().collect(),
        parts: Parts::of(cluster, &Capacity::of(cluster, [id].into_iter())),
    }
}

/// List the frameworks, with what each holds
#[derive(clap::Args)]
pub struct Frameworks {}

#[derive(Serialize, JsonSchema)]
pub struct FrameworksAnswer {
    /// Those that have not been removed.
    frameworks: Vec<FrameworkLine>,
}

#[derive(Serialize, JsonSchema)]
struct FrameworkLine {
    #[serde(flatten)]
    name: FrameworkName,
    state: &'static str,
    roles: Option<Vec<String>>,
    principal: Option<String>,
    tasks: Option<u32>,
    allocated: Amounts,
    offered: Amounts,
}

impl Query for Frameworks {
    const NAME: &str = "frameworks";
    type Answer = FrameworksAnswer;
}

impl Command for Frameworks {
    fn answer(&self, read: &dyn Read) -> Result<FrameworksAnswer, Refusal> {
        let cluster = read.cluster();
        require(cluster, &[Part::Frameworks])?;
        let line = |(id, one): (FrameworkId, &Framework)| FrameworkLine {
            name: FrameworkName::of(cluster, id),
            state: one.state.id(),
            roles: cluster
                .knows(Part::Subscriptions)
                .then(|| one.subscriptions.iter().map(|one| cluster.roles[one.role].name.clone()).collect()),
            principal: one.principal.clone(),
            tasks: one.tasks,
            allocated: Amounts::of(cluster, &one.allocated()),
            offered: Amounts::of(cluster, &one.offered),
        };
        Ok(FrameworksAnswer { frameworks: cluster.live_frameworks().map(line).collect() })
    }
}

/// List the roles, with their use, quota and share
#[derive(clap::Args)]
pub struct Roles {}

#[derive(Serialize, JsonSchema)]
pub struct RolesAnswer {
    roles: Vec<RoleLine>,
}

/// What it holds includes the roles below it.
#[derive(Serialize, JsonSchema)]
struct RoleLine {
    name: String,
    weight: Option<f64>,
    /// Its part of the resource that it has most of, divided by its weight.
    share: Option<f64>,
    frameworks: Vec<String>,
    allocated: Option<Amounts>,
    offered: Option<Amounts>,
    /// What counts against its quota.
    consumed: Option<Amounts>,
    reserved: Option<Amounts>,
    guarantee: Option<Amounts>,
    limit: Option<Amounts>,
}

impl Query for Roles {
    const NAME: &str = "roles";
    type Answer = RolesAnswer;
}

impl Command for Roles {
    fn answer(&self, read: &dyn Read) -> Result<RolesAnswer, Refusal> {
        let (cluster, tree) = (read.cluster(), &read.snapshot().report.roles);
        let knows_quota = cluster.knows(Part::Quota);
        let line = |&OutlinedRole { role: id, .. }: &OutlinedRole| {
            let (role, usage) = (&cluster.roles[id], &tree.usage[id]);
            let used = |amounts| usage.is_known.then(|| Amounts::of(cluster, amounts));
            RoleLine {
                name: role.name.clone(),
                weight: role.weight,
                share: usage.share.map(|share| share.weighted),
                frameworks: usage.frameworks.iter().map(|&id| cluster.frameworks[id].name.clone()).collect(),
                allocated: used(&usage.allocated),
                offered: used(&usage.offered),
                consumed: used(&usage.consumed),
                reserved: cluster.knows(Part::Reservations).then(|| Amounts::of(cluster, &usage.reserved)),
                guarantee: knows_quota.then(|| Amounts::of(cluster, &role.quota.guarantee)),
                limit: knows_quota.then(|| {
                    role.quota.limit.iter().map(|(name, limit)| (cluster.resource_name(name), limit)).collect()
                }),
            }
        };
        Ok(RolesAnswer { roles: tree.outline.iter().map(line).collect() })
    }
}

/// List the reservations, used and idle
#[derive(clap::Args)]
pub struct Reservations {}

#[derive(Serialize, JsonSchema)]
pub struct ReservationsAnswer {
    reservations: Vec<ReservationLine>,
}

#[derive(Serialize, JsonSchema)]
struct ReservationLine {
    agent: String,
    role: String,
    /// Static or dynamic.
    r#type: Option<&'static str>,
    principal: Option<String>,
    labels: Option<Vec<String>>,
    volumes: Option<Vec<String>>,
    reserved: Amounts,
    used: Option<Amounts>,
    idle: Option<Amounts>,
}

impl Query for Reservations {
    const NAME: &str = "reservations";
    type Answer = ReservationsAnswer;
}

impl Command for Reservations {
    fn answer(&self, read: &dyn Read) -> Result<ReservationsAnswer, Refusal> {
        let cluster = read.cluster();
        require(cluster, &[Part::Reservations])?;
        let (knows_use, knows_detail) = (cluster.knows_reservation_use(), cluster.knows(Part::ReservationDetail));
        let line = |entry: &Entry| {
            let Balance { total, used, idle } = Balance::of(cluster, [entry]);
            ReservationLine {
                agent: cluster.hostname(entry.agent).to_owned(),
                role: cluster.roles[entry.role].name.clone(),
                r#type: knows_detail.then(|| entry.reservation(cluster).origin.label()),
                principal: entry.principal(cluster).map(str::to_owned),
                labels: knows_detail.then(|| entry.labels(cluster)),
                volumes: knows_detail.then(|| {
                    entry.volumes(cluster).iter().map(|volume| cluster.texts[volume.name].to_owned()).collect()
                }),
                reserved: Amounts::of(cluster, &total),
                used: knows_use.then(|| Amounts::of(cluster, &used)),
                idle: knows_use.then(|| Amounts::of(cluster, &idle)),
            }
        };
        Ok(ReservationsAnswer { reservations: ledger(cluster).iter().map(line).collect() })
    }
}
