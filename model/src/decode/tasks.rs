//! Live tasks and executors. Those that hold nothing, being terminal or unreachable, are not kept.

use super::builder::{Builder, Symbols};
use super::json::{Number, Raw, Str, filled, parse};
use super::resources::Seen;
use crate::cluster::*;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use serde::Deserialize;

const HOLDING_NOTHING: [&str; 9] =
    ["FINISHED", "FAILED", "KILLED", "LOST", "ERROR", "DROPPED", "GONE", "GONE_BY_OPERATOR", "UNREACHABLE"];

/// A task, an executor, or a v1 executor's `executor_info`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkJson<'a> {
    #[serde(borrow)]
    executor_info: Option<Box<WorkJson<'a>>>,
    #[serde(alias = "task_id")]
    id: Option<Str<'a>>,
    name: Option<Str<'a>>,
    state: Option<Str<'a>>,
    r#type: Option<Str<'a>>,
    framework_id: Option<Str<'a>>,
    executor_id: Option<Str<'a>>,
    #[serde(alias = "slave_id")]
    agent_id: Option<Str<'a>>,
    role: Option<Str<'a>>,
    resources: Option<Raw<'a>>,
}

#[derive(Deserialize)]
struct Parent<'a> {
    #[serde(borrow)]
    id: Str<'a>,
    #[serde(default)]
    tasks: Vec<Raw<'a>>,
    #[serde(default)]
    executors: Vec<Raw<'a>>,
}

struct Reader<'a> {
    symbols: Symbols,
    loads: Seen<'a, LoadId>,
    executors: HashMap<(FrameworkId, Option<AgentId>, Str<'a>), ExecutorId>,
    tasks: HashSet<(FrameworkId, Str<'a>)>,
}

/// From a summary's counts by state.
pub fn live_count(counts: [Option<Number>; 4]) -> Option<u32> {
    counts.into_iter().flatten().map(|count| count.0 as u32).reduce(u32::saturating_add)
}

pub fn read_v1(builder: &mut Builder, tasks: &[Raw], executors: &[Raw]) {
    Reader::new(builder).read(builder, None, tasks, executors);
}

/// v0 lists tasks under their framework.
pub fn read_v0(builder: &mut Builder, frameworks: &[Raw]) {
    let mut reader = Reader::new(builder);
    // A framework that does not parse has had its warning.
    for parent in frameworks.iter().filter_map(|raw| parse::<Parent>(raw.get()).ok()) {
        if let Some(&framework) = builder.frameworks.get(&*parent.id) {
            reader.read(builder, Some(framework), &parent.tasks, &parent.executors);
        }
    }
}

impl<'a> Reader<'a> {
    fn new(builder: &mut Builder) -> Self {
        for agent in &mut builder.cluster.agents {
            agent.tasks = (agent.state != AgentState::Recovered).then_some(0);
        }
        builder.cluster.frameworks.iter_mut().for_each(|framework| framework.tasks = Some(0));
        Self {
            symbols: Symbols::default(),
            loads: Seen::new(),
            executors: HashMap::default(),
            tasks: HashSet::default(),
        }
    }

    fn read(&mut self, builder: &mut Builder, parent: Option<FrameworkId>, tasks: &[Raw<'a>], executors: &[Raw<'a>]) {
        builder.each("executor", executors, |builder, json| self.executor(builder, parent, json));
        self.tasks.reserve(tasks.len());
        builder.each("task", tasks, |builder, json| self.task(builder, parent, json));
    }

    fn executor(
        &mut self,
        builder: &mut Builder,
        parent: Option<FrameworkId>,
        mut json: WorkJson<'a>,
    ) -> Result<(), String> {
        if let Some(info) = json.executor_info.take() {
            json = WorkJson { agent_id: json.agent_id, ..*info };
        }
        let placement = self.placement(builder, parent, &json)?;
        let mesos_id = json.executor_id.ok_or("has no id")?;
        let id = self.symbols.intern(&mut builder.workload.texts, &mesos_id);
        self.executors.entry((placement.framework, placement.agent, mesos_id)).or_insert_with(|| {
            if let Some(agent) = placement.agent {
                builder.cluster.agents[agent].executors += 1;
            }
            let is_pod = json.r#type.as_deref() == Some("DEFAULT");
            builder.workload.executors.push(Executor { id, is_pod, tasks: 0, placement })
        });
        Ok(())
    }

    fn task(&mut self, builder: &mut Builder, parent: Option<FrameworkId>, json: WorkJson<'a>) -> Result<(), String> {
        let state = filled(&json.state).map_or("UNKNOWN", |state| state.trim_start_matches("TASK_"));
        if HOLDING_NOTHING.contains(&state) {
            return Ok(());
        }
        let placement = self.placement(builder, parent, &json)?;
        let id = json.id.ok_or("has no id")?;
        if !self.tasks.insert((placement.framework, id.clone())) {
            return Ok(());
        }
        let runner = match json.executor_id.filter(|id| !id.is_empty()) {
            None => Runner::Command,
            Some(id) => {
                let listed = self.executors.get(&(placement.framework, placement.agent, id));
                listed.map_or(Runner::Unlisted, |&executor| Runner::Executor(executor))
            }
        };
        let Builder { workload, cluster, .. } = builder;
        if let Runner::Executor(executor) = runner {
            workload.executors[executor].tasks += 1;
        }
        let on_agent = placement.agent.and_then(|agent| cluster.agents[agent].tasks.as_mut());
        on_agent.into_iter().chain(&mut cluster.frameworks[placement.framework].tasks).for_each(|count| *count += 1);
        let name = self.symbols.intern(&mut workload.texts, filled(&json.name).unwrap_or(&id));
        let state = self.symbols.intern(&mut workload.texts, state);
        workload.tasks.push(Task { id: workload.texts.push(&id), name, state, runner, placement });
        Ok(())
    }

    fn placement(
        &mut self,
        builder: &mut Builder,
        parent: Option<FrameworkId>,
        json: &WorkJson<'a>,
    ) -> Result<Placement, String> {
        let named = || builder.frameworks.get(filled(&json.framework_id)?).copied();
        let framework = parent.or_else(named).ok_or("belongs to a framework that the source does not list")?;
        let load = self.loads.get(json.resources, || {
            let mut resources = builder.resources(json.resources)?;
            // Which ports a task has is not kept, so that like tasks share one entry.
            resources.iter_mut().for_each(|one| one.detail = Detail::None);
            let merged = builder.merge(resources);
            Ok(builder.loads.intern(merged))
        })?;
        let allocated_to = builder.loads.get(load).iter().find_map(|one| one.holder);
        let stated = allocated_to.or_else(|| filled(&json.role).map(|role| builder.role(role)));
        let role = stated.map_or_else(|| inferred_role(&builder.cluster.frameworks[framework]), HeldAs::Stated);
        let agent = filled(&json.agent_id).and_then(|id| builder.agents.get(id)).copied();
        Ok(Placement { framework, agent, role, load })
    }
}

pub fn inferred_role(framework: &Framework) -> HeldAs {
    framework.subscriptions.iter().exactly_one().map_or(HeldAs::Unknown, |only| HeldAs::Inferred(only.role))
}
