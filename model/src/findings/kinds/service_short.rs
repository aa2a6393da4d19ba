use super::crash_loop::about_runs;
use super::prelude::*;
use crate::services::{Ending, Run, unreplaced};

pub const KIND: Kind = Kind {
    name: "service_short",
    tally: "services have lost instances that are not replaced",
    needs: &[Part::Tasks],
    needs_full_view: false,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let Some(now) = facts.roster.now else { return Vec::new() };
    let findings = facts.roster.services.iter().filter_map(|service| {
        let (lost, name) = (unreplaced(facts.cluster, service, now), service.key.name());
        let (since, left) = (lost.first()?.ended()?, service.running().count());
        let (who, instances) = (Span::Service(name.clone()), plural(lost.len(), "instance"));
        let (cause, remedy) = cause(&lost);
        Some(Finding {
            key: format!("{} {name}", facts.cluster.frameworks[service.key.owner].id),
            severity: if left == 0 { Severity::Error } else { Severity::Warning },
            message: match left {
                0 => text![who, " is down: it lost ", instances, " ", cause, ", and none is left"],
                _ => text![who, " lost ", instances, " ", cause, ", and runs ", count(left)],
            },
            detail: text![
                service.key.owner,
                " has launched nothing in ",
                agree(lost.len(), "its", "their"),
                " place. The first loss was ",
                Span::Time(since),
                ". Mesos does not know how many are wanted."
            ],
            remedy: remedy.into(),
            frameworks: vec![service.key.owner],
            agents: lost
                .iter()
                .filter(|run| run.ending == Some(Ending::Drained))
                .filter_map(|run| run.task.agent)
                .collect(),
            services: vec![name],
            ..about_runs(facts, &lost)
        })
    });
    findings.collect()
}

fn cause(lost: &[Run]) -> (&'static str, &'static str) {
    let has = |ending| lost.iter().any(|run| run.ending == Some(ending));
    match (has(Ending::Drained), has(Ending::Lost), lost.iter().any(Run::has_failed)) {
        (true, false, false) => {
            ("to a drain", "Reactivate the drained hosts, or see in its scheduler why no other host will do.")
        }
        (false, true, false) => (
            "to a lost agent or executor",
            "See in its scheduler whether it waits for them to return, or finds no other host.",
        ),
        (false, false, _) => {
            ("to failure", "Read the stderr of the last task. Its scheduler may be waiting out a backoff.")
        }
        _ => ("to several causes", "See in its scheduler why it launches no replacement."),
    }
}
