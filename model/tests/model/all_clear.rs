//! What is wrong is reported, and what is unknown is not called fine.

use crate::tiny::{assert_says, tiny, watched, watched_every};
use model::cluster::{CPUS, ONE, TaskState};
use model::findings::Severity;

#[test]
fn agents_that_are_not_back_are_named() {
    let cluster = tiny("master elected=480 \n agent a1 cpus:1;mem:64 \n agent a2 cpus:1 state=recovered");
    assert_says(
        &cluster.said_of("agents_not_back"),
        &["1 of 2 agents is not back since the failover: a2", "8 min ago"],
        &[],
    );
}

#[test]
fn an_unreachable_agent_is_known_by_its_tasks() {
    let lines = "framework shop web \n task shop login S7 cpus:1 state=unreachable list=unreachable_tasks \n metric master/slaves_unreachable 1";
    assert_says(&tiny(lines).said_of("agents_lost"), &["on agent S7", "MARK_AGENT_GONE"], &["do not name"]);
    assert_says(&tiny(&format!("master version=1.4.3 \n {lines}")).said_of("agents_lost"), &[], &["MARK_AGENT_GONE"]);
}

#[test]
fn a_lost_task_is_unreachable_only_while_its_agent_may_return() {
    let state = |unreachable, options| {
        let lines =
            format!("framework shop web \n task shop login S7 cpus:1 state=lost list=unreachable_tasks {options}");
        let cluster = tiny(&format!("{lines} \n metric master/slaves_unreachable {unreachable}"));
        (cluster.workload.records[0].state, cluster.workload.records[0].has_ended_badly())
    };
    assert_eq!(state(1, "reason=REASON_AGENT_REMOVED"), (TaskState::Unreachable, false));
    assert_eq!(state(1, "reason=REASON_AGENT_REMOVED_BY_OPERATOR"), (TaskState::Lost, true));
    assert_eq!(state(0, ""), (TaskState::Lost, true));
}

#[test]
fn a_running_status_does_not_explain_a_failure() {
    let cluster = tiny(
        "agent a1 cpus:1;mem:64
         framework shop web
         task shop login a1 cpus:1 state=failed list=tasks statuses=running said=All_is_well reason=REASON_TASK_CHECK_STATUS_UPDATED",
    );
    let task = &cluster.workload.records[0];
    assert_eq!((task.details.message.as_deref(), task.reason(), task.is_ahead_of_statuses()), (None, None, true));
}

#[test]
fn a_host_that_is_back_under_a_new_id_needs_no_repair() {
    let cluster = tiny(
        "agent S1 cpus:4;mem:64 hostname=node-1 state=disconnected registered=900
         agent S2 cpus:4;mem:64 hostname=node-1 port=5052 registered=10",
    );
    assert_says(
        &cluster.said_of("agents_lost"),
        &["back under a new id", "was S1, and is now S2"],
        &["process is running"],
    );
}

#[test]
fn a_blank_hostname_gets_a_remark() {
    assert_says(&tiny("agent S2 cpus:1;mem:64 hostname=").said_of("blank_hostname"), &["S2 has no hostname"], &[]);
}

#[test]
fn a_drain_waits_for_acknowledgements_and_operations() {
    let draining =
        |rest| tiny(&format!("agent n1 cpus:4;mem:4096 state=draining \n agent n2 cpus:4;mem:4096 \n {rest}"));
    let unacknowledged =
        draining("framework shop web state=disconnected \n task shop login n1 cpus:1 state=killed list=tasks");
    assert_says(
        &unacknowledged.said_of("stuck_drain"),
        &["shop has not acknowledged", "cannot be reactivated", "is away"],
        &[],
    );
    assert_says(&draining("framework shop web \n operation shop n1").said_of("stuck_drain"), &["1 operation"], &[]);
    let running = draining("framework shop web \n task shop login n1 cpus:1 state=killing");
    assert_says(&running.said_of("stuck_drain"), &["has not stopped"], &["drain again"]);
    assert_eq!(draining("framework shop web \n task shop login n1 cpus:1 state=killed").kinds(), [""; 0]);
}

#[test]
fn a_finding_keeps_its_key_when_its_sentence_changes() {
    let key = |copies| {
        let lines = format!(
            "agent n1 cpus:4;mem:64 state=draining \n framework shop web \n task shop login n1 cpus:1 copies={copies}"
        );
        tiny(&lines).finding("stuck_drain").key.clone()
    };
    assert_eq!(key(1), key(2));
}

#[test]
fn rejected_tasks_and_operations_are_news_while_their_count_rises() {
    let lines = |tasks: i64| {
        format!(
            "agent a1 cpus:4;mem:4096
             framework shop web
             framework other web
             metric master/task_error/source_master/reason_task_invalid {tasks}
             metric master/frameworks/shop/shop/calls/accept 5
             metric master/frameworks/shop/shop/operations 1"
        )
    };
    let rising = watched(10, |at| lines(4 + at));
    assert_says(&rising.said_of("rejected_by_master"), &["rejected 14 tasks", "likely sender is shop."], &["other"]);
    assert_eq!(rising.finding("rejected_by_master").severity, Severity::Warning);
    assert_eq!(watched(10, |_| lines(4)).finding("rejected_by_master").severity, Severity::Info);
    assert_eq!(tiny(&lines(0)).kinds(), [""; 0]);
    let operations =
        tiny("master elected=60 \n metric master/operations/reserve/error 2 \n metric master/operations/error 2");
    assert_says(&operations.said_of("rejected_by_master"), &["rejected 2 operations"], &[]);
}

#[test]
fn a_task_on_anothers_reservation_is_found() {
    let cluster = |user| {
        tiny(&format!(
            "agent a1 cpus(dev/marathon):2;mem(dev/marathon):64;disk(dev/marathon)@db-data:500;cpus:1;mem:64
             framework marathon dev principal=marathon
             framework spark dev principal=spark
             task {user} etl a1 cpus(dev/marathon):2;mem(dev/marathon):64"
        ))
    };
    let said = [
        "spark already runs etl on the 2 CPU and 64 MiB memory that marathon",
        "volume db-data belongs to cannot start again",
    ];
    assert_says(&cluster("spark").said_of("reservation_taken"), &said, &[]);
    assert!(!cluster("marathon").kinds().contains(&"reservation_taken"));
}

#[test]
fn nothing_is_released_that_may_still_be_meant() {
    const AGENT: &str = "agent a1 cpus:4;mem:4096;disk(data/kafka)@log:500";
    const REMOVED: &str = "framework kafka data principal=kafka state=removed";
    let signs = [
        ("", "framework kafka other \n task kafka broker a1 cpus:1 role=data", "by subscribing to role data"),
        ("", "framework kafka other principal=kafka", "kafka has its principal"),
        ("window=now", REMOVED, "maintenance"),
        ("state=draining", REMOVED, "maintenance"),
    ];
    for (options, rest, sign) in signs {
        let cluster = tiny(&format!("{AGENT} {options} \n {rest}"));
        assert_says(&cluster.said_of("unclaimed_reservation"), &[sign], &["No framework is in the role"]);
        assert!(!cluster.snapshot.report.findings.iter().any(|finding| finding.has_releases()), "{sign}");
    }
    assert!(tiny(&format!("{AGENT} \n {REMOVED}")).finding("leaked_reservation").has_releases());
}

#[test]
fn what_is_not_allocated_is_idle_and_a_passing_offer_is_usable() {
    let fill = |answered| {
        let lines = format!(
            "agent a1 cpus:4;mem:64 \n framework shop web sent=9 declined={answered} \n offer shop a1 cpus:4;mem:64"
        );
        let snapshot = tiny(&lines).snapshot;
        let fill = snapshot.fill(&Vec::from_iter(snapshot.cluster.agents.indices()), CPUS);
        assert_eq!((fill.idle(), snapshot.report.capacity.firm[&CPUS].idle()), (4 * ONE, 4 * ONE));
        (fill.usable / ONE, fill.offered / ONE)
    };
    assert_eq!([fill(8), fill(0)], [(4, 0), (0, 4)]);
}

#[test]
fn revocable_resources_are_counted_apart() {
    let snapshot = tiny("agent a1 cpus:4;mem:64;cpus@revocable:6 \n framework shop web").snapshot;
    let capacity = &snapshot.report.capacity;
    assert_eq!([capacity.firm[&CPUS].free, capacity.revocable[&CPUS].free], [4 * ONE, 6 * ONE]);
    assert_eq!(snapshot.fill(&Vec::from_iter(snapshot.cluster.agents.indices()), CPUS).total(), 4 * ONE);
}

#[test]
fn a_lost_agent_waits_for_a_second_read_only_if_that_is_near_and_no_task_is_unreachable() {
    let shows_at_once = |pause: usize, loss: &str| {
        let lines = |at| format!("agent a1 cpus:1 {}", if at == 0 { "" } else { loss });
        watched_every(pause, pause as i64, lines).kinds().contains(&"agents_lost")
    };
    assert!(!shows_at_once(5, "state=disconnected"));
    assert!(shows_at_once(45, "state=disconnected"));
    let stranded = "\n framework shop web \n task shop cart S7 cpus:1 state=unreachable list=unreachable_tasks";
    assert!(shows_at_once(5, &format!("{stranded} \n metric master/slaves_unreachable 1")));
}
