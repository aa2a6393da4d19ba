//! Each agent by the first rule that withholds it from one framework role.

use super::funnel::funnel;
use super::useless::useless;
use crate::cluster::{AgentId, AgentSet};
use crate::gates::{Explanation, Step, Verdict};

/// Working out an offer for each of more agents than this would hold a page up.
const MOST_OFFERS_WEIGHED: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Offerable,
    /// Offerable, but no task could start on the offer.
    TooLittle,
    OnOffer,
    Uncertain,
    Withheld(Step),
}

impl Fate {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Offerable | Self::TooLittle => Verdict::Offerable,
            Self::OnOffer => Verdict::OnOffer,
            Self::Uncertain => Verdict::Uncertain,
            Self::Withheld(_) => Verdict::Withheld,
        }
    }
}

pub struct Fates {
    /// None is empty, and together they hold each agent once.
    pub sets: Vec<(Fate, AgentSet)>,
    /// Those that a later step would withhold too.
    pub by_several: AgentSet,
}

impl Fates {
    pub fn new(explanation: &Explanation) -> Self {
        let offerable = explanation.with_verdict(Verdict::Offerable);
        let too_little = too_little(explanation).and(&offerable);
        let mut sets = vec![
            (Fate::Offerable, offerable.without(&too_little)),
            (Fate::TooLittle, too_little),
            (Fate::OnOffer, explanation.with_verdict(Verdict::OnOffer)),
            (Fate::Uncertain, explanation.with_verdict(Verdict::Uncertain)),
        ];
        let mut by_several = explanation.case.none();
        for stage in funnel(explanation) {
            by_several.add(&explanation.failing(stage.step).without(&stage.dropped));
            sets.push((Fate::Withheld(stage.step), stage.dropped));
        }
        sets.retain(|(_, agents)| !agents.is_empty());
        Self { sets, by_several }
    }

    pub fn of(&self, agent: AgentId) -> Fate {
        self.sets.iter().find(|(_, agents)| agents.contains(agent)).map_or(Fate::Uncertain, |(fate, _)| *fate)
    }
}

/// The open agents on whose offers no task could start. Among thousands, they are told only if that goes for all.
pub fn too_little(explanation: &Explanation) -> AgentSet {
    let (open, mut flawed) = (explanation.open(), explanation.case.none());
    if open.count() > MOST_OFFERS_WEIGHED {
        let is_total = useless(explanation).is_some_and(|useless| useless.is_certain() && useless.is_total());
        return if is_total { open } else { flawed };
    }
    open.iter().filter(|&agent| explanation.flaw(agent).is_some()).for_each(|agent| flawed.insert(agent));
    flawed
}
