//! Answers that were worked out on the live showcase with curl and real offers.

use crate::moving_work::lose;
use crate::recordings::load;
use offerscope_model::cluster::{AgentSet, CPUS, DISK, MEM, Quantities, to_units};
use offerscope_model::pace::at_once;
use offerscope_model::rollups::{Balance, Holder, Path, ledger, portions};
use offerscope_model::search::{AgentFilter, Narrowing, Target, choose_agents, search};
use offerscope_model::snapshot::Snapshot;

fn three(amounts: &Quantities) -> [f64; 3] {
    [CPUS, MEM, DISK].map(|name| to_units(amounts.get(name)))
}

fn hosts(snapshot: &Snapshot, agents: &AgentSet) -> String {
    Vec::from_iter(agents.iter().map(|agent| snapshot.cluster.short_hostname(agent))).join(" ")
}

#[test]
fn stranded_capacity_by_cause() {
    let stranded = load("showcase").0.report.stranded.clone().unwrap();
    assert_eq!(three(&stranded.total()), [83.9, 409_096.0, 3_360_000.0]);
    let causes = stranded.by_cause().into_iter().map(|total| (total.cause.name(), total.agents, three(&total.amounts)));
    let expected = [
        ("remote_region", 2, [32.0, 131_072.0, 1_000_000.0]),
        ("gpu_agent", 1, [16.0, 131_072.0, 900_000.0]),
        ("draining", 1, [15.9, 65_024.0, 500_000.0]),
        ("unused_role", 2, [12.0, 40_960.0, 450_000.0]),
        ("deactivated", 1, [8.0, 40_960.0, 500_000.0]),
        ("too_small", 1, [0.0, 8.0, 10_000.0]),
    ];
    assert_eq!(Vec::from_iter(causes), expected);
}

#[test]
fn idle_reservations() {
    let (snapshot, _) = load("showcase");
    assert_eq!(three(&Balance::of(&snapshot.cluster, &ledger(&snapshot.cluster)).idle), [37.0, 196_608.0, 1_350_000.0]);
}

#[test]
fn guarantees_go_first_then_the_lowest_share() {
    let (snapshot, _) = load("showcase");
    let order = snapshot.report.roles.queue.iter().map(|turn| &*snapshot.cluster.roles[turn.role].name);
    let expected = ["storage", "ml", "*", "ci", "web/staging", "web/prod", "batch", "analytics/etl", "analytics"];
    assert_eq!(Vec::from_iter(order), expected);
}

#[test]
fn losing_the_maintenance_window_and_the_draining_agent() {
    let (snapshot, workload) = load("showcase");
    let (gone, faults) = choose_agents(&snapshot, "window:1, web-5 nowhere-9");
    assert_eq!((&*hosts(&snapshot, &gone), faults.len()), ("web-2 web-5", 1));
    let outage = at_once(async |pace| lose(&snapshot.cluster, &workload, &gone, pace).await);
    assert_eq!((three(&outage.capacity), outage.tasks), ([32.0, 131_072.0, 1_000_000.0], 4));
    let prod = outage.losses.iter().find(|loss| loss.role == snapshot.cluster.role_named("web/prod")).unwrap();
    assert_eq!((prod.agents, &snapshot.cluster.texts[prod.zones[0]]), (Some((5, 4)), "east-c"));
    assert!(outage.losses.iter().all(|loss| loss.pinned + loss.homeless == 0));
}

#[test]
fn a_task_on_a_volume_cannot_move() {
    let (snapshot, workload) = load("showcase");
    let outage =
        at_once(async |pace| lose(&snapshot.cluster, &workload, &choose_agents(&snapshot, "db-2").0, pace).await);
    let hdfs = outage.losses.iter().find(|loss| snapshot.cluster.frameworks[loss.framework].name == "hdfs").unwrap();
    assert_eq!((hdfs.pinned, &snapshot.cluster.texts[hdfs.volumes[0]]), (1, "hdfs-data-2"));
}

#[test]
fn a_value_that_is_only_begun_takes_no_agent_out() {
    let (snapshot, _) = load("showcase");
    let (gone, faults) = choose_agents(&snapshot, "rack:r");
    assert_eq!((gone.count(), faults), (0, vec!["No agent matches rack:r.".to_owned()]));
}

#[test]
fn a_parent_role_holds_what_its_children_do() {
    let (snapshot, _) = load("showcase");
    let role = |name| snapshot.cluster.role_named(name);
    let rows = portions(&snapshot.cluster, None, Path { role: Some(role("web")), ..Path::default() }, CPUS);
    let rows = Vec::from_iter(rows.iter().map(|row| (row.holder, to_units(row.amounts.get(CPUS)))));
    assert_eq!(rows, [(Holder::Role(role("web/prod")), 10.5), (Holder::Role(role("web/staging")), 2.1)]);
}

#[test]
fn filters() {
    let (snapshot, _) = load("showcase");
    let cases = [
        ("rack:r1 class:general", "web-4 web-8"),
        ("STREAMING", "db-4"),
        ("no:zone", "legacy-1"),
        ("has:gpus", "gpu-1 gpu-2"),
        ("state:active zone:east-c web", "web-2 web-8"),
        ("volume:hdfs-data-3", "db-3"),
    ];
    for (typed, expected) in cases {
        assert_eq!(hosts(&snapshot, &AgentFilter::new(&snapshot, typed).all(&snapshot)), expected, "{typed}");
    }
}

#[test]
fn filtering_key_by_key_finds_what_filtering_afresh_does() {
    let (snapshot, _) = load("showcase");
    for text in [snapshot.cluster.mesos_id(3.into()), "web-1.example.com", "e general rack:r1"] {
        let narrowing = Narrowing::default();
        for typed in (0..=text.len()).chain((0..text.len()).rev()).map(|end| &text[..end]) {
            assert_eq!(
                narrowing.matching(&snapshot, typed),
                AgentFilter::new(&snapshot, typed).all(&snapshot),
                "{typed}"
            );
        }
    }
}

#[test]
fn a_log_line_finds_the_agent_whose_id_it_holds() {
    let (snapshot, _) = load("showcase");
    for agent in snapshot.cluster.agents.indices() {
        let hits = search(&snapshot, &format!("Removed agent {} (timeout)", snapshot.cluster.mesos_id(agent)));
        assert!(Vec::from_iter(hits.into_iter().map(|hit| hit.target)) == [Target::Agent(agent)]);
    }
}
