//! Tasks and executors, by a part of a name or an id.

use super::view::{Named, all_tasks};
use crate::cluster::{Cluster, Workload};
use crate::lookup::Needle;
use crate::naming::Naming;
use crate::words::plural;
use foldhash::HashSet;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Of each sort.
const MOST_SHOWN: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TaskTarget {
    Service {
        name: String,
        framework: String,
    },
    /// The services that have this label, as `key:value`.
    Labelled(String),
    /// The tasks of this name.
    Name(String),
    Task {
        id: String,
        framework: String,
    },
    Executor {
        id: String,
        framework: String,
        agent: Option<String>,
    },
    /// The tasks that have these words.
    All(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TaskHit {
    pub target: TaskTarget,
    pub title: String,
    pub about: String,
    pub is_exact: bool,
}

/// A line pasted from a log finds the task whose id is one of its words.
pub fn search(cluster: &Cluster, workload: &Workload, typed: &str) -> Vec<TaskHit> {
    let typed = typed.trim().trim_matches(['"', '\'']);
    let needle = Needle::new(typed);
    // As in `task_id=ID`, `Killing task ID.` and a sandbox's path.
    let words = typed
        .split([' ', '\'', '"', ',', '(', ')', '=', '/'])
        .flat_map(|word| [word, word.trim_end_matches(['.', ':', ';'])]);
    let words = words.filter(|word| word.len() >= 8).dedup().take(24).collect_vec();
    let is_exact = |text: &str| text == typed || words.contains(&text);

    let names = all_tasks(workload).filter(|task| needle.is_in(task.name)).counts_by(|task| task.name);
    let has_more_names = names.len() > MOST_SHOWN;
    let by_name =
        names.into_iter().k_smallest_by_key(MOST_SHOWN, |&(name, _)| (name.len(), name)).map(|(name, tasks)| TaskHit {
            target: TaskTarget::Name(name.to_owned()),
            title: name.to_owned(),
            about: plural(tasks, "task"),
            is_exact: false,
        });

    // A task that its name finds is behind that hit already.
    let ids =
        all_tasks(workload).filter(|task| is_exact(task.id) || (needle.is_in(task.id) && !needle.is_in(task.name)));
    let ids = ids.k_smallest_by_key(MOST_SHOWN + 1, |task| (!is_exact(task.id), task.id, task.framework));
    let has_more_ids = ids.len() > MOST_SHOWN;
    let by_id = ids.take(MOST_SHOWN).dedup_by(|a, b| (a.id, a.framework) == (b.id, b.framework)).map(|task| TaskHit {
        target: TaskTarget::Task { id: task.id.to_owned(), framework: Named::framework(cluster, task.framework).key },
        title: task.id.to_owned(),
        about: format!("{} of {}, {}", task.name, cluster.frameworks[task.framework].label, task.state.label()),
        is_exact: is_exact(task.id) && task.id != task.name,
    });
    let all = (has_more_names || has_more_ids).then(|| TaskHit {
        target: TaskTarget::All(typed.to_owned()),
        title: format!("All tasks that match “{typed}”"),
        about: String::new(),
        is_exact: false,
    });

    let texts = &workload.texts;
    let executors =
        workload.executors.iter().filter(|one| needle.is_in(&texts[one.id]) || needle.is_in(&texts[one.name]));
    let executors = executors
        .k_smallest_by_key(MOST_SHOWN, |one| (texts[one.id].len(), &texts[one.id], one.placement.agent))
        .map(|one| {
            let (framework, agent) =
                (one.placement.framework, one.placement.agent.map(|agent| Named::agent(cluster, agent)));
            let host = agent.as_ref().map(|agent| format!(" on {}", agent.name)).unwrap_or_default();
            TaskHit {
                title: texts[one.id].to_owned(),
                about: format!("of {}{host}", cluster.frameworks[framework].label),
                target: TaskTarget::Executor {
                    id: texts[one.id].to_owned(),
                    framework: Named::framework(cluster, framework).key,
                    agent: agent.map(|agent| agent.key),
                },
                is_exact: false,
            }
        });
    services(cluster, workload, typed).into_iter().chain(by_name).chain(by_id).chain(all).chain(executors).collect()
}

/// Those that only a task's name would name are behind that hit already.
fn services(cluster: &Cluster, workload: &Workload, typed: &str) -> Vec<TaskHit> {
    let (naming, needle) = (Naming::new(cluster), Needle::new(typed));
    let apps = workload.marathons.iter().flat_map(|marathon| marathon.apps.iter().map(move |app| (marathon, app)));
    let keys: HashSet<_> = all_tasks(workload)
        .map(|task| naming.of(task.framework, task.id, task.name).service)
        .filter(|key| !key.is_bare_name())
        .chain(apps.clone().map(|(marathon, app)| naming.of_app(marathon, app)))
        .collect();
    let named = keys.into_iter().map(|key| (key.name(), key)).filter(|(name, _)| needle.is_in(name));
    let hits = named.k_smallest_by_key(MOST_SHOWN, |(name, key)| (name.len(), *key)).map(|(name, key)| TaskHit {
        target: TaskTarget::Service { name: name.clone(), framework: Named::framework(cluster, key.owner).key },
        about: format!("of {}", cluster.frameworks[key.owner].label),
        is_exact: key.is_named(typed),
        title: name,
    });
    let is_label = typed.split_once(':').is_some_and(|(key, value)| {
        let mut labels = workload
            .records
            .iter()
            .flat_map(|record| record.details.labels.iter())
            .chain(apps.flat_map(|(_, app)| &app.labels));
        labels.any(|(its_key, its)| {
            its_key.eq_ignore_ascii_case(key) && its.as_ref().is_some_and(|its| its.eq_ignore_ascii_case(value))
        })
    });
    let labelled = is_label.then(|| TaskHit {
        target: TaskTarget::Labelled(typed.to_owned()),
        title: format!("Services with the label {typed}"),
        about: String::new(),
        is_exact: true,
    });
    hits.chain(labelled).collect()
}
