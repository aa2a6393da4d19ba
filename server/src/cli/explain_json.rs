//! `explain --json`, written agent by agent: a large cluster's is gigabytes long.

use super::terminal::json_amounts;
use model::cluster::AgentId;
use model::gates::{Analysis, Explanation, Verdict};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};

#[derive(Serialize)]
struct AgentJson<'a> {
    id: &'a str,
    hostname: &'a str,
    verdict: &'static str,
    reasons: Vec<ReasonJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<Value>,
    /// What the offer lacks that every task needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    useless: Option<&'static str>,
}

#[derive(Serialize)]
struct ReasonJson {
    gate: &'static str,
    message: String,
}

pub fn write(
    analysis: &Analysis,
    explanations: impl Iterator<Item = Explanation>,
    only: Option<AgentId>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let separator = |index: usize| if index == 0 { "\n" } else { ",\n" };
    write!(out, r#"{{"assumptions":{},"explanations":["#, json!(analysis.coverage.assumptions()))?;
    for (index, explanation) in explanations.enumerate() {
        let request = explanation.request();
        let framework =
            request.framework.map(|id| json!({"id": analysis.frameworks[id].id, "name": analysis.frameworks[id].name}));
        write!(
            out,
            r#"{}{{"framework":{},"role":{},"agents":["#,
            separator(index),
            json!(framework),
            json!(request.role.name)
        )?;
        let agents = only.map_or(analysis.everyone(), |agent| agent.index()..agent.index() + 1);
        for (index, agent) in agents.map(AgentId::new).enumerate() {
            out.write_all(separator(index).as_bytes())?;
            serde_json::to_writer(&mut out, &agent_json(analysis, &explanation, agent))?;
        }
        out.write_all(b"]}")?;
    }
    out.write_all(b"]}\n")?;
    out.flush()
}

fn agent_json<'a>(analysis: &'a Analysis, explanation: &Explanation, agent: AgentId) -> AgentJson<'a> {
    let verdict = explanation.verdict(agent);
    let is_open = verdict != Verdict::Withheld;
    let reasons = explanation.reasons(&[agent]).into_iter();
    AgentJson {
        id: analysis.mesos_id(agent),
        hostname: analysis.hostname(agent),
        verdict: verdict.name(),
        reasons: reasons
            .map(|reason| ReasonJson { gate: reason.gate.name, message: reason.message.plain(analysis) })
            .collect(),
        offer: is_open.then(|| json_amounts(analysis, &explanation.offer(agent))),
        useless: is_open.then(|| explanation.flaw(agent)).flatten(),
    }
}
