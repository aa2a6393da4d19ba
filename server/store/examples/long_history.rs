//! Records a history for the benchmark: one read for each minute, with 1% of the tasks replaced in each.
//!
//! usage: long_history RECORDING OUT_FOLDER MINUTES. It prints its resident bytes after each read.

use ingest::decode::decode;
use ingest::{Body, Endpoint, Replies};
use model::history::Continuity;
use model::snapshot::Watch;
use offerscope_store::{Limits, Lowering, Recorder};
use serde_json::json;
use serde_json::value::RawValue;
use std::collections::{HashMap, VecDeque};
use std::error::Error;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::Path;
use std::sync::Arc;
use std::time::UNIX_EPOCH;
use std::{env, fs};

type Fallible<T> = Result<T, Box<dyn Error>>;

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

fn read(recording: &Path, endpoint: Endpoint) -> Fallible<String> {
    Ok(fs::read_to_string(recording.join(format!("{}.json", endpoint.name())))?)
}

fn member<'a>(text: &'a str, key: &str) -> Fallible<&'a str> {
    Ok(serde_json::from_str::<HashMap<&str, &RawValue>>(text)?.remove(key).ok_or("a member is missing")?.get())
}

fn list(recording: &Path, endpoint: Endpoint, name: &str) -> Fallible<Vec<String>> {
    let text = read(recording, endpoint)?;
    Ok(items(member(member(&text, &format!("get_{name}"))?, name)?)?.into_iter().map(str::to_owned).collect())
}

fn items(list: &str) -> Fallible<Vec<&str>> {
    Ok(serde_json::from_str::<Vec<&RawValue>>(list)?.into_iter().map(RawValue::get).collect())
}

/// Records are edited as text, since Mesos keeps their fields in one order and `serde_json::Value` does not.
fn with_more_memory(record: &str, key: &str, megabytes: f64) -> Fallible<String> {
    let list = member(record, key)?;
    let is_memory = |one: &&str| member(one, "name").is_ok_and(|name| name == "\"mem\"");
    let Some(old) = items(list)?.into_iter().find(is_memory) else { return Ok(record.to_owned()) };
    let amount = member(member(old, "scalar")?, "value")?;
    let new = old.replacen(amount, &json!(amount.parse::<f64>()? + megabytes).to_string(), 1);
    Ok(record.replacen(list, &list.replacen(old, &new, 1), 1))
}

impl Records {
    fn of(recording: &Path) -> Fallible<Self> {
        let agents = list(recording, Endpoint::GetAgents, "agents")?;
        let id =
            |agent: &String| Fallible::Ok(member(member(member(agent, "agent_info")?, "id")?, "value")?.to_owned());
        let agent_places =
            agents.iter().zip(0..).map(|(agent, place)| Ok((id(agent)?, place))).collect::<Fallible<_>>()?;
        Ok(Self {
            tasks: list(recording, Endpoint::GetTasks, "tasks")?,
            completed: VecDeque::new(),
            agents,
            agent_places,
        })
    }

    /// A task finishes, and one of another size starts in its place, so that its agent changes too.
    fn replace(&mut self, random: u64, seconds: f64) -> Fallible<()> {
        let place = random as usize % self.tasks.len();
        let task = &self.tasks[place];
        let started = member(items(member(task, "statuses")?)?.first().ok_or("a task has no status")?, "timestamp")?;
        let task = task.replace(started, &(seconds + (random % 59_999_999) as f64 / 1e6).to_string());
        self.completed.push_back(task.replace("TASK_RUNNING", "TASK_FINISHED"));
        if self.completed.len() > self.tasks.len() / 10 {
            self.completed.pop_front();
        }
        let megabytes = (random >> 32) as f64 % 3.0 - 1.0;
        let name: String = serde_json::from_str(member(&task, "name")?)?;
        let id = json!(format!("{name}.{random:016x}{:016x}", hash(random))).to_string();
        let old_id = member(member(&task, "task_id")?, "value")?;
        self.tasks[place] = with_more_memory(&task, "resources", megabytes)?.replace(old_id, &id);

        let agent = member(member(&task, "agent_id")?, "value")?;
        let agent = *self.agent_places.get(agent).ok_or("a task has no agent")?;
        self.agents[agent] = with_more_memory(&self.agents[agent], "allocated_resources", megabytes)?;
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

fn hash(seed: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(seed)
}

fn resident_bytes() -> Fallible<u64> {
    Ok(fs::read_to_string("/proc/self/statm")?.split(' ').nth(1).ok_or("no figure")?.parse::<u64>()? * 4096)
}

fn main() -> Fallible<()> {
    let [_, recording, folder, minutes]: [String; 4] =
        env::args().collect::<Vec<_>>().try_into().map_err(|_| "usage: long_history RECORDING OUT_FOLDER MINUTES")?;
    let (recording, minutes) = (Path::new(&recording), minutes.parse::<i64>()?);
    let (mut records, mut replies, mut watch) = (Records::of(recording)?, Replies::default(), Watch::default());
    for endpoint in SMALL_REPLIES {
        replies.bodies.insert(endpoint, Body::Json(Arc::new(read(recording, endpoint)?)));
    }
    let mut recorder = Recorder::in_folder(Path::new(&folder), Limits::DEFAULT, Lowering::Waits, 0)?.recorder;
    let start = UNIX_EPOCH.elapsed()?.as_millis() as i64 - minutes * 60_000;
    for minute in 0..minutes {
        let time = start + minute * 60_000;
        for number in 0..records.tasks.len() / 100 {
            records.replace(hash((minute, number)), (time / 1000 - 60) as f64)?;
        }
        replies.bodies.extend(records.bodies());
        replies.read_at = Some(time);
        let (snapshot, workload) = decode(&replies)?.into_snapshot(Some(&mut watch));
        replies.remember(&watch);
        recorder.record(&replies, (&snapshot, &workload), Continuity::Unbroken)?;
        println!("{}", resident_bytes()?);
    }
    Ok(())
}
