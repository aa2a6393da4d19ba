//! Counting copies and taking them one by one are the same engine.

use crate::moving_work::lose;
use crate::recordings::{load, names};
use crate::seeded;
use crate::tiny::tiny;
use model::cluster::{CPUS, DISK, MEM, ONE, Quantities};
use model::explain::{Access, Placer};
use model::gates::{Explanation, Request, Yields};
use model::pace::at_once;
use proptest::prelude::*;

#[test]
fn two_tasks_do_not_share_a_mount_disk() {
    let cluster = tiny(
        "agent a1 cpus:4;mem:4096;disk:2000
         agent a2 cpus:4;mem:4096;disk@MOUNT:5000
         framework shop web
         task shop store a1 cpus:1;mem:64;disk:1000 copies=2",
    );
    let (before, gone) = (&cluster.snapshot.cluster, cluster.hosts("a1"));

    let outage = at_once(async |pace| lose(before, &cluster.workload, &gone, pace).await);
    assert_eq!(outage.stuck(), 1);
}

fn agent() -> impl Strategy<Value = String> {
    (1..9u8, 0..4u8, 1..9u8, 0..9u8, 0..9u8).prop_map(|(cpus, reserved, mem, disk, mount)| {
        format!("cpus:{cpus};cpus(web):{reserved};mem:{mem}00;disk:{disk}00;disk@MOUNT:{mount}01")
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_fit_counts_what_can_be_taken(
        agents in prop::collection::vec(agent(), 1..4),
        (cpus, mem, disk) in (1..4i64, 1..4i64, 0..4i64),
        limit in 0..20,
    ) {
        // Under a limit, the order of the agents matters, and a fit takes the best.
        let quota = if agents.len() == 1 { format!("role web limit=cpus:{limit}") } else { String::new() };
        let lines: String = agents.iter().enumerate().map(|(place, has)| format!("agent a{place} {has}\n")).collect();
        let cluster = tiny(&format!("{lines} framework shop web \n {quota}"));
        let size: Quantities = [(CPUS, cpus * ONE), (MEM, mem * 100 * ONE), (DISK, disk * 100 * ONE)].into_iter().collect();
        let (explanation, mut placer) = (cluster.explanation("shop"), Placer::new(&cluster.snapshot.cluster));
        let access = Access::of(&cluster.snapshot.cluster, explanation.request().clone());
        let taken = std::iter::from_fn(|| placer.take(&access, &size, explanation.open().iter(), |_| true)).count();
        let counted = cluster.fit("web", Some("shop"), &format!("cpus:{cpus};mem:{mem}00;disk:{disk}00")).instances;
        prop_assert_eq!(taken as u64, counted);
    }
}

#[test]
fn a_yield_that_starts_from_another_roles_equals_one_that_starts_from_nothing() {
    let mut compared = 0;
    for name in names() {
        let (cluster, mut shared) = (load(&name).0.cluster, Yields::default());
        for (framework, subscription) in cluster.subscriptions() {
            let explanation = Explanation::new(&cluster, Request::of(&cluster, framework, subscription.role));
            let alone = Yields::default().of(&explanation);
            let useful = explanation.open().iter().filter(|&agent| explanation.flaw(agent).is_none()).count();
            assert_eq!((shared.of(&explanation), alone.agents), (alone, useful), "{name}");
            compared += 1;
        }
    }
    assert!(compared > 100);
}
