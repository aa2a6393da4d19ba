use super::rules::{GATES, on_offer};
use super::{Analysis, Case, Effect, Gate, Request, Step, Wording};
use crate::cluster::{AgentId, AgentSet, CPUS, MEM, Quantities};
use crate::words::{Text, text};
use itertools::Itertools;
use std::ops::Range;
use std::sync::OnceLock;

/// Whether the framework would get the agent once its decline filters had lapsed and all ahead of it had declined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Offerable,
    /// Uncertain, only because other frameworks' outstanding offers stand in the way.
    OnOffer,
    Uncertain,
    Withheld,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Offerable, Self::OnOffer, Self::Uncertain, Self::Withheld];

    /// Its name in a URL, which never changes.
    pub fn id(self) -> &'static str {
        if self == Self::OnOffer { "on_offer" } else { self.name() }
    }

    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Offerable => "offerable",
            Self::OnOffer | Self::Uncertain => "uncertain",
            Self::Withheld => "withheld",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Offerable => "Offerable",
            Self::OnOffer => "On offer",
            Self::Uncertain => "Uncertain",
            Self::Withheld => "Withheld",
        }
    }
}

pub struct Reason {
    pub gate: &'static Gate,
    pub message: Text,
}

/// Every gate's answer for one request.
pub struct Explanation {
    pub(crate) case: Case,
    /// The gates that stop any agent. A doubt lists only agents that nothing withholds.
    pub(crate) hits: Vec<Hit>,
    pub(crate) withheld: AgentSet,
    uncertain: AgentSet,
}

pub(crate) struct Hit {
    pub gate: &'static Gate,
    pub agents: AgentSet,
    blanket: OnceLock<Text>,
}

impl Explanation {
    pub fn new(analysis: &Analysis, request: Request) -> Self {
        Self::within(analysis, request, analysis.everyone())
    }

    /// Judges one agent only, at a cost that does not grow with the cluster.
    pub fn for_agent(analysis: &Analysis, request: Request, agent: AgentId) -> Self {
        Self::within(analysis, request, agent.index()..agent.index() + 1)
    }

    fn within(analysis: &Analysis, request: Request, scope: Range<usize>) -> Self {
        let case = Case::new(analysis, request, scope);
        let hit = |&gate: &&'static Gate| Hit { gate, agents: (gate.agents)(&case), blanket: OnceLock::new() };
        let mut hits = GATES.iter().map(hit).filter(|hit| !hit.agents.is_empty()).collect_vec();
        let union = |hits: &[Hit], wanted: &dyn Fn(&Gate) -> bool| {
            hits.iter().filter(|hit| wanted(hit.gate)).fold(case.none(), |all, hit| all.or(&hit.agents))
        };
        let withheld = union(&hits, &|gate| gate.effect != Effect::Doubts);
        for hit in hits.iter_mut().filter(|hit| hit.gate.effect == Effect::Doubts) {
            hit.agents = std::mem::take(&mut hit.agents).without(&withheld);
        }
        hits.retain(|hit| !hit.agents.is_empty());
        let uncertain = union(&hits, &|gate| gate.effect == Effect::Doubts && gate.name != on_offer::GATE.name);
        Self { case, hits, withheld, uncertain }
    }

    pub fn request(&self) -> &Request {
        &self.case.request
    }

    pub fn verdict(&self, agent: AgentId) -> Verdict {
        match () {
            () if self.withheld.contains(agent) => Verdict::Withheld,
            () if self.uncertain.contains(agent) => Verdict::Uncertain,
            () if self.hits.iter().any(|hit| hit.agents.contains(agent)) => Verdict::OnOffer,
            () => Verdict::Offerable,
        }
    }

    pub fn with_verdict(&self, verdict: Verdict) -> AgentSet {
        match verdict {
            Verdict::Offerable => self.stopped_by(|_| true).complement(),
            Verdict::OnOffer => self.stopped_by_gate(&on_offer::GATE).without(&self.uncertain),
            Verdict::Uncertain => self.uncertain.clone(),
            Verdict::Withheld => self.withheld.clone(),
        }
    }

    /// The agents that no gate is known to withhold.
    pub fn open(&self) -> AgentSet {
        self.withheld.clone().complement()
    }

    /// Those that would be open if the framework were connected and had revived the role.
    pub(crate) fn open_when_awake(&self) -> AgentSet {
        self.stopped_by(|gate| gate.effect != Effect::Doubts && gate.step != Step::Framework).complement()
    }

    /// Those that the framework could be offered under some load, as it and they are set up now.
    pub(crate) fn eligible(&self) -> AgentSet {
        self.stopped_by(|gate| gate.effect == Effect::Bars).complement()
    }

    pub fn failing(&self, step: Step) -> AgentSet {
        self.stopped_by(|gate| gate.step == step && gate.effect != Effect::Doubts)
    }

    pub(crate) fn stopped_by_gate(&self, gate: &Gate) -> AgentSet {
        self.stopped_by(|other| other.name == gate.name)
    }

    /// The agents that this gate withholds and no other does.
    pub(crate) fn withheld_only_by(&self, gate: &Gate) -> AgentSet {
        self.stopped_by_gate(gate)
            .without(&self.stopped_by(|other| other.effect != Effect::Doubts && other.name != gate.name))
    }

    pub(crate) fn stopped_by(&self, wanted: impl Fn(&Gate) -> bool) -> AgentSet {
        self.hits.iter().filter(|hit| wanted(hit.gate)).fold(self.case.none(), |all, hit| all.or(&hit.agents))
    }

    /// Every gate that stops the agent, or all of these agents, which must fail alike.
    pub fn reasons(&self, agents: &[AgentId]) -> Vec<Reason> {
        let hits = self.hits.iter().filter(|hit| agents.first().is_some_and(|&agent| hit.agents.contains(agent)));
        hits.map(|hit| Reason { gate: hit.gate, message: self.message(hit, agents) }).collect()
    }

    pub(crate) fn message(&self, hit: &Hit, agents: &[AgentId]) -> Text {
        const COMPARED: usize = 50;
        match hit.gate.reason {
            Wording::Blanket(word) => hit.blanket.get_or_init(|| word(&self.case)).clone(),
            Wording::Together(word) => word(&self.case, agents),
            Wording::EachAgent(_) if agents.len() > COMPARED => hit.gate.brief.into(),
            Wording::EachAgent(word) => agents
                .iter()
                .map(|&agent| word(&self.case, agent))
                .all_equal_value()
                .unwrap_or_else(|_| hit.gate.brief.into()),
        }
    }

    /// What an offer of the agent would hold.
    pub fn offer(&self, agent: AgentId) -> Quantities {
        self.case.offer(agent)
    }

    /// What such an offer holds, if it has none of something that the framework's tasks need.
    pub fn flaw(&self, agent: AgentId) -> Option<&'static str> {
        let (offer, [cpus, mem]) = (self.offer(agent), self.case.least_on(agent));
        match (offer.get(CPUS) > 0, offer.get(MEM) > 0) {
            (has_cpus, has_mem) if (has_cpus || cpus == 0) && (has_mem || mem == 0) => None,
            (true, true) => None,
            (false, true) => Some("memory but no CPU"),
            (true, false) => Some("CPU but no memory"),
            (false, false) => Some("neither CPU nor memory"),
        }
    }

    /// The reasons, or else the offer, as one sentence about one agent or several alike.
    pub fn why(&self, agents: &[AgentId]) -> Text {
        let Some(&first) = agents.first() else { return Text::default() };
        let reasons = self.reasons(agents);
        if !reasons.is_empty() {
            return Text::join(reasons.into_iter().map(|reason| reason.message), "; ").capitalized();
        }
        let cluster = &self.case.cluster;
        let useless = self.flaw(first).map(|flaw| {
            format!(": {flaw}, so no task can start {}", if agents.len() == 1 { "on it" } else { "there" })
        });
        let holds = if agents.len() == 1 {
            text!["An offer would hold ", cluster.say_all(&self.offer(first))]
        } else {
            let all: Quantities = agents.iter().flat_map(|&agent| self.offer(agent).iter().collect_vec()).collect();
            text![
                "Each offered alone, they add up to ",
                cluster.say_all(&all.only(|name| name != crate::cluster::PORTS))
            ]
        };
        text![holds, useless.unwrap_or_default()]
    }
}
