//! From the lines of a tiny cluster to what a master would answer.

use super::NOW;
use super::resources::{amounts, resources};
use ingest::{Body, Endpoint, Replies};
use model::cluster::Timestamp;
use serde_json::{Map, Value, json};
use std::sync::Arc;

const LONG_AGO: i64 = 86_400;

struct Line<'a> {
    /// After the first, and without the options.
    words: Vec<&'a str>,
    options: Vec<(&'a str, &'a str)>,
}

impl<'a> Line<'a> {
    fn get(&self, key: &str) -> Option<&'a str> {
        self.options.iter().find(|(name, _)| *name == key).map(|(_, value)| *value)
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.get(key).map(|text| text.parse().unwrap())
    }

    fn is(&self, state: &str) -> bool {
        self.get("state") == Some(state)
    }

    fn id(&self) -> &'a str {
        self.get("id").unwrap_or(self.words[0])
    }

    fn holds_resources(&self) -> bool {
        self.get("state").is_none_or(|state| ["staging", "killing"].contains(&state))
    }
}

struct Lines<'a>(&'a str);

fn id(value: &str) -> Value {
    json!({"value": value})
}

fn seconds_ago(seconds: i64) -> f64 {
    (NOW / 1000 - seconds) as f64
}

impl<'a> Lines<'a> {
    fn of(&self, sort: &str) -> Vec<Line<'a>> {
        let lines = self.0.lines().filter(|line| line.split_whitespace().next() == Some(sort));
        let line = |line: &'a str| {
            let words = || line.split_whitespace().skip(1);
            let options = words().filter_map(|word| word.split_once('=')).collect();
            Line { words: words().filter(|word| !word.contains('=')).collect(), options }
        };
        lines.map(line).collect()
    }

    /// Of a task, an executor or an offer, which each start with their framework and end with their agent and size.
    fn load(&self, line: &Line) -> Vec<Value> {
        let framework = self.of("framework").into_iter().find(|one| one.id() == line.words[0]).unwrap();
        resources(line.words[line.words.len() - 1], line.get("role").or(framework.words[1].split(',').next()))
    }

    fn held(&self, sorts: &[&str], is_its_own: impl Fn(&Line) -> bool) -> Vec<Value> {
        let lines =
            sorts.iter().flat_map(|sort| self.of(sort)).filter(|line| line.holds_resources() && is_its_own(line));
        lines.flat_map(|line| vec![self.load(&line); line.number("copies").unwrap_or(1.0) as usize].concat()).collect()
    }

    fn agent(&self, line: &Line) -> Value {
        let attribute = |(name, value)| json!({"name": name, "type": "TEXT", "text": id(value)});
        let attributes: Value = line.words[2..].iter().map(|pair| attribute(pair.split_once(':').unwrap())).collect();
        let hostname = line.get("hostname").unwrap_or(line.words[0]);
        let mut info = json!({"id": id(line.id()), "hostname": hostname, "attributes": attributes});
        if let Some(zone) = line.get("zone") {
            info["domain"] = json!({"fault_domain": {"region": {"name": "home"}, "zone": {"name": zone}}});
        }
        let capabilities = ["MULTI_ROLE", "HIERARCHICAL_ROLE", "RESERVATION_REFINEMENT", "AGENT_DRAINING"];
        let capabilities = capabilities.into_iter().filter(|&name| line.get("lacks") != Some(name));
        let is_on_it = |one: &Line| one.words[one.words.len() - 2] == line.id();
        let drain = json!({"state": "DRAINING", "config": {}});
        json!({
            "agent_info": info,
            "pid": format!("slave(1)@192.0.2.1:{}", line.get("port").unwrap_or("5051")),
            "active": !line.is("disconnected"),
        "registered_time": line.number("registered").map(|ago| seconds_ago(ago as i64)),
            "deactivated": line.is("draining"),
            "drain_info": line.is("draining").then_some(drain),
            "capabilities": capabilities.map(|name| json!({"type": name})).collect::<Value>(),
            "total_resources": resources(line.words[1], None),
            "allocated_resources": self.held(&["task", "executor"], is_on_it),
            "offered_resources": self.held(&["offer"], is_on_it),
        })
    }

    fn framework(&self, line: &Line) -> Value {
        let (roles, is_its_own) = (line.words[1].split(','), |one: &Line| one.words[0] == line.id());
        let constraint = |test: &str| {
            let signs =
                [("==", "text_equals", "value"), ("!=", "text_not_equals", "value"), ("=~", "text_matches", "regex")];
            let (sign, predicate, operand) = signs.into_iter().find(|(sign, ..)| test.contains(sign)).unwrap();
            let (name, value) = test.split_once(sign).unwrap();
            json!({"selector": {"attribute_name": name}, "predicate": {predicate: {operand: value}}})
        };
        let group = |tests: &str| json!({"attribute_constraints": tests.split('&').map(constraint).collect::<Value>()});
        let groups =
            line.get("where").map(|groups| json!({"groups": groups.split("||").map(group).collect::<Value>()}));
        let offer = |one: &Line| {
            let name = one.get("id").map_or(format!("{}-{}", one.words[0], one.words[1]), str::to_owned);
            let load = self.load(one);
            json!({"id": id(&name), "agent_id": id(one.words[1]), "allocation_info": load[0]["allocation_info"], "resources": load})
        };
        json!({
            "framework_info": {
                "id": id(line.id()),
                "name": line.words[0],
                "principal": line.get("principal"),
                "roles": roles.clone().collect::<Value>(),
                "capabilities": [{"type": "MULTI_ROLE"}],
            },
            "active": line.get("state").is_none(),
            "connected": line.get("state").is_none(),
            "recovered": line.is("recovered"),
            "registered_time": seconds_ago(line.number("registered").map_or(LONG_AGO, |ago| ago as i64)),
            "offer_constraints": {"role_constraints": roles.zip(groups).collect::<Value>()},
            "allocated_resources": self.held(&["task", "executor"], is_its_own),
            "offers": self.of("offer").iter().filter(|one| is_its_own(one)).map(offer).collect::<Value>(),
        })
    }

    fn tasks(&self, list: &str) -> Value {
        let mut tasks = Vec::new();
        for (place, line) in self.of("task").into_iter().enumerate() {
            if line.get("list").unwrap_or(if line.holds_resources() { "tasks" } else { "completed_tasks" }) != list {
                continue;
            }
            let name = |state: &str| format!("TASK_{}", state.to_uppercase());
            let state = line.get("state").unwrap_or("running");
            let (started, ended) =
                (line.number("started").map(|ago| ago as i64), line.number("ended").map(|ago| ago as i64));
            let status = |(place, state): (usize, &str)| {
                let message = line.get("said").map(|said| said.replace('_', " "));
                let healthy =
                    line.get("healthy").and_then(|flags| flags.split(',').nth(place)).map(|flag| flag == "true");
                let time = seconds_ago(if place == 0 { started } else { ended }.unwrap_or(60));
                json!({"state": name(state), "timestamp": time, "message": message, "reason": line.get("reason"), "healthy": healthy})
            };
            let usual = if ended.is_some() { format!("running,{state}") } else { state.to_owned() };
            tasks.extend((0..line.number("copies").unwrap_or(1.0) as usize).map(|copy| {
                json!({
                    "name": line.words[1],
                    "task_id": id(&line.get("id").map_or(format!("{}.{place}.{copy}", line.words[1]), str::to_owned)),
                    "framework_id": id(line.words[0]),
                    "agent_id": id(line.words[2]),
                    "executor_id": line.get("executor").map(id),
                    "state": name(state),
                    "resources": self.load(&line),
                    "statuses": line.get("statuses").unwrap_or(&usual).split(',').enumerate().map(status).collect::<Value>(),
                })
            }));
        }
        tasks.into()
    }

    fn state(&self) -> Value {
        let agents = |recovered| self.of("agent").into_iter().filter(move |one| one.is("recovered") == recovered);
        let frameworks = |removed| {
            let lines = self.of("framework").into_iter().filter(|one| one.is("removed") == removed);
            lines.map(|line| self.framework(&line)).collect::<Value>()
        };
        let executor = |line: &Line| {
            let info = json!({"executor_id": id(line.words[1]), "framework_id": id(line.words[0]), "resources": self.load(line)});
            json!({"agent_id": id(line.words[2]), "executor_info": info})
        };
        let lists = ["tasks", "completed_tasks", "unreachable_tasks"];
        json!({"get_state": {
            "get_tasks": lists.into_iter().map(|list| (list, self.tasks(list))).collect::<Value>(),
            "get_executors": {"executors": self.of("executor").iter().map(executor).collect::<Value>()},
            "get_frameworks": {"frameworks": frameworks(false), "completed_frameworks": frameworks(true)},
            "get_agents": {
                "agents": agents(false).map(|line| self.agent(&line)).collect::<Value>(),
                "recovered_agents": agents(true).map(|line| self.agent(&line)["agent_info"].take()).collect::<Value>(),
            },
        }})
    }

    fn roles(&self) -> Value {
        let role = |line: &Line| {
            let [guarantee, limit] = ["guarantee", "limit"].map(|bound| amounts(line.get(bound).unwrap_or_default()));
            json!({"name": line.words[0], "weight": line.number("weight"), "quota": {"guarantee": guarantee, "limit": limit}})
        };
        json!({"roles": self.of("role").iter().map(role).collect::<Value>()})
    }

    fn metrics(&self, now: Timestamp) -> Value {
        let mut metrics = Map::new();
        let mut set = |key: String, value: f64| metrics.insert(key, value.into());
        set("master/uptime_secs".to_owned(), (now - NOW) as f64 / 1000.0 + LONG_AGO as f64);
        set("master/slaves_unreachable".to_owned(), 0.0);
        for line in self.of("framework").iter().filter(|one| !one.is("removed")) {
            let prefix = format!("master/frameworks/name/{}", line.id());
            for counter in ["sent", "accepted", "declined", "rescinded"] {
                set(format!("{prefix}/offers/{counter}"), line.number(counter).unwrap_or(0.0));
            }
            for role in line.words[1].split(',') {
                set(format!("{prefix}/roles/{role}/suppressed"), line.number("suppressed").unwrap_or(0.0));
                set(format!("allocator/mesos/offer_filters/roles/{role}/active"), 0.0);
            }
        }
        for line in self.of("role") {
            let key = format!("allocator/mesos/offer_filters/roles/{}/active", line.words[0]);
            set(key, line.number("filters").unwrap_or(0.0));
        }
        self.of("metric").iter().for_each(|line| _ = set(line.words[0].to_owned(), line.words[1].parse().unwrap()));
        metrics.into()
    }
}

pub fn of(text: &str, now: Timestamp) -> Replies {
    let lines = Lines(text);
    let master = lines.of("master").pop().unwrap_or(Line { words: Vec::new(), options: Vec::new() });
    let identity = json!({
        "master_info": {"id": master.get("id"), "version": master.get("version").unwrap_or("1.11.0"), "hostname": "master", "port": 5050},
        "start_time": seconds_ago(LONG_AGO),
        "elected_time": seconds_ago(master.number("elected").map_or(LONG_AGO, |ago| ago as i64)),
    });
    let scheduled = lines.of("agent").into_iter().filter_map(|line| {
        let machine = json!({"hostname": line.words[0], "ip": "192.0.2.1"});
        line.get("window").map(|_| json!({"machine_ids": [machine], "unavailability": {"start": seconds_ago(0)}}))
    });
    let down = lines.of("down").into_iter().map(|line| json!({"machine_ids": [{"hostname": line.words[0]}]}));
    let operation = |line: &Line| {
        let info = json!({"type": "CREATE_DISK", "id": id("grow")});
        json!({"framework_id": id(line.words[0]), "agent_id": id(line.words[1]), "info": info, "latest_status": {"state": "OPERATION_PENDING"}})
    };
    let operations: Value = lines.of("operation").iter().map(operation).collect();
    let bodies = [
        (Endpoint::GetState, lines.state()),
        (Endpoint::GetMaster, json!({"get_master": identity})),
        (Endpoint::GetOperations, json!({"get_operations": {"operations": operations}})),
        (Endpoint::Flags, json!({"flags": master.options.iter().copied().collect::<Value>()})),
        (Endpoint::Roles, lines.roles()),
        (Endpoint::Metrics, lines.metrics(now)),
        (Endpoint::MaintenanceSchedule, json!({"windows": scheduled.chain(down).collect::<Value>()})),
    ];
    let bodies = bodies.map(|(endpoint, json)| (endpoint, Body::Json(Arc::new(json.to_string()))));
    Replies { bodies: bodies.into(), read_at: Some(now), metrics_read_at: Some(now), ..Replies::default() }
}
