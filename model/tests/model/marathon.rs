//! Marathon's half. The situations of constraints are those of its own `ConstraintsTest`.

use crate::tiny::{NOW, Tiny, assert_says, replies};
use ingest::marathon::{MarathonReplies, Route};
use itertools::Itertools;
use model::diff::{Topic, happenings};
use model::explain::Placing;
use model::findings::Severity;
use model::pace::at_once;
use model::services::{ServiceExplanation, ServiceFilter, ServiceQuestion, explain_service, list_services};
use model::words::rfc3339;
use serde_json::{Value, json};

const RACKS: &str = "
    agent a1 cpus:4;mem:4096;ports:80-81 rack:r1
    agent a2 cpus:4;mem:4096;ports:31000-31001 rack:r1
    agent b1 cpus:4;mem:4096;ports:31000-31001 rack:r2
    agent c1 cpus:4;mem:4096;ports:31000-31001 rack:r3
    agent bare cpus:4;mem:4096;ports:31000-31001
";

fn ago(seconds: i64) -> String {
    rfc3339(NOW - seconds * 1000).unwrap()
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The app `/api`, whose missing instances have waited for ten minutes.
#[derive(Clone)]
struct Scene {
    lines: String,
    version: &'static str,
    app: Value,
    /// The agent of each instance.
    placed: Vec<&'static str>,
    queued: Value,
    deployments: Value,
    pods: Value,
}

fn scene(lines: &str, app: Value) -> Scene {
    Scene {
        lines: lines.to_owned(),
        version: "1.10.26",
        app,
        placed: Vec::new(),
        queued: json!({}),
        deployments: json!([]),
        pods: json!([]),
    }
}

fn task_id(number: usize) -> String {
    format!("api.instance-{number:08x}-aaaa-4bbb-8ccc-123456789abc._app.1")
}

impl Scene {
    fn on(self, placed: &[&'static str]) -> Self {
        Self { placed: placed.to_vec(), ..self }
    }

    fn read(&self) -> Tiny {
        let tasks = self.placed.iter().enumerate().map(|(number, agent)| {
            format!("task marathon api {agent} cpus:1;mem:128 id={} started=900", task_id(number))
        });
        let listed = self.placed.iter().enumerate().map(|(number, agent)| {
            json!({"id": task_id(number), "slaveId": agent, "state": "TASK_RUNNING", "version": ago(1000), "startedAt": ago(900)})
        });
        let usual = json!({"id": "/api", "instances": 9, "version": ago(1000), "versionInfo": {"lastConfigChangeAt": ago(1000)},
            "tasksRunning": self.placed.len(), "tasks": listed.collect::<Value>()});
        let app = merged(usual, &self.app);
        let count = (app["instances"].as_u64().unwrap() as usize).saturating_sub(self.placed.len());
        let queued = (count > 0).then(|| merged(json!({"app": app, "count": count, "since": ago(600)}), &self.queued));
        let info =
            json!({"frameworkId": "marathon", "version": self.version, "marathon_config": {"mesos_role": "web"}});
        let bodies = [
            info,
            json!({"apps": [app]}),
            self.pods.clone(),
            json!({"queue": Vec::from_iter(queued)}),
            self.deployments.clone(),
        ];
        let mut marathon = MarathonReplies::default();
        Route::ALL.into_iter().zip(bodies).for_each(|(route, body)| marathon.add(route, &body.to_string()).unwrap());
        let mut replies = replies(&format!("framework marathon web\n{}\n{}", self.lines, tasks.format("\n")));
        replies.marathons.push(marathon);
        Tiny::of(&replies, None)
    }

    fn explain(&self, name: &str) -> ServiceExplanation {
        let read = self.read();
        let question = ServiceQuestion { name: name.to_owned(), now: Some(NOW), ..ServiceQuestion::default() };
        explain_service(&read.snapshot.cluster, &read.workload, &question).unwrap()
    }

    fn having(&self, verdict: Placing) -> String {
        self.explain("/api").agents.0.into_iter().filter(|one| one.verdict == verdict).map(|one| one.id).join(" ")
    }

    fn reasons(&self, agent: &str) -> String {
        let one = self.explain("/api").agents.0.into_iter().find(|one| one.id == agent).unwrap();
        one.reasons.iter().map(|(half, gate, message)| format!("{} {gate}: {message}", half.name())).join("\n")
    }

    fn edits(&self) -> Vec<(Value, usize)> {
        let fixes = self.explain("/api").fixes.into_iter();
        fixes.filter_map(|fix| Some((serde_json::from_str(&fix.edit?).unwrap(), fix.instances))).collect()
    }
}

fn under(constraint: &str) -> Scene {
    scene(RACKS, json!({"constraints": [constraint.splitn(3, ':').collect_vec()]}))
}

#[test]
fn each_operator_admits_what_marathon_does() {
    let cases: [(&str, &[&str], &str); 16] = [
        ("hostname:UNIQUE", &["a1", "b1"], "a2 bare c1"),
        ("@hostname:UNIQUE", &["a1"], "a2 b1 bare c1"),
        ("rack:UNIQUE", &["a1"], "b1 c1"),
        ("rack:CLUSTER", &[], "a1 a2 b1 c1"),
        ("rack:CLUSTER", &["a1"], "a1 a2"),
        ("rack:CLUSTER:r2", &["a1"], "b1"),
        ("rack:IS:r1", &[], "a1 a2"),
        ("rack:LIKE:r[12]", &[], "a1 a2 b1"),
        ("rack:LIKE:r", &[], ""),
        ("rack:UNLIKE:r1", &[], "b1 bare c1"),
        ("rack:MAX_PER:2", &["a1", "a2", "b1"], "b1 c1"),
        ("rack:GROUP_BY", &["a1"], "a1 a2 b1 c1"),
        ("rack:GROUP_BY", &["a1", "a2", "b1"], "b1 c1"),
        ("rack:GROUP_BY:3", &["a1", "b1"], "c1"),
        ("rack:GROUP_BY:3", &["a1", "b1", "c1", "a2"], "b1 c1"),
        ("rack:GROUP_BY:4", &["a1", "b1", "c1"], ""),
    ];
    for (constraint, placed, admitted) in cases {
        assert_eq!(under(constraint).on(placed).having(Placing::Placeable), admitted, "{constraint} after {placed:?}");
    }
}

#[test]
fn versions_differ_in_cluster_and_group_by() {
    let of = |version, constraint, placed| Scene { version, ..under(constraint).on(placed) };
    assert_eq!(of("1.4.13", "rack:CLUSTER:r2", &["a1"]).having(Placing::Placeable), "");
    assert_eq!(of("1.11.0", "rack:GROUP_BY:3", &["a1"]).having(Placing::Placeable), "a1 a2 b1 c1");
    assert_eq!(of("1.11.0", "rack:GROUP_BY:3", &["a1", "a1", "a2"]).having(Placing::Placeable), "b1 c1");
    assert_eq!(of("1.11.0", "rack:GROUP_BY:2", &["a1", "b1"]).having(Placing::Placeable), "a1 a2 b1");
    assert_eq!(of("1.11.0", "rack:GROUP_BY", &[]).having(Placing::Uncertain), "a1 a2 b1 c1");
}

#[test]
fn is_formats_a_number_and_cluster_does_not() {
    let admitted = |operator, value| {
        scene("agent a1 cpus:4;mem:4096 size:1", json!({"constraints": [["size", operator, value]]}))
            .having(Placing::Placeable)
    };
    let cases = [("IS", "1.000"), ("IS", "1.0005"), ("IS", "1.00051"), ("CLUSTER", "1.0")];
    assert_eq!(cases.map(|(operator, value)| admitted(operator, value)), ["a1", "a1", "", ""]);
}

#[test]
fn a_regex_that_only_java_reads_is_uncertain() {
    let scene = under("rack:LIKE:(?!r1).*");
    assert_eq!((&*scene.having(Placing::Uncertain), &*scene.having(Placing::Refused)), ("a1 a2 b1 c1", "bare"));
    assert_says(&scene.explain("/api").title.to_string(), &["uncertain"], &[]);
}

#[test]
fn instances_of_an_older_configuration_do_not_count() {
    let deploying = json!({"constraints": [["hostname", "UNIQUE"]], "versionInfo": {"lastConfigChangeAt": ago(700)}});
    assert_eq!(scene(RACKS, deploying).on(&["a1"]).having(Placing::Placeable), "a1 a2 b1 bare c1");
}

#[test]
fn a_count_that_depends_on_the_order_of_offers_is_a_range() {
    assert_eq!(under("rack:CLUSTER").explain("/api").starts, Some((4, 8)));
    assert_eq!(under("rack:GROUP_BY:4").explain("/api").starts, Some((3, 3)));
}

#[test]
fn every_reason_of_both_halves_is_named_with_what_was_expected() {
    let lines = "agent a1 cpus:1;mem:4096;ports:31000-31001 rack:r1 window=now state=draining\nagent pub cpus(web):8;mem(web):8192";
    let app = json!({"cpus": 2, "constraints": [["rack", "IS", "r2"]], "acceptedResourceRoles": ["*"], "requirePorts": true, "portDefinitions": [{"port": 80}]});
    let scene = scene(lines, app);
    let wanted = [
        "mesos ",
        "marathon constraint: fails rack:IS:r2: its rack is r1",
        "marathon cpus: has 1 CPU free",
        "needs 2 CPU",
        "does not offer port 80",
    ];
    assert_says(&scene.reasons("a1"), &wanted, &[]);
    assert_says(&scene.reasons("pub"), &["marathon role: has free resources only in web"], &["cpus:"]);
    assert_eq!((&*scene.having(Placing::Withheld), &*scene.having(Placing::Refused)), ("a1", "pub"));
}

#[test]
fn quota_limits_how_many_start() {
    let limited = scene(&format!("{RACKS}role web limit=cpus:3"), json!({}));
    assert_eq!(limited.explain("/api").starts, Some((3, 3)));
    assert_says(&limited.on(&["a1", "a1", "a1"]).explain("/api").title.to_string(), &["stuck at 3 of 9"], &[]);
}

#[test]
fn ports_come_from_definitions_and_from_mappings() {
    let mapped =
        |port| json!({"container": {"docker": {"portMappings": [{"hostPort": port}]}}, "portDefinitions": null});
    assert_eq!(scene(RACKS, mapped(80)).having(Placing::Placeable), "a1");
    assert_eq!(scene(RACKS, mapped(0)).explain("/api").starts, Some((9, 9)));
    assert_eq!(
        scene(RACKS, json!({"portDefinitions": [{"port": 80}, {"port": 90}]})).explain("/api").starts,
        Some((5, 5))
    );
}

#[test]
fn a_pod_needs_room_for_its_executor_too() {
    let container = json!({"resources": {"cpus": 2, "mem": 64}});
    let pod = json!({"id": "/pod", "containers": [container, container], "scheduling": {"placement": {"constraints": [{"fieldName": "hostname", "operator": "UNIQUE"}]}}});
    let lines = "agent tight cpus:4;mem:4096;disk:100\nagent wide cpus:4.1;mem:4096;disk:100";
    let explained = Scene { pods: json!([{"spec": pod, "instances": []}]), ..scene(lines, json!({})) }.explain("/pod");
    assert_eq!(explained.agents.0.iter().map(|one| one.verdict).collect_vec(), [Placing::Refused, Placing::Placeable]);
}

#[test]
fn a_resident_instance_waits_for_the_agent_of_its_volume() {
    let volume = json!({"volumes": [{"persistent": {"size": 10}}]});
    let away =
        json!([{"id": task_id(1), "slaveId": "gone", "state": "TASK_UNKNOWN"}, {"id": task_id(2), "slaveId": "gone"}]);
    let lines = "agent a1 cpus:4;mem:4096;disk:100";
    assert_eq!(scene(lines, json!({"instances": 1, "container": volume})).having(Placing::Placeable), "a1");
    assert_says(
        &scene(lines, json!({"instances": 1, "container": volume, "tasks": away})).reasons("a1"),
        &["marathon reservation"],
        &[],
    );
}

#[test]
fn each_fix_is_the_smallest_of_its_kind() {
    let wide = scene(RACKS, json!({"instances": 4, "constraints": [["hostname", "UNIQUE"], ["rack", "IS", "r1"]]}))
        .on(&["a1", "a2"]);
    let constraints = |all: Value| (json!({"constraints": all}), 2);
    assert!(
        wide.edits().contains(&constraints(json!([["hostname", "UNIQUE"], ["rack", "LIKE", "r1|r2|r3"]]))),
        "{:?}",
        wide.edits()
    );
    assert_eq!(scene(RACKS, json!({"instances": 1, "mem": 5000})).edits(), [(json!({"mem": 4096}), 1)]);
    assert_eq!(
        scene(RACKS, json!({"instances": 1, "acceptedResourceRoles": ["web"]})).edits(),
        [(json!({"acceptedResourceRoles": ["*", "web"]}), 1)]
    );
    assert_eq!(
        scene(RACKS, json!({"instances": 2, "requirePorts": true, "ports": [443]})).edits(),
        [(json!({"requirePorts": false}), 2)]
    );
    let hosts = wide.explain("/api").fixes.into_iter().find_map(|fix| fix.hosts).unwrap();
    assert_eq!((&*hosts.0.name, hosts.1), ("a1", 2));
}

#[test]
fn a_fix_leaves_room_for_its_deployment_to_end() {
    let tight = scene("agent a1 cpus:3;mem:4096;ports:31000-31009", json!({"instances": 4})).on(&["a1", "a1"]);
    // At 0.45 CPU, the two new instances that fit would only replace the two that wait.
    let with_rival =
        Scene { lines: format!("{}\nframework x web\ntask x rival a1 cpus:0.1;mem:1", tight.lines), ..tight };
    assert_eq!(with_rival.edits(), [(json!({"cpus": 0.3}), 2)]);
}

#[test]
fn only_a_fresh_refusal_casts_doubt() {
    let declined = |seconds| {
        let offer = json!({"timestamp": ago(seconds), "reason": ["UnfulfilledConstraint"], "offer": {"agentId": "b1"}});
        Scene { queued: json!({"lastUnusedOffers": [offer]}), ..under("rack:IS:r2") }
    };
    assert_eq!((&*declined(10).having(Placing::Uncertain), &*declined(500).having(Placing::Placeable)), ("b1", "b1"));
    assert_says(&declined(10).explain("/api").detail.to_string(), &["disagrees", "b1"], &[]);
}

#[test]
fn a_service_is_short_once_an_instance_has_outwaited_a_decline() {
    let waiting = |seconds| Scene { queued: json!({"since": ago(seconds)}), ..under("rack:IS:r9") };
    assert!(!waiting(110).read().kinds().contains(&"service_short"));
    assert_eq!(waiting(130).read().finding("service_short").severity, Severity::Error);
    assert_says(
        &waiting(130).on(&["a1"]).read().said_of("service_short"),
        &["stuck at 1 of 9: no agent passes rack:IS:r9"],
        &[],
    );
}

#[test]
fn a_deployment_is_a_finding_only_without_progress() {
    let deployment = json!([{"version": ago(1000), "affectedApps": ["/api"], "currentActions": [{"action": "RestartApplication", "app": "/api"}]}]);
    let last_start = |seconds| {
        let tasks = json!([{"id": task_id(0), "slaveId": "a1", "state": "TASK_RUNNING", "version": ago(1000), "startedAt": ago(seconds)}]);
        Scene { deployments: deployment.clone(), ..scene(RACKS, json!({"tasks": tasks, "mem": 5000})).on(&["a1"]) }
            .read()
    };
    assert_eq!(last_start(30).kinds(), [""; 0]);
    assert_eq!(last_start(900).kinds(), ["service_short", "stuck_deployment"]);
    let services = list_services(&last_start(30).snapshot.cluster, &last_start(30).workload, &ServiceFilter::default())
        .unwrap()
        .services;
    assert_eq!(services[0].scheduled.as_ref().unwrap().activity().unwrap(), "deploying, 1 of 9 replaced, 8 waiting");
}

#[test]
fn a_task_that_one_side_lacks_is_found_once_it_has_settled() {
    let ghost = |seconds| json!({"instances": 1, "tasks": [{"id": task_id(7), "slaveId": "a1", "state": "TASK_RUNNING", "startedAt": ago(seconds)}]});
    let said = |seconds| scene(RACKS, ghost(seconds)).on(&["b1"]).read().said_of("task_mismatch");
    assert_says(&said(600), &["1 task that Marathon does not list and 1 task that Mesos does not run"], &[]);
    assert_says(&said(5), &["1 task that Marathon does not list"], &["does not run"]);
    assert_eq!(scene(RACKS, json!({"instances": 1})).on(&["b1"]).read().kinds(), [""; 0]);
}

#[test]
fn a_deploy_says_what_changed_and_how_it_ended() {
    let before = scene(RACKS, json!({"instances": 1})).on(&["a1"]);
    let after = Scene {
        app: json!({"instances": 1, "mem": 256, "versionInfo": {"lastConfigChangeAt": ago(5)}}),
        ..before.clone()
    };
    let during = Scene { deployments: json!([{"version": ago(5), "affectedApps": ["/api"]}]), ..after.clone() };
    let between = |old: &Scene, new: &Scene| {
        let (old, new) = (old.read(), new.read());
        let changes = at_once(async |pace| happenings(&old.snapshot, &new.snapshot, pace).await).into_iter();
        changes.filter(|change| change.topic == Topic::Deployments).map(|change| new.say(&change.message)).join("\n")
    };
    assert_eq!(between(&before, &during), "/api was deployed: memory from 128 MiB to 256 MiB");
    assert_eq!(between(&during, &after), "The deployment of /api ended well");
    assert_eq!(between(&after, &after), "");
}
