use super::prelude::*;
use crate::words::duration;

pub const KIND: Kind = Kind {
    name: "stuck_deployment",
    tally: "deployments make no progress",
    needs: &[Part::Marathon, Part::Deployments],
    needs_full_view: false,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let findings = facts.roster.services.iter().filter_map(|service| {
        let (marathon, app) = service.app?;
        let (deployment, now) = (app.deployment.as_ref().filter(|one| one.action.is_some())?, marathon.time?);
        // A new instance may wait out a decline, take as long to start, and then have its grace period.
        let (progress, patience) = (app.last_progress()?, 2 * marathon.decline_ms + app.health_grace_ms.unwrap_or(0));
        // A resident instance or a pod may list no launch, though Mesos shows one.
        let progress = service
            .running()
            .filter(|_| app.tasks.is_none() || app.is_pod)
            .filter_map(|run| run.started())
            .fold(progress, i64::max);
        let has_no_agent = service.overdue_since().is_some();
        let has_failed = app.last_failure.as_ref().is_some_and(|failure| failure.time >= deployment.since);
        let is_unhealthy =
            app.health_grace_ms.is_some() && app.counts.is_some_and(|counts| counts.healthy < counts.running);
        let (why, remedy) = match () {
            () if has_no_agent => (
                "An instance waits to be launched.",
                "Open the service to see why no agent takes it, or cancel the deployment.",
            ),
            () if is_unhealthy => (
                "An instance does not pass its health check.",
                "Read the logs of the new instances, then fix them or roll back.",
            ),
            () if has_failed => {
                ("A new instance has failed.", "Read the stderr of the task that failed, then fix it or roll back.")
            }
            () => (
                "It may wait for a readiness check, or for a task to start or stop.",
                "See in Marathon what it waits for, or roll back.",
            ),
        };
        (now - progress > patience).then(|| Finding {
            key: format!("{} {}", facts.cluster.frameworks[marathon.framework].id, app.id),
            severity: Severity::Warning,
            message: text![
                "The deployment of ",
                Span::Service(app.id.clone()),
                " has made no progress for ",
                duration(now - progress)
            ],
            detail: text![format!(
                "It is at step {} of {}, and Marathon never ends it by itself. {why}",
                deployment.step, deployment.steps
            )],
            remedy: remedy.into(),
            frameworks: vec![marathon.framework],
            services: vec![app.id.clone()],
            is_symptom: has_no_agent,
            ..Finding::default()
        })
    });
    findings.collect()
}
