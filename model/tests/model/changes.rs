//! A comparison of two moments leaves nothing out, and a timeline claims no more than was seen.

use crate::tiny::{assert_says, tiny};
use model::diff::diff;
use model::findings::Severity;
use model::history::{Lifetime, Span};
use model::pace::at_once;

fn changes(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|lines| tiny(&format!("agent a1 cpus:8;mem:8192 \n {lines}")));
    let changes = at_once(async |pace| diff(&old.snapshot, &new.snapshot, pace).await).changes;
    changes.iter().map(|change| new.say(&change.message) + ". ").collect()
}

#[test]
fn as_many_tasks_may_still_be_other_tasks() {
    let running = |task| format!("framework shop web \n task shop {task}");
    let small = running("login a1 cpus:0.5");
    assert_eq!(changes(&small, &running("report a1 cpus:6")), "shop: allocation from 0.5 CPU to 6 CPU. ");
    assert_eq!(changes(&small, &running("cart a1 cpus:0.5")), "shop has replaced tasks with others of the same size. ");
    assert_eq!(changes(&small, &small), "");
}

#[test]
fn unreachable_tasks_and_those_of_new_and_removed_frameworks_are_listed() {
    let (shop, task) = ("framework shop web", "\n task shop login a1 cpus:1 copies=2");
    let unreachable = format!("{shop} {task} state=unreachable list=unreachable_tasks");
    assert_says(&changes(&format!("{shop} {task}"), &unreachable), &["2 tasks of shop are unreachable"], &[]);
    assert_says(&changes("", &format!("{shop} {task}")), &["shop runs 2 tasks with 2 CPU"], &[]);
    assert_says(&changes(&format!("{shop} {task}"), ""), &["shop ran 2 tasks with 2 CPU"], &[]);
}

#[test]
fn two_frameworks_may_lose_tasks_of_one_id() {
    let one = "framework red web \n framework blue web \n task red worker a1 cpus:1 id=worker-0 state=failed";
    let both = format!("{one} \n task blue worker a1 cpus:1 id=worker-0 state=failed");
    assert_says(&changes(one, &both), &["1 task of blue failed"], &["red"]);
}

#[test]
fn a_failover_is_a_change_and_who_comes_back_has_not_registered() {
    const OLD: &str = "11111111-1111-1111-1111-111111111111";
    const NEW: &str = "22222222-2222-2222-2222-222222222222";
    let (before, after) =
        (format!("master id={OLD} \n framework shop web id={OLD}-0000"), format!("master id={NEW} elected=5"));
    assert_says(&changes(&before, &after), &["The master failed over", "shop is not known to the new leader"], &[]);
    let later = format!("{after} \n framework shop web id={OLD}-0000 \n framework fresh web id={NEW}-0000");
    assert_says(
        &changes(&after, &later),
        &["shop is back after the failover", "fresh has registered"],
        &["shop has registered"],
    );
}

#[test]
fn totals_are_given_only_where_they_add_up() {
    let agents = |first, others: &str| {
        format!("framework shop web where=rack!=r1 \n agent a2 cpus:1;mem:64 rack:{first} \n {others}")
    };
    let leaving = "agent a3 cpus:1;mem:64 \n agent a4 cpus:1;mem:64";
    assert_says(&changes(&agents("r1", ""), &agents("r2", "")), &["gained 1 agent (from 1 to 2)"], &[]);
    assert_says(&changes(&agents("r1", leaving), &agents("r2", "")), &["gained 1 agent. "], &[]);
}

#[test]
fn a_bar_opens_a_moment_with_its_finding_and_has_no_length_across_a_gap() {
    let lifetime = Lifetime {
        key: String::new(),
        kind: String::new(),
        severity: Severity::Warning,
        since: 10_000,
        reported: 20_000,
        until: Some(40_000),
        is_onset_seen: true,
        message: String::new().into(),
        things: Vec::new(),
        just_before: Vec::new(),
    };
    assert_eq!(
        [8_000, 9_500, 15_000, 30_000].map(|time| lifetime.moment_for(time, 1000)),
        [None, Some(20_000), Some(20_000), None]
    );
    assert_eq!(lifetime.say_length(&[Span { from: 20_000, to: 40_000 }]).unwrap(), "30 s");
    assert_eq!(lifetime.say_length(&[Span { from: 40_000, to: 90_000 }]).unwrap(), "at least 30 s");
}
