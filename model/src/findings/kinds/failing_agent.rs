use super::crash_loop::{about_runs, named, say_cause, say_span};
use super::prelude::*;
use crate::services::{BadAgent, Run};
use crate::words::count;

pub const KIND: Kind = Kind {
    name: "failing_agent",
    tally: "agents fail the tasks that run on them",
    needs: &[Part::Agents, Part::Tasks],
    needs_full_view: false,
    onset: Onset::Lasting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let finding = |(&agent, BadAgent { names, failures, here, elsewhere }): (&AgentId, &BadAgent)| {
        let about = about_runs(facts, failures);
        let how = if failures.iter().any(Run::has_failed) { "failed" } else { "were lost" };
        let (who, fail) =
            (Text::list(names.iter().map(|name| named(name, &about))), agree(names.len(), " fails", " fail"));
        let message = if elsewhere.failed == 0 {
            text![who, fail, " only on ", agent]
        } else {
            text![who, fail, " far more on ", agent, " than elsewhere"]
        };
        Finding {
            key: facts.cluster.mesos_id(agent).to_owned(),
            severity: Severity::Warning,
            message,
            detail: text![
                format!("{} of {} {how} there", count(here.failed), plural(here.all(), "run")),
                say_span(facts, failures),
                format!(", against {} of {} on healthy agents", count(elsewhere.failed), count(elsewhere.all())),
                say_cause(failures),
                "."
            ],
            remedy: "Check the host's disks and its agent's log. Deactivate or drain the agent until it is fixed."
                .into(),
            frameworks: failures.iter().map(|run| facts.roster.naming.owner(run.task.framework)).collect(),
            agents: vec![agent],
            ..about
        }
    };
    facts.failures.bad_agents.iter().map(finding).collect()
}
