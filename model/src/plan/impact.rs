//! What a plan does to each service.

use super::guarantee::assure;
use super::packing::{Fate, Hindrance, Packing};
use super::work::{ClassId, ServiceId, UnitId, Work};
use crate::cluster::{FrameworkId, PORTS};
use crate::order::Ordered;
use crate::words::{Span, Text, agree, count, plural, text};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Serialize, Deserialize)]
pub struct Impact {
    pub name: String,
    pub framework: FrameworkId,
    pub is_job: bool,
    /// Its instances before the plan.
    pub running: usize,
    /// Those of them that stop.
    pub down: usize,
    /// Those that do not start again. `None` if Mesos has room for them, but their scheduler's rules are unknown.
    pub stuck: Option<usize>,
    /// The instances that wait now, and would start.
    pub starts: usize,
    /// Whether it ends up short is the same in every order of offers.
    pub is_certain: bool,
    /// What holds the stuck instances, or would hold one that stopped, as a clause.
    pub cause: Option<Text>,
}

/// What became of the units of closed hosts, in one order of offers.
pub(super) type Moves = Vec<(UnitId, Fate)>;

/// How much work may still go into proofs. Without one, a service is not called certain.
pub(super) struct Budget(pub usize);

impl Impact {
    pub(super) fn untouched(work: &Work, service: ServiceId) -> Self {
        let one = &work.services[service];
        Self {
            name: one.key.name(),
            framework: one.key.owner,
            is_job: one.key.is_job(),
            running: one.running,
            down: 0,
            stuck: Some(0),
            starts: 0,
            is_certain: true,
            cause: None,
        }
    }

    pub fn who(&self) -> Text {
        Span::Service(self.name.clone()).into()
    }

    pub fn is_short(&self) -> bool {
        self.stuck > Some(0)
    }

    /// It has several instances, and all of them stop at once.
    pub fn is_wiped_out(&self) -> bool {
        self.running > 1 && self.down == self.running
    }

    /// There is room for it, but an unlucky order of offers might leave it short.
    pub fn is_at_risk(&self) -> bool {
        self.stuck == Some(0) && !self.is_certain
    }

    /// "all 3 instances of login", or "2 of the 5 instances of api".
    pub fn say_down(&self) -> Text {
        let number = match (self.down, self.running) {
            (1, 1) => return text!["the one instance of ", self.who()],
            (2, 2) => "both".to_owned(),
            (down, running) if down == running => format!("all {}", count(down)),
            (down, running) => format!("{} of the {}", count(down), count(running)),
        };
        text![number, " instances of ", self.who()]
    }

    /// As a sentence.
    pub fn outlook(&self) -> Text {
        let cause = self.cause.clone().unwrap_or_default();
        let it = agree(self.down, "it", "them");
        match self.stuck {
            _ if self.starts > 0 => text![
                plural(self.starts, "waiting instance"),
                if self.is_certain { " would start." } else { " may start, depending on the order of offers." }
            ],
            Some(0) if self.cause.is_some() => text!["An instance that stops could not start again: ", cause, "."],
            None => text!["Mesos has room for ", it, ", but the rules of its scheduler are not all known."],
            Some(0) if self.is_certain => {
                text![agree(self.down, "It starts", "They start"), " again elsewhere, in any order of offers."]
            }
            Some(0) => text!["There is room for ", it, " elsewhere, but other work may take it first."],
            Some(stuck) if self.is_certain => text![count(stuck), " cannot start again: ", cause, "."],
            Some(stuck) => text![count(stuck), " may not start again, depending on the order of offers: ", cause, "."],
        }
    }

    fn rank(&self) -> impl Ord + use<> {
        let is_left_down = self.is_short() && self.stuck >= Some(self.running);
        let share = 1000 * self.down / self.running.max(1);
        Reverse((
            is_left_down,
            self.is_short(),
            self.is_wiped_out(),
            self.cause.is_some(),
            self.is_at_risk(),
            share,
            self.down,
        ))
    }
}

pub(super) fn worst_first(impacts: impl Iterator<Item = Impact>) -> Vec<Impact> {
    impacts.ordered_by_key(Impact::rank).collect()
}

/// `packing` has its hosts closed, and nothing placed.
pub(super) fn impacts(packing: &mut Packing, moves: &Moves, budget: &mut Budget) -> Vec<(ServiceId, Impact)> {
    let work = packing.work;
    let is_known = |service: ServiceId| work.services[service].spec.is_some();
    let wants_proof = budget.0 > 0 && moves.iter().any(|&(unit, _)| is_known(work.units[unit].service));
    let assurance = wants_proof.then(|| assure(packing, is_known));
    budget.0 = budget.0.saturating_sub(assurance.as_ref().map_or(0, |one| one.cost));
    let by_service = moves.iter().copied().ordered_by_key(|&(unit, _)| unit).collect_vec();
    let of_service = |moves: &[(UnitId, Fate)]| {
        let units = || moves.iter().map(|&(unit, fate)| (&work.units[unit], fate));
        let service = work.units[moves[0].0].service;
        let stopped = Impact { down: units().map(|(unit, _)| unit.running).sum(), ..Impact::untouched(work, service) };
        let failed = || {
            units().filter_map(|(unit, fate)| Some((unit, fate.err().filter(|&why| why != Hindrance::UnknownRole)?)))
        };
        let impact = match failed().next() {
            Some((unit, why)) => Impact {
                stuck: Some(failed().map(|(unit, _)| unit.instances.max(1)).sum()),
                is_certain: is_short_alone(packing, service, moves),
                cause: Some(say_hindrance(work, service, unit.class, why)),
                ..stopped
            },
            None if units().all(|(unit, _)| work.knows_rules(unit)) => Impact {
                is_certain: assurance.as_ref().is_some_and(|one| one.doubtful.binary_search(&service).is_err()),
                ..stopped
            },
            None => Impact { stuck: None, is_certain: false, ..stopped },
        };
        (service, impact)
    };
    by_service.chunk_by(|a, b| work.units[a.0].service == work.units[b.0].service).map(of_service).collect()
}

/// Whether it stays short even if no other work competes, and whichever of its instances comes first.
fn is_short_alone(packing: &mut Packing, service: ServiceId, moves: &[(UnitId, Fate)]) -> bool {
    let starting =
        packing.try_out(|packing| moves.iter().take_while(|&&(unit, _)| packing.restart(unit).is_ok()).count());
    starting == 0 || (starting < moves.len() && packing.counters(service).ignores_order())
}

/// As a clause.
pub(super) fn say_hindrance(work: &Work, service: ServiceId, class: Option<ClassId>, why: Hindrance) -> Text {
    let (cluster, one) = (work.cluster, &work.services[service]);
    let constraints = |compare: bool| {
        let all = one.spec.iter().flat_map(|spec| &spec.constraints);
        all.filter(move |one| (one.operator.compares() && !one.value.is_empty()) == compare).map(Text::code)
    };
    let ports = || one.spec.iter().flat_map(|spec| spec.fixed_ports()).map(|port| Text::from(format!("port {port}")));
    let passing = Text::list(constraints(true));
    let those = if passing.is_empty() { Text::default() } else { text![" that passes ", passing.clone()] };
    let Some(class) = class else { return "its role is unknown".into() };
    match why {
        Hindrance::Volume => "it is tied to a volume on its host".into(),
        Hindrance::UnknownRole => "its role is unknown".into(),
        Hindrance::NoHost if ports().next().is_some() => {
            text!["no other host that suits it has ", Text::list(ports()), " free"]
        }
        Hindrance::NoHost if !passing.is_empty() => text!["no other host passes ", passing],
        Hindrance::NoHost => text!["no other host can be offered to ", one.key.owner, " for it"],
        Hindrance::NoRoom => {
            text![
                "no other host",
                those,
                " has ",
                cluster.say_all(&work.class_of(class).size.only(|name| name != PORTS)),
                " free for it"
            ]
        }
        Hindrance::Quota => text!["quota leaves role ", work.ground(class).access.request.role.text(), " too little"],
        Hindrance::Spread => {
            text!["no host with room", those, " can take another under ", Text::list(constraints(false).chain(ports()))]
        }
    }
}
