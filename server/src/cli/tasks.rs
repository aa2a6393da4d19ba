use super::args::Tasks;
use super::terminal::{BAD, Cell, DIM, Screen, json_amount, note, print_json, require, styled};
use crate::mesos::Need;
use itertools::Itertools;
use model::cluster::{Part, Timestamp};
use model::search::find_role;
use model::tasks::{KEPT_BY_MESOS, StateFilter, TaskFilter, TaskRow, list};
use model::words::{rfc3339, when};
use serde_json::{Value, json};

pub fn run(args: &Tasks) -> anyhow::Result<()> {
    let decoded = args.report.input.load(Need::Tasks)?;
    require(&decoded.cluster, &[Part::Tasks])?;
    args.role.as_deref().map(|role| find_role(&decoded.cluster, role)).transpose()?;
    let filter = TaskFilter {
        state: args.state,
        name: args.name.clone(),
        framework: args.framework.clone(),
        role: args.role.clone(),
        agent: args.agent.clone(),
        words: String::new(),
    };
    let found = list(&decoded.cluster, &decoded.workload, &filter, usize::MAX)?;
    if args.report.json {
        print_json(&json!({"tasks": found.rows.iter().map(json).collect_vec()}))?;
    } else {
        print(&found.rows, decoded.clocks.master_now)?;
    }
    if decoded.cluster.coverage.partial_view {
        note("ACLs may hide tasks from you.");
    }
    let [all, ..] = found.counts;
    if found.rows.is_empty() && all > 0 {
        note(&format!("No task matches --state {}. --state all shows the others.", args.state.id()));
    } else if args.state != StateFilter::Live && found.rows.iter().any(|task| task.state.is_terminal()) {
        note(KEPT_BY_MESOS);
    }
    Ok(())
}

fn json(task: &TaskRow) -> Value {
    json!({
        "id": task.id,
        "name": task.name,
        "state": task.state.mesos_name(),
        "framework": task.framework.name,
        "agent": task.agent.as_ref().map(|agent| &agent.name),
        "lost_agent_id": task.lost_agent_id,
    "role": task.role,
        "started": task.started.and_then(rfc3339),
        "ended": task.ended.and_then(rfc3339),
        "healthy": task.healthy,
        "reason": task.reason,
        "message": task.message,
        "cpus": json_amount(task.cpus),
        "mem": json_amount(task.mem),
    })
}

fn print(tasks: &[TaskRow], now: Option<Timestamp>) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    screen.row(
        ["ID", "NAME", "STATE", "FRAMEWORK", "AGENT", "STARTED", "ENDED", "WHY"].map(|title| styled(DIM, title)),
    )?;
    let time = |time: Option<Timestamp>| Cell::from(time.map_or("-".to_owned(), |time| when(time, now)));
    for task in tasks {
        let state = task.state.label() + if task.healthy == Some(false) { ", unhealthy" } else { "" };
        screen.row([
            (&task.id).into(),
            (&task.name).into(),
            if task.has_ended_badly { styled(BAD, state) } else { state.into() },
            (&task.framework.name).into(),
            task.agent.as_ref().map(|agent| &*agent.name).or(task.lost_agent_id.as_deref()).unwrap_or("unknown").into(),
            time(task.started),
            time(task.ended),
            task.why().unwrap_or_default().into(),
        ])?;
    }
    screen.finish()
}
