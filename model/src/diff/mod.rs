//! What changed between two snapshots.

mod pairing;
mod settings;
mod verdicts;

use crate::cluster::{AgentId, FrameworkId, Part};
use crate::findings::{Finding, Kind};
use crate::order::Ordered;
use crate::pace::Pace;
use crate::snapshot::Snapshot;
use crate::words::{Span, Text, text};
use itertools::Itertools;
use pairing::Pairing;

pub struct Change {
    pub topic: Topic,
    pub turn: Turn,
    /// Its links are into the later snapshot.
    pub message: Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Constraints,
    Frameworks,
    Agents,
    Reservations,
    Quota,
    Verdicts,
    Findings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Added,
    Removed,
    Changed,
}

pub struct Diff {
    pub changes: Vec<Change>,
    /// What one of the two sources lacks, and so was not compared.
    pub not_compared: Vec<Part>,
}

struct Differ<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    agents: Pairing<AgentId>,
    frameworks: Pairing<FrameworkId>,
    compares_verdicts: bool,
    changes: Vec<Change>,
    not_compared: Vec<Part>,
}

/// Agents and frameworks are paired by id, or else by a name that is unique on both sides.
pub async fn diff<'a>(old: &'a Snapshot, new: &'a Snapshot, pace: &Pace) -> Diff {
    let may_differ = !std::ptr::eq(old, new);
    let agents =
        |one: &'a Snapshot| one.agents.indices().map(|id| (id, one.mesos_id(id), one.hostname(id))).collect_vec();
    let frameworks =
        |one: &'a Snapshot| one.live_frameworks().map(|(id, one)| (id, &*one.id, &*one.name)).collect_vec();
    let (agents, frameworks) =
        (Pairing::new(&agents(old), &agents(new)), Pairing::new(&frameworks(old), &frameworks(new)));
    let mut differ = Differ {
        old,
        new,
        agents,
        frameworks,
        compares_verdicts: false,
        changes: Vec::new(),
        not_compared: Vec::new(),
    };
    // A verdict that rests on an assumption on one side only may differ for that reason alone.
    let assumed = [old, new].into_iter().flat_map(|one| one.coverage.assumed_parts());
    let lopsided = assumed.filter(|&part| old.knows(part) != new.knows(part));
    let for_verdicts = [Part::Agents, Part::Subscriptions].into_iter().chain(lopsided).collect_vec();
    if differ.can_compare(&[Part::Agents]) && may_differ {
        differ.compare_agents(&pace.stage(0.0..0.3)).await;
    }
    if differ.can_compare(&[Part::Frameworks]) && may_differ {
        differ.compare_frameworks();
    }
    if differ.can_compare(&[Part::Agents, Part::Reservations, Part::ReservationDetail]) && may_differ {
        differ.compare_reservations(&pace.stage(0.3..0.5)).await;
    }
    if differ.can_compare(&[Part::Quota]) && may_differ {
        differ.compare_quota();
    }
    differ.compares_verdicts = differ.can_compare(&for_verdicts);
    if differ.compares_verdicts && may_differ {
        differ.compare_verdicts(&pace.stage(0.5..1.0)).await;
    }
    differ.compare_findings();
    let changes = differ.changes.into_iter().ordered_by_key(|change| change.topic).collect();
    Diff { changes, not_compared: differ.not_compared }
}

impl Differ<'_> {
    /// Notes the first part that is lacking.
    fn can_compare(&mut self, needs: &[Part]) -> bool {
        let lacking = needs.iter().copied().find(|&part| !self.both_know(part));
        self.not_compared.extend(lacking.filter(|part| !self.not_compared.contains(part)));
        lacking.is_none()
    }

    fn both_know(&self, part: Part) -> bool {
        self.old.knows(part) && self.new.knows(part)
    }

    fn note(&mut self, topic: Topic, turn: Turn, message: Text) {
        self.changes.push(Change { topic, turn, message });
    }

    /// A text about the old snapshot, linked into the new one where the thing is still there.
    fn carried(&self, old: Text) -> Text {
        let span = |span: Span| {
            let carried = match span {
                Span::Agent(id) => self.agents.later(id).map(Span::Agent),
                Span::Framework(id) => self.frameworks.later(id).map(Span::Framework),
                Span::Role(id) => self.new.role_named(&self.old.roles[id].name).map(Span::Role),
                _ => return span,
            };
            carried.unwrap_or_else(|| Span::Plain(Text::from(span).plain(self.old)))
        };
        Text(old.0.into_iter().map(span).collect())
    }

    fn compare_findings(&mut self) {
        let identity = |snapshot: &Snapshot, finding: &Finding| {
            let roles = finding.roles.iter().map(|&role| &*snapshot.roles[role].name);
            let frameworks = finding.frameworks.iter().map(|&id| &*snapshot.frameworks[id].name);
            // Findings that share their owners differ in the codes that they quote: an attribute, or an operation.
            let codes = finding
                .message
                .0
                .iter()
                .filter_map(|span| if let Span::Code(code) = span { Some(&**code) } else { None });
            (finding.kind.clone(), roles.chain(frameworks).chain(codes).ordered().join("\n"))
        };
        let (old, new, compares_verdicts) = (self.old, self.new, self.compares_verdicts);
        let judged = |finding: &&Finding| {
            Kind::named(&finding.kind).is_some_and(|kind| {
                kind.can_be_judged(old) && kind.can_be_judged(new) && (compares_verdicts || !kind.rests_on_verdicts())
            })
        };
        for (from, to, turn) in [(new, old, Turn::Added), (old, new, Turn::Removed)] {
            let others: foldhash::HashSet<_> = to.report.findings.iter().map(|finding| identity(to, finding)).collect();
            for finding in
                from.report.findings.iter().filter(judged).filter(|finding| !others.contains(&identity(from, finding)))
            {
                let message = finding.message.clone();
                self.note(
                    Topic::Findings,
                    turn,
                    if turn == Turn::Added { text!["New: ", message] } else { text!["Gone: ", self.carried(message)] },
                );
            }
        }
    }
}

impl Topic {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constraints => "constraints",
            Self::Frameworks => "frameworks",
            Self::Agents => "agents",
            Self::Reservations => "reservations",
            Self::Quota => "quota",
            Self::Verdicts => "verdicts",
            Self::Findings => "findings",
        }
    }
}

impl Turn {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Changed => "changed",
        }
    }
}
