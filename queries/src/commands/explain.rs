use crate::Query;
use crate::commands::command::{Command, Read, Refusal, require};
use crate::commands::explain_service::OfService;
use crate::commands::values::{AgentName, Amounts, FrameworkName, Streamed};
use crate::commands::what_if::{WhatIf, what_if};
use model::cluster::{AgentId, Cluster, FrameworkId, OfferCounts, Part, RoleId};
use model::flow::{Age, LASTING_MS, answer};
use model::gates::{Analysis, Explanation, Request, Verdict};
use model::search::{find_agent, find_framework, find_role};
use model::services::{ServiceExplanation, ServiceQuestion, explain_service};
use schemars::JsonSchema;
use serde::Serialize;

/// Say which agents each framework can be offered, why not the rest, and whether it gets offers
#[derive(clap::Args)]
pub struct Explain {
    /// Only this framework
    #[arg(long, value_name = "NAME|ID")]
    pub framework: Option<String>,
    /// Only this role
    #[arg(long)]
    role: Option<String>,
    /// Only this agent
    #[arg(long, value_name = "HOSTNAME|ID")]
    pub agent: Option<String>,
    /// Try an edit of the framework, given as in the address of the Exclusions page, and give the calls that
    /// make it. Its if=GROUP:ATTRIBUTE:TEST:VALUE terms replace all of the role's constraints
    #[arg(long, value_name = "QUERY", requires_all = ["framework", "role"], conflicts_with = "agent")]
    what_if: Option<String>,
    /// Instead, say whether one more instance of this service could start on each agent, and what would help
    #[arg(long, value_name = "NAME", conflicts_with_all = ["role", "what_if"])]
    pub service: Option<String>,
    /// Try these fields in the service's definition, as in '{"mem": 2048}'
    #[arg(long, value_name = "JSON", requires = "service")]
    edit: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ExplainAnswer {
    AsItIs {
        assumptions: Vec<String>,
        /// Why the flow of offers is unknown, or known only in part.
        flow_note: Option<String>,
        explanations: Streamed<Explained>,
    },
    WhatIf(WhatIf),
    OfService(OfService),
}

/// One framework in one role.
#[derive(Serialize, JsonSchema)]
pub struct Explained {
    framework: FrameworkName,
    role: String,
    answer: String,
    flow: OfferFlow,
    agents: Streamed<AgentVerdict>,
}

/// What is unknown is null.
#[derive(Clone, Serialize, JsonSchema)]
struct OfferFlow {
    standing: Option<&'static str>,
    total: Option<Offers<u64>>,
    per_minute: Option<Offers<f64>>,
    seconds_since_last_offer: Option<i64>,
    outstanding: usize,
    oldest_offer_seconds: Option<i64>,
    /// Those of the whole role.
    decline_filters: Option<u32>,
    webui_url: Option<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Offers<N> {
    sent: N,
    accepted: N,
    declined: N,
    rescinded: N,
}

#[derive(Serialize, JsonSchema)]
struct AgentVerdict {
    #[serde(flatten)]
    agent: AgentName,
    /// Offerable, uncertain or withheld.
    verdict: &'static str,
    /// It is empty only if the agent is offerable.
    reasons: Vec<Reason>,
    /// Unless the agent is withheld.
    #[serde(skip_serializing_if = "Option::is_none")]
    offer: Option<Amounts>,
    /// What the offer holds, if no task could start on that.
    #[serde(skip_serializing_if = "Option::is_none")]
    useless: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maintenance: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Reason {
    gate: &'static str,
    message: String,
}

/// What was asked about.
pub struct Subjects {
    pub framework_roles: Vec<(FrameworkId, RoleId)>,
    pub agent: Option<AgentId>,
}

impl Explain {
    /// `None` unless a service was asked about.
    pub fn of_service(
        &self,
        read: &dyn Read,
        most_agents: Option<usize>,
    ) -> Result<Option<ServiceExplanation>, Refusal> {
        let Some(name) = self.service.clone() else { return Ok(None) };
        let (framework, agent, edit) = (self.framework.clone(), self.agent.clone(), self.edit.clone());
        let question = ServiceQuestion { name, framework, now: read.time(), edit, stage: None, agent, most_agents };
        Ok(Some(explain_service(read.cluster(), read.workload(), &question)?))
    }

    pub fn subjects(&self, cluster: &Cluster) -> Result<Subjects, Refusal> {
        require(cluster, &[Part::Agents, Part::Frameworks, Part::Subscriptions])?;
        let framework = self.framework.as_deref().map(|name| find_framework(cluster, name)).transpose()?;
        let role = self.role.as_deref().map(|name| find_role(cluster, name)).transpose()?;
        let agent = self.agent.as_deref().map(|name| find_agent(cluster, name)).transpose()?;
        let frameworks = framework.map_or_else(|| cluster.live_frameworks().map(|(id, _)| id).collect(), |id| vec![id]);
        let all = frameworks
            .into_iter()
            .flat_map(|id| cluster.frameworks[id].subscriptions.iter().map(move |one| (id, one.role)));
        let in_role = all.filter(|pair| role.is_none_or(|role| role == pair.1));
        Ok(Subjects {
            framework_roles: framework.zip(role).map_or_else(|| in_role.collect(), |pair| vec![pair]),
            agent,
        })
    }

    pub fn try_edit(&self, cluster: &Analysis, subjects: &Subjects) -> Result<Option<WhatIf>, Refusal> {
        let asked = self.what_if.as_ref().zip(subjects.framework_roles.first());
        asked
            .map(|(edit, &(framework, role))| what_if(cluster, Request::of(cluster, framework, role), edit))
            .transpose()
    }
}

impl Subjects {
    pub fn explain(&self, cluster: &Analysis, (framework, role): (FrameworkId, RoleId)) -> Explanation {
        let request = Request::of(cluster, framework, role);
        match self.agent {
            Some(agent) => Explanation::for_agent(cluster, request, agent),
            None => Explanation::new(cluster, request),
        }
    }
}

impl Query for Explain {
    const NAME: &str = "explain";
    type Answer = ExplainAnswer;
}

impl Command for Explain {
    const IS_HEAVY: bool = true;

    fn answer(&self, read: &dyn Read) -> Result<ExplainAnswer, Refusal> {
        if let Some(explanation) = self.of_service(read, None)? {
            return Ok(ExplainAnswer::OfService(explanation.into()));
        }
        let (cluster, subjects) = (read.cluster().clone(), self.subjects(read.cluster())?);
        if let Some(what_if) = self.try_edit(&cluster, &subjects)? {
            return Ok(ExplainAnswer::WhatIf(what_if));
        }
        let (assumptions, flow_note) =
            (cluster.coverage.assumptions(), limits_of_flow(&cluster, read.flow().has_lasted));
        let answers: Vec<_> =
            subjects.framework_roles.iter().map(|&pair| (in_words(read, pair), offer_flow(read, pair))).collect();
        let explanations = Streamed::new(answers.len(), move |place| {
            let (pair @ (framework, role), (answer, flow)) = (subjects.framework_roles[place], answers[place].clone());
            let scope = subjects.agent.map_or(cluster.everyone(), |agent| agent.index()..agent.index() + 1);
            let (explanation, own) = (subjects.explain(&cluster, pair), cluster.clone());
            let agents =
                Streamed::new(scope.len(), move |at| verdict(&own, &explanation, AgentId::new(scope.start + at)));
            Explained {
                framework: FrameworkName::of(&cluster, framework),
                role: cluster.roles[role].name.clone(),
                answer,
                flow,
                agents,
            }
        });
        Ok(ExplainAnswer::AsItIs { assumptions, flow_note, explanations })
    }
}

/// What is to be said of offers when they have not been watched for long enough, or are not counted.
pub fn limits_of_flow(cluster: &Cluster, has_lasted: bool) -> Option<String> {
    match cluster.coverage.why_missing(Part::OfferFlow) {
        Some(why) => Some(format!("The flow of offers is unknown: {why}.")),
        None if has_lasted => None,
        None => Some(format!(
            "It takes longer to see whether a framework goes without offers, or holds them. With a live master, \
             add --watch {}s, or ask a server again after that long.",
            LASTING_MS / 1000 + 5
        )),
    }
}

fn in_words(read: &dyn Read, (framework, role): (FrameworkId, RoleId)) -> String {
    let cluster = read.cluster();
    let said = answer(read.flow(), &Explanation::new(cluster, Request::of(cluster, framework, role)), read.time());
    format!("{}. {}", said.title.plain(cluster), said.below().plain(cluster))
}

impl<N> From<OfferCounts<N>> for Offers<N> {
    fn from(OfferCounts { sent, accepted, declined, rescinded }: OfferCounts<N>) -> Self {
        Self { sent, accepted, declined, rescinded }
    }
}

fn offer_flow(read: &dyn Read, (id, role): (FrameworkId, RoleId)) -> OfferFlow {
    let (framework, figures) = (&read.cluster().frameworks[id], read.flow().figures(id, read.time()));
    let seconds = |age: Age| age.ms / 1000;
    OfferFlow {
        standing: read.flow().standing(id, role).name(),
        total: framework.offer_counts.map(Offers::from),
        per_minute: figures.per_minute.map(|rates| rates.map(|rate| (rate * 10.0).round() / 10.0).into()),
        seconds_since_last_offer: figures.since_last_offer.map(seconds),
        outstanding: framework.offers.len(),
        oldest_offer_seconds: figures.oldest_offer.map(seconds),
        decline_filters: read.cluster().roles[role].filters,
        webui_url: framework.web_ui.clone(),
    }
}

fn verdict(cluster: &Cluster, explanation: &Explanation, agent: AgentId) -> AgentVerdict {
    let verdict = explanation.verdict(agent);
    let (is_open, reasons) = (verdict != Verdict::Withheld, explanation.reasons(&[agent]).into_iter());
    AgentVerdict {
        agent: AgentName::of(cluster, agent),
        verdict: verdict.name(),
        reasons: reasons
            .map(|reason| Reason { gate: reason.gate.name, message: reason.message.plain(cluster) })
            .collect(),
        offer: is_open.then(|| Amounts::of(cluster, &explanation.offer(agent))),
        useless: is_open.then(|| explanation.flaw(agent)).flatten(),
        maintenance: cluster.say_maintenance(agent).map(|window| window.plain(cluster)),
    }
}
