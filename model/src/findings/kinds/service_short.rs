use super::crash_loop::about_runs;
use super::prelude::*;
use crate::explain::Diagnosis;
use crate::order::Ordered;
use crate::services::{Ending, Run, unreplaced};
use crate::services::{Runs, running, say_shortage};
use crate::words::duration;

pub const KIND: Kind = Kind {
    name: "service_short",
    tally: "services are short of instances",
    needs: &[Part::Tasks],
    needs_full_view: false,
    onset: Onset::Sudden,
};

const BACKOFF_REMEDY: &str = "Read the stderr of the last task. Its scheduler may be waiting out a backoff.";
/// Each takes a pass over the agents. The others are explained on their pages.
const MOST_EXPLAINED: usize = 20;
/// In a large outage, one finding for each service would be most of what a tab downloads.
const MOST_APART: usize = 1000;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let mut explained = 0;
    let findings = facts.roster.services.iter().filter_map(|service| {
        let finding = match service.overdue_since() {
            Some(since) => {
                explained += 1;
                waiting(facts, service, since, explained <= MOST_EXPLAINED)
            }
            None => after_losses(facts, service),
        }?;
        Some(Finding {
            key: format!("{} {}", facts.cluster.frameworks[service.key.owner].id, service.key.name()),
            severity: if running(facts.cluster, service) == 0
                && (facts.cluster.knows(Part::Tasks) || service.app?.1.counts.is_some())
            {
                Severity::Error
            } else {
                Severity::Warning
            },
            frameworks: vec![service.key.owner],
            services: vec![service.key.name()],
            ..finding
        })
    });
    let mut apart = findings.collect_vec();
    if apart.len() > MOST_APART {
        // The oldest stay apart, so that none seems to clear because others have come.
        apart.sort_by_key(|finding| finding.counted_from);
        let rest = apart.split_off(MOST_APART).into_iter().into_group_map_by(|one| (one.frameworks[0], one.severity));
        let rest = rest.into_iter().ordered_by_key(|&(key, _)| key);
        apart.extend(rest.map(|((owner, severity), alike)| together(facts.cluster, owner, severity, alike)));
    }
    apart
}

fn together(cluster: &Cluster, owner: FrameworkId, severity: Severity, alike: Vec<Finding>) -> Finding {
    let state = if severity == Severity::Error { "down" } else { "short of instances" };
    Finding {
        key: format!("{} more {state}", cluster.frameworks[owner].id),
        severity,
        message: text![plural(alike.len(), "more service"), " of ", owner, agree(alike.len(), " is ", " are "), state],
        detail: text!["Only the ", count(MOST_APART), " that have been short for longest have a finding each."],
        evidence: evidence(&alike, |one| text![one.message.clone(), "."]),
        remedy: "So many seldom fail apart. Look first for lost agents, or a scheduler that has stopped.".into(),
        frameworks: vec![owner],
        services: alike.into_iter().flat_map(|one| one.services).collect(),
        ..Finding::default()
    }
}

/// By Marathon's queue.
fn waiting(facts: &Facts, service: &Runs, since: Timestamp, explains: bool) -> Option<Finding> {
    let (cluster, (marathon, app)) = (facts.cluster, service.app?);
    let wanted = app.spec.as_ref()?.instances;
    let can_explain = explains && cluster.knows(Part::Agents) && cluster.knows(Part::Tasks);
    let setting = can_explain.then(|| service.setting(cluster, facts.workload, facts.task_clock)).flatten();
    // Mesos may have been read after the last of them was launched.
    if setting.as_ref().is_some_and(|setting| setting.missing() == 0) {
        return None;
    }
    let number = app.waiting.as_ref().map_or(wanted.saturating_sub(running(cluster, service)), |waiting| waiting.count);
    let message = match &setting {
        Some(setting) => say_shortage(service, setting, &Diagnosis::new(setting)),
        None => text![
            Span::Service(app.id.clone()),
            " waits for ",
            plural(number, "instance"),
            " of the ",
            count(wanted),
            " that it wants"
        ],
    };
    let is_in_backoff = app.waiting.as_ref().is_some_and(|waiting| waiting.backoff_ms.is_some());
    Some(Finding {
        message,
        detail: text![
            "An instance began to wait ",
            Span::Time(since),
            ". With an agent that suits it, it would have waited ",
            duration(marathon.decline_ms),
            " at most."
        ],
        remedy: if is_in_backoff {
            BACKOFF_REMEDY
        } else {
            "Open the service, or run explain --service, for each agent's reasons and the edits that would start it."
        }
        .into(),
        ..Finding::default()
    })
}

/// By what Mesos shows. Where Marathon is read, only if nothing runs or its queue will not tell.
fn after_losses(facts: &Facts, service: &Runs) -> Option<Finding> {
    let (lost, left) = (unreplaced(facts.cluster, service, facts.roster.now?), service.running().count());
    let since = lost.first()?.ended()?;
    // After a failover, what replaced it may run on an agent that is not back yet.
    if Some(since) < facts.cluster.master.elected && facts.cluster.agents_in(AgentState::Recovered).next().is_some() {
        return None;
    }
    let marathon = facts.workload.marathons.iter().find(|one| one.framework == service.key.owner && !one.is_stale);
    let wanted = match marathon.map(|marathon| (marathon.lists_all, service.app)) {
        Some((true, None)) => return None,
        Some((_, Some((_, App { spec: Some(spec), waiting, .. }))))
            if left >= spec.instances || (left > 0 && waiting.is_some()) =>
        {
            return None;
        }
        Some((_, Some((_, app)))) => app.spec.as_ref().map(|spec| spec.instances),
        _ => None,
    };
    let (who, instances, (cause, remedy)) =
        (Span::Service(service.key.name()), plural(lost.len(), "instance"), cause(&lost));
    let drained = lost.iter().filter(|run| run.ending == Some(Ending::Drained));
    Some(Finding {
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
            wanted.map_or(". Mesos does not know how many are wanted.".to_owned(), |wanted| format!(
                ". It wants {}.",
                count(wanted)
            ))
        ],
        remedy: remedy.into(),
        agents: drained.filter_map(|run| run.task.agent).collect(),
        ..about_runs(facts, &lost)
    })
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
        (false, false, _) => ("to failure", BACKOFF_REMEDY),
        _ => ("to several causes", "See in its scheduler why it launches no replacement."),
    }
}
