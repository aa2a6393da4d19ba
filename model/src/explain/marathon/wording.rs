//! A diagnosis in a sentence or two.

use super::diagnosis::{Diagnosis, Hurdle, Placing, Test};
use super::rules::Rule;
use crate::cluster::{Operator, Selector};
use crate::constraints::Starts;
use crate::gates::Step;
use crate::words::near_misses;
use crate::words::{Text, agree, count, plural, text};

impl Diagnosis<'_> {
    /// Some of the missing instances surely will not start, or may not.
    pub fn is_stuck(&self) -> bool {
        self.starts.least < self.case.setting.missing() as u64
    }

    /// Why the missing instances do not all start, as a clause.
    pub fn cause(&self) -> Text {
        let (hurdles, Starts { least, most, .. }) = (self.funnel(), self.starts);
        match hurdles.iter().position(|hurdle| hurdle.left == 0 && !hurdle.dropped.is_empty()) {
            Some(last) => self.dead_end(&hurdles[..last], &hurdles[last]),
            None if self.case.setting.cluster.agents.is_empty() => "no agent is registered".into(),
            None if self.count(Placing::Uncertain) > 0 => {
                text!["it is uncertain whether ", plural(self.count(Placing::Uncertain), "agent"), " would take one"]
            }
            None if least < most => text![
                "between ",
                count(least),
                " and ",
                count(most),
                " more can start, depending on the order of the offers"
            ],
            None => self.say_limit(least),
        }
    }

    /// Why no more than so many start, though some agents would take one.
    fn say_limit(&self, starting: u64) -> Text {
        let room = self.case.places().iter().fold(0u64, |sum, &(_, copies)| sum.saturating_add(copies));
        let counting = self.case.judges.iter().filter(|judge| judge.counts_instances());
        let limits =
            counting.map(|judge| Text::code(&judge.constraint)).chain(self.case.is_rationed().then(|| "quota".into()));
        match Text::list(limits) {
            limits if room > starting && !limits.is_empty() => {
                text!["only ", count(starting), " more can start under ", limits]
            }
            _ => text!["the agents that suit it have room for only ", count(starting), " more"],
        }
    }

    /// `last` drops all the agents that are left.
    fn dead_end(&self, earlier: &[Hurdle], last: &Hurdle) -> Text {
        let (case, cluster, came) = (&self.case, self.case.setting.cluster, last.dropped.count());
        let is_narrowing =
            |hurdle: &&Hurdle| matches!(hurdle.test, Test::Rule(Rule::Constraint(_))) && !hurdle.dropped.is_empty();
        let narrowing = Text::list(earlier.iter().filter(is_narrowing).map(|hurdle| Text::code(&hurdle.id)));
        let after = |clause: Text| match narrowing.is_empty() {
            true => clause,
            false => text![
                "only ",
                plural(came, "agent"),
                agree(came, " passes ", " pass "),
                narrowing.clone(),
                ", and ",
                clause
            ],
        };
        let rule = match last.test {
            Test::Step(Step::Quota) if self.beyond_quota.overlaps(&last.dropped) => return self.say_quota(),
            Test::Step(Step::Framework) => return text![case.setting.framework, " is not connected to the master"],
            Test::Step(step) => {
                return text!["Mesos offers it no agent, and the last drop out at “", step.title(), "”"];
            }
            Test::Rule(rule) => rule,
        };
        match rule {
            Rule::Role => text!["no agent has anything free in the roles that it accepts, ", case.say_accepted_roles()],
            Rule::Constraint(place) => {
                let (judge, selector) = (&case.judges[place], case.spec.constraints[place].selector());
                let has_value = last.dropped.iter().all(|agent| judge.value(agent).is_some());
                let noun = if selector == Selector::Hostname { "host" } else { selector.noun() };
                after(match judge.constraint.operator {
                    Operator::Unique if has_value => text!["each ", noun, " already runs one"],
                    Operator::MaxPer if has_value => text!["each ", noun, " already runs ", &*judge.constraint.value],
                    Operator::GroupBy if has_value => {
                        text![Text::code(&last.id), " allows no more in any ", noun, " that is left"]
                    }
                    _ if cluster.agents.indices().all(|agent| judge.value(agent).is_none()) => {
                        let near = near_misses(&judge.constraint.field, cluster.attribute_names().into_iter());
                        let hint = near.first().map(|name| text![", which may be a slip for ", Text::code(name)]);
                        text![
                            "no agent has the attribute ",
                            Text::code(&judge.constraint.field),
                            hint.unwrap_or_default()
                        ]
                    }
                    _ => {
                        text![if narrowing.is_empty() { "no agent" } else { "none" }, " passes ", Text::code(&last.id)]
                    }
                })
            }
            Rule::Reservation => "it waits for the agents that hold its volumes".into(),
            Rule::Maintenance => after("all that are left are under maintenance".into()),
            Rule::Region => after("all that are left are in another region".into()),
            Rule::Scalar(name) => {
                let most = last.dropped.iter().map(|agent| case.free(agent, name)).max().unwrap_or(0);
                let asked = cluster.say(name, case.size.get(name));
                after(text![
                    "an instance needs ",
                    asked,
                    ", but the most that is free on one agent is ",
                    crate::words::figure(name, most)
                ])
            }
            Rule::Volumes => after("no agent has a disk for its volumes".into()),
            Rule::Ports => after(text!["no agent with room has the ports that it needs (", &*last.detail, ")"]),
            Rule::GpuAgent => {
                after("only agents with GPUs have room, and Marathon keeps those for apps that use them".into())
            }
            Rule::Unknown => "the scheduler's own rules are unknown".into(),
        }
    }

    /// Where one more instance could start, as a sentence.
    pub fn outlook(&self) -> Text {
        let (sure, unsure) = (self.count(Placing::Placeable), self.count(Placing::Uncertain));
        let all = plural(self.case.setting.cluster.agents.len(), "agent");
        let offered = self.case.setting.cluster.agents.len() - self.count(Placing::Withheld);
        let doubt = if unsure > 0 {
            format!(", and {} more {} uncertain", count(unsure), agree(unsure, "is", "are"))
        } else {
            String::new()
        };
        match (self.case.setting.source, sure + unsure) {
            (None, _) => text![
                "Mesos has room for one more on ",
                count(offered),
                " of the ",
                all,
                ". The scheduler's own rules are unknown."
            ],
            (Some(_), 0) if offered == 0 => text!["Mesos withholds all ", all, "."],
            (Some(_), 0) => text![
                "Mesos offers ",
                count(offered),
                " of the ",
                all,
                ", but Marathon would place one more instance on none of them."
            ],
            (Some(_), _) => text!["One more instance could start on ", count(sure), " of the ", all, doubt, "."],
        }
    }

    /// A sentence, if Marathon has lately declined any agent for a reason that we do not see.
    pub fn dissent(&self) -> Option<Text> {
        let agents = self.disagreements.iter().map(|&(agent, _)| agent);
        (!self.disagreements.is_empty())
            .then(|| text!["Marathon's own last answer disagrees with these verdicts for ", Text::list(agents), "."])
    }
}
