//! Why a service's instances start or do not, as pages and commands show it. Nothing here holds an index.

use super::listing::{ServiceLookupError, only_service};
use super::roster::Runs;
use crate::cluster::*;
use crate::explain::{
    AppEdit, AppFix, BadEdit, Diagnosis, Half, Hurdle, Instance, Placing, Remedy, Setting, app_fixes, could_hang,
    starts_of,
};
use crate::gates::Analysis;
use crate::lookup::{LookupError, find_agent};
use crate::order::Ordered;
use crate::tasks::Named;
use crate::words::agree;
use crate::words::{Span, StoredText, Text, count, duration, plural, text};
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ServiceQuestion {
    pub name: String,
    pub framework: Option<String>,
    pub now: Option<Timestamp>,
    /// Fields of its definition to try, as JSON.
    pub edit: Option<String>,
    /// Only the agents that drop out at the stage with this id.
    pub stage: Option<String>,
    /// Only this one, by its hostname or id.
    pub agent: Option<String>,
    /// Without a limit, the agents keep the cluster's order. With one, the most promising come first.
    pub most_agents: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceExplanation {
    pub title: StoredText,
    pub detail: StoredText,
    /// `None` without the scheduler.
    pub missing: Option<usize>,
    /// How many of those would start, at the least and at the most.
    pub starts: Option<(u64, u64)>,
    pub all_agents: usize,
    pub stages: Vec<ServiceStage>,
    pub fixes: Vec<ServiceFix>,
    /// With how many there are before the limit.
    pub agents: (Vec<AgentPlacing>, usize),
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceStage {
    pub id: String,
    pub half: Half,
    pub title: String,
    pub detail: String,
    pub dropped: usize,
    pub left: usize,
    /// How many would be left with the first edit that is offered.
    pub with_fix: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ServiceFix {
    pub message: StoredText,
    /// The fields of the definition that change, as JSON.
    pub edit: Option<String>,
    /// Or else the host to add more of, and how many.
    pub hosts: Option<(Named, usize)>,
    pub instances: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentPlacing {
    pub id: String,
    pub agent: Named,
    pub verdict: Placing,
    pub reasons: Vec<(Half, String, StoredText)>,
    pub disagreement: Option<StoredText>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExplainError {
    #[error(transparent)]
    Lookup(#[from] ServiceLookupError),
    #[error(transparent)]
    Agent(#[from] LookupError),
    #[error(transparent)]
    Edit(#[from] BadEdit),
    #[error(
        "this source lacks the master's agents or tasks, so no agent can be judged. Open the master's state with it"
    )]
    NoAgents,
    #[error(
        "the size of {0} is unknown, because no task of it runs. Only the definitions of Marathon's apps can be read, with --marathon"
    )]
    NoSize(String),
    #[error(
        "the definition of {0} was not read, so no edit of it can be tried. That needs a Marathon app, and --marathon"
    )]
    NoDefinition(String),
}

impl<'a> Runs<'a> {
    /// `None` if neither a definition nor a running task tells its size.
    pub(crate) fn setting(
        &self,
        cluster: &'a Analysis,
        workload: &Workload,
        now: Option<Timestamp>,
    ) -> Option<Setting<'a>> {
        let source = self.app.filter(|(_, app)| app.spec.is_some());
        let spec = source.and_then(|(_, app)| app.spec.clone()).or_else(|| {
            let task = self.running().find_map(|run| run.task.live)?;
            let size =
                workload.sum(cluster, task.placement.load).only(|name| cluster.names[name].shape == Shape::Scalar);
            Some(Spec {
                size,
                role: task.placement.role.role().map(|role| cluster.roles[role].name.clone()),
                ..Spec::default()
            })
        })?;
        let versions: HashMap<&str, _> = source
            .iter()
            .flat_map(|(_, app)| app.tasks.iter().flatten())
            .map(|task| (&*task.id, task.version))
            .collect();
        let instances = self.runs.iter().filter(|run| run.ending.is_none()).filter_map(|run| {
            let version = versions.get(run.task.id).copied().flatten().or(run.started());
            Some(Instance {
                agent: run.task.agent?,
                is_current: source.is_none_or(|(_, app)| app.is_current(version)),
                resources: workload.loads[run.task.live?.placement.load].to_vec(),
            })
        });
        let mut setting = Setting::new(cluster, source, self.key.owner, spec);
        (setting.instances, setting.now) = (instances.collect(), now);
        setting.last_change = self.runs.iter().filter_map(|run| run.ended().or(run.started())).max();
        Some(setting)
    }
}

/// "/shop/api runs 2 of 5", or is stuck there. Where old instances still run, it speaks of the new version.
pub(crate) fn say_shortage(service: &Runs, setting: &Setting, diagnosis: &Diagnosis) -> Text {
    let (name, wanted, current) = (Span::Service(service.key.name()), setting.spec.instances, setting.current().len());
    let figures = format!("{} of {}", count(current), count(wanted));
    let backoff = service.app.and_then(|(_, app)| app.waiting.as_ref()?.backoff_ms);
    let who = if current < setting.instances.len() { text!["The new version of ", name] } else { name.into() };
    match (setting.missing(), backoff) {
        (0, _) if wanted == 0 => text![who, " is scaled to zero"],
        (0, _) => {
            let all = match wanted {
                1 => "its one instance".to_owned(),
                2 => "both of its instances".to_owned(),
                _ => format!("all of its {} instances", count(wanted)),
            };
            let checked = service.app.filter(|(_, app)| app.health_grace_ms.is_some()).and_then(|(_, app)| app.counts);
            let ailing = checked
                .filter(|counts| counts.healthy < wanted)
                .map(|counts| format!(", but Marathon counts {} as healthy", count(counts.healthy)));
            text![who, " has ", all, ailing.unwrap_or_default()]
        }
        _ if diagnosis.is_stuck() => text![who, " is stuck at ", figures, ": ", diagnosis.cause()],
        (_, Some(_)) => text![who, " is at ", figures, ", and waits out a backoff because its tasks keep ending"],
        _ => text![who, " is at ", figures, ", and nothing that can be seen keeps the rest from starting"],
    }
}

pub fn explain_service(
    cluster: &Analysis,
    workload: &Workload,
    question: &ServiceQuestion,
) -> Result<ServiceExplanation, ExplainError> {
    let roster = only_service(cluster, workload, &question.name, question.framework.as_deref(), question.now)?;
    let service = &roster.services[0];
    if !cluster.knows(Part::Agents) || !cluster.knows(Part::Tasks) {
        return Err(ExplainError::NoAgents);
    }
    let setting =
        service.setting(cluster, workload, roster.now).ok_or_else(|| ExplainError::NoSize(service.key.name()))?;
    let edit = question.edit.as_deref().map(AppEdit::parse).transpose()?;
    if edit.is_some() && setting.source.is_none() {
        return Err(ExplainError::NoDefinition(service.key.name()));
    }
    let edit = edit.filter(|edit| edit.apply(&setting.spec) != setting.spec);
    let real = Diagnosis::new(&setting);
    let is_stuck = real.is_stuck();
    let fixes = if is_stuck { app_fixes(&setting, real.starts.least as usize) } else { Vec::new() };
    let first_edit = fixes.iter().find_map(|fix| if let Remedy::Edit(edit) = &fix.remedy { Some(edit) } else { None });
    let (title, starts, with_fix) = match &edit {
        Some(edit) => (say_edit(service, &setting, edit), None, Vec::new()),
        None if setting.source.is_none() => (
            text![Span::Service(service.key.name()), " runs ", plural(service.running().count(), "instance")],
            None,
            Vec::new(),
        ),
        None => {
            let with_fix = first_edit.map(|edit| Diagnosis::edited(&setting, edit).funnel()).unwrap_or_default();
            (say_shortage(service, &setting, &real), Some((real.starts.least, real.starts.most)), with_fix)
        }
    };
    let shown = edit.as_ref().map_or(real, |edit| Diagnosis::edited(&setting, edit));
    let (hurdles, stored) = (shown.funnel(), |text: &Text| StoredText::of(cluster, text));

    let chosen = hurdles.iter().find(|hurdle| Some(&hurdle.id) == question.stage.as_ref());
    let only = question.agent.as_deref().map(|name| find_agent(cluster, name)).transpose()?;
    let agents = cluster.agents.indices().filter(|&agent| {
        chosen.is_none_or(|hurdle| hurdle.dropped.contains(agent)) && only.is_none_or(|only| only == agent)
    });
    let agents = agents.ordered_by_key(|&agent| {
        question.most_agents.map(|_| {
            (shown.verdict(agent), std::cmp::Reverse(hurdles.iter().position(|hurdle| hurdle.dropped.contains(agent))))
        })
    });
    let number = agents.len();
    let agents = agents.take(question.most_agents.unwrap_or(usize::MAX)).map(|agent| AgentPlacing {
        id: cluster.mesos_id(agent).to_owned(),
        agent: Named::agent(cluster, agent),
        verdict: shown.verdict(agent),
        reasons: shown
            .reasons(agent)
            .into_iter()
            .map(|(half, gate, message)| (half, gate.to_owned(), stored(&message)))
            .collect(),
        disagreement: shown.second_opinion(agent).map(stored),
    });
    let backoff = service
        .app
        .and_then(|(_, app)| app.waiting.as_ref()?.backoff_ms)
        .map(|left| text!["Its backoff ends in ", duration(left), "."]);
    Ok(ServiceExplanation {
        title: stored(&title),
        detail: stored(&Text::sentences([shown.outlook()].into_iter().chain(backoff).chain(shown.dissent()))),
        missing: setting.source.map(|_| setting.missing()),
        starts,
        all_agents: cluster.agents.len(),
        stages: stages(&hurdles, &with_fix),
        fixes: fixes.iter().map(|fix| describe(cluster, fix, service.app.is_some_and(|(_, app)| app.is_pod))).collect(),
        agents: (agents.collect(), number),
        notes: notes(&setting, is_stuck, !fixes.is_empty()),
    })
}

fn say_edit(service: &Runs, setting: &Setting, edit: &AppEdit) -> Text {
    let (name, wanted) = (Span::Service(service.key.name()), setting.spec.instances);
    let is_in_doubt = Diagnosis::edited(setting, edit).count(Placing::Uncertain) > 0;
    match starts_of(setting, edit) {
        _ if wanted == 0 => text!["This is where ", name, " could run with this edit"],
        (0, _) if is_in_doubt => text!["With this edit, it is uncertain whether ", name, " could start an instance"],
        (0, _) => text!["With this edit, no new instance of ", name, " could start, so its deployment would hang"],
        (_, in_the_end) if in_the_end < wanted => text![
            "With this edit, only ",
            count(in_the_end),
            " of the ",
            count(wanted),
            " instances of ",
            name,
            agree(in_the_end, " is", " are"),
            " sure to start, so its deployment could hang"
        ],
        (beside_the_old, _) if could_hang(setting, beside_the_old) => text![
            "With this edit, only ",
            plural(beside_the_old, "new instance"),
            " of ",
            name,
            " could start beside the old, so its deployment could hang"
        ],
        _ => text!["With this edit, ", name, " would have all of its instances"],
    }
}

/// A constraint that the fix has changed is set against what stands in its place, and one that it drops against the stage before.
fn stages(hurdles: &[Hurdle], with_fix: &[Hurdle]) -> Vec<ServiceStage> {
    let mut last = 0;
    let stages = hurdles.iter().map(|hurdle| {
        let same = with_fix
            .iter()
            .find(|one| one.id == hurdle.id)
            .or_else(|| with_fix.iter().find(|one| one.title == hurdle.title));
        last = same.map_or(last, |one| one.left);
        let Hurdle { id, half, title, detail, dropped, left, .. } = hurdle;
        ServiceStage {
            id: id.clone(),
            half: *half,
            title: title.clone(),
            detail: detail.clone(),
            dropped: dropped.count(),
            left: *left,
            with_fix: last,
        }
    });
    stages.collect()
}

fn describe(cluster: &Cluster, fix: &AppFix, is_pod: bool) -> ServiceFix {
    let (edit, hosts) = match &fix.remedy {
        Remedy::Edit(edit) => (Some(edit.to_json(is_pod).to_string()), None),
        Remedy::Hosts { like, number } => (None, Some((Named::agent(cluster, *like), *number))),
    };
    ServiceFix { message: StoredText::of(cluster, &fix.message), edit, hosts, instances: fix.instances }
}

fn notes(setting: &Setting, is_stuck: bool, has_fixes: bool) -> Vec<String> {
    let Some((marathon, _)) = setting.source else { return setting.cluster.coverage.assumptions() };
    let has_reservations = setting.spec.role.as_deref() != Some("*") && setting.cluster.stacks.len() > 1;
    let default_roles = if marathon.accepts_only_unreserved {
        "only unreserved resources, as on DC/OS"
    } else {
        "unreserved resources and those of its own role"
    };
    let notes = [
        marathon
            .is_stale
            .then(|| "The latest read of Marathon failed, so this is the definition as it was last seen.".to_owned()),
        marathon
            .version
            .is_none()
            .then(|| "The source has no /v2/info, so Marathon is taken to be 1.10 with its default flags.".to_owned()),
        (setting.spec.accepted_roles.is_empty() && has_reservations && !setting.spec.is_resident())
            .then(|| format!("The app names no roles, so it is taken to accept {default_roles}.")),
        (is_stuck && !has_fixes).then(|| "No edit of its constraints, size or roles was found that would help, and no kind of host that the cluster has.".to_owned()),
    has_fixes .then(|| "An edit restarts every instance. Other apps that wait may take the same room first.".to_owned()),
    ];
    notes.into_iter().flatten().chain(setting.cluster.coverage.assumptions()).collect_vec()
}

/// Says which flag to add, if a framework that looks like Marathon is not read. Its own address is only ever shown.
pub fn marathon_hint(cluster: &Cluster) -> Option<String> {
    let framework = &cluster.frameworks[cluster.unread_marathons().next()?];
    let address =
        framework.web_ui.as_ref().map(|address| format!(" It gives its address as {address}")).unwrap_or_default();
    Some(format!("To see what {} wants to run and why an app is stuck, add --marathon URL.{address}", framework.label))
}
