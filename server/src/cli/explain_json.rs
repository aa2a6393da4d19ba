//! `explain --json`, written agent by agent: a large cluster's is gigabytes long.

use super::terminal::{json_amounts, json_output};
use model::cluster::{AgentId, FrameworkId, OfferCounts, RoleId, Timestamp};
use model::flow::{Age, Flow, answer};
use model::gates::{Analysis, Explanation, Verdict};
use serde::Serialize;
use serde_json::{Value, json};
use std::io::{self, Write};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    maintenance: Option<String>,
}

#[derive(Serialize)]
struct ReasonJson {
    gate: &'static str,
    message: String,
}

pub fn write(
    analysis: &Analysis,
    flow: &Flow,
    now: Option<Timestamp>,
    limit_of_flow: Option<String>,
    explanations: impl Iterator<Item = Explanation>,
    only: Option<AgentId>,
) -> io::Result<()> {
    let mut out = json_output();
    let separator = |index: usize| if index == 0 { "\n" } else { ",\n" };
    let assumptions = json!(analysis.coverage.assumptions());
    write!(out, r#"{{"assumptions":{assumptions},"flow_note":{},"explanations":["#, json!(limit_of_flow))?;
    for (index, explanation) in explanations.enumerate() {
        let request = explanation.request();
        let framework =
            request.framework.map(|id| json!({"id": analysis.frameworks[id].id, "name": analysis.frameworks[id].name}));
        let whole = only.map(|_| Explanation::new(analysis, request.clone()));
        let said = answer(flow, whole.as_ref().unwrap_or(&explanation), now);
        let said = format!("{}. {}", said.title.plain(analysis), said.below().plain(analysis));
        let its_flow =
            request.framework.zip(request.role.id).map(|(id, role)| flow_json(analysis, flow, now, id, role));
        write!(
            out,
            r#"{}{{"framework":{},"role":{},"answer":{},"flow":{},"agents":["#,
            separator(index),
            json!(framework),
            json!(request.role.name),
            json!(said),
            json!(its_flow)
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

fn flow_json(analysis: &Analysis, flow: &Flow, now: Option<Timestamp>, id: FrameworkId, role: RoleId) -> Value {
    let (framework, figures) = (&analysis.frameworks[id], flow.figures(id, now));
    let seconds = |age: Option<Age>| age.map(|age| age.ms / 1000);
    let to_tenths = |rates: OfferCounts<f64>| rates.map(|rate| (rate * 10.0).round() / 10.0);
    json!({
        "standing": flow.standing(id, role).name(),
        "total": framework.offer_counts,
        "per_minute": figures.per_minute.map(to_tenths),
        "seconds_since_last_offer": seconds(figures.since_last_offer),
        "outstanding": framework.offers.len(),
        "oldest_offer_seconds": seconds(figures.oldest_offer),
        "decline_filters": analysis.roles[role].filters,
        "webui_url": framework.web_ui,
    })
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
        maintenance: analysis.say_maintenance(agent).map(|window| window.plain(analysis)),
    }
}
