//! The guided tour. It finds its stories in the cluster that is open, so every figure is the model's.

use crate::briefing::{division, inventory};
use crate::cluster::FrameworkState;
use crate::cluster::{FrameworkId, RoleId};
use crate::diff::{ChangeKind, Topic, diff};
use crate::explain::{Edit, Fix, fixes, headline};
use crate::findings::{Finding, OFFERS_HELD};
use crate::gates::{Explanation, Request};
use crate::headlines::{largest_holder, reservations_in_trouble, roles_in_need, who_goes_without};
use crate::history::{Lifetime, Timeline};
use crate::pace::at_once;

use crate::snapshot::Snapshot;
use crate::words::{Span, Text, Zone, agree, duration, plural, text};

/// The kinds of finding that get a stop, each with its title and with what a newcomer must know first.
const LESSONS: [(&str, &str, &str); 6] = [
    (
        "offers_held",
        "Offers that nobody answers",
        "What Mesos has offered to one framework, no other can have until that one answers.",
    ),
    (
        "crash_loop",
        "A task that keeps failing",
        "A framework starts a failed task again, so a broken one can fail all day unnoticed.",
    ),
    (
        "failing_agent",
        "A machine on which tasks fail",
        "Mesos goes on offering a machine even if tasks fail there and nowhere else.",
    ),
    ("agents_lost", "Machines that have gone", "When a machine stops answering, its tasks stop counting as running."),
    (
        "declined_all",
        "A framework that turned everything down",
        "A framework that declines an offer says for how long it wants no more from that machine.",
    ),
    ("leaked_reservation", "A reservation that nobody will use", "A reservation stays when its maker has gone."),
];
const MOST_LESSONS: usize = 3;

/// What a tour draws on.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    pub snapshot: &'a Snapshot,
    pub timeline: Option<&'a Timeline>,
    /// The demo's second recording.
    pub after_failover: Option<&'a Snapshot>,
    pub zone: Zone,
}

/// What a stop is about. It names a finding by its key, and so stays the same stop while the cluster moves.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Capacity,
    Roles,
    Users,
    Reservations,
    Grid,
    Withheld(String),
    Fix(String),
    Limit(String),
    Finding(String),
    Incident(String),
    Failover,
    Report,
}

pub struct Stop {
    pub title: &'static str,
    pub story: String,
    pub scene: Scene,
}

pub enum Scene {
    Overview,
    Roles,
    Allocations,
    Reservations,
    Grid,
    Constraints(FrameworkId, RoleId),
    WhatIf(FrameworkId, RoleId, Edit),
    Executors(RoleId),
    /// By its key.
    Finding(String),
    Timeline,
    /// The later recording, compared with this one.
    Changes,
    Report,
}

pub fn itinerary(Material { snapshot, timeline, after_failover, .. }: Material) -> Vec<Subject> {
    let of_kind = |kind: &str| snapshot.report.findings.iter().find(|one| one.kind == kind && !one.is_symptom);
    let key = |finding: &Finding| finding.key.clone();
    let withheld = of_kind("no_offers");
    let has_users = users(snapshot).is_some();

    let mut subjects = vec![Subject::Capacity];
    subjects.extend(
        (has_users && snapshot.report.roles.usage.iter().any(|usage| usage.is_known)).then_some(Subject::Roles),
    );
    subjects.extend(has_users.then_some(Subject::Users));
    subjects
        .extend((!snapshot.report.reach.is_empty() && !snapshot.cluster.agents.is_empty()).then_some(Subject::Grid));
    subjects.extend(withheld.map(key).map(Subject::Withheld));
    subjects.extend(withheld.filter(|one| best_fix(snapshot, one).is_some()).map(key).map(Subject::Fix));
    subjects.extend(of_kind("quota_limit").map(key).map(Subject::Limit));
    subjects.extend((snapshot.report.reservations > 0).then_some(Subject::Reservations));
    let taught = LESSONS.iter().filter_map(|(kind, ..)| of_kind(kind));
    subjects.extend(taught.take(MOST_LESSONS).map(key).map(Subject::Finding));
    subjects.extend(timeline.and_then(most_telling).map(|one| Subject::Incident(one.key.clone())));
    subjects.extend(after_failover.map(|_| Subject::Failover));
    subjects.push(Subject::Report);
    subjects
}

/// `None` once what it was about has cleared.
pub fn stop(Material { snapshot, timeline, after_failover, zone }: Material, subject: &Subject) -> Option<Stop> {
    let finding = |key: &String| snapshot.report.findings.iter().find(|one| one.key == *key);
    let (title, story, scene) = match subject {
        Subject::Capacity => {
            let story = text![inventory(snapshot), " ", division(snapshot).unwrap_or_default()];
            ("What the cluster has", story, Scene::Overview)
        }
        Subject::Roles => {
            let lesson = "Frameworks work in roles, which are like teams. Each bar is a role, on one scale for all. A \
                diamond marks what it is guaranteed, and a bracket its limit.";
            let here = roles_in_need(snapshot).map(|said| text![" Here ", said, "."]);
            ("How it is shared", text![lesson, here.unwrap_or_default()], Scene::Roles)
        }
        Subject::Users => ("Who uses it", users(snapshot)?, Scene::Allocations),
        Subject::Grid => {
            let lesson = "A framework cannot take a machine. It must wait for an offer, in which Mesos lists what is \
                free on one. Each row is a framework, green where it can be offered a machine, and otherwise marked \
                with the rule that withholds it. ";
            ("Who can be offered what", text![lesson, who_goes_without(snapshot, None), "."], Scene::Grid)
        }
        Subject::Reservations => {
            let lesson = "A reservation sets part of a machine aside. It belongs to a role, not to the framework that \
                made it, so another in that role can be offered it. Hatched parts are idle. ";
            ("What is set aside", text![lesson, reservations_in_trouble(snapshot)], Scene::Reservations)
        }
        Subject::Withheld(key) => withheld(snapshot, finding(key)?)?,
        Subject::Fix(key) => fixed(snapshot, finding(key)?)?,
        Subject::Limit(key) => limit(snapshot, finding(key)?)?,
        Subject::Finding(key) => {
            let finding = finding(key)?;
            let (_, title, lesson) = LESSONS.into_iter().find(|(kind, ..)| finding.kind == *kind)?;
            (title, text![lesson, " ", told(finding)], Scene::Finding(key.clone()))
        }
        Subject::Incident(key) => {
            let lifetime = timeline?.findings.iter().find(|one| one.key == *key && one.is_onset_seen)?;
            ("What happened earlier", incident(lifetime, zone), Scene::Timeline)
        }
        Subject::Failover => ("What a failover leaves", failover(snapshot, after_failover?), Scene::Changes),
        Subject::Report => {
            let story = "The report sums the cluster up for someone who has never used Mesos, and starts with what \
                is most worth doing. It prints on two or three pages, and is part of every exported file.";
            ("A report to take away", story.into(), Scene::Report)
        }
    };
    Some(Stop { title, story: story.plain(&snapshot.cluster), scene })
}

type Told = (&'static str, Text, Scene);

fn told(finding: &Finding) -> Text {
    text![finding.message.clone(), ". ", finding.detail.clone()]
}

fn users(snapshot: &Snapshot) -> Option<Text> {
    let largest = largest_holder(snapshot, *snapshot.resource_names().first()?)?;
    Some(text![
        largest,
        ". Each block is as large as what it holds. Choose one, and it lights up on the machines below."
    ])
}

fn best_fix(snapshot: &Snapshot, finding: &Finding) -> Option<Fix> {
    let (framework, role) = finding.explained_by?;
    fixes(&Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, framework, role))).into_iter().next()
}

fn withheld(snapshot: &Snapshot, finding: &Finding) -> Option<Told> {
    let (framework, role) = finding.explained_by?;
    let explanation = Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, framework, role));
    let story = text![
        "Mesos does not warn when no machine qualifies. The picture follows the machines through its rules. Here ",
        headline(&explanation),
        "."
    ];
    let scene = Scene::Constraints(framework, role);
    Some(match best_fix(snapshot, finding).map(|fix| fix.typos).filter(|typos| !typos.is_empty()) {
        None => ("A framework that gets no offers", story, scene),
        Some(typos) => {
            let verb = agree(typos.len(), ", which looks like a typo.", ", which look like typos.");
            ("Typos that stop all work", text![story, " It asks for ", Text::list(typos), verb], scene)
        }
    })
}

fn fixed(snapshot: &Snapshot, finding: &Finding) -> Option<Told> {
    let ((framework, role), fix) = (finding.explained_by?, best_fix(snapshot, finding)?);
    let story = text![
        fix.title(),
        ": ",
        Text::list(fix.changes.clone()),
        ". ",
        fix.outcome(),
        " The page has tried it, and sent nothing to the cluster. Change a field to try your own."
    ];
    Some(("The fix, tried live", story, Scene::WhatIf(framework, role, fix.edit)))
}

fn limit(snapshot: &Snapshot, finding: &Finding) -> Option<Told> {
    let role = *finding.roles.first()?;
    let is_to_blame = |one: &Finding| one.kind == "idle_executor" && one.roles.contains(&role);
    Some(if snapshot.report.findings.iter().any(is_to_blame) {
        let lesson = "An executor is a framework's own process on a machine. It runs the tasks, and holds resources even \
            when it runs none. ";
        ("An idle executor blocks a role", text![lesson, told(finding)], Scene::Executors(role))
    } else {
        let story = text!["A role at its limit is offered nothing more. ", told(finding)];
        ("A role at its limit", story, Scene::Finding(finding.key.clone()))
    })
}

/// One that is over is best, since no other page shows it.
fn most_telling(timeline: &Timeline) -> Option<&Lifetime> {
    let begun = timeline.findings.iter().filter(|one| one.is_onset_seen);
    begun.max_by_key(|one| (one.until.is_some(), one.kind == OFFERS_HELD.name, one.severity, one.since))
}

fn incident(lifetime: &Lifetime, zone: Zone) -> Text {
    let end = match lifetime.until {
        Some(until) => {
            format!("It was over {} later, and Mesos keeps no trace of it.", duration(until - lifetime.since))
        }
        None => "It has not cleared.".to_owned(),
    };
    text![format!(
        "offerscope remembers what it has seen, and draws each problem as a bar. This one began at {}: {}. {end}",
        zone.clock(lifetime.since, Some(lifetime.since)),
        lifetime.message
    )]
}

fn failover(before: &Snapshot, after: &Snapshot) -> Text {
    let changes = at_once(async |pace| diff(before, after, pace).await).changes;
    let of_frameworks = || changes.iter().filter(|change| change.topic == Topic::Frameworks);
    let is_absent = |span: &Span| matches!(*span, Span::Framework(id) if after.cluster.frameworks[id].state == FrameworkState::Recovered);
    let unattended = of_frameworks().filter(|change| change.message.0.first().is_some_and(is_absent)).count();
    let unknown = of_frameworks().filter(|change| change.kind == ChangeKind::Removed).count();
    let lost = changes.iter().find(|change| change.topic == Topic::Constraints && change.kind == ChangeKind::Removed);
    let loser = lost.and_then(|change| change.message.0.first().cloned());
    text![
        "When the master is replaced, the new one learns of frameworks only as they come back. This is a second recording, made just after that. ",
        plural(unattended + unknown, "framework"),
        format!(
            " have not come back: {unattended} whose tasks run unattended, and {unknown} that the new master has never heard of. "
        ),
        loser
            .map(|who| Text::from(who).plain(&after.cluster)
                + " is back without its constraints, so it can land on machines that it used to avoid.")
            .unwrap_or_default(),
    ]
}
