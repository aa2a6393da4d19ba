//! Two snapshots with their things paired, and the changes found so far.

use super::change::{Change, ChangeKind, Topic};
use super::kinship::{are_unrelated, warnings};
use super::pairing::{Named, Pairing};
use crate::cluster::{AgentId, Cluster, FrameworkId, FrameworkState, Part, RoleId, unnumbered};
use crate::snapshot::Snapshot;
use crate::words::{Members, Span, Text, Thing, text};
use foldhash::HashMap;

/// One thing about a subject, as each snapshot has it. `None` is unknown, and an empty text is none.
pub struct Aspect {
    pub name: &'static str,
    pub tally: &'static str,
    pub old: Option<String>,
    pub new: Option<String>,
}

pub struct Differ<'a> {
    pub old: &'a Snapshot,
    pub new: &'a Snapshot,
    pub agents: Pairing<AgentId>,
    pub frameworks: Pairing<FrameworkId>,
    pub roles: Pairing<RoleId>,
    /// No id and no leader shows that the two are of one cluster.
    pub are_unrelated: bool,
    /// The later snapshot's frameworks that have been removed, by id.
    pub torn_down: HashMap<&'a str, FrameworkId>,
    pub changes: Vec<Change>,
    pub not_compared: Vec<Part>,
}

impl<'a> Differ<'a> {
    pub fn new(old: &'a Snapshot, new: &'a Snapshot) -> Self {
        let removed =
            new.cluster.frameworks.iter_enumerated().filter(|(_, one)| one.state == FrameworkState::Completed);
        Self {
            old,
            new,
            agents: Pairing::new(&agents(&old.cluster), &agents(&new.cluster)),
            frameworks: Pairing::new(&frameworks(&old.cluster), &frameworks(&new.cluster)),
            roles: Pairing::new(&roles(&old.cluster), &roles(&new.cluster)),
            are_unrelated: are_unrelated(&old.cluster, &new.cluster),
            torn_down: removed.filter(|(_, one)| !one.is_forgotten).map(|(index, one)| (&*one.id, index)).collect(),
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

    pub fn warnings(&self) -> Vec<String> {
        warnings(&self.old.cluster, &self.new.cluster, self.are_unrelated)
    }

    pub fn both_know(&self, part: Part) -> bool {
        self.old.cluster.knows(part) && self.new.cluster.knows(part)
    }

    pub fn note(
        &mut self,
        (topic, kind): (Topic, ChangeKind),
        tally: &'static str,
        things: Vec<Thing>,
        message: Text,
    ) -> &mut Change {
        let place = self.changes.len();
        self.changes.push(Change { topic, kind, message, tally, things, undo: None });
        &mut self.changes[place]
    }

    /// Gives the change, if both sides know the aspect and it differs. `about` gives the subject and its things.
    pub fn note_aspect(
        &mut self,
        topic: Topic,
        about: &dyn Fn() -> (Text, Vec<Thing>),
        aspect: Aspect,
    ) -> Option<&mut Change> {
        let (old, new) =
            aspect.old.zip(aspect.new).filter(|(old, new)| old != new && unnumbered(old) != unnumbered(new))?;
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        let (subject, things) = about();
        let message = text![subject, ": ", aspect.name, " from ", or_none(old), " to ", or_none(new)];
        Some(self.note((topic, ChangeKind::Changed), aspect.tally, things, message))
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
            Span::Role(id) => self.roles.later(*id).map(Span::Role),
            Span::Count(words, members) => Some(Span::Count(words.clone(), self.later_members(members)?)),
            Span::Plain(_) | Span::Service(_) | Span::Code(_) | Span::Time(_) | Span::TaskMessage(_) => {
                Some(span.clone())
            }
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
            Members::Roles(ids) => Members::Roles(ids.iter().map(|&id| self.roles.later(id)).collect::<Option<_>>()?),
        })
    }
}

fn agents(cluster: &Cluster) -> Vec<Named<'_, AgentId>> {
    let named = |index| Named { index, id: cluster.mesos_id(index), name: cluster.hostname(index) };
    cluster.agents.indices().map(named).collect()
}

fn frameworks(cluster: &Cluster) -> Vec<Named<'_, FrameworkId>> {
    cluster.live_frameworks().map(|(index, one)| Named { index, id: &one.id, name: &one.name }).collect()
}

fn roles(cluster: &Cluster) -> Vec<Named<'_, RoleId>> {
    cluster.roles.iter_enumerated().map(|(index, one)| Named { index, id: &one.name, name: &one.name }).collect()
}
