//! Plans under Marathon's rules, by service.

use crate::moving_work::{lose, lose_any, roll, roll_as};
use crate::tiny::{NOW, Tiny, assert_says, replies};
use ingest::marathon::{MarathonReplies, Route};
use itertools::Itertools;
use model::cluster::{CPUS, ONE, Quota, Selector};
use model::pace::at_once;
use model::plan::{BatchState, Impact, Outage, Plan, Roll, Shrink, Tempo, Work, next_step, outage, shrinking};
use model::services::recovering;
use serde_json::{Value, json};

/// An app's name, the fields of its definition, and the host of each instance.
pub type App<'a> = (&'a str, Value, Vec<&'a str>);

pub fn with_apps(lines: &str, apps: &[App]) -> Tiny {
    let (mut lines, mut listed) = (format!("framework marathon web\n{lines}\n"), Vec::new());
    for (name, fields, hosts) in apps {
        let mut app =
            json!({"id": format!("/{name}"), "instances": hosts.len(), "cpus": 1, "mem": 128, "portDefinitions": []});
        app.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        for (number, host) in hosts.iter().enumerate() {
            let id = format!("{name}.instance-{number:08x}-aaaa-4bbb-8ccc-123456789abc._app.1");
            lines +=
                &format!("task marathon {name} {host} cpus:{};mem:{} id={id} started=900\n", app["cpus"], app["mem"]);
        }
        listed.push(app);
    }
    let info = json!({"frameworkId": "marathon", "version": "1.10.26", "marathon_config": {"mesos_role": "web"}});
    let (mut marathon, bodies) =
        (MarathonReplies::default(), [info, json!({"apps": listed}), json!([]), json!({"queue": []}), json!([])]);
    Route::ALL.into_iter().zip(bodies).for_each(|(route, body)| marathon.add(route, &body.to_string()).unwrap());
    let mut replies = replies(&lines);
    replies.marathons.push(marathon);
    Tiny::of(&replies, None)
}

pub fn under(constraints: &[&str]) -> Value {
    json!({"constraints": constraints.iter().map(|one| one.splitn(3, ':').collect_vec()).collect_vec()})
}

const RACKS: &str = "
    agent a1 cpus:4;mem:4096 rack:a type:big
    agent a2 cpus:4;mem:4096 rack:a type:small
    agent b1 cpus:4;mem:4096 rack:b type:big
    agent b2 cpus:4;mem:4096 rack:b type:small
    agent c1 cpus:4;mem:4096 rack:c type:small
    agent c2 cpus:4;mem:4096 rack:c type:small
";

fn without(cluster: &Tiny, hosts: &str) -> Outage {
    at_once(async |pace| lose(&cluster.snapshot.cluster, &cluster.workload, &cluster.hosts(hosts), pace).await)
}

fn figures(services: &[Impact]) -> Vec<(&str, usize, Option<usize>, bool)> {
    services.iter().map(|one| (&*one.name, one.down, one.stuck, one.is_certain)).collect()
}

#[test]
fn a_loss_names_the_services_that_can_run_nowhere_else() {
    let other = "framework other web\n task other cron a1 cpus:1;mem:64";
    let apps = [("db", under(&["type:IS:big"]), vec!["a1", "b1"]), ("web", json!({}), vec!["a1", "c1", "c2"])];
    let cluster = with_apps(&format!("{RACKS}{other}"), &apps);
    let lost = without(&cluster, "type:big");
    assert_eq!(
        figures(&lost.services),
        [("/db", 2, Some(2), true), ("cron", 1, None, false), ("/web", 1, Some(0), true)]
    );
    assert_says(&cluster.say(&lost.services[0].outlook()), &["no other host passes type:IS:big"], &[]);
    assert_says(&cluster.say(&lost.headline(2)), &["2 of them would have nowhere to go, which leaves /db short"], &[]);
}

#[test]
fn group_by_with_a_number_waits_for_a_lost_rack() {
    let hosts = vec!["a1", "b1", "c1"];
    let cluster = with_apps(
        RACKS,
        &[("three", under(&["rack:GROUP_BY:3"]), hosts.clone()), ("any", under(&["rack:GROUP_BY"]), hosts)],
    );
    let result = lose_any(&cluster, Selector::parse("rack"));
    assert_eq!(figures(&result.groups[0].services), [("/three", 1, Some(1), true), ("/any", 1, Some(0), true)]);
    assert!(result.groups.iter().all(|group| !group.is_survived() && group.is_certain()));
}

#[test]
fn room_that_other_work_may_take_first_is_not_certain() {
    let lines = "agent gone cpus:8;mem:4096\n agent wide cpus:3;mem:4096\n agent thin cpus:1;mem:4096";
    let cluster = with_apps(lines, &[("large", json!({"cpus": 3}), vec!["gone"]), ("small", json!({}), vec!["gone"])]);
    assert_eq!(
        figures(&without(&cluster, "gone").services),
        [("/large", 1, Some(0), false), ("/small", 1, Some(0), true)]
    );
}

#[test]
fn two_instances_do_not_share_a_port() {
    let lines = ["a", "b", "c"].map(|host| format!("agent {host} cpus:4;mem:4096;ports:80-80\n")).concat();
    let cluster =
        with_apps(&lines, &[("lb", json!({"requirePorts": true, "portDefinitions": [{"port": 80}]}), vec!["a", "b"])]);
    assert_eq!(figures(&without(&cluster, "a b").services), [("/lb", 2, Some(1), true)]);
}

fn tried(cluster: &Tiny, plan: &Plan) -> Outage {
    let (before, changed) = (&cluster.snapshot.cluster, plan.before_losses(&cluster.snapshot.cluster));
    let (work, after) = (Work::new(&changed, &cluster.workload, None), plan.after_losses(&changed));
    at_once(async |pace| outage(before, &work, &after, &plan.lose, pace).await)
}

#[test]
fn new_hosts_and_quota_are_told_by_service() {
    let mut stuck = under(&["type:IS:big", "hostname:UNIQUE"]);
    stuck["instances"] = 5.into();
    let cluster = with_apps(RACKS, &[("db", stuck, vec!["a1", "b1"])]);
    let said = |plan: Plan| tried(&cluster, &plan).say_starts().map(|text| cluster.say(&text));
    let like = |host| Plan { add: Some((2, cluster.hosts(host).iter().next().unwrap())), ..Plan::default() };
    assert_eq!([said(like("a1")), said(like("a2"))], [Some("2 waiting instances of /db would start".to_owned()), None]);
    let limit = |cpus| Plan {
        quota: Some((
            "web".to_owned(),
            Quota { limit: [(CPUS, cpus * ONE)].into_iter().collect(), ..Quota::default() },
        )),
        ..Plan::default()
    };
    assert_says(&said(limit(1)).unwrap(), &["an instance of /db that stops could not start again"], &[]);
    assert_eq!(said(limit(2)), None);
}

#[test]
fn a_service_on_every_host_does_not_make_them_go_one_by_one() {
    let hosts = (0..8).map(|number| format!("h{number}")).collect_vec();
    let lines: String = hosts.iter().map(|host| format!("agent {host} cpus:4;mem:4096 rack:a\n")).collect();
    let cluster =
        with_apps(&lines, &[("daemon", under(&["hostname:UNIQUE"]), hosts.iter().map(String::as_str).collect())]);
    let (plan, batches) = roll(&cluster, "rack:a");
    assert_eq!((batches.len(), figures(&plan.batches[0].services)), (4, vec![("/daemon", 2, Some(2), true)]));
    assert_says(
        &cluster.say_all(&plan.warnings),
        &["/daemon stays short until its hosts are back", "hostname:UNIQUE"],
        &[],
    );
    let paced = |max_down: &str, max_batch: usize| {
        let tempo = Tempo { max_down: max_down.parse().unwrap(), max_batch: max_batch.try_into().ok() };
        roll_as(&cluster, &Roll { hosts: cluster.hosts("rack:a"), tempo, ..Roll::default() }).1.len()
    };
    assert_eq!([paced("50%", 0), paced("50%", 3), paced("0%", 0), paced("49.9 %", 0)], [2, 3, 8, 3]);
}

#[test]
fn a_host_is_blocked_if_a_service_would_be_wholly_down_until_it_is_back() {
    let cluster = with_apps(RACKS, &[("only", under(&["hostname:IS:a1"]), vec!["a1"])]);
    let (plan, batches) = roll(&cluster, "rack:a");
    assert_eq!(batches, ["a2"]);
    assert_says(
        &cluster.say(&plan.blocked[0].why),
        &["/only would have no room elsewhere: no other host passes hostname:IS:a1"],
        &[],
    );
}

#[test]
fn thousands_of_batches_are_all_planned() {
    let lines: String = (0..2100).map(|number| format!("agent h{number} cpus:1;mem:64 rack:a\n")).collect();
    let cluster = with_apps(&lines, &[]);
    let tempo = Tempo { max_batch: 1.try_into().ok(), ..Tempo::default() };
    let (plan, batches) = roll_as(&cluster, &Roll { hosts: cluster.hosts("rack:a"), tempo, ..Roll::default() });
    assert_eq!((batches.len(), plan.blocked.len()), (2100, 0));
}

#[test]
fn a_plan_under_way_keeps_its_place() {
    let lines = RACKS.replacen("type:big", "type:big state=draining", 1);
    let cluster = with_apps(&lines, &[("web", json!({}), vec!["a1", "a2", "b1"])]);
    let (plan, batches) =
        roll_as(&cluster, &Roll { hosts: cluster.hosts("rack:a b1"), done: cluster.hosts("b1"), ..Roll::default() });
    assert_eq!(batches, ["a1", "a2"]);
    assert_eq!(plan.batches.iter().map(|batch| batch.state).collect_vec(), [BatchState::Draining, BatchState::Waiting]);
    assert_eq!(
        (
            plan.batches[0].drain(&cluster.snapshot.cluster).len(),
            plan.batches[0].reactivate(&cluster.snapshot.cluster).len()
        ),
        (0, 1)
    );
    assert_says(
        &cluster.say(&next_step(&cluster.snapshot.cluster, &plan.batches, Some(&[]), true)),
        &["Do not touch a1 yet"],
        &[],
    );
}

#[test]
fn a_plan_that_is_made_halfway_counts_the_instance_that_is_away() {
    let mut login = under(&["type:IS:small", "hostname:UNIQUE"]);
    login["instances"] = 4.into();
    let cluster = with_apps(
        &RACKS.replacen("type:small", "type:small state=draining", 1),
        &[("login", login, vec!["b2", "c1", "c2"])],
    );
    let (plan, _) = roll(&cluster, "type:small");
    assert_eq!((plan.batches[1].services[0].running, plan.batches[1].services[0].stuck), (4, Some(1)));
    assert!(plan.runbook.unwrap().contains(r#""floor":3"#));

    let spare = at_once(async |pace| {
        shrinking(&cluster.snapshot.cluster, &cluster.workload, None, Shrink::default(), pace).await
    });
    assert_says(&cluster.say(&spare.fixed[0].why), &["/login waits for an instance that could run here"], &[]);
}

#[test]
fn a_waiting_instance_does_not_change_the_cause_of_a_loss() {
    let mut wide = under(&["type:IS:big"]);
    (wide["instances"], wide["cpus"]) = (3.into(), 3.into());
    let cluster = with_apps(RACKS, &[("db", wide, vec!["a1", "b1"])]);
    assert_says(&cluster.say(&without(&cluster, "type:big").services[0].outlook()), &["no other host passes"], &[]);
}

#[test]
fn the_next_batch_waits_for_the_instances_that_a_drain_stopped() {
    let id = |launch| format!("id=web.instance-0000000f-aaaa-4bbb-8ccc-123456789abc._app.{launch}");
    let drained =
        format!("task marathon web a1 cpus:1 {} state=killed reason=REASON_AGENT_DRAINING started=900 ended=3", id(1));
    let missing = |more: String, wanted: usize| {
        let cluster =
            with_apps(&format!("{RACKS}{drained}\n{more}"), &[("web", json!({"instances": wanted}), vec!["b1"])]);
        recovering(&cluster.snapshot.cluster, &cluster.workload, Some(NOW))
            .iter()
            .map(|one| one.missing + one.unhealthy)
            .sum::<usize>()
    };
    let again = |state| format!("task marathon web a2 cpus:1 {} started=1 {state}", id(2));
    assert_eq!(
        [missing(String::new(), 2), missing(again("state=staging"), 2), missing(again("healthy=false"), 2)],
        [1, 1, 1]
    );
    assert_eq!([missing(again(""), 2), missing(again(""), 9), missing(String::new(), 1)], [0, 0, 0]);
}

#[test]
fn what_keeps_a_drain_from_ending_is_named() {
    let lines =
        format!("{RACKS}framework away web state=disconnected\n task away cron a1 cpus:1;mem:64\n operation away a2");
    let cluster = with_apps(&lines, &[]);
    let said = cluster.say_all(&roll(&cluster, "rack:a").0.warnings);
    assert_says(&said, &["1 operation is pending on a2", "away is not connected, and has tasks on a1"], &[]);
    assert_says(&cluster.say_all(&roll(&cluster, "rack:b").0.warnings), &[], &["pending", "not connected"]);
}
