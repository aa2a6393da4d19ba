//! Every agent's verdict for one more instance, and where the agents drop out.

use super::case::{Case, Phase};
use super::edit::AppEdit;
use super::rules::Rule;
use super::second_opinion::{Disagreement, disagreements};
use super::setting::Setting;
use crate::cluster::*;
use crate::constraints::{Outcome, Starts};
use crate::gates::{Step, Verdict, on_offer};
use crate::words::{Text, text};
use serde::{Deserialize, Serialize};

/// Whether one more instance could start on an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Placing {
    Placeable,
    Uncertain,
    /// By the scheduler.
    Refused,
    /// By Mesos.
    Withheld,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Half {
    Mesos,
    Marathon,
    /// Another scheduler, whose rules are unknown.
    Scheduler,
}

/// One stage of the funnel.
pub struct Hurdle {
    /// Its name in a URL.
    pub id: String,
    pub half: Half,
    pub title: String,
    /// What it asks for, in a word or two.
    pub detail: String,
    /// The agents that got this far and no further.
    pub dropped: AgentSet,
    pub left: usize,
    pub(super) test: Test,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Test {
    Step(Step),
    Rule(Rule),
}

pub struct Diagnosis<'a> {
    pub(super) case: Case<'a>,
    /// Each rule with the agents that fail it, and those for which it cannot be told.
    pub(super) hits: Vec<(Rule, AgentSet, AgentSet)>,
    /// They have room, but an offer that quota has cut would not hold an instance.
    pub(super) beyond_quota: AgentSet,
    /// In the order of the agents.
    pub(super) disagreements: Vec<(AgentId, Disagreement)>,
    withheld: AgentSet,
    refused: AgentSet,
    uncertain: AgentSet,
    /// Of the missing instances.
    pub starts: Starts,
}

impl Placing {
    /// Its name in JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Placeable => "placeable",
            Self::Uncertain => "uncertain",
            Self::Refused => "refused",
            Self::Withheld => "withheld",
        }
    }
}

impl Half {
    pub fn title(self) -> &'static str {
        match self {
            Self::Mesos => "Mesos",
            Self::Marathon => "Marathon",
            Self::Scheduler => "Its scheduler",
        }
    }

    /// Its name in JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mesos => "mesos",
            Self::Marathon => "marathon",
            Self::Scheduler => "scheduler",
        }
    }
}

impl<'a> Diagnosis<'a> {
    pub(crate) fn new(setting: &'a Setting<'a>) -> Self {
        let mut diagnosis = Self::of(Case::new(setting, setting.spec.clone(), Phase::Present));
        diagnosis.disagreements =
            disagreements(&diagnosis.case, &diagnosis.hits, |agent| diagnosis.verdict(agent) == Placing::Placeable);
        let doubted = diagnosis.disagreements.iter().filter(|(_, one)| one.casts_doubt);
        doubted.for_each(|&(agent, _)| diagnosis.uncertain.insert(agent));
        let places = diagnosis.case.places().into_iter().filter(|&(agent, _)| !diagnosis.uncertain.contains(agent));
        Self { starts: diagnosis.case.starts(places.collect(), setting.missing()), ..diagnosis }
    }

    /// For the first instance that the edit would launch.
    pub(crate) fn edited(setting: &'a Setting<'a>, edit: &AppEdit) -> Self {
        Self::of(Case::new(setting, edit.apply(&setting.spec), Phase::Deploying))
    }

    fn of(case: Case<'a>) -> Self {
        let (mesos, everyone) = (&case.setting.mesos, case.setting.cluster.everyone());
        let none = AgentSet::none(everyone.clone());
        let (mut hits, mut without_offer) = (Vec::new(), mesos.failing(Step::Free));
        for rule in case.rules() {
            let (mut fails, mut doubts) = (none.clone(), none.clone());
            let of_constraint =
                if let Rule::Constraint(place) = rule { Some(case.judges[place].outcomes()) } else { None };
            let is_moot = |agent| (rule == Rule::Role || rule.is_about_amounts()) && without_offer.contains(agent);
            for agent in case.setting.cluster.agents.indices().filter(|&agent| !is_moot(agent)) {
                match of_constraint.as_ref().map_or_else(|| case.outcome(rule, agent), |outcome| outcome(agent)) {
                    Outcome::Passes => {}
                    Outcome::Doubt => doubts.insert(agent),
                    Outcome::Fails => fails.insert(agent),
                }
            }
            if rule == Rule::Role {
                without_offer.add(&fails);
            }
            hits.push((rule, fails, doubts));
        }
        let is_beyond_quota = |agent| case.copies(agent) > 0 && case.affordable(case.batches(agent, 1)) == 0;
        let beyond_quota =
            AgentSet::matching(everyone, |agent| case.is_rationed() && is_beyond_quota(agent)).and(&mesos.open());
        let failing = hits.iter().fold(none.clone(), |all, (_, fails, _)| all.or(fails));
        // Of another scheduler only the size is known, and it is Mesos that has no room for that.
        let (refused, without_room) = if case.setting.source.is_some() { (failing, none) } else { (none, failing) };
        Self {
            withheld: mesos.with_verdict(Verdict::Withheld).or(&beyond_quota).or(&without_room),
            uncertain: hits.iter().fold(mesos.with_verdict(Verdict::Uncertain), |all, (.., doubts)| all.or(doubts)),
            disagreements: Vec::new(),
            starts: Starts::default(),
            case,
            hits,
            beyond_quota,
            refused,
        }
    }

    pub fn verdict(&self, agent: AgentId) -> Placing {
        match () {
            () if self.withheld.contains(agent) => Placing::Withheld,
            () if self.refused.contains(agent) => Placing::Refused,
            () if self.uncertain.contains(agent) => Placing::Uncertain,
            () => Placing::Placeable,
        }
    }

    pub fn count(&self, verdict: Placing) -> usize {
        self.case.setting.cluster.agents.indices().filter(|&agent| self.verdict(agent) == verdict).count()
    }

    fn half_of(&self, rule: Rule) -> Half {
        match (self.case.setting.source, rule) {
            (Some(_), _) => Half::Marathon,
            (None, Rule::Unknown) => Half::Scheduler,
            (None, _) => Half::Mesos,
        }
    }

    /// Every one that stops the agent or may, Mesos's first, each with the name of its gate or rule.
    pub fn reasons(&self, agent: AgentId) -> Vec<(Half, &'static str, Text)> {
        let (case, is_out) = (&self.case, self.verdict(agent) > Placing::Uncertain);
        let gates =
            case.setting.mesos.reasons(&[agent]).into_iter().filter(|reason| reason.gate.name != on_offer::GATE.name);
        let mut reasons: Vec<_> = gates.map(|reason| (Half::Mesos, reason.gate.name, reason.message)).collect();
        reasons.extend(
            self.beyond_quota
                .contains(agent)
                .then(|| (Half::Mesos, "quota", text!["has room, but ", self.say_quota()])),
        );
        let hits =
            self.hits.iter().filter(|(_, fails, doubts)| fails.contains(agent) || (doubts.contains(agent) && !is_out));
        reasons.extend(hits.map(|&(rule, ..)| (self.half_of(rule), rule.name(), case.reason(rule, agent))));
        let doubt = self.disagreement(agent).filter(|one| one.casts_doubt);
        reasons.extend(doubt.map(|one| (Half::Marathon, "declined", one.message.clone())));
        reasons
    }

    pub(super) fn say_quota(&self) -> Text {
        let (cluster, mesos) = (self.case.setting.cluster, &self.case.setting.mesos);
        text![
            "quota leaves role ",
            mesos.request().role.text(),
            " only ",
            cluster.say_each(self.case.tight_quota()),
            " unreserved"
        ]
    }

    fn disagreement(&self, agent: AgentId) -> Option<&Disagreement> {
        let place = self.disagreements.binary_search_by_key(&agent, |&(agent, _)| agent).ok()?;
        Some(&self.disagreements[place].1)
    }

    /// What Marathon itself said of the agent lately, if that is not what we say.
    pub fn second_opinion(&self, agent: AgentId) -> Option<&Text> {
        Some(&self.disagreement(agent)?.message)
    }

    /// What is dropped at all stages and what is left after the last add up to the cluster.
    pub fn funnel(&self) -> Vec<Hurdle> {
        let mesos = &self.case.setting.mesos;
        let steps = Step::ALL.into_iter().map(|step| {
            let failing = mesos.failing(step);
            (Test::Step(step), if step == Step::Quota { failing.or(&self.beyond_quota) } else { failing })
        });
        let rules = self.hits.iter().map(|(rule, fails, _)| (Test::Rule(*rule), fails.clone()));
        let mut left = mesos.case.all_if(true);
        let hurdles = steps.chain(rules).filter_map(|(test, failing)| {
            let dropped = left.clone().and(&failing);
            left = std::mem::take(&mut left).without(&failing);
            let is_usual = matches!(
                test,
                Test::Step(Step::Active | Step::Free)
                    | Test::Rule(Rule::Role | Rule::Constraint(_) | Rule::Scalar(_) | Rule::Ports)
            );
            (is_usual || !dropped.is_empty()).then(|| self.hurdle(test, dropped, left.count()))
        });
        hurdles.collect()
    }

    fn hurdle(&self, test: Test, dropped: AgentSet, left: usize) -> Hurdle {
        let (case, cluster) = (&self.case, self.case.setting.cluster);
        let (id, half, title, detail) = match test {
            Test::Step(step) => (format!("mesos_{}", step.id()), Half::Mesos, step.title().to_owned(), String::new()),
            Test::Rule(rule) => {
                let (title, detail) = match rule {
                    Rule::Role => ("Role", case.say_accepted_roles().plain(cluster)),
                    Rule::Constraint(place) => {
                        (&*case.spec.constraints[place].field, case.spec.constraints[place].parts()[1..].join(" "))
                    }
                    Rule::Reservation => ("Its volumes", String::new()),
                    Rule::Maintenance => ("Maintenance", String::new()),
                    Rule::Region => ("Local region", String::new()),
                    Rule::Scalar(name) => (cluster.title_of(name), crate::words::figure(name, case.size.get(name))),
                    Rule::Volumes => ("Disks for volumes", String::new()),
                    Rule::Ports if case.spec.fixed_ports().next().is_none() => {
                        ("Ports", format!("any {}", case.spec.ports.len()))
                    }
                    Rule::Ports => {
                        ("Ports", case.spec.fixed_ports().map(|port| port.to_string()).collect::<Vec<_>>().join(", "))
                    }
                    Rule::GpuAgent => ("Kept for GPUs", String::new()),
                    Rule::Unknown => ("Its own rules", String::new()),
                };
                let id = if let Rule::Constraint(place) = rule {
                    case.spec.constraints[place].to_string()
                } else {
                    rule.name().to_owned()
                };
                (id, self.half_of(rule), title.to_owned(), detail)
            }
        };
        Hurdle { id, half, title, detail, dropped, left, test }
    }
}
