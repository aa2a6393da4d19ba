//! Plans that move work never stop a service, and claim no more than Mesos shows.

use crate::recordings;
use crate::tiny::{Tiny, assert_says, tiny};
use model::cluster::{AgentSet, Selector, Workload};
use model::explain::{Departure, without};
use model::gates::Analysis;
use model::pace::{Pace, at_once};
use model::plan::{Outage, Resilience, Roll, Rolling, Work, outage, resilience, rolling};

const RACKS: &str = "
    agent a1 cpus:8;mem:8192 rack:a
    agent a2 cpus:8;mem:8192 rack:a
    agent a3 cpus:8;mem:8192 rack:a
    agent a4 cpus:8;mem:8192 rack:a
    agent b1 cpus:64;mem:65536 rack:b
    framework marathon web
";

fn with(tasks: &[(&str, &str, usize)]) -> Tiny {
    let line = |(name, agent, copies): &(&str, &str, usize)| {
        format!("task marathon {name} {agent} cpus:1;mem:64 copies={copies}\n")
    };
    tiny(&(RACKS.to_owned() + &tasks.iter().map(line).collect::<String>()))
}

pub async fn lose(cluster: &Analysis, workload: &Workload, gone: &AgentSet, pace: &Pace) -> Outage {
    outage(
        cluster,
        &Work::new(cluster, workload, None),
        &Analysis::new(without(cluster, gone, Departure::Gone)),
        gone,
        pace,
    )
    .await
}

pub fn roll(cluster: &Tiny, hosts: &str) -> (Rolling, Vec<String>) {
    roll_as(cluster, &Roll { hosts: cluster.hosts(hosts), ..Roll::default() })
}

pub fn roll_as(cluster: &Tiny, roll: &Roll) -> (Rolling, Vec<String>) {
    let plan = at_once(async |pace| rolling(&cluster.snapshot.cluster, &cluster.workload, None, roll, pace).await);
    let name = |&agent| cluster.snapshot.cluster.hostname(agent);
    let batches =
        plan.batches.iter().map(|batch| batch.agents.iter().map(name).collect::<Vec<_>>().join(" ")).collect();
    (plan, batches)
}

pub fn lose_any(cluster: &Tiny, by: Selector) -> Resilience {
    at_once(async |pace| resilience(&cluster.snapshot.cluster, &cluster.workload, None, by, pace).await)
}

#[test]
fn a_batch_stops_one_of_three() {
    let (plan, batches) = roll(&with(&[("login", "a1", 1), ("login", "a2", 1), ("login", "a3", 1)]), "rack:a");
    assert_eq!(batches, ["a1 a4", "a2", "a3"]);
    assert_eq!(plan.headline(), "Mesos has room to drain 4 hosts in 3 batches");
}

#[test]
fn a_batch_stops_a_quarter_of_many() {
    let cluster = with(&[("web", "a1", 1), ("web", "a2", 1), ("web", "a3", 1), ("web", "a4", 1), ("web", "b1", 7)]);
    assert_eq!(roll(&cluster, "rack:a").1, ["a1 a2", "a3 a4"]);
}

#[test]
fn a_host_that_holds_more_goes_alone_with_a_warning() {
    let cluster = with(&[("login", "a1", 2), ("login", "b1", 1), ("cron", "a2", 1)]);
    let (plan, batches) = roll(&cluster, "rack:a");
    assert_eq!(batches, ["a1", "a2 a3 a4"]);
    assert_says(
        &cluster.say_all(&plan.warnings),
        &["a1 runs 2 of the 3 instances of login", "alone", "cron has one instance"],
        &["a2 runs"],
    );
}

#[test]
fn a_later_batch_moves_its_work_to_the_hosts_that_are_done() {
    let lines = ["a", "b", "c", "d"]
        .map(|host| format!("agent {host} cpus:4;mem:4096\n task shop {host} {host} cpus:2;mem:64\n"));
    assert_eq!(roll(&tiny(&(lines.concat() + "framework shop web")), "a b c d").1, ["a b", "c d"]);
}

#[test]
fn two_frameworks_do_not_share_a_name() {
    let tasks = "framework other web\n task marathon api a1 cpus:1\n task other api a2 cpus:1";
    assert_eq!(roll(&tiny(&format!("{RACKS}{tasks}")), "a1 a2").1, ["a1 a2"]);
}

#[test]
fn a_rack_with_every_task_of_a_name_is_not_survived() {
    let cluster = with(&[("login", "a1", 1), ("login", "a2", 2), ("cron", "b1", 1)]);
    let result = lose_any(&cluster, Selector::parse("rack"));
    let groups: Vec<_> = result.groups.iter().map(|one| (&*one.value, one.is_survived(), one.is_certain())).collect();
    assert_eq!(groups, [("a", false, true), ("b", true, false)]);
    assert_eq!(cluster.say(&result.groups[0].outlook()), "All 3 instances of login would stop at once.");
}

#[test]
fn room_is_never_called_a_fit() {
    let cluster = with(&[("login", "a1", 1), ("login", "b1", 1)]);
    assert_eq!(lose_any(&cluster, Selector::parse("rack")).headline(), "Mesos has room to lose any one rack");
    let fit = cluster.fit("web", Some("marathon"), "cpus:32");
    assert_eq!(fit.headline(), "Mesos has room for 1 copy on 1 agent");
    assert_says(&cluster.say_all(&fit.notes), &["own placement rules are unknown"], &[]);
}

fn showcase_from(replies: &[&str]) -> Tiny {
    let mut files = recordings::files(&recordings::folder("showcase"));
    files.retain(|(name, _)| replies.iter().any(|reply| name.ends_with(&format!("master/{reply}.json"))));
    let (snapshot, workload) = recordings::open(files).unwrap();
    Tiny { snapshot, workload }
}

#[test]
fn a_source_that_does_not_show_which_task_has_a_volume_says_so() {
    for (replies, words) in
        [(&["state", "slaves"][..], "in use, so some work there cannot move"), (&["state"], "cannot show volumes")]
    {
        let cluster = showcase_from(replies);
        let result = lose_any(&cluster, Selector::Zone);
        let east_b = result.groups.iter().find(|group| group.value == "east-b").unwrap();
        assert_says(&cluster.say(&east_b.outlook()), &[words], &["Mesos has room"]);
        assert_eq!(roll(&cluster, "db-1").1, [""; 0]);
    }
}
