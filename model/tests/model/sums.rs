//! What must add up, on every recording.

use crate::recordings::{load, names};
use offerscope_model::cluster::{AgentSet, CPUS, MEM, Quantities, Workload};
use offerscope_model::explain::{funnel, groups};
use offerscope_model::gates::{Explanation, Request, Yields};
use offerscope_model::rollups::{Balance, Fill, Path, ledger, portions};
use offerscope_model::search::{agent_key, find_agent, find_framework, framework_key};
use offerscope_model::snapshot::Snapshot;

#[test]
fn the_parts_of_each_resource_make_its_total() {
    for name in names() {
        let (snapshot, _) = load(&name);
        let (agents, stranded) = (Vec::from_iter(snapshot.cluster.agents.indices()), snapshot.report.stranded.as_ref());
        let reserved = Balance::of(&snapshot.cluster, &ledger(&snapshot.cluster));
        for (&resource, split) in &snapshot.report.capacity.firm {
            let revocable = snapshot.report.capacity.revocable.get(&resource).map_or(0, |split| split.total());
            let total: i64 =
                snapshot.cluster.agents.iter().map(|agent| snapshot.cluster.amount(agent.total, resource)).sum();
            let fill = Fill::of(&snapshot.cluster, stranded, &agents, resource, |_| true);
            assert_eq!((split.total() + revocable, fill.total() + revocable), (total, total), "{name}");
            assert_eq!(fill.stranded, stranded.map_or(0, |all| all.total().get(resource)), "{name}");
            if split.offered == 0 {
                assert_eq!(reserved.idle.get(resource), split.reserved_idle, "{name}");
            }
        }
    }
}

#[test]
fn each_level_of_allocations_makes_the_one_above() {
    fn check(snapshot: &Snapshot, workload: &Workload, path: Path, name: &str) -> Quantities {
        let rows = portions(&snapshot.cluster, Some(workload), path, CPUS);
        for (row, below) in rows.iter().filter_map(|row| Some((row, path.below(row.holder)?))) {
            assert_eq!(check(snapshot, workload, below, name), row.amounts, "{name} {:?}", row.holder);
        }
        rows.iter().map(|row| &row.amounts).sum()
    }
    for name in names() {
        let (snapshot, workload) = load(&name);
        let all = check(&snapshot, &workload, Path::default(), &name);
        if !snapshot.cluster.coverage.partial_view {
            assert_eq!(all.get(CPUS), snapshot.report.capacity.firm[&CPUS].allocated, "{name}");
        }
    }
}

#[test]
fn the_funnel_and_the_groups_hold_each_agent_once() {
    for name in names() {
        let (snapshot, _) = load(&name);
        for reach in &snapshot.report.reach {
            let explanation =
                Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, reach.framework, reach.role));
            let dropped: usize = funnel(&explanation).iter().map(|stage| stage.dropped.count()).sum();
            assert_eq!(dropped + reach.open(), snapshot.cluster.agents.len(), "{name}");

            let mut grouped = Vec::new();
            for group in groups(&explanation, &AgentSet::all(snapshot.cluster.everyone())) {
                assert!(group.agents.iter().all(|&agent| explanation.verdict(agent) == group.verdict), "{name}");
                grouped.extend(group.agents);
            }
            grouped.sort();
            assert_eq!(grouped, Vec::from_iter(snapshot.cluster.agents.indices()), "{name}");
        }
    }
}

#[test]
fn a_link_finds_what_it_was_made_for() {
    for name in names() {
        let (snapshot, _) = load(&name);
        for agent in snapshot.cluster.agents.indices() {
            assert_eq!(find_agent(&snapshot.cluster, agent_key(&snapshot.cluster, agent)), Ok(agent), "{name}");
        }
        for framework in snapshot.cluster.frameworks.indices() {
            assert_eq!(
                find_framework(&snapshot.cluster, framework_key(&snapshot.cluster, framework)),
                Ok(framework),
                "{name}"
            );
        }
    }
}

#[test]
fn equal_clusters_travel_as_equal_bytes() {
    for name in names() {
        let ((first, tasks), (second, _)) = (load(&name), load(&name));
        assert!(first.to_bytes() == second.to_bytes(), "{name}");
        assert!(Snapshot::from_bytes(&first.to_bytes(), None).unwrap().to_bytes() == first.to_bytes(), "{name}");
        assert!(Workload::from_bytes(&tasks.to_bytes()).unwrap().to_bytes() == tasks.to_bytes(), "{name}");
    }
}

#[test]
fn yields_that_share_their_work_agree_with_the_offers_of_each_agent() {
    let mut uncut = 0;
    for name in names() {
        let (snapshot, _) = load(&name);
        let mut shared = Yields::default();
        for reach in &snapshot.report.reach {
            let request = Request::of(&snapshot.cluster, reach.framework, reach.role);
            let explanation = Explanation::new(&snapshot.cluster, request);
            let offers = Vec::from_iter(explanation.open().iter().map(|agent| explanation.offer(agent)));
            let useful = Vec::from_iter(offers.iter().filter(|offer| offer.get(CPUS) > 0 && offer.get(MEM) > 0));
            let [cpus, mem]: [i64; 2] = [CPUS, MEM].map(|name| useful.iter().map(|offer| offer.get(name)).sum());
            let found = shared.of(&explanation);
            assert_eq!(found, Yields::default().of(&explanation), "{name}");
            assert!(found.agents == useful.len() && found.cpus <= cpus && found.mem <= mem, "{name}");
            uncut += usize::from(found.agents > 0 && (found.cpus, found.mem) == (cpus, mem));
        }
    }
    assert!(uncut > 20);
}
