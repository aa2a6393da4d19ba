//! Puts a finding of one snapshot into the indexes of the next.

use super::finding::Finding;
use crate::cluster::*;
use crate::words::{Members, Span, Text};
use std::cell::OnceCell;
use std::collections::HashMap;

pub(super) struct Carrier<'a> {
    old: &'a Cluster,
    new: &'a Cluster,
    agents: OnceCell<HashMap<&'a str, AgentId>>,
    frameworks: HashMap<&'a str, FrameworkId>,
    roles: HashMap<&'a str, RoleId>,
}

impl<'a> Carrier<'a> {
    pub fn new(old: &'a Cluster, new: &'a Cluster) -> Self {
        let frameworks = new.live_frameworks().map(|(id, framework)| (&*framework.id, id)).collect();
        let roles = new.roles.iter_enumerated().map(|(id, role)| (&*role.name, id)).collect();
        Self { old, new, agents: OnceCell::new(), frameworks, roles }
    }

    /// `None` if anything that it names has left the cluster, for then it cannot come back as it was.
    pub fn carry(&self, finding: Finding) -> Option<Finding> {
        let amounts = finding.amounts.iter();
        let amounts =
            amounts.map(|(name, amount)| Some((self.new.resource_named(self.old.resource_name(name))?, amount)));
        Some(Finding {
            message: self.text(&finding.message)?,
            detail: self.text(&finding.detail)?,
            evidence: finding.evidence.iter().map(|line| self.text(line)).collect::<Option<_>>()?,
            remedy: self.text(&finding.remedy)?,
            amounts: amounts.collect::<Option<_>>()?,
            roles: self.all(&finding.roles, Self::role)?,
            frameworks: self.all(&finding.frameworks, Self::framework)?,
            agents: self.all(&finding.agents, Self::agent)?,
            // Requests that release something are given only for what is there now.
            leaks: Vec::new(),
            reservations: Vec::new(),
            explained_by: finding
                .explained_by
                .and_then(|(framework, role)| self.framework(framework).zip(self.role(role))),
            ..finding
        })
    }

    fn text(&self, Text(spans): &Text) -> Option<Text> {
        let span = |span: &Span| {
            Some(match span {
                Span::Agent(id) => Span::Agent(self.agent(*id)?),
                Span::Framework(id) => Span::Framework(self.framework(*id)?),
                Span::Role(id) => Span::Role(self.role(*id)?),
                Span::Count(words, members) => Span::Count(words.clone(), self.members(members)?),
                Span::Plain(_) | Span::Service(_) | Span::Code(_) | Span::Time(_) | Span::TaskMessage(_) => {
                    span.clone()
                }
            })
        };
        spans.iter().map(span).collect::<Option<_>>().map(Text)
    }

    fn members(&self, members: &Members) -> Option<Members> {
        match members {
            Members::Agents(ids) => self.all(ids, Self::agent).map(Members::Agents),
            Members::Frameworks(ids) => self.all(ids, Self::framework).map(Members::Frameworks),
            Members::Roles(ids) => self.all(ids, Self::role).map(Members::Roles),
        }
    }

    fn all<Id: Copy>(&self, ids: &[Id], carry: fn(&Self, Id) -> Option<Id>) -> Option<Vec<Id>> {
        ids.iter().map(|&id| carry(self, id)).collect()
    }

    fn agent(&self, id: AgentId) -> Option<AgentId> {
        let agents =
            self.agents.get_or_init(|| self.new.agents.indices().map(|id| (self.new.mesos_id(id), id)).collect());
        agents.get(self.old.mesos_id(id)).copied()
    }

    fn framework(&self, id: FrameworkId) -> Option<FrameworkId> {
        self.frameworks.get(&*self.old.frameworks[id].id).copied()
    }

    fn role(&self, id: RoleId) -> Option<RoleId> {
        self.roles.get(&*self.old.roles[id].name).copied()
    }
}
