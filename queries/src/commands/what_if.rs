//! The answer of `explain --what-if`.

use crate::commands::command::Refusal;
use crate::commands::values::{AgentName, plain};
use itertools::Itertools;
use model::explain::{Call, Edit, as_mesos_json, cause, edit_warnings, headline, json_caveat};
use model::gates::{Analysis, Explanation, Request};
use model::words::text;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};

#[derive(Serialize, JsonSchema)]
pub struct WhatIf {
    pub answer: String,
    role: String,
    agents: Vec<EditedVerdict>,
    pub warnings: Vec<String>,
    /// The calls to Mesos that make the edit.
    #[serde(serialize_with = "bodies")]
    #[schemars(with = "Vec<serde_json::Value>")]
    pub calls: Vec<Call>,
}

#[derive(Serialize, JsonSchema)]
struct EditedVerdict {
    #[serde(flatten)]
    agent: AgentName,
    verdict: &'static str,
}

fn bodies<S: Serializer>(calls: &[Call], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(calls.iter().map(|call| &call.json))
}

/// `address` is that of the Exclusions page, or only its query.
pub(crate) fn what_if(cluster: &Analysis, real: Request, address: &str) -> Result<WhatIf, Refusal> {
    let query = address.split_once('?').map_or(address, |(_, query)| query);
    let edit = Edit::from_pairs(&form_urlencoded::parse(query.as_bytes()).into_owned().collect_vec());
    if edit.is_empty() {
        return Err(Refusal::Invalid(format!("--what-if holds no edit. Its keys are {}", Edit::KEYS.join(", "))));
    }
    let (edited, errors) = edit.apply(cluster, real.clone());
    if !errors.is_empty() {
        return Err(Refusal::Invalid(format!("--what-if: {}", errors.iter().map(|(_, error)| error).join(" "))));
    }
    let mut warnings = plain(cluster, &edit_warnings(cluster, &edit, &real, &edited));
    warnings.extend(json_caveat(cluster, &real));
    let calls = as_mesos_json(cluster, &real, &edited);
    let explanation = Explanation::new(cluster, edited);
    let verdict = |id| EditedVerdict { agent: AgentName::of(cluster, id), verdict: explanation.verdict(id).name() };
    Ok(WhatIf {
        answer: text!["With these edits, ", headline(&explanation), ". ", cause(&explanation)].plain(cluster),
        role: explanation.request().role.name.clone(),
        agents: cluster.agents.indices().map(verdict).collect(),
        warnings,
        calls,
    })
}
