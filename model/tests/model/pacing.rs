//! Long work stops often, tells how far it is, and ends as it would have in one go.

use crate::moving_work::lose;
use crate::recordings::load;
use crate::seeded;
use offerscope_model::cluster::AgentSet;
use offerscope_model::diff::diff;
use offerscope_model::order::paced_places;
use offerscope_model::pace::{Job, Pace, at_once};
use proptest::prelude::*;

/// With the number of stops.
fn step_by_step<T>(work: impl AsyncFnOnce(&Pace) -> T + 'static) -> (T, usize) {
    let (mut job, mut told) = (Job::new(work), vec![0.0]);
    loop {
        match job.run_while(|| false) {
            Ok(result) => return (result, told.len() - 1),
            Err(done) => {
                assert!((*told.last().unwrap()..=1.0).contains(&done), "{done} after {told:?}");
                told.push(done);
            }
        }
    }
}

#[test]
fn an_outage_stops_for_each_framework_role() {
    let (snapshot, workload) = load("showcase");
    let (roles, gone) = (snapshot.report.reach.len(), AgentSet::all(snapshot.cluster.everyone()));
    let (outage, stops) = step_by_step(async move |pace| lose(&snapshot.cluster, &workload, &gone, pace).await);
    assert_eq!(outage.tasks, 22);
    assert!(stops >= roles);
}

#[test]
fn a_diff_in_steps_is_the_same_diff() {
    let compare = async |pace: &Pace| {
        let (old, new) = (load("showcase").0, load("failover").0);
        diff(&old, &new, pace).await.changes.iter().map(|change| change.message.plain(&new.cluster)).collect::<Vec<_>>()
    };
    let (changes, stops) = step_by_step(compare);
    assert!(stops > 0 && !changes.is_empty());
    assert_eq!(changes, at_once(compare));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_paced_sort_is_a_stable_sort(keys in proptest::collection::vec(proptest::collection::vec(1..5u64, 0..4), 0..25_000)) {
        let mut expected: Vec<usize> = (0..keys.len()).collect();
        expected.sort_by_key(|&index| &keys[index]);
        let (places, stops) =
            step_by_step(async move |pace| paced_places(keys.len(), &|index, depth| keys[index].get(depth).copied(), pace).await);
        prop_assert!(stops >= expected.len() / 4096);
        prop_assert_eq!(places, expected);
    }
}
