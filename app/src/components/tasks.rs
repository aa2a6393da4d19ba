//! Lists of tasks, live or ended.

use super::layout::Notice;
use super::prose::Footnote;
use super::table::DataTable;
use crate::data::{derive, show, use_answer};
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::muted;
use logic::page_text::{PageText, link};
use logic::table::{Cell, Table};
use model::cluster::{CPUS, MEM, Part, TaskState};
use model::snapshot::Snapshot;
use model::tasks::{KEPT_BY_MESOS, Named, StateFilter, TaskFilter, TaskRow};
use model::words::plural;
use queries::links;
use queries::routing::Page;
use queries::routing::params::Tasks;
use queries::tab::server::ListTasks;

const MOST_FAILURES: usize = 5;

pub fn list_tasks(Tasks { state, name, framework, role, agent }: Tasks, words: String) -> ListTasks {
    ListTasks(TaskFilter {
        state: state.unwrap_or_default(),
        name,
        framework,
        role,
        agent,
        words,
        ..TaskFilter::default()
    })
}

/// The latest tasks of a framework or an agent that ended badly, if there are any.
#[component]
pub fn RecentFailures(#[prop(into)] owner: Signal<Tasks>) -> impl IntoView {
    let all = move || Tasks { state: Some(StateFilter::EndedBadly), ..owner.get() };
    let knows_tasks = show(|snapshot| snapshot.cluster.knows(Part::Tasks));
    let list = use_answer(move || knows_tasks.get().then(|| list_tasks(all(), String::new())));
    let failures = Memo::new(move |_| {
        list.get()
            .map_or((Vec::new(), 0), |list| (list.rows.iter().take(MOST_FAILURES).cloned().collect(), list.row_count))
    });
    let rest = move || {
        page_text![link(Page::Tasks.with(all()), plural(failures.read().1, "task")), " ended badly. ", KEPT_BY_MESOS]
    };
    view! {
        <Notice tone=Tone::Warn lead="Recent failures are unknown." text=move || list.refusal() />
        <DataTable label="Recent failures" prefix="failures-" table=derive(move |snapshot| task_table(snapshot, failures.get().0)) only_with_rows=true>
            <Footnote text=rest />
        </DataTable>
    }
}

pub fn state_badge(task: &TaskRow) -> (Tone, String) {
    match task.state {
        TaskState::Running if task.healthy == Some(false) => (Tone::Warn, "unhealthy".to_owned()),
        TaskState::Running => (Tone::Good, task.state.label()),
        TaskState::Unreachable => (Tone::Warn, task.state.label()),
        state if task.has_ended_badly => (Tone::Bad, state.label()),
        state if state.is_terminal() => (Tone::Plain, state.label()),
        state => (Tone::Info, state.label()),
    }
}

/// `None` if they are unknown.
pub fn say_labels(snapshot: &Snapshot, labels: Option<impl Iterator<Item = PageText>>) -> PageText {
    match labels.map(|all| PageText::join(all, " ")) {
        None => muted("unknown"),
        Some(labels) if snapshot.cluster.coverage.team_label.is_some() => {
            page_text![labels, " ", muted("An export keeps only the team's label.")]
        }
        Some(labels) => labels.or_muted("none"),
    }
}

pub fn framework_link(framework: &Named) -> PageText {
    link(Page::Framework(framework.key.clone()), &framework.name)
}

/// By its short name.
pub fn agent_link(snapshot: &Snapshot, agent: &Named) -> PageText {
    let short = agent.name.strip_suffix(&snapshot.cluster.master.shared_domain).unwrap_or(&agent.name);
    link(Page::Agent(agent.key.clone()), short)
}

pub fn agent_cell(snapshot: &Snapshot, agent: Option<&Named>) -> Cell {
    agent.map_or_else(
        || Cell::muted("not listed"),
        |agent| Cell::plain(&agent.name).showing(agent_link(snapshot, agent)),
    )
}

pub fn task_table(snapshot: &Snapshot, rows: Vec<TaskRow>) -> Table {
    let has_ended = rows.iter().any(|task| task.state.is_terminal());
    Table::of(snapshot, rows, |_, task: &TaskRow| format!("{} {} {:?}", task.framework.key, task.id, task.started))
        .name("id", "Id", 14, |_, task| Cell::plain(&task.id).linked(links::run(task)))
        .name("name", "Name", 9, |_, task| Cell::plain(&task.name))
        .optional()
        .name("state", "State", 7, |_, task| {
            let (tone, label) = state_badge(task);
            Cell::badge(tone, label)
        })
        .name("framework", "Framework", 8, |_, task| Cell::sentence(framework_link(&task.framework)))
        .name("role", "Role", 8, |_, task| task.role.as_ref().map_or_else(Cell::unknown, Cell::plain))
        .optional()
        .name("agent", "Agent", 7, |snapshot, task| {
            task.lost_agent_id.as_ref().map_or_else(|| agent_cell(snapshot, task.agent.as_ref()), Cell::plain)
        })
        .name("started", "Started", 7, |snapshot, task| Cell::time(snapshot, task.started, "unknown"))
        .name("ended", "Ended", 7, |snapshot, task| {
            Cell::time(snapshot, task.ended, if task.state.is_terminal() { "unknown" } else { "" })
        })
        .only_if(has_ended)
        .resource(CPUS, "", |_, task| Cell::amount(CPUS, Some(task.cpus)))
        .optional()
        .resource(MEM, "", |_, task| Cell::amount(MEM, Some(task.mem)))
        .optional()
        .remark("why", "Why it ended", 14, |_, task| Cell::plain(task.why().unwrap_or_default()))
        .only_if(has_ended)
        .when_empty("No task matches.")
        .build()
}
