use super::prelude::*;
use crate::requests::MARK_GONE_SINCE;

pub const KIND: Kind = Kind {
    name: "agents_lost",
    tally: "groups of agents are lost",
    needs: &[Part::Agents],
    needs_full_view: false,
    onset: Onset::Pressing,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let (replaced, away): (Vec<_>, Vec<_>) =
        cluster.agents_in(AgentState::Disconnected).partition(|&agent| successor(cluster, agent).is_some());
    [unreachable(facts), disconnected(facts, away), stale(cluster, replaced)].into_iter().flatten().collect()
}

/// An active agent of the same hostname that has registered since. Agents are in the order of their hostnames.
fn successor(cluster: &Cluster, old: AgentId) -> Option<AgentId> {
    let was = &cluster.agents[old];
    let is_namesake = |&id: &AgentId| cluster.agents[id].hostname == was.hostname;
    let before = (0..old.index()).rev().map(AgentId::new).take_while(is_namesake);
    let after = (old.index() + 1..cluster.agents.len()).map(AgentId::new).take_while(is_namesake);
    before
        .chain(after)
        .find(|&id| cluster.agents[id].state == AgentState::Active && cluster.agents[id].registered > was.registered)
}

/// Mesos keeps the old record if the address or the port has changed.
fn stale(cluster: &Cluster, agents: Vec<AgentId>) -> Option<Finding> {
    let line = |&old: &AgentId| {
        let ids = [old].into_iter().chain(successor(cluster, old)).map(|agent| Text::code(cluster.mesos_id(agent)));
        text![old, " was ", Text::join(ids, ", and is now "), "."]
    };
    let amounts: Quantities =
        agents.iter().flat_map(|&agent| cluster.sum(cluster.agents[agent].total).iter().collect_vec()).collect();
    (!agents.is_empty()).then(|| Finding {
        key: "stale".to_owned(),
        severity: Severity::Warning,
        message: text![places(&agents), agree(agents.len(), " is back under a new id, and its old record is stale", " are back under new ids, and their old records are stale")],
        detail: text!["That is going by the hostname. The master still counts the old ", cluster.say_all(&amounts.only(|name| name != PORTS)), ", which nobody can use."],
        evidence: evidence(&agents, line),
        remedy: text!["Unless two agents share that host, nothing needs repair there. Left alone, the old id will be listed as unreachable.",
mark_gone(cluster, "it, if you want it forgotten,")],
        amounts,
        agents,
        ..Finding::default()
    })
}

fn mark_gone(cluster: &Cluster, what: &str) -> Text {
    if cluster.master.is_older_than(MARK_GONE_SINCE) {
        text![]
    } else {
        text![" Mark ", what, " with ", Text::code("MARK_AGENT_GONE"), "."]
    }
}

/// The master gives only their number, and each of their tasks gives an id.
fn unreachable(facts @ Facts { cluster, workload, .. }: &Facts) -> Option<Finding> {
    let number = cluster.master.unreachable_agents.filter(|&number| number > 0)? as usize;
    let tasks = workload.records.iter().filter(|task| task.state == TaskState::Unreachable).collect_vec();
    let them = agree(number, "it", "them");
    let left = cluster.registered_agents();
    let ids = tasks.iter().map(|task| &task.details.agent_id).filter(|id| !id.is_empty()).unique().collect_vec();
    let named = match ids.len() {
        0 => text![format!(", and its replies do not name {them}. ")],
        known => text![
            ". The tasks were on ",
            agree(known, "agent ", "agents "),
            Text::list(ids.into_iter().map(Text::code)),
            ". "
        ],
    };
    Some(Finding {
        key: "unreachable".to_owned(),
        is_certain: !tasks.is_empty(),
        severity: Severity::Warning,
        message: text![
            plural(number, "agent"),
            agree(number, " is", " are"),
            " unreachable",
            with_tasks(tasks.len(), them)
        ],
        detail: text![
            format!("The master has stopped waiting for {them}"),
            named,
            plural(left, "agent"),
            agree(left, " is", " are"),
            " still registered."
        ],
        evidence: evidence(&tasks, |task| {
            text![
                "Task ",
                Text::code(&task.id),
                " of ",
                task.framework,
                " is unreachable, on ",
                Text::code(&task.details.agent_id),
                "."
            ]
        }),
        remedy: text![
            "Check the hosts and the network; the master's log names them.",
            mark_gone(cluster, "those that will not return")
        ],
        frameworks: tasks.iter().map(|task| task.framework).collect(),
        services: tasks.iter().map(|task| facts.service_of(task.framework, &task.id, &task.name)).collect(),
        tasks: tasks.iter().map(|task| task.name.clone()).collect(),
        ..Finding::default()
    })
}

fn disconnected(facts @ Facts { cluster, workload, .. }: &Facts, agents: Vec<AgentId>) -> Option<Finding> {
    let is_disconnected = |agent: &AgentId| agents.binary_search(agent).is_ok();
    if agents.is_empty() {
        return None;
    }
    let tasks = workload.tasks.iter().filter_map(|task| Some((task.placement.agent.filter(is_disconnected)?, task)));
    let (tasks, them) = (tasks.collect_vec(), agree(agents.len(), "it", "them"));
    Some(Finding {
        key: "disconnected".to_owned(),
        severity: Severity::Warning,
        message: text![
            places(&agents),
            agree(agents.len(), " is", " are"),
            " disconnected",
            with_tasks(tasks.len(), them)
        ],
        detail: text![format!("Nothing on {them} is offered, and the master will give {them} up as unreachable.")],
        evidence: evidence(&tasks, |&(agent, task)| {
            text!["Task ", Text::code(&workload.texts[task.id]), " of ", task.placement.framework, " on ", agent, "."]
        }),
        remedy: "Check that the agent's process is running, and that it can reach the master.".into(),
        amounts: agents.iter().map(|&agent| cluster.sum(cluster.agents[agent].total)).collect_vec().iter().sum(),
        frameworks: tasks.iter().map(|(_, task)| task.placement.framework).collect(),
        services: tasks
            .iter()
            .map(|(_, task)| {
                facts.service_of(task.placement.framework, &workload.texts[task.id], &workload.texts[task.name])
            })
            .collect(),
        tasks: tasks.iter().map(|(_, task)| workload.texts[task.name].to_owned()).collect(),
        agents,
        ..Finding::default()
    })
}

fn with_tasks(tasks: usize, them: &str) -> String {
    if tasks == 0 { String::new() } else { format!(", with {} on {them}", plural(tasks, "task")) }
}
