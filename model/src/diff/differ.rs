//! Two snapshots with their things paired, and the changes found so far.

use super::change::{Change, ChangeKind, Topic};
use super::pairing::{Named, Pairing};
use crate::cluster::{AgentId, Cluster, FrameworkId, Part, RoleId};
use crate::snapshot::Snapshot;
use crate::words::{Members, Span, Text};

pub struct Differ<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub agents: Pairing<AgentId>,
    pub frameworks: Pairing<FrameworkId>,
    pub changes: Vec<Change>,
    pub not_compared: Vec<Part>,
}

impl<'a> Differ<'a> {
    pub fn new(old: &'a Snapshot, new: &'a Snapshot) -> Self {
        Self {
            old,
            new,
            agents: Pairing::new(&agents(&old.cluster), &agents(&new.cluster)),
            frameworks: Pairing::new(&frameworks(&old.cluster), &frameworks(&new.cluster)),
            changes: Vec::new(),
            not_compared: Vec::new(),
        }
    }

    /// Notes the first part that is lacking.
    pub fn can_compare(&mut self, needs: &[Part]) -> bool {
        let Some(&lacking) = needs.iter().find(|&&part| !self.both_know(part)) else { return true };
        if !self.not_compared.contains(&lacking) {
            self.not_compared.push(lacking);
        }
        false
    }

    pub fn both_know(&self, part: Part) -> bool {
        self.old.cluster.knows(part) && self.new.cluster.knows(part)
    }

    pub fn note(&mut self, topic: Topic, kind: ChangeKind, message: Text) {
        self.changes.push(Change { topic, kind, message });
    }

    /// A text about the old snapshot, linked into the new one where the thing is still there.
    pub fn carried(&self, Text(spans): Text) -> Text {
        let plain = |span: Span| Span::Plain(Text::from(span).plain(&self.old.cluster));
        Text(spans.into_iter().map(|span| self.later_span(&span).unwrap_or_else(|| plain(span))).collect())
    }

    fn later_span(&self, span: &Span) -> Option<Span> {
        match span {
            Span::Agent(id) => self.agents.later(*id).map(Span::Agent),
            Span::Framework(id) => self.frameworks.later(*id).map(Span::Framework),
            Span::Role(id) => self.later_role(*id).map(Span::Role),
            Span::Count(words, members) => Some(Span::Count(words.clone(), self.later_members(members)?)),
            Span::Plain(_) | Span::Code(_) | Span::Time(_) => Some(span.clone()),
        }
    }

    fn later_members(&self, members: &Members) -> Option<Members> {
        Some(match members {
            Members::Agents(ids) => {
                Members::Agents(ids.iter().map(|&id| self.agents.later(id)).collect::<Option<_>>()?)
            }
            Members::Frameworks(ids) => {
                Members::Frameworks(ids.iter().map(|&id| self.frameworks.later(id)).collect::<Option<_>>()?)
            }
            Members::Roles(ids) => Members::Roles(ids.iter().map(|&id| self.later_role(id)).collect::<Option<_>>()?),
        })
    }

    fn later_role(&self, role: RoleId) -> Option<RoleId> {
        self.new.cluster.role_named(&self.old.cluster.roles[role].name)
    }
}

fn agents(cluster: &Cluster) -> Vec<Named<'_, AgentId>> {
    let named = |index| Named { index, id: cluster.mesos_id(index), name: cluster.hostname(index) };
    cluster.agents.indices().map(named).collect()
}

fn frameworks(cluster: &Cluster) -> Vec<Named<'_, FrameworkId>> {
    cluster.live_frameworks().map(|(index, one)| Named { index, id: &one.id, name: &one.name }).collect()
}
