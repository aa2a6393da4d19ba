//! What each event does to a list of tasks, in the cases that the lab cannot bring about on demand.

use ingest::decode::decode;
use ingest::events::{Event, EventLog};
use ingest::{Body, Endpoint, Replies};
use model::cluster::TaskState::{self, Failed, Running, Unreachable};
use prost::encoding::{bytes, double, uint64};
use std::sync::Arc;

const RUNNING: u64 = 1;
const FAILED: u64 = 3;
const LOST: u64 = 5;

fn field(number: u32, content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut out = Vec::new();
    bytes::encode(number, &content.as_ref().to_vec(), &mut out);
    out
}

fn id(number: u32, value: &str) -> Vec<u8> {
    field(number, field(1, value))
}

fn state(number: u32, value: u64) -> Vec<u8> {
    let mut out = Vec::new();
    uint64::encode(number, &value, &mut out);
    out
}

fn status(its_state: u64, time: f64) -> Vec<u8> {
    let mut out = [id(1, "cart"), state(2, its_state)].concat();
    double::encode(6, &time, &mut out);
    out
}

fn added(its_state: u64, time: f64) -> Vec<u8> {
    let task = [
        field(1, "cart"),
        id(2, "cart"),
        id(3, "shop"),
        id(5, "a1"),
        state(6, its_state),
        field(8, status(its_state, time)),
    ];
    field(3, field(1, task.concat()))
}

fn updated(its_state: u64, status: &[u8]) -> Vec<u8> {
    field(4, [id(1, "shop"), field(2, status), state(3, its_state)].concat())
}

fn replies(events: &[Vec<u8>]) -> Replies {
    let mut log = EventLog::default();
    events.iter().for_each(|event| log.push(Event::read(event).unwrap()));
    let json = |text: &str| Body::Json(Arc::new(text.to_owned()));
    let bodies = [
        (
            Endpoint::GetAgents,
            json(r#"{"get_agents":{"agents":[{"active":true,"agent_info":{"hostname":"one","id":{"value":"a1"}}}]}}"#),
        ),
        (
            Endpoint::GetFrameworks,
            json(
                r#"{"get_frameworks":{"frameworks":[{"active":true,"connected":true,"framework_info":{"name":"polled","id":{"value":"shop"}}}]}}"#,
            ),
        ),
        (Endpoint::GetExecutors, json(r#"{"get_executors":{}}"#)),
        (Endpoint::GetTasks, json(r#"{"get_tasks":{}}"#)),
        (Endpoint::Events, log.reply(0, 0).unwrap()),
    ];
    Replies { bodies: bodies.into(), ..Replies::default() }
}

fn states(events: &[Vec<u8>]) -> Vec<TaskState> {
    let mut states: Vec<_> = decode(&replies(events)).unwrap().workload.records.iter().map(|task| task.state).collect();
    states.sort();
    states
}

#[test]
fn the_events_own_state_counts_and_not_its_older_status() {
    assert_eq!(states(&[added(RUNNING, 1.0), updated(FAILED, &status(RUNNING, 1.0))]), [Failed]);
}

#[test]
fn a_status_replaces_the_last_of_its_state() {
    let decoded = decode(&replies(&[added(RUNNING, 1.0), updated(RUNNING, &status(RUNNING, 2.0))])).unwrap();
    let times: Vec<_> = decoded.workload.records[0].details.statuses.iter().map(|status| status.time).collect();
    assert_eq!(times, [Some(2000)]);
}

#[test]
fn the_data_of_a_status_is_never_kept() {
    let with_data = [status(FAILED, 2.0), field(3, "hunter2".repeat(10_000))].concat();
    let events = [added(RUNNING, 1.0), updated(FAILED, &with_data)];
    assert!(replies(&events).bodies[&Endpoint::Events].kept_bytes() < 200);
    assert_eq!(states(&events), [Failed]);
}

#[test]
fn a_task_that_is_lost_with_its_agent_can_come_back() {
    let lost = updated(LOST, &[status(LOST, 2.0), field(14, state(1, 2))].concat());
    assert!(Event::read(&lost).unwrap().tells_of_lost_agent());
    assert_eq!(states(&[added(RUNNING, 1.0), lost.clone()]), [Unreachable]);
    assert_eq!(states(&[added(RUNNING, 1.0), lost, added(RUNNING, 3.0)]), [Running]);
}

#[test]
fn an_id_that_is_used_again_is_another_run_and_an_end_that_is_told_again_is_not() {
    let run = [added(RUNNING, 1.0), updated(FAILED, &status(FAILED, 2.0))];
    assert_eq!(states(&[&run[..], &[added(RUNNING, 3.0)]].concat()), [Running, Failed]);
    assert_eq!(states(&[&run[..], &[added(FAILED, 2.0)]].concat()), [Failed]);
}

#[test]
fn an_event_of_a_framework_does_not_replace_what_was_polled() {
    let joined = |name, its_id| field(7, field(1, field(1, [field(2, name), id(3, its_id)].concat())));
    let cluster = decode(&replies(&[joined("told", "shop"), joined("newcomer", "new")])).unwrap().cluster;
    let mut names: Vec<_> = cluster.frameworks.iter().map(|framework| &*framework.name).collect();
    names.sort_unstable();
    assert_eq!(names, ["newcomer", "polled"]);
}
