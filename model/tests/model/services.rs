//! Tasks grouped into services and jobs, and what goes wrong with those.

use crate::tiny::NOW;
use crate::tiny::{Tiny, assert_says, tiny, watched};
use itertools::Itertools;
use model::diff::Topic;
use model::findings::Severity;
use model::history::{Event, grouped};
use model::services::{Kind, Service, ServiceFilter, find_service, list_services};
use model::tasks::{StateFilter, TaskFilter, TaskKey, find_task, list, say_not_back};
use model::words::{StoredSpan, StoredText};

const HOSTS: &str = "
    agent a1 cpus:64;mem:65536 rack:r1
    agent a2 cpus:64;mem:65536 rack:r1
    agent a3 cpus:64;mem:65536 rack:r2
    framework marathon web
";

fn uuid(number: usize) -> String {
    format!("{number:08x}-aaaa-4bbb-8ccc-123456789abc")
}

/// A launch of an instance of `/shop/api`, which started so many seconds ago.
fn api(instance: usize, launch: usize, agent: &str, started: i64, rest: &str) -> String {
    format!(
        "task marathon api.shop {agent} cpus:1 id=shop_api.instance-{}._app.{launch} started={started} {rest}",
        uuid(instance)
    )
}

fn with(lines: impl IntoIterator<Item = String>) -> Tiny {
    tiny(&format!("{HOSTS}{}", lines.into_iter().join("\n")))
}

fn services(cluster: &Tiny) -> Vec<Service> {
    list_services(&cluster.snapshot.cluster, &cluster.workload, &ServiceFilter::default()).unwrap().services
}

fn warnings(cluster: &Tiny) -> Vec<&str> {
    let findings = cluster.snapshot.report.findings.iter();
    findings.filter(|finding| finding.severity > Severity::Info).map(|finding| &*finding.kind).collect()
}

#[test]
fn each_scheduler_has_its_rule() {
    let id = uuid(1);
    let cases = [
        ("api.shop.prod", format!("prod_shop_api.{id}"), "/prod/shop/api", Kind::Service),
        ("api.shop.prod", format!("prod_shop_api.{id}.2"), "/prod/shop/api", Kind::Service),
        ("v1.2.prod", format!("prod_v1.2.instance-{id}._app.2"), "/prod/v1.2", Kind::Service),
        ("v1.2.prod", format!("prod_v1.2.{id}"), "/prod/v1.2", Kind::Service),
        ("nginx", format!("prod_web.marathon-{id}.nginx"), "/prod/web", Kind::Service),
        ("ChronosTask:backup", "ct:1706666400000:0:backup:--all".to_owned(), "backup", Kind::Job),
        ("20240131020000aB3xZ.db.ops", format!("ops_db_20240131020000aB3xZ.{id}"), "ops.db", Kind::Job),
        ("www/prod/hello", format!("www-prod-hello-0-{id}"), "www/prod/hello", Kind::Service),
        ("task", format!("mesos-jenkins-{}-linux", id.replace('-', "")), "linux", Kind::Job),
        ("agent", format!("jenkins-agent-jdk-17-{id}"), "jdk-17", Kind::Job),
        ("kafka-0-broker", format!("data.kafka__kafka-0-broker__{id}"), "kafka-broker", Kind::Service),
        ("mc:shop:web", format!("shop_web.{id}.0"), "mc:shop:web", Kind::Service),
    ];
    for (name, id, service, kind) in cases {
        let cluster = with([format!("task marathon {name} a1 cpus:1 id={id}")]);
        assert_eq!(services(&cluster).iter().map(|one| (&*one.name, one.kind)).collect_vec(), [(service, kind)]);
        assert!(
            find_service(&cluster.snapshot.cluster, &cluster.workload, service.trim_start_matches('/'), None, None)
                .is_ok()
        );
    }
}

#[test]
fn a_pod_is_one_instance_and_a_service_outlives_its_tasks() {
    let container =
        |name, instance| format!("task marathon {name} a{instance} cpus:1 id=web.instance-{}.{name}.1", uuid(instance));
    let pods = [1, 3].into_iter().flat_map(|instance| ["nginx", "app"].map(|name| container(name, instance)));
    let all = services(&with(pods.chain([api(1, 1, "a1", 900, "state=killed ended=800")])));
    assert_eq!(
        all.iter().map(|one| (&*one.name, one.running, one.amount("cpus"))).collect_vec(),
        [("/shop/api", 0, 0), ("/web", 2, 4000)]
    );
    assert_eq!(all[1].spread, [("r1".to_owned(), 1), ("r2".to_owned(), 1)]);
}

#[test]
fn loops_are_found_at_marathons_default_timings() {
    let each = |period: i64, life: i64, last: i64, how: &'static str| {
        (0..12).map(move |n| {
            api(
                n,
                1,
                ["a1", "a2", "a3"][n % 3],
                last + life + period * n as i64,
                &format!("ended={} {how}", last + period * n as i64),
            )
        })
    };
    let loops = [
        each(490, 480, 20, "state=killed healthy=false,false"),
        each(70, 60, 5, "state=killed healthy=false"),
        each(310, 3, 297, "state=failed"),
        each(3610, 3, 2997, "state=failed"),
    ];
    for tasks in loops {
        let cluster = with(tasks);
        assert_eq!(cluster.kinds().iter().filter(|kind| **kind == "crash_loop").count(), 1);
        assert_eq!(cluster.finding("crash_loop").services, ["/shop/api"]);
    }
    let mended = each(30, 3, 1497, "state=failed").chain([api(99, 1, "a1", 1400, "")]);
    assert_eq!(warnings(&with(mended)), [""; 0]);
    assert!(!with(each(30, 3, 1497, "state=failed")).kinds().contains(&"crash_loop"));
}

#[test]
fn a_kill_is_a_failure_if_the_same_instance_is_launched_again() {
    let kills = |is_same: bool| {
        let run = move |n: usize| {
            let end = if n < 5 { format!("state=killed ended={}", 340 - 70 * n as i64) } else { String::new() };
            api(if is_same { 0 } else { n }, if is_same { n + 1 } else { 1 }, "a1", 405 - 70 * n as i64, &end)
        };
        with((0..6).map(run))
    };
    assert_says(
        &kills(true).said_of("crash_loop"),
        &["/shop/api was killed and launched again 5 times", "health check"],
        &[],
    );
    assert_eq!(services(&kills(true))[0].restarts, 5);
    // A new instance each time is a deploy.
    assert_eq!((kills(false).kinds(), services(&kills(false))[0].restarts), (vec![], 0));
}

#[test]
fn unrelated_pods_make_no_loop() {
    let pod = |(n, path)| {
        let task = |launch| format!("task marathon app a1 cpus:1 id={path}.instance-{}.app.{launch}", uuid(n));
        [format!("{} state=failed started=90 ended=70", task(1)), format!("{} started=65", task(2))]
    };
    assert_eq!(warnings(&with(["cart", "pay", "search"].into_iter().enumerate().flat_map(pod))), [""; 0]);
}

#[test]
fn a_loop_stays_while_the_master_forgets_its_tasks() {
    let cluster = watched(200, |at| {
        let run = |n: i64| api(0, n as usize + 1, "a1", -(30 * n), &format!("state=failed ended={}", -(30 * n + 5)));
        // The master keeps only the last two.
        format!("{HOSTS}{}", (0..=(at - 5).div_euclid(30)).rev().take(2).map(run).join("\n"))
    });
    assert_says(&cluster.said_of("crash_loop"), &["/shop/api failed 7 times"], &[]);
    assert_eq!(cluster.finding("crash_loop").last_seen, None);
    assert_eq!(services(&cluster)[0].restarts, 7);
    let counted = TaskFilter {
        service: Some("/shop/api".to_owned()),
        state: StateFilter::EndedBadly,
        ended_from: cluster.finding("crash_loop").counted_from,
        ..TaskFilter::default()
    };
    assert_eq!(list(&cluster.snapshot.cluster, &cluster.workload, &counted, 100).unwrap().row_count, 7);
}

#[test]
fn absence_after_a_failover_ends_neither_a_loop_nor_a_task() {
    let failures = (0..3).map(|n| api(n, 1, "a1", 100, "state=failed ended=90")).join("\n");
    let after_failover = |scheduler: &str| {
        watched(60, |at| match at {
            0 => format!("{HOSTS}{failures}"),
            5 => format!("agent a1 cpus:64 \n framework marathon web {scheduler}"),
            _ => "master id=second \n agent a1 cpus:64 state=recovered".to_owned(),
        })
    };
    let cluster = after_failover("");
    assert_says(&cluster.said_of("crash_loop"), &["/shop/api failed 3 times"], &[]);
    assert_eq!(cluster.finding("crash_loop").last_seen, None);
    assert!(!after_failover("state=removed").kinds().contains(&"crash_loop"));

    let Tiny { snapshot, workload } = &cluster;
    assert_says(&say_not_back(&snapshot.cluster).unwrap(), &["1 agent is not back", "not listed"], &[]);
    let missing = find_task(&snapshot.cluster, workload, &TaskKey { id: "web.1".to_owned(), ..TaskKey::default() });
    assert_says(&missing.unwrap_err().to_string(), &["not back since the failover"], &["forgotten"]);
    assert_eq!(say_not_back(&tiny(HOSTS).snapshot.cluster), None);
}

#[test]
fn a_task_of_an_agent_that_was_marked_gone_has_ended_badly_for_any_framework() {
    let cluster =
        with(["lost", "gone_by_operator"].map(|state| format!("task marathon api a1 cpus:1 state={state} ended=9")));
    let badly = TaskFilter { state: StateFilter::EndedBadly, ..TaskFilter::default() };
    assert_eq!(list(&cluster.snapshot.cluster, &cluster.workload, &badly, 9).unwrap().row_count, 2);
}

#[test]
fn beyond_a_thousand_the_latest_short_services_share_a_finding() {
    let lost = |n: usize| {
        format!(
            "task marathon app-{n} a1 cpus:1 id=app-{n}.{} state=failed started=9000 ended={}",
            uuid(n),
            if n < 3 { 60 } else { 120 }
        )
    };
    let cluster = with((0..1003).map(lost));
    let short = cluster.snapshot.report.findings.iter().filter(|one| one.kind == "service_short").collect_vec();
    let shared = short.last().unwrap();
    assert_eq!((short.len(), cluster.say(&shared.message)), (1001, "3 more services of marathon are down".to_owned()));
    assert_eq!(shared.services, ["/app-0", "/app-1", "/app-2"]);
    assert_eq!(cluster.snapshot.findings_about(&services(&cluster)[0])[0].key, shared.key);
}

#[test]
fn status_137_is_probably_out_of_memory() {
    let cluster =
        with((0..3).map(|n| api(n, 1, "a1", 100, "state=failed ended=90 said=Container_exited_with_status_137")));
    assert_says(&cluster.said_of("crash_loop"), &["probably ran out of memory", "more memory"], &[]);
}

#[test]
fn a_service_is_short_until_its_losses_are_replaced() {
    let drained = |instance| api(instance, 1, "a1", 9000, "state=killed ended=100 reason=REASON_AGENT_DRAINING");
    let down = with([drained(1), drained(2)]);
    assert_says(
        &down.said_of("service_short"),
        &["/shop/api is down: it lost 2 instances to a drain", "Reactivate"],
        &[],
    );
    assert_eq!(down.finding("service_short").severity, Severity::Error);

    let short = with([drained(1), drained(2), api(1, 2, "a3", 95, "")]);
    assert_says(&short.said_of("service_short"), &["lost 1 instance to a drain, and runs 1"], &[]);
    assert_eq!(short.finding("service_short").severity, Severity::Warning);

    let quiet = [
        vec![drained(1), api(1, 2, "a3", 95, "")],
        vec![api(1, 1, "a1", 9000, "state=failed ended=10")],
        vec![api(1, 1, "a1", 9000, "state=killed ended=100"), api(2, 1, "a3", 9000, "")],
        vec![api(1, 1, "a1", 9000, "state=failed ended=4000")],
        vec!["task marathon export a1 cpus:1 id=ct:1:0:export: state=failed started=9000 ended=100".to_owned()],
    ];
    for lines in quiet {
        assert_eq!(warnings(&with(lines.clone())), [""; 0], "{lines:?}");
    }
}

#[test]
fn instances_in_one_rack_or_on_one_host_are_told_of() {
    let on = |agents: &[&str]| with(agents.iter().enumerate().map(|(n, agent)| api(n, 1, agent, 9000, "")));
    assert_says(
        &on(&["a1", "a2"]).said_of("single_domain"),
        &["/shop/api runs all 2 of its instances in rack r1"],
        &[],
    );
    assert_says(&on(&["a3", "a3"]).said_of("single_domain"), &["on a3", "Losing that host"], &[]);
    assert_eq!(on(&["a1", "a2"]).finding("single_domain").severity, Severity::Info);
    assert_eq!([on(&["a1", "a3"]).kinds().len(), on(&["a1"]).kinds().len()], [0, 0]);
}

#[test]
fn kills_are_folded_by_what_was_killed_and_why() {
    let event = |tally: &str, name: &str| Event {
        time: 0,
        topic: Topic::Tasks,
        tally: tally.to_owned(),
        message: StoredText(vec![
            StoredSpan::Plain("1 task was killed: ".to_owned()),
            StoredSpan::Code(name.to_owned()),
        ]),
        things: Vec::new(),
    };
    let events = [event("killed", "web"), event("killed", "api"), event("drained", "web"), event("killed", "web")];
    assert_eq!(grouped(events.into_iter()).iter().map(|one| one.times).collect_vec(), [2, 1, 1]);
}

#[test]
fn the_course_of_a_service_follows_its_starts_and_ends() {
    let cluster =
        with([api(1, 1, "a1", 300, "state=failed ended=100"), api(1, 2, "a1", 90, ""), api(2, 1, "a2", 200, "")]);
    let one = find_service(&cluster.snapshot.cluster, &cluster.workload, "/shop/api", None, Some(NOW)).unwrap();
    let steps =
        one.course.unwrap().steps.into_iter().map(|(time, running)| ((NOW - time) / 1000, running)).collect_vec();
    assert_eq!(steps, [(300, 1), (200, 2), (100, 1), (90, 2)]);
    assert_eq!(one.restarts.len(), 1);
}

#[test]
fn each_run_of_a_reused_id_can_be_found() {
    let cluster = with(
        ["state=failed started=90 ended=80", "started=70"]
            .map(|run| format!("task marathon web a1 cpus:1 id=web-0 {run}")),
    );
    let find = |ended| {
        find_task(
            &cluster.snapshot.cluster,
            &cluster.workload,
            &TaskKey { id: "web-0".to_owned(), framework: None, ended },
        )
        .unwrap()
    };
    let latest = find(None);
    let earlier = find(latest.other_runs[0].ended);
    assert_eq!(
        [(latest.is_latest_run, latest.row.has_ended_badly), (earlier.is_latest_run, earlier.row.has_ended_badly)],
        [(true, false), (false, true)]
    );
}
