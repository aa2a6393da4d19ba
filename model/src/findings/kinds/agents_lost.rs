use super::prelude::*;

pub const KIND: Kind = Kind {
    name: "agents_lost",
    tally: "groups of agents are lost",
    needs: &[Part::Agents],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    [unreachable(facts), disconnected(facts)].into_iter().flatten().collect()
}

/// The master gives only their number.
fn unreachable(Facts { cluster, workload, .. }: &Facts) -> Option<Finding> {
    let number = cluster.master.unreachable_agents.filter(|&number| number > 0)? as usize;
    let tasks = workload.records.iter().filter(|task| task.state == TaskState::Unreachable).collect_vec();
    let them = agree(number, "it", "them");
    let left = cluster.registered_agents();
    Some(Finding {
        key: "unreachable".to_owned(),
        severity: Severity::Warning,
        message: text![
            plural(number, "agent"),
            agree(number, " is", " are"),
            " unreachable",
            with_tasks(tasks.len(), them)
        ],
        detail: text![
            format!("The master has stopped waiting for {them}, and its replies do not name {them}. "),
            plural(left, "agent"),
            agree(left, " is", " are"),
            " still registered."
        ],
        evidence: evidence(&tasks, |task| {
            text!["Task ", Text::code(&task.id), " of ", task.framework, " is unreachable."]
        }),
        remedy: text![
            "Check the hosts and the network; the master's log names them. Mark those that will not return with ",
            Text::code("MARK_AGENT_GONE"),
            "."
        ],
        frameworks: tasks.iter().map(|task| task.framework).collect(),
        tasks: tasks.iter().map(|task| task.name.clone()).collect(),
        ..Finding::default()
    })
}

fn disconnected(Facts { cluster, workload, .. }: &Facts) -> Option<Finding> {
    let is_disconnected = |agent: &AgentId| cluster.agents[*agent].state == AgentState::Disconnected;
    let agents = cluster.agents.indices().filter(is_disconnected).collect_vec();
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
        tasks: tasks.iter().map(|(_, task)| workload.texts[task.name].to_owned()).collect(),
        agents,
        ..Finding::default()
    })
}

fn with_tasks(tasks: usize, them: &str) -> String {
    if tasks == 0 { String::new() } else { format!(", with {} on {them}", plural(tasks, "task")) }
}
