//! Plans, fits and the requests that they print.

use crate::tiny::{Tiny, assert_says, tiny};
use model::cluster::{CPUS, ONE};
use model::explain::{QuotaEdit, Size};
use model::pace::at_once;
use model::plan::{Forecast, Plan, forecast};

fn edit(role: &str, guarantee: &str, limit: &str) -> QuotaEdit {
    QuotaEdit { role: role.to_owned(), guarantee: guarantee.to_owned(), limit: limit.to_owned() }
}

fn foresee(cluster: &Tiny, plan: &Plan) -> Forecast {
    let before = &cluster.snapshot.cluster;
    at_once(async |pace| forecast(before, plan, &plan.carried_out(before), pace).await)
}

fn with_quota(cluster: &Tiny, edit: QuotaEdit) -> Forecast {
    let parsed = edit.parse(&cluster.snapshot.cluster);
    assert_eq!(
        (edit.role_fault(&cluster.snapshot.cluster), parsed.guarantee_error, parsed.limit_error),
        (None, None, None)
    );
    foresee(cluster, &Plan { quota: Some((edit.role, parsed.quota)), ..Plan::default() })
}

#[test]
fn a_limit_below_what_a_role_holds_is_no_small_thing() {
    let cluster = tiny(
        "agent a1 cpus:8;mem:8192
         agent a2 cpus:8;mem:8192
         agent a3 cpus(web):1;mem:8192
         framework shop web
         task shop login a1 cpus:4;mem:64",
    );
    let forecast = with_quota(&cluster, edit("web", "", "cpus:3"));
    assert_eq!(cluster.say(&forecast.headline()), "shop could start a task on only 1 of the 3 agents where it can now");
    assert_says(&cluster.say_all(&forecast.warnings), &["could not start again", "has shed 2 CPU"], &[]);
}

#[test]
fn the_old_quota_stands_beside_the_new_and_a_blank_is_not_carried_over() {
    let cluster = tiny("agent a1 cpus:8;mem:8192 \n role web limit=cpus:6 \n role batch limit=cpus:1");
    let moved = edit("batch", "cpus:2", "none").moved_to(&cluster.snapshot.cluster, "web");
    assert_eq!(moved, edit("web", "cpus:2", "cpus:6"));
    let wiped = with_quota(&cluster, edit("web", "", "none"));
    assert_eq!(wiped.quota_change.unwrap(), "The guarantee of web stays none, and its limit goes from 6 CPU to none.");
    assert_says(&cluster.say_all(&wiped.warnings), &["takes from role web its limit of 6 CPU"], &[]);
}

#[test]
fn quota_follows_the_masters_rules() {
    let cluster = tiny("master roles=web \n agent a1 cpus:8;mem:8192;ports:80-90 \n framework star *");
    let on_star = with_quota(&cluster, edit("*", "", "cpus:2"));
    assert_eq!(on_star.effects[0].after.cpus, 2 * ONE);
    assert_says(&cluster.say_all(&on_star.warnings), &[], &["--roles"]);
    assert_says(
        &cluster.say_all(&with_quota(&cluster, edit("other", "cpus:1", "")).warnings),
        &["not in the master's --roles"],
        &[],
    );
    assert_says(
        &edit("web", "ports:2", "").parse(&cluster.snapshot.cluster).guarantee_error.unwrap(),
        &["only of scalar"],
        &[],
    );
    assert!(edit("*", "", "cpus:2").role_fault(&tiny("master version=1.9.0").snapshot.cluster).is_some());
}

#[test]
fn no_request_is_printed_that_the_master_would_refuse() {
    let lose = |version| {
        let cluster = tiny(&format!("master version={version} \n agent a1 cpus:1;mem:64"));
        foresee(&cluster, &Plan { lose: cluster.hosts("a1"), ..Plan::default() }).requests
    };
    assert_eq!(lose("1.4.3"), [""; 0]);
    assert_says(&lose("1.5.0")[0], &["--fail-with-body", "MARK_AGENT_GONE"], &[]);

    let cluster = tiny("agent a1 cpus:1;mem:64 lacks=AGENT_DRAINING \n agent a2 cpus:1;mem:64");
    let (plan, _) = crate::moving_work::roll(&cluster, "a1, a2");
    assert_says(&cluster.say(&plan.blocked[0].why), &["AGENT_DRAINING"], &[]);
    assert_eq!(plan.batches.iter().map(|batch| batch.drain(&cluster.snapshot.cluster).len()).sum::<usize>(), 1);
}

#[test]
fn a_fit_quotes_only_the_values_that_fail() {
    let cluster = tiny(
        "agent a1 cpus:1;mem:64 class:storage rack:r1
         agent a2 cpus:1;mem:64 class:general rack:r2
         agent a3 cpus:1;mem:64 class:gpu rack:r1
         framework shop web where=class==general&rack==r1",
    );
    let message = cluster.say(&cluster.fit("web", Some("shop"), "cpus:1").blockers[0].message);
    assert_eq!(message, "3 agents are withheld: class is storage or gpu, not general; rack is r2, not r1.");
}

#[test]
fn a_fit_says_where_its_room_comes_from() {
    let cluster = tiny("agent a1 cpus:3;cpus(web):1;mem:4096");
    let fit = cluster.fit("web", None, "cpus:2");
    assert_eq!([fit.from_reservations.get(CPUS), fit.from_unreserved.get(CPUS)], [ONE, 3 * ONE]);
    assert_says(
        &fit.sources().unwrap(),
        &["1 CPU would come from the role's reservations, and 3 CPU from unreserved"],
        &[],
    );
}

#[test]
fn a_bare_disk_is_no_room() {
    for form in ["RAW", "BLOCK"] {
        let cluster = tiny(&format!("agent a1 cpus:4;mem:4096;disk:100;disk@{form}:90000"));
        let fit = cluster.fit("web", None, "cpus:1;disk:50000");
        assert_eq!(fit.instances, 0);
        assert_says(&cluster.say_all(&fit.notes), &["CREATE_DISK"], &[]);
    }
}

#[test]
fn one_port_is_asked_for_by_its_number() {
    let cluster = tiny("agent a1 cpus:4;mem:4096;ports:80-90 \n agent a2 cpus:4;mem:4096;ports:81-90");
    assert_eq!(cluster.fit("web", None, "cpus:1;ports:[80]").instances, 1);
    assert_says(
        &Size::parse(&cluster.snapshot.cluster, "ports:80-81").err().unwrap(),
        &["ports:[80] for port 80"],
        &[],
    );
}
