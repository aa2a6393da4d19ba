//! Records a history for the benchmark: one read for each minute, with 1% of the tasks replaced in each.
//!
//! usage: long_history RECORDING OUT_FOLDER MINUTES. It prints its resident bytes after each read.

use ingest::decode::decode;
use ingest::{Body, Endpoint, Replies};
use model::history::Continuity;
use model::snapshot::Watch;
use offerscope_store::{Limits, Recorder};
use serde_json::value::RawValue;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{env, fs};

type Outcome<T> = Result<T, Box<dyn Error>>;

const SMALL_REPLIES: [Endpoint; 7] = [
    Endpoint::GetMaster,
    Endpoint::GetFrameworks,
    Endpoint::GetExecutors,
    Endpoint::Roles,
    Endpoint::Flags,
    Endpoint::ConstraintsDebug,
    Endpoint::Metrics,
];

/// Each record as its JSON.
struct Records {
    tasks: Vec<String>,
    completed: VecDeque<String>,
    agents: Vec<String>,
    agent_places: HashMap<String, usize>,
}

fn read(recording: &Path, endpoint: Endpoint) -> Outcome<String> {
    Ok(fs::read_to_string(recording.join(format!("{}.json", endpoint.name())))?)
}

fn member<'a>(text: &'a str, key: &str) -> Outcome<&'a str> {
    Ok(serde_json::from_str::<HashMap<&str, &RawValue>>(text)?.remove(key).ok_or("a member is missing")?.get())
}

fn list(recording: &Path, endpoint: Endpoint, name: &str) -> Outcome<Vec<String>> {
    let text = read(recording, endpoint)?;
    let items: Vec<&RawValue> = serde_json::from_str(member(member(&text, &format!("get_{name}"))?, name)?)?;
    Ok(items.into_iter().map(|item| item.get().to_owned()).collect())
}

fn add_memory(resources: &mut Value, megabytes: f64) {
    if let Some(memory) = resources.as_array_mut().and_then(|all| all.iter_mut().find(|one| one["name"] == "mem")) {
        memory["scalar"]["value"] = json!(memory["scalar"]["value"].as_f64().unwrap_or(0.0) + megabytes);
    }
}

impl Records {
    fn of(recording: &Path) -> Outcome<Self> {
        let agents = list(recording, Endpoint::GetAgents, "agents")?;
        let id = |agent: &String| Outcome::Ok(member(member(member(agent, "agent_info")?, "id")?, "value")?.to_owned());
        let agent_places =
            agents.iter().zip(0..).map(|(agent, place)| Ok((id(agent)?, place))).collect::<Outcome<_>>()?;
        Ok(Self {
            tasks: list(recording, Endpoint::GetTasks, "tasks")?,
            completed: VecDeque::new(),
            agents,
            agent_places,
        })
    }

    /// A task finishes, and one of another size starts in its place, so that its agent changes too.
    fn replace(&mut self, random: u64, seconds: f64) -> Outcome<()> {
        let place = random as usize % self.tasks.len();
        let mut task: Value = serde_json::from_str(&self.tasks[place])?;
        task["statuses"][0]["timestamp"] = json!(seconds + (random % 59_999) as f64 / 1000.0);
        self.completed.push_back(task.to_string().replace("TASK_RUNNING", "TASK_FINISHED"));
        if self.completed.len() > self.tasks.len() / 10 {
            self.completed.pop_front();
        }
        let megabytes = (random >> 32) as f64 % 3.0 - 1.0;
        add_memory(&mut task["resources"], megabytes);
        let id = format!("{}.{random:016x}", task["name"].as_str().unwrap_or("task"));
        self.tasks[place] = task.to_string().replace(&task["task_id"]["value"].to_string(), &json!(id).to_string());

        let agent = *self.agent_places.get(&task["agent_id"]["value"].to_string()).ok_or("a task has no agent")?;
        let mut record: Value = serde_json::from_str(&self.agents[agent])?;
        add_memory(&mut record["allocated_resources"], megabytes);
        self.agents[agent] = record.to_string();
        Ok(())
    }

    fn bodies(&mut self) -> [(Endpoint, Body); 2] {
        let (tasks, completed) = (self.tasks.join(","), self.completed.make_contiguous().join(","));
        [
            (Endpoint::GetTasks, format!(r#"{{"get_tasks":{{"tasks":[{tasks}],"completed_tasks":[{completed}]}}}}"#)),
            (Endpoint::GetAgents, format!(r#"{{"get_agents":{{"agents":[{}]}}}}"#, self.agents.join(","))),
        ]
        .map(|(endpoint, text)| (endpoint, Body::Json(Arc::new(text))))
    }
}

fn resident_bytes() -> Outcome<u64> {
    Ok(fs::read_to_string("/proc/self/statm")?.split(' ').nth(1).ok_or("no figure")?.parse::<u64>()? * 4096)
}

fn main() -> Outcome<()> {
    let [_, recording, folder, minutes]: [String; 4] =
        env::args().collect::<Vec<_>>().try_into().map_err(|_| "usage: long_history RECORDING OUT_FOLDER MINUTES")?;
    let (recording, minutes) = (Path::new(&recording), minutes.parse::<i64>()?);
    let (mut records, mut replies, mut watch) = (Records::of(recording)?, Replies::default(), Watch::default());
    for endpoint in SMALL_REPLIES {
        replies.bodies.insert(endpoint, Body::Json(Arc::new(read(recording, endpoint)?)));
    }
    let limits = Limits { keep_ms: 30 * 86_400_000, max_bytes: 2048 << 20 };
    let (mut recorder, _) = Recorder::in_folder(Path::new(&folder), limits)?;
    let start = UNIX_EPOCH.elapsed()?.as_millis() as i64 - minutes * 60_000;
    for minute in 0..minutes {
        let time = start + minute * 60_000;
        for number in 0..records.tasks.len() / 100 {
            let random = BuildHasherDefault::<DefaultHasher>::new().hash_one((minute, number));
            records.replace(random, (time / 1000 - 60) as f64)?;
        }
        replies.bodies.extend(records.bodies());
        replies.read_at = Some(time);
        let (snapshot, _) = decode(&replies)?.into_snapshot(Some(&mut watch));
        replies.remember(&watch);
        recorder.record(&replies, &snapshot, Continuity::Unbroken)?;
        println!("{}", resident_bytes()?);
    }
    Ok(())
}
