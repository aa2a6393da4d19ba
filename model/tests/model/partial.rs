//! What a source cannot tell is not claimed.

use crate::moving_work::lose;
use crate::recordings::{folder, load, open};
use offerscope_model::cluster::{AgentSet, Part};
use offerscope_model::diff::diff;
use offerscope_model::explain::json_caveat;
use offerscope_model::gates::Request;
use offerscope_model::pace::at_once;
use offerscope_model::snapshot::Snapshot;

fn lone(reply: &str) -> Snapshot {
    let bytes = std::fs::read(folder("showcase/master").join(reply)).unwrap();
    open(vec![(reply.to_owned(), bytes)]).unwrap().0
}

#[test]
fn a_summary_tells_neither_a_roles_use_nor_a_reservations() {
    let knows = |snapshot: Snapshot| {
        let storage = snapshot.cluster.role_named("storage").unwrap();
        (snapshot.report.roles.usage[storage].is_known, snapshot.cluster.knows_reservation_use())
    };
    assert_eq!(knows(lone("state-summary.json")), (false, false));
    assert_eq!(knows(lone("slaves.json")), (true, true));
}

#[test]
fn an_outage_under_acls_is_a_lower_bound() {
    let says_at_least = |login: &str| {
        let (snapshot, workload) = load(&format!("secured/{login}"));
        let outage = at_once(async |pace| {
            lose(&snapshot.cluster, &workload, &AgentSet::all(snapshot.cluster.everyone()), pace).await
        });
        outage.headline(snapshot.cluster.agents.len()).plain(&snapshot.cluster).contains("at least")
    };
    assert_eq!((says_at_least("alice"), says_at_least("admin")), (true, false));
}

#[test]
fn json_that_would_wipe_an_unseen_minimum_says_so() {
    let warns = |snapshot: Snapshot| {
        let reach = &snapshot.report.reach[0];
        json_caveat(&snapshot.cluster, &Request::of(&snapshot.cluster, reach.framework, reach.role)).is_some()
    };
    assert_eq!((warns(lone("state.json")), warns(load("showcase").0)), (true, false));
}

#[test]
fn an_uncertain_agent_puts_nobody_next_in_line() {
    let (snapshot, _) = load("rule-whitelist");
    let queue = &snapshot.report.roles.queue;
    assert!(!queue.is_empty() && queue.iter().all(|turn| turn.taker.is_none()));
}

#[test]
fn a_summary_set_against_itself_still_says_what_was_not_compared() {
    let summary = lone("state-summary.json");
    let diff = at_once(async |pace| diff(&summary, &summary, pace).await);
    assert!(diff.changes.is_empty());
    assert!(diff.not_compared.contains(&Part::Subscriptions));
}
