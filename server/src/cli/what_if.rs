//! `explain --what-if`.

use super::terminal::{BOLD, DIM, Screen, WARN, print_json, styled};
use anyhow::{bail, ensure};
use itertools::Itertools;
use logic::routing::Query;
use model::explain::{Edit, as_mesos_json, cause, edit_warnings, headline, json_caveat};
use model::gates::{Analysis, Explanation, Request};
use model::requests::in_ascii;
use model::words::text;
use serde_json::json;

pub fn run(analysis: &Analysis, real: Request, query: &str, as_json: bool) -> anyhow::Result<()> {
    let edit = Edit::from_pairs(Query::parse(query.split_once('?').map_or(query, |(_, query)| query)).pairs());
    ensure!(!edit.is_empty(), "--what-if holds no edit. Its keys are {}", Edit::KEYS.join(", "));
    let (edited, errors) = edit.apply(analysis, real.clone());
    if !errors.is_empty() {
        bail!("--what-if: {}", errors.iter().map(|(_, error)| error).join(" "));
    }
    let warnings = edit_warnings(analysis, &edit, &real, &edited).into_iter().map(|warning| warning.plain(analysis));
    let (warnings, calls) =
        (warnings.chain(json_caveat(analysis, &real)).collect_vec(), as_mesos_json(analysis, &real, &edited));
    let explanation = Explanation::new(analysis, edited);
    let answer = text!["With these edits, ", headline(&explanation), ". ", cause(&explanation)].plain(analysis);
    if as_json {
        let agent = |id| json!({"id": analysis.mesos_id(id), "hostname": analysis.hostname(id), "verdict": explanation.verdict(id).name()});
        return print_json(&json!({
            "answer": answer,
            "role": explanation.request().role.name,
            "agents": analysis.agents.indices().map(agent).collect_vec(),
            "warnings": warnings,
            "calls": calls.iter().map(|call| &call.json).collect_vec(),
        }));
    }
    let mut screen = Screen::new();
    screen.line(styled(BOLD, answer))?;
    warnings.iter().try_for_each(|warning| screen.line(styled(WARN, warning)))?;
    for call in calls {
        screen.line("")?;
        screen.line(styled(DIM, call.title))?;
        screen.line(in_ascii(&call.json))?;
    }
    screen.finish()
}
