use super::prelude::*;
use crate::order::Ordered;
use crate::tasks::CrashLoop;
use crate::words::{count, duration};
use std::cmp::Reverse;

pub const KIND: Kind = Kind {
    name: "crash_loop",
    tally: "tasks keep failing",
    needs: &[Part::Tasks],
    needs_full_view: false,
    onset: Onset::Lasting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let finding = |CrashLoop { framework, name, failures }: &CrashLoop| {
        let hosts = failures.iter().map(|task| &task.details.agent_id).unique().count();
        let is_memory = is_mostly_out_of_memory(failures);
        let place = if hosts > 1 {
            format!("They ran on {} agents, so no one host is to blame.", count(hosts))
        } else {
            "All ran on one agent, and none is known to do better on another.".to_owned()
        };
        Finding {
            key: format!("{} {name}", facts.cluster.frameworks[*framework].id),
            severity: Severity::Warning,
            message: text![
                *name,
                " failed ",
                count(failures.len()),
                " times",
                say_span(facts, failures),
                say_cause(failures)
            ],
            detail: text!["These are tasks of ", *framework, ". ", place],
            remedy: if is_memory {
                "Give the task more memory, or find out why it uses so much."
            } else {
                "Read the stderr of one of these tasks, then fix it or stop launching it."
            }
            .into(),
            frameworks: vec![*framework],
            ..about_failures(facts, failures)
        }
    };
    facts.failures.loops.iter().map(finding).collect()
}

/// The names, roles and evidence of failed tasks.
pub(super) fn about_failures(facts: &Facts, failures: &[&TaskRecord]) -> Finding {
    let latest = failures.iter().ordered_by_key(|task| Reverse(task.ended()));
    let line = |task: &&TaskRecord| {
        let place = task.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
        let time = task.ended().map(|time| text![", ", Span::Time(time)]).unwrap_or_default();
        text![Text::code(&task.id), " ", task.state.as_verb(1), place, time, "."]
    };
    let roles = failures.iter().filter_map(|task| task.details.role.as_deref()).unique();
    Finding {
        evidence: evidence(latest, line),
        roles: roles.filter_map(|role| facts.cluster.role_named(role)).collect(),
        tasks: failures.iter().map(|task| task.name.clone()).collect(),
        ..Finding::default()
    }
}

/// " in 5 min", from the first of them until now.
pub(super) fn say_span(facts: &Facts, failures: &[&TaskRecord]) -> String {
    let first = failures.iter().filter_map(|task| task.started().or(task.ended())).min();
    facts
        .task_clock
        .zip(first)
        .map(|(now, first)| format!(" in {}", duration(now.saturating_sub(first))))
        .unwrap_or_default()
}

/// ": Command exited with status 1", from the latest of them.
pub(super) fn say_cause(failures: &[&TaskRecord]) -> Text {
    let Some(latest) = failures.iter().max_by_key(|task| task.ended()) else { return text![] };
    match (latest.details.message.as_deref().and_then(|message| message.lines().next()), latest.reason()) {
        _ if is_mostly_out_of_memory(failures) => ": it ran out of memory, and was killed".into(),
        (Some(message), _) => Span::TaskMessage(format!(": {}", message.trim_end_matches('.'))).into(),
        (_, Some(reason)) => text![": ", reason],
        _ if latest.healthy() == Some(false) => ": it failed its health checks".into(),
        _ => text![],
    }
}

fn is_mostly_out_of_memory(failures: &[&TaskRecord]) -> bool {
    2 * failures.iter().filter(|task| task.ran_out_of_memory()).count() > failures.len()
}
