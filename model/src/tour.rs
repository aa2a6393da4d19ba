//! The demo's guided tour. It finds its stories in the findings, so every figure is the model's.

use crate::cluster::{CPUS, FrameworkId, RoleId};
use crate::diff::{ChangeKind, Topic, diff};
use crate::explain::{Edit, fixes, headline};
use crate::findings::Finding;
use crate::gates::{Explanation, Request};
use crate::pace::at_once;
use crate::snapshot::Snapshot;
use crate::words::{Text, percent, plural, text};

pub struct Stop {
    pub title: &'static str,
    pub story: String,
    pub scene: Scene,
}

pub enum Scene {
    Overview,
    Exclusions(FrameworkId, RoleId, Edit),
    Roles,
    /// The findings of one kind.
    Findings(&'static str),
    /// The later recording, compared with this one.
    Changes,
}

pub fn tour(snapshot: &Snapshot, after_failover: Option<&Snapshot>) -> Vec<Stop> {
    let of_kind =
        |kind: &str| snapshot.report.findings.iter().find(|finding| finding.kind == kind && !finding.is_symptom);
    let told = |finding: &Finding| text![finding.message.clone(), ". ", finding.detail.clone()];
    let mut stops = Vec::new();
    let mut stop = |title, story: Text, scene| stops.push(Stop { title, story: story.plain(&snapshot.cluster), scene });

    stop("What the cluster has", inventory(snapshot), Scene::Overview);
    if let Some((framework, role)) = of_kind("no_offers").and_then(|finding| finding.explained_by) {
        let explanation = Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, framework, role));
        let lesson = "A framework cannot take a machine: it must wait for an offer, in which Mesos lists what is free on \
            one. It may ask to be offered only certain machines, and Mesos does not warn when none qualifies. Here ";
        stop(
            "Typos that stop all work",
            text![lesson, headline(&explanation), "."],
            Scene::Exclusions(framework, role, Edit::default()),
        );
        if let Some(fix) = fixes(&explanation).into_iter().next() {
            let story = text![
                fix.title(),
                ": ",
                Text::list(fix.changes.clone()),
                ". ",
                fix.outcome(),
                " The page has tried it, and sent nothing to the cluster. Change a field to try your own."
            ];
            stop("The fix, tried live", story, Scene::Exclusions(framework, role, fix.edit));
        }
    }
    if let Some(finding) = of_kind("quota_limit") {
        let lesson = "Frameworks work in roles, which are like teams. A role's quota can guarantee it a share, and can limit it. ";
        stop("An idle executor blocks a role", text![lesson, told(finding)], Scene::Roles);
    }
    if let Some(finding) = of_kind("leaked_reservation") {
        let lesson = "A reservation sets part of a machine aside for one role, and stays when its maker has gone. ";
        stop("A reservation that nobody will use", text![lesson, told(finding)], Scene::Findings("leaked_reservation"));
    }
    if let Some(finding) = of_kind("exposed_reservation") {
        stop("Data that another framework can take", told(finding), Scene::Findings("exposed_reservation"));
    }
    if let Some(after_failover) = after_failover {
        stop("What a failover leaves", failover(snapshot, after_failover), Scene::Changes);
    }
    stops
}

fn inventory(snapshot: &Snapshot) -> Text {
    let cpus = snapshot.report.capacity.get(&CPUS).copied().unwrap_or_default();
    let stranded = snapshot.report.stranded.as_ref().map_or(0, |stranded| stranded.total().get(CPUS));
    let say = |amount| snapshot.cluster.say(CPUS, amount);
    text![format!(
        "Mesos shares machines, called agents, among programs, called frameworks. This cluster has {} with {}, and {} run {}. \
         {} ({}) are allocated and {} are idle and usable. Another {} look idle, but are stranded: nobody can be offered them.",
        plural(snapshot.cluster.registered_agents(), "agent"),
        say(cpus.total()),
        plural(snapshot.cluster.live_frameworks().count(), "framework"),
        plural(snapshot.cluster.task_count().unwrap_or(0), "task"),
        say(cpus.allocated),
        percent(cpus.allocated, cpus.total()),
        say(cpus.idle() - stranded),
        say(stranded),
    )]
}

fn failover(before: &Snapshot, after: &Snapshot) -> Text {
    let changes = at_once(async |pace| diff(before, after, pace).await).changes;
    let absent = after.report.findings.iter().filter(|finding| finding.kind == "framework_not_back").count();
    let lost = changes.iter().find(|change| change.topic == Topic::Constraints && change.kind == ChangeKind::Removed);
    let loser = lost.and_then(|change| change.message.0.first().cloned());
    text![
        "When the master is replaced, the new one learns of frameworks only as they come back. This is a second recording, made just after that. ",
        plural(absent, "framework"),
        " have not come back, and their tasks run unattended. ",
        loser
            .map(|who| Text::from(who).plain(&after.cluster)
                + " is back without its constraints, so it can land on machines that it used to avoid.")
            .unwrap_or_default(),
    ]
}
