use super::args::Report;
use super::terminal::{BAD, Cell, DIM, Screen, note, note_unlisted_tasks, print_json, styled};
use model::cluster::Timestamp;
use model::tasks::{KEPT_BY_MESOS, StateFilter, TaskList, TaskRow};
use model::words::when;
use queries::commands::Read;
use queries::commands::tasks::{Tasks, TasksAnswer};

pub fn run(args: &Report<Tasks>) -> anyhow::Result<()> {
    let (read, state) = (args.load()?, args.query.state);
    let TaskList { rows, counts: [all, ..], .. } = args.query.find(&read)?;
    let (is_empty, has_ended) = (rows.is_empty(), rows.iter().any(|task| task.state.is_terminal()));
    if args.json {
        print_json(&TasksAnswer::from(rows))?;
    } else {
        print(&rows, read.clocks.master_now)?;
    }
    note_unlisted_tasks(read.cluster());
    if is_empty && all > 0 {
        note(&format!("No task matches --state {}. --state all shows the others.", state.id()));
    } else if state != StateFilter::Live && has_ended {
        note(KEPT_BY_MESOS);
    }
    Ok(())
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
