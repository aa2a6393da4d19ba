//! The answer of `explain --service`.

use model::services::{AgentPlacing, ServiceExplanation, ServiceFix, ServiceStage};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Serialize, JsonSchema)]
pub struct OfService {
    answer: String,
    /// The instances that are wanted and have no agent. It is null without the scheduler.
    missing: Option<usize>,
    /// How many of them can start. It is null without the scheduler, and for an edit.
    starts: Option<Starts>,
    /// Where the agents drop out, in order.
    funnel: Vec<Stage>,
    agents: Vec<Verdict>,
    /// Those that start the most come first.
    fixes: Vec<Fix>,
    assumptions: Vec<String>,
}

/// In the worst order of offers, and in the best.
#[derive(Serialize, JsonSchema)]
struct Starts {
    least: u64,
    most: u64,
}

#[derive(Serialize, JsonSchema)]
struct Stage {
    by: &'static str,
    name: String,
    dropped: usize,
    left: usize,
}

#[derive(Serialize, JsonSchema)]
struct Verdict {
    id: String,
    hostname: String,
    /// Whether one more instance could start there: placeable, withheld by Mesos, refused by the scheduler, or uncertain.
    verdict: &'static str,
    reasons: Vec<Reason>,
    /// What Marathon itself has lately said of the agent, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    disagreement: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Reason {
    /// Mesos, marathon, or scheduler for one whose rules are unknown.
    by: &'static str,
    gate: String,
    message: String,
}

#[derive(Serialize, JsonSchema)]
struct Fix {
    message: String,
    /// The fields of Marathon's definition that change. It is null if hosts are to be added.
    app: Option<serde_json::Value>,
    hosts: Option<Hosts>,
    /// How many of the missing instances would start, at the least.
    instances: usize,
}

#[derive(Serialize, JsonSchema)]
struct Hosts {
    like: String,
    count: usize,
}

impl From<ServiceExplanation> for OfService {
    fn from(all: ServiceExplanation) -> Self {
        let stage =
            |one: ServiceStage| Stage { by: one.half.name(), name: one.id, dropped: one.dropped, left: one.left };
        let verdict = |one: AgentPlacing| Verdict {
            id: one.id,
            hostname: one.agent.name,
            verdict: one.verdict.name(),
            reasons: one
                .reasons
                .into_iter()
                .map(|(half, gate, message)| Reason { by: half.name(), gate, message: message.to_string() })
                .collect(),
            disagreement: one.disagreement.map(|said| said.to_string()),
        };
        let fix = |one: ServiceFix| Fix {
            message: one.message.to_string(),
            app: one.edit.and_then(|json| serde_json::from_str(&json).ok()),
            hosts: one.hosts.map(|(like, count)| Hosts { like: like.name, count }),
            instances: one.instances,
        };
        Self {
            answer: format!("{}. {}", all.title, all.detail),
            missing: all.missing,
            starts: all.starts.map(|(least, most)| Starts { least, most }),
            funnel: all.stages.into_iter().map(stage).collect(),
            agents: all.agents.0.into_iter().map(verdict).collect(),
            fixes: all.fixes.into_iter().map(fix).collect(),
            assumptions: all.notes,
        }
    }
}
