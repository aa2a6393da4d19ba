//! Parts that were read at different moments give no false finding.

use crate::recordings::{folder, load};
use ingest::decode::decode;
use ingest::{Body, Endpoint, Refusal, Replies};
use model::snapshot::Snapshot;
use serde_json::{Value, json};

fn recorded(recording: &str, endpoint: Endpoint) -> Option<Value> {
    let bytes = std::fs::read(folder(recording).join(format!("{}.json", endpoint.name()))).ok()?;
    serde_json::from_slice(&bytes).ok()
}

/// A recording as a large cluster is read, after `edit` has changed the inside of its state.
fn in_parts(recording: &str, edit: impl FnOnce(&mut Value)) -> Replies {
    use Endpoint::*;
    let mut state = recorded(recording, GetState).unwrap()["get_state"].take();
    edit(&mut state);
    let parts = [GetAgents, GetFrameworks, GetExecutors, GetTasks].map(|part| {
        let key = part.call().unwrap().to_lowercase();
        (part, json!({&key: state[&key]}))
    });
    let others = [GetMaster, Flags, GetQuota, GetRoles, ConstraintsDebug, GetOperations, Metrics, MaintenanceSchedule];
    let others = others.into_iter().filter_map(|endpoint| Some((endpoint, recorded(recording, endpoint)?)));
    let bodies =
        parts.into_iter().chain(others).map(|(endpoint, json)| (endpoint, Body::gzip_of(json.to_string().as_bytes())));
    Replies { bodies: bodies.collect(), ..Replies::default() }
}

fn judge(replies: &Replies) -> Snapshot {
    let snapshot = decode(replies).unwrap().into_snapshot(None).0;
    assert_eq!(snapshot.cluster.coverage.warnings, Vec::<String>::new());
    snapshot
}

fn findings(snapshot: &Snapshot) -> Vec<String> {
    snapshot
        .report
        .findings
        .iter()
        .map(|one| format!("{}: {}", one.kind, one.message.plain(&snapshot.cluster)))
        .collect()
}

fn has(snapshot: &Snapshot, kind: &str) -> bool {
    snapshot.report.findings.iter().any(|finding| finding.kind == kind)
}

fn list<'v>(state: &'v mut Value, path: &str) -> &'v mut Vec<Value> {
    state.pointer_mut(path).unwrap().as_array_mut().unwrap()
}

#[test]
fn parts_of_one_moment_give_the_findings_of_the_whole() {
    let whole = findings(&load("showcase").0);
    assert!(whole.len() > 5);
    assert_eq!(findings(&judge(&in_parts("showcase", |_| ()))), whole);
}

#[test]
fn an_executor_whose_tasks_are_newer_than_the_list_is_not_idle() {
    let without_pod_tasks =
        |state: &mut Value| list(state, "/get_tasks/tasks").retain(|task| task.get("executor_id").is_none());
    let (stale, whole) = (findings(&judge(&in_parts("showcase", without_pod_tasks))), findings(&load("showcase").0));
    assert!(stale.iter().all(|finding| whole.contains(finding)), "{stale:#?}");
}

#[test]
fn a_task_that_has_ended_since_the_list_holds_up_no_drain() {
    let release = |state: &mut Value| {
        let draining = list(state, "/get_agents/agents").iter_mut().filter(|agent| agent.get("drain_info").is_some());
        draining.for_each(|agent| agent["allocated_resources"] = json!([]));
    };
    assert!(has(&load("showcase").0, "stuck_drain"));
    assert!(!has(&judge(&in_parts("showcase", release)), "stuck_drain"));
}

#[test]
fn the_tasks_of_agents_and_frameworks_that_have_left_are_dropped() {
    let snapshot = judge(&in_parts("showcase", |state| list(state, "/get_agents/agents").clear()));
    assert_eq!(snapshot.cluster.task_count(), Some(0));
    let snapshot = judge(&in_parts("showcase", |state| list(state, "/get_frameworks/frameworks").clear()));
    assert!(snapshot.cluster.agents.iter().all(|agent| agent.tasks == Some(0)));
}

#[test]
fn a_reservation_is_not_unclaimed_while_its_framework_is_too_new_to_be_listed() {
    let about_reservations = |snapshot: &Snapshot| {
        findings(snapshot)
            .into_iter()
            .filter(|one| one.starts_with("unclaimed") || one.starts_with("leaked"))
            .collect::<Vec<_>>()
    };
    let before_they_joined = |state: &mut Value| {
        list(state, "/get_frameworks/frameworks").clear();
        list(state, "/get_tasks/tasks").clear();
    };
    assert_eq!(
        about_reservations(&judge(&in_parts("showcase", before_they_joined))),
        about_reservations(&load("showcase").0)
    );
}

#[test]
fn an_offer_that_its_agent_no_longer_shows_is_dropped() {
    let offers = |snapshot: Snapshot| snapshot.cluster.frameworks.iter().map(|one| one.offers.len()).sum::<usize>();
    assert_eq!(offers(judge(&in_parts("offers", |_| ()))), offers(load("offers").0));
    let answer = |state: &mut Value| {
        list(state, "/get_agents/agents").iter_mut().for_each(|agent| agent["offered_resources"] = json!([]))
    };
    let snapshot = judge(&in_parts("offers", answer));
    assert!(snapshot.cluster.frameworks.iter().all(|one| one.offers.is_empty() && one.offered.is_empty()));
}

#[test]
fn tasks_that_are_still_to_come_add_no_finding() {
    let mut replies = in_parts("showcase", |_| ());
    replies.bodies.remove(&Endpoint::GetTasks);
    replies.refusals.insert(Endpoint::GetTasks, Refusal::Pending);
    let (early, whole) = (judge(&replies), findings(&load("showcase").0));
    assert_eq!(early.cluster.task_count(), None);
    assert!(has(&early, "no_offers") && findings(&early).iter().all(|finding| whole.contains(finding)));
}

#[test]
fn a_failed_read_of_quota_leaves_verdict_findings_unjudged() {
    let mut replies = in_parts("showcase", |_| ());
    replies.bodies.remove(&Endpoint::GetQuota);
    replies.refusals.insert(Endpoint::GetQuota, Refusal::Failed("answers 503".to_owned()));
    let snapshot = judge(&replies);
    assert!(snapshot.unjudged().contains(&"no_offers") && snapshot.report.stranded.is_none());
}
