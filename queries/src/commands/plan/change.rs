use super::services::Service;
use crate::commands::command::Read;
use crate::commands::values::{Amount, FrameworkName, plain};
use crate::tab::worker::Trial;
use model::cluster::Cluster;
use model::gates::Yield;
use model::pace::at_once;
use model::plan::{self, Loss, Outage, Plan, finding_changes};
use schemars::JsonSchema;
use serde::Serialize;

/// For new quota, and hosts that are lost or added.
#[derive(Serialize, JsonSchema)]
pub struct Change {
    /// What matters most, in a sentence.
    pub answer: String,
    /// What matters next.
    pub detail: Option<String>,
    /// The old quota beside the new.
    pub quota_change: Option<String>,
    /// For each framework in each of its roles, the losers first.
    pub effects: Vec<Effect>,
    pub findings: Vec<FindingChange>,
    /// Those that it touches, the worst first. It is null unless the source has tasks, and hosts are lost or Marathon is read.
    pub services: Option<Vec<Service>>,
    /// It is null unless hosts are lost and the source has tasks.
    lost_work: Option<Vec<LostWork>>,
    pub warnings: Vec<String>,
    /// Shell commands, in order.
    pub requests: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Effect {
    framework: FrameworkName,
    /// The framework's name, told apart from any namesake.
    #[serde(skip)]
    pub label: String,
    pub role: String,
    asking: bool,
    certain: bool,
    pub loses: bool,
    pub before: Side,
    pub after: Side,
}

/// The agents whose offer could start a task, and what those offers hold together.
#[derive(Clone, Copy, Serialize, JsonSchema)]
pub struct Side {
    pub agents: usize,
    pub cpus: Amount,
    pub mem: Amount,
}

#[derive(Serialize, JsonSchema)]
pub struct FindingChange {
    /// Added or removed.
    change: &'static str,
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
struct LostWork {
    framework: FrameworkName,
    role: Option<String>,
    tasks: usize,
    tied_to_a_volume: usize,
    without_room: usize,
}

impl Change {
    pub(super) fn of(read: &dyn Read, plan: &Plan) -> Self {
        let cluster = read.cluster();
        let findings = at_once(async |pace| finding_changes(cluster, &plan.carried_out(cluster), pace).await);
        let Trial { forecast, outage, .. } =
            at_once(async |pace| Trial::of(plan.clone(), cluster, || read.workload(), read.time(), pace).await);
        let (answer, detail) = forecast.headlines(plan, outage.as_ref());
        let warnings: Vec<_> = outage.iter().flat_map(Outage::cautions).chain(forecast.warnings).collect();
        let finding = |one: plan::FindingChange| FindingChange {
            change: if one.appears { "added" } else { "removed" },
            message: one.message.to_string(),
        };
        Self {
            answer: answer.plain(cluster),
            detail: detail.map(|detail| detail.plain(cluster)),
            quota_change: forecast.quota_change,
            effects: forecast.effects.iter().map(|one| effect(cluster, one)).collect(),
            findings: findings.into_iter().map(finding).collect(),
            services: outage.as_ref().map(|outage| Service::all(cluster, &outage.services)),
            lost_work: outage.filter(|_| !plan.lose.is_empty()).map(|outage| {
                outage.losses.iter().filter(|loss| loss.tasks > 0).map(|loss| lost_work(cluster, loss)).collect()
            }),
            warnings: plain(cluster, &warnings),
            requests: forecast.requests,
        }
    }
}

fn effect(cluster: &Cluster, one: &plan::Effect) -> Effect {
    let side = |side: Yield| Side { agents: side.agents, cpus: Amount(side.cpus), mem: Amount(side.mem) };
    Effect {
        framework: FrameworkName::of(cluster, one.framework),
        label: cluster.frameworks[one.framework].label.clone(),
        role: cluster.roles[one.role].name.clone(),
        asking: one.is_asking,
        certain: one.is_sure,
        loses: one.loses(),
        before: side(one.before),
        after: side(one.after),
    }
}

fn lost_work(cluster: &Cluster, loss: &Loss) -> LostWork {
    LostWork {
        framework: FrameworkName::of(cluster, loss.framework),
        role: loss.role.map(|role| cluster.roles[role].name.clone()),
        tasks: loss.tasks,
        tied_to_a_volume: loss.pinned,
        without_room: loss.homeless,
    }
}
