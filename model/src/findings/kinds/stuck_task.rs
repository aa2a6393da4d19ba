use super::prelude::*;
use crate::tasks::Stuck;
use crate::words::duration;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "stuck_task",
    tally: "groups of tasks are stuck",
    needs: &[Part::Tasks],
    needs_full_view: false,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut groups: BTreeMap<_, Vec<&Stuck>> = BTreeMap::new();
    for stuck in &facts.stuck {
        groups.entry((stuck.task.framework, stuck.condition, stuck.for_ms.is_some())).or_default().push(stuck);
    }
    let findings = groups.into_iter().map(|((framework, condition, _), stuck)| {
        let which = match stuck[..] {
            [one] => text!["Task ", Text::code(&one.task.id), " of ", framework],
            _ => text![plural(stuck.len(), "task"), " of ", framework],
        };
        let shortest = stuck.iter().filter_map(|one| one.for_ms).min();
        let how = match shortest {
            Some(ms) => {
                format!("{} been {condition} for at least {}", agree(stuck.len(), " has", " have"), duration(ms))
            }
            None => format!("{} {condition}, and may be stuck", agree(stuck.len(), " is", " are")),
        };
        let line = |one: &&Stuck| {
            let place = one.task.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
            text![Text::code(&one.task.id), " is ", condition, place, "."]
        };
        let (meaning, remedy) = advice(condition);
        Finding {
            key: format!("{} {condition}", facts.cluster.frameworks[framework].id),
            severity: if shortest.is_some() { Severity::Warning } else { Severity::Info },
            message: text![which, how],
            detail: text![meaning, if shortest.is_some() { "" } else { " This source cannot tell for how long." }],
            evidence: evidence(&stuck, line),
            remedy: remedy.into(),
            frameworks: vec![framework],
            agents: stuck.iter().filter_map(|one| one.task.agent).collect(),
            services: stuck.iter().map(|one| facts.service_of(framework, &one.task.id, &one.task.name)).collect(),
            tasks: stuck.iter().map(|one| one.task.name.clone()).collect(),
            ..Finding::default()
        }
    });
    findings.collect()
}

/// What the condition means, and what to do.
fn advice(condition: &str) -> (&'static str, &'static str) {
    match condition {
        "staging" => (
            "No executor has reported yet.",
            "Look for a slow fetch or image pull in the task's stderr and the agent's log.",
        ),
        "starting" => (
            "The executor is there, but the task does not run yet.",
            "Look for a slow image pull or start in the task's stderr.",
        ),
        "killing" => (
            "A kill has been sent, and has not taken effect.",
            "Check the task's kill policy, and whether its process ignores the signal.",
        ),
        _ => ("The health check keeps failing.", "Read the task's stderr, which also has the check's output."),
    }
}
