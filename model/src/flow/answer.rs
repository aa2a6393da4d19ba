//! The one answer to "why does it get no offers?", from the gates and the flow together.

use super::history::Figures;
use super::ports::offers_with_the_ports;
use super::report::Flow;
use super::standing::Standing;
use crate::cluster::*;
use crate::explain::{cause, headline, useless, withholding};
use crate::gates::{Explanation, Verdict};
use crate::words::{Members, Span, Text, agree, count, duration, plural, text};
use itertools::Itertools;

pub struct Answer {
    /// With no full stop.
    pub title: Text,
    /// What the flow shows. It may be empty, and so may the remedy.
    pub detail: Text,
    pub remedy: Text,
    /// What the gates have to add.
    pub gates: Text,
}

impl Answer {
    /// All that follows the title.
    pub fn below(&self) -> Text {
        Text::sentences([&self.detail, &self.remedy, &self.gates].map(Text::clone))
    }
}

/// One framework role, with what its answer is made of.
struct Subject<'a> {
    cluster: &'a Cluster,
    explanation: &'a Explanation,
    framework: FrameworkId,
    role: RoleId,
    figures: Figures,
    open: usize,
}

const REVIVE: &str = "If it has work, its scheduler must revive.";

/// `explanation` is of a framework role as it is, against every agent.
pub fn answer(flow: &Flow, explanation: &Explanation, now: Option<Timestamp>) -> Answer {
    let (cluster, request) = (&*explanation.case.cluster, explanation.request());
    let by_gates = Answer { title: headline(explanation), detail: text![], remedy: text![], gates: cause(explanation) };
    let Some((framework, role)) = request.framework.zip(request.role.id) else { return by_gates };
    let open = explanation.open().count() - explanation.with_verdict(Verdict::Uncertain).count();
    let subject = Subject { cluster, explanation, framework, role, figures: flow.figures(framework, now), open };
    let said = |title, detail, remedy| Answer { title, detail, remedy, gates: by_gates.gates.clone() };
    match flow.standing(framework, role) {
        Standing::Untold if open > 0 => Answer { detail: subject.filters_in_force(), ..by_gates },
        Standing::Untold => by_gates,
        Standing::Served => Answer { detail: subject.served(), ..by_gates },
        Standing::Refusing => said(
            text![framework, " got ", subject.refusals(), " and declined them all"],
            subject.whose_refusal(),
            subject.filters_unless_watched(),
        ),
        Standing::Limited | Standing::Full => subject.of_no_use().unwrap_or(by_gates),
        Standing::Portless => subject.portless(),
        Standing::TimedOut => {
            let harm =
                flow.hold_of(framework).filter(|hold| !hold.others_without.is_empty()).map(|hold| hold.say_harm());
            let Answer { title, detail, remedy, .. } = subject.timed_out();
            said(title, Text::sentences([detail].into_iter().chain(harm)), remedy)
        }
        Standing::Holding => {
            let Some(hold) = flow.hold_of(framework) else { return by_gates };
            said(flow.say_hold(cluster, hold, now), hold.say_harm(), hold.remedy(cluster))
        }
        Standing::Blocked { holders, agents } => {
            let holds = holders.iter().filter_map(|&holder| flow.hold_of(holder)).take(3);
            let (who, keep) = (Text::list(holders.clone()), agree(holders.len(), " keeps ", " keep "));
            said(
                text![framework, " goes without, as ", who, keep, subject.some_agents(*agents), " from it"],
                Text::join(holds.map(|hold| text![flow.say_hold(cluster, hold, now), "."]), " "),
                holders
                    .first()
                    .and_then(|&holder| flow.hold_of(holder))
                    .map(|hold| hold.remedy(cluster))
                    .unwrap_or_default(),
            )
        }
        &Standing::Declined { is_sure } => {
            let (title, detail) = subject.declined(is_sure, flow.has_lasted);
            said(title, detail, REVIVE.into())
        }
        Standing::Starved { ahead, number_ahead, may_have_declined } => said(
            subject.starved(ahead, *number_ahead),
            text![
                subject.those_ahead(ahead, *number_ahead),
                if *may_have_declined { text![" ", subject.shared_blame()] } else { text![] }
            ],
            text![
                "Have the others decline for longer, with a higher ",
                Text::code("refuse_seconds"),
                ", or suppress offers while they are idle. Or give ",
                if subject.shares_its_role() { "it a role of its own, with" } else { "its role" },
                " a higher weight."
            ],
        ),
        Standing::Waiting => said(
            text![subject.no_offer(), ", and nothing that we can see is in its way"],
            subject.filters_in_force(),
            text!["A revive from its scheduler clears any filter. The master's log may say more."],
        ),
    }
}

/// "Role web has 12 decline filters in force", if that is known.
fn say_filters(cluster: &Cluster, role: RoleId) -> Option<Text> {
    let filters = cluster.roles[role].filters?;
    Some(text!["Role ", role, " has ", plural(filters, "decline filter"), " in force"])
}

impl Subject<'_> {
    /// "all 12 agents", "9 of its 12 agents".
    fn some_agents(&self, number: usize) -> String {
        let is_everyone = self.open == self.cluster.agents.len();
        match (number, self.open) {
            (1, 1) => format!("{} only agent", if is_everyone { "the" } else { "its" }),
            _ if number == self.open && is_everyone => format!("all {}", plural(number, "agent")),
            _ if number == self.open => format!("all {} that it can be offered", plural(number, "agent")),
            _ => format!("{} of its {}", count(number), plural(self.open, "agent")),
        }
    }

    fn no_offer(&self) -> Text {
        let age = self.figures.since_last_offer.map(|age| format!(" for {age}"));
        text![self.framework, " has had no offer", age.unwrap_or_default()]
    }

    /// Those in the last minutes if it has had any, or else since it registered.
    fn counts(&self) -> (OfferCounts, String) {
        match self.figures.recent.filter(|(counts, _)| counts.sent > 0) {
            Some((counts, span)) => (counts, format!("in {}", duration(span))),
            None => {
                let totals = self.cluster.frameworks[self.framework].offer_counts;
                (totals.unwrap_or_default(), "since it registered".to_owned())
            }
        }
    }

    fn refusals(&self) -> String {
        let (counts, when) = self.counts();
        format!("{} {when}", plural(counts.declined, "offer"))
    }

    fn served(&self) -> Text {
        let (counts, when) = self.counts();
        let got = format!("It got {} {when}, and accepted {}.", plural(counts.sent, "offer"), count(counts.accepted));
        let filters = self.filters_unless_watched();
        text![got, if filters.is_empty() { "" } else { " " }, filters]
    }

    /// Totals do not show whether it has since declined for long.
    fn filters_unless_watched(&self) -> Text {
        let has_recent_offers = self.figures.recent.is_some_and(|(counts, _)| counts.sent > 0);
        if has_recent_offers { text![] } else { self.filters_in_force() }
    }

    fn filters_in_force(&self) -> Text {
        let filters = say_filters(self.cluster, self.role).filter(|_| self.cluster.roles[self.role].filters > Some(0));
        let whose = if self.shares_its_role() { ", which Mesos does not count for each framework" } else { "" };
        filters.map(|filters| text![filters, whose, "."]).unwrap_or_default()
    }

    fn shares_its_role(&self) -> bool {
        let mut members = self.cluster.subscriptions().filter(|(_, one)| one.role == self.role).map(|(id, _)| id);
        self.cluster.coverage.partial_view
            || members.any(|id| id != self.framework && self.cluster.frameworks[id].state.is_connected())
    }

    fn shared_blame(&self) -> Text {
        match say_filters(self.cluster, self.role) {
            Some(filters) => text![filters, ". Mesos counts them for the whole role, so some may be its own."],
            None => "Its role's decline filters are unknown, so it may also have declined.".into(),
        }
    }

    /// If not, some of its filters were left by an `ACCEPT`.
    fn has_declined_each(&self) -> bool {
        let totals = self.cluster.frameworks[self.framework].offer_counts;
        totals.is_none_or(|totals| totals.accepted == 0 || totals.declined >= self.open as u64)
    }

    /// Offers that quota cuts may be too small for the task that waits.
    fn whose_refusal(&self) -> Text {
        let (room, largest) = (self.explanation.case.room(), &self.explanation.case.cluster.inventory().largest);
        let caps =
            ESSENTIALS.into_iter().map(|name| (name, room.cap(name))).filter(|&(name, cap)| cap < largest.get(name));
        match caps.collect_vec() {
            none if none.is_empty() => "If it has work waiting, the cause is in its scheduler.".into(),
            caps => text![
                "Quota leaves an offer at most ",
                self.cluster.say_each(caps.into_iter()),
                " unreserved. If it has work waiting that needs more, that is the cause. Otherwise its scheduler can say why."
            ],
        }
    }

    fn of_no_use(&self) -> Option<Answer> {
        let useless = useless(self.explanation)?;
        Some(Answer {
            title: text![self.framework, " gets ", useless.outcome(), ", as ", useless.blame(self.explanation)],
            detail: useless.detail(self.explanation),
            remedy: useless.remedy().into(),
            gates: withholding(self.explanation),
        })
    }

    fn portless(&self) -> Answer {
        let holders = offers_with_the_ports(&self.explanation.case.cluster).map(|(id, _)| id);
        let holders = holders.filter(|&id| id != self.framework).dedup().collect_vec();
        let now = (!holders.is_empty()).then(|| text![" The ports are on offer to ", Text::list(holders), " now."]);
        Answer {
            title: text![
                "Most offers to ",
                self.framework,
                " have no ports, as offers to the roles with quota hold them all"
            ],
            detail: text![
                "It declined ",
                self.refusals(),
                ", and that is the cause if its tasks need a port. Quota cuts the CPU and memory of an offer, but not its ports.",
                now.unwrap_or_default()
            ],
            remedy: text![
                "Have the schedulers in those roles answer sooner, or suppress offers while they are idle. Or reserve ports for role ",
                self.role,
                "."
            ],
            gates: withholding(self.explanation),
        }
    }

    fn timed_out(&self) -> Answer {
        let (flag, (counts, when)) = (Text::code("--offer_timeout"), self.counts());
        let timeout = duration(self.cluster.policy.offer_timeout_ms.unwrap_or(0));
        Answer {
            title: text![
                "The master takes back the offers of ",
                self.framework,
                " after its ",
                flag.clone(),
                " of ",
                timeout,
                ", before the scheduler answers"
            ],
            detail: text![
                "It took back ",
                count(counts.rescinded),
                " of ",
                plural(counts.sent.max(counts.rescinded), "offer"),
                " ",
                when,
                ". A launch on such an offer fails."
            ],
            remedy: text!["Raise ", flag, " on the master, or have the scheduler answer sooner."],
            gates: text![],
        }
    }

    fn declined(&self, is_sure: bool, has_lasted: bool) -> (Text, Text) {
        let (agents, filters) = (self.some_agents(self.open), say_filters(self.cluster, self.role).unwrap_or_default());
        if !is_sure {
            let detail = text![
                filters,
                ", on ",
                plural(self.open, "agent"),
                ", which is the likely cause. How long they last is not known."
            ];
            let how = if self.has_declined_each() { "having declined " } else { "as its launches left filters on " };
            return (text![self.framework, " probably gets no offers now, ", how, agents], detail);
        }
        let title = if has_lasted { self.no_offer() } else { text![self.framework, " gets no offers"] };
        if self.shares_its_role() {
            let detail = text![
                "Others leave its agents idle, so it has most likely declined them. ",
                filters,
                ". Mesos counts them for the whole role, so they cannot be traced to one framework."
            ];
            return (title, detail);
        }
        let how = if self.has_declined_each() { "It declined " } else { "It turned down what its launches left of " };
        (title, text![how, agents, ", and Mesos is honouring that."])
    }

    fn starved(&self, ahead: &[FrameworkId], number: usize) -> Text {
        let roles = ahead.iter().flat_map(|&id| &self.cluster.frameworks[id].subscriptions).map(|one| one.role);
        let has_guarantee =
            roles.filter(|&role| role != self.role).any(|role| !self.cluster.roles[role].quota.guarantee.is_empty());
        let why = if has_guarantee { " with a lower share or a guarantee" } else { " with a lower share" };
        let others = match ahead {
            &[only] => text![only, " comes first", why],
            _ if number > ahead.len() => text![plural(number, "framework"), why, " come first"],
            _ => {
                let all = Span::Count(plural(number, "framework"), Members::Frameworks(ahead.to_vec()));
                text![all, why, " come first"]
            }
        };
        let rules = if self.explanation.withheld.is_empty() {
            text!["No rule is against ", self.framework]
        } else {
            headline(self.explanation)
        };
        let age = self.figures.since_last_offer.map(|age| format!(" for {age}"));
        text![rules, ", but ", others, ", and it has had no turn", age.unwrap_or_default()]
    }

    fn those_ahead(&self, ahead: &[FrameworkId], number: usize) -> Text {
        let named = if number > ahead.len() {
            let first = ahead.iter().take(3).map(|&id| Text::from(id)).collect_vec();
            text![Text::join(first, ", "), " and ", count(number - 3), " more"]
        } else {
            Text::list(ahead.iter().copied())
        };
        text!["Its agents go to ", named, "."]
    }
}
