//! The hosts that can go, against a solver that tries every set of hosts and every order of offers.

use crate::plans::{under, with_apps};
use crate::tiny::{Tiny, assert_says};
use itertools::Itertools;
use model::cluster::Selector;
use model::pace::at_once;
use model::plan::{Shrink, Shrinking, shrinking};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use std::collections::HashSet;

fn shrink(cluster: &Tiny, asked: Shrink) -> Shrinking {
    at_once(async |pace| shrinking(&cluster.snapshot.cluster, &cluster.workload, None, asked, pace).await)
}

fn hosts(number: usize) -> String {
    (0..number).map(|place| format!("agent h{place} cpus:4;mem:4096 rack:r{}\n", place % 2)).collect()
}

fn with_headroom(headroom: &str) -> Shrink {
    Shrink { headroom: headroom.parse().unwrap(), ..Shrink::default() }
}

#[test]
fn headroom_and_the_loss_of_a_rack_each_keep_more() {
    let cluster = with_apps(&hosts(6), &[("web", json!({}), vec!["h0", "h1", "h2", "h3"])]);
    let kept = |asked| shrink(&cluster, asked).keep.len();
    assert_eq!([kept(with_headroom("0%")), kept(with_headroom("20%")), kept(with_headroom("70%"))], [1, 2, 4]);
    assert_eq!(kept(Shrink { survive: Some(Selector::parse("rack")), ..with_headroom("0%") }), 2);
    assert_eq!(kept(Shrink { among: Some(cluster.hosts("h0 h5")), ..with_headroom("0%") }), 4);
    assert_eq!(shrink(&cluster, with_headroom("70%")).moved_tasks(), 0);
}

#[test]
fn a_service_that_a_lost_rack_leaves_short_today_is_left_no_shorter() {
    // Without r0, one of its three instances there has no room today. Without h3 too, all three would have none.
    let lines = "agent h0 cpus:6;mem:4096 rack:r0\n agent h1 cpus:2;mem:4096 rack:r1\n agent h3 cpus:4;mem:4096 rack:r1\n agent h4 cpus:1;mem:64 rack:r1";
    let cluster = with_apps(lines, &[("web", json!({"cpus": 2}), vec!["h0", "h0", "h0", "h1"])]);
    let plan = shrink(&cluster, Shrink { survive: Some(Selector::parse("rack")), ..with_headroom("0%") });
    assert_eq!((plan.remove, plan.exposed), (cluster.hosts("h4").iter().collect_vec(), vec!["/web".to_owned()]));
}

#[test]
fn hosts_with_data_or_with_work_of_unknown_rules_stay() {
    let more = "agent store cpus:1;mem:64;disk(web/ops)@data:10\n framework other web\n task other cron h0 cpus:1;mem:64\n task other mail h1 cpus:1;mem:64";
    let cluster = with_apps(&(hosts(4) + more), &[]);
    let plan = shrink(&cluster, Shrink::default());
    assert_eq!((plan.remove.len(), plan.least_needed, plan.more_if_free), (2, 3, 1));
    let why = plan.fixed.iter().map(|one| one.why.clone()).collect_vec();
    assert_says(
        &cluster.say_all(&why),
        &["runs cron, whose placement rules are unknown", "holds the data of data"],
        &[],
    );
}

#[test]
fn a_host_that_fails_only_in_company_is_tried_alone() {
    let marathon = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/marathon/v2"))
        .unwrap()
        .map(|file| file.unwrap().path());
    let mut files = crate::recordings::files(&crate::recordings::folder("ordinary"));
    files.extend(marathon.map(|path| (path.display().to_string(), std::fs::read(path).unwrap())));
    let (snapshot, workload) = crate::recordings::open(files).unwrap();
    let plan = shrink(&Tiny { snapshot, workload }, Shrink::default());
    assert!(plan.remove.len() > 8 && plan.moved_tasks() > 0, "{}", plan.headline());
}

const CONSTRAINTS: [&[&str]; 9] = [
    &[],
    &[],
    &["hostname:UNIQUE"],
    &["hostname:MAX_PER:2"],
    &["rack:GROUP_BY"],
    &["rack:GROUP_BY:3"],
    &["rack:MAX_PER:2"],
    &["hostname:UNIQUE", "rack:GROUP_BY:2"],
    &["rack:CLUSTER"],
];

/// Hosts and apps, each with its CPU and its GiB of memory. A host's rack is its place modulo three.
#[derive(Debug)]
struct Puzzle {
    hosts: Vec<[u32; 2]>,
    apps: Vec<([u32; 2], &'static [&'static str])>,
}

/// For each app, the host of each instance, in order.
type Placed = Vec<Vec<usize>>;

impl Puzzle {
    fn admits(&self, placed: &Placed, app: usize, host: usize) -> bool {
        let used = |part: usize| {
            placed
                .iter()
                .zip(&self.apps)
                .map(|(on, (size, _))| on.iter().filter(|&&one| one == host).count() as u32 * size[part])
                .sum::<u32>()
        };
        let (size, constraints) = self.apps[app];
        let meets = |constraint: &&str| {
            let parts = constraint.split(':').collect_vec();
            let group = |host: usize| if parts[0] == "rack" { host % 3 } else { host };
            let (counts, number) = (
                placed[app].iter().map(|&one| group(one)).counts(),
                parts.get(2).map_or(0, |number| number.parse().unwrap()),
            );
            let here = counts.get(&group(host)).copied().unwrap_or(0);
            match parts[1] {
                "UNIQUE" => here == 0,
                "MAX_PER" => here < number,
                "CLUSTER" => here == placed[app].len(),
                _ => here == 0 || (counts.len() >= number && Some(&here) == counts.values().min()),
            }
        };
        (0..2).all(|part| used(part) + size[part] <= self.hosts[host][part]) && constraints.iter().all(meets)
    }

    /// Whether all start again in some order of offers, and whether they do in every order.
    fn restarts(&self, placed: &Placed, kept: &[usize]) -> (bool, bool) {
        let staying: Placed =
            placed.iter().map(|on| on.iter().copied().filter(|host| kept.contains(host)).collect()).collect();
        let (mut seen, mut open, mut in_some, mut in_every) = (HashSet::new(), vec![staying], false, true);
        while let Some(state) = open.pop().filter(|_| in_every || !in_some) {
            let waiting = (0..state.len()).filter(|&app| state[app].len() < placed[app].len()).collect_vec();
            let moves = waiting
                .iter()
                .cartesian_product(kept)
                .filter(|&(&app, &host)| self.admits(&state, app, host))
                .collect_vec();
            in_some |= waiting.is_empty();
            in_every &= waiting.is_empty() || !moves.is_empty();
            for (&app, &host) in moves {
                let mut next = state.clone();
                next[app].push(host);
                next[app].sort_unstable();
                open.extend(seen.insert(next.clone()).then_some(next));
            }
        }
        (in_some, in_every)
    }

    /// The fewest hosts, with a fifth of them free, that pass the test.
    fn fewest(&self, placed: &Placed, passes: fn((bool, bool)) -> bool) -> usize {
        let used = |part: usize| {
            placed.iter().zip(&self.apps).map(|(on, (size, _))| on.len() as u32 * size[part]).sum::<u32>()
        };
        let has_headroom = |kept: &Vec<usize>| {
            (0..2).all(|part| 4 * kept.iter().map(|&host| self.hosts[host][part]).sum::<u32>() >= 5 * used(part))
        };
        let mut sets = (0..self.hosts.len()).powerset().filter(has_headroom);
        sets.find(|kept| passes(self.restarts(placed, kept))).map_or(self.hosts.len(), |kept| kept.len())
    }

    fn read(&self, placed: &Placed) -> Tiny {
        let (hosts, names) =
            ((0..self.hosts.len()).map(|place| format!("h{place}")).collect_vec(), ["a", "b", "c", "d"]);
        let lines: String = self
            .hosts
            .iter()
            .enumerate()
            .map(|(place, [cpus, mem])| format!("agent h{place} cpus:{cpus};mem:{} rack:r{}\n", mem * 1024, place % 3))
            .collect();
        let apps = self.apps.iter().zip(placed).zip(names).map(|((([cpus, mem], constraints), on), name)| {
            let mut fields = under(constraints);
            (fields["cpus"], fields["mem"]) = (json!(cpus), json!(mem * 1024));
            (name, fields, on.iter().map(|&host| &*hosts[host]).collect())
        });
        with_apps(&lines, &apps.collect_vec())
    }
}

fn puzzles() -> impl Strategy<Value = (Puzzle, Placed)> {
    let hosts = prop::collection::vec(prop::sample::select(vec![[4, 8], [8, 8], [4, 16], [8, 32]]), 5..9);
    let app = ([1..4u32, 1..7u32], prop::sample::select(&CONSTRAINTS[..]), prop::collection::vec(0..72usize, 1..5));
    (hosts, prop::collection::vec(app, 2..5)).prop_map(|(hosts, apps)| {
        let puzzle = Puzzle { hosts, apps: apps.iter().map(|&(size, constraints, _)| (size, constraints)).collect() };
        let mut placed: Placed = vec![Vec::new(); apps.len()];
        for (app, draw) in
            apps.iter().enumerate().flat_map(|(app, (.., draws))| draws.iter().map(move |draw| (app, draw)))
        {
            let open = (0..puzzle.hosts.len()).filter(|&host| puzzle.admits(&placed, app, host)).collect_vec();
            placed[app].extend(open.get(draw % open.len().max(1)));
            placed[app].sort_unstable();
        }
        (puzzle, placed)
    })
}

#[test]
fn every_answer_is_safe_and_most_are_within_one_host_of_the_best() {
    const CLUSTERS: usize = 200;
    let (mut runner, mut gaps) = (TestRunner::new(crate::seeded(0)), Vec::new());
    for _ in 0..CLUSTERS {
        let (puzzle, placed) = puzzles().new_tree(&mut runner).unwrap().current();
        let plan = shrink(&puzzle.read(&placed), Shrink::default());
        let kept = plan.keep.iter().map(|agent| agent.index()).collect_vec();
        let (with_luck, without_luck) =
            (puzzle.fewest(&placed, |(in_some, _)| in_some), puzzle.fewest(&placed, |(_, in_every)| in_every));
        assert!(puzzle.restarts(&placed, &kept).1, "{puzzle:?} {placed:?} keeps {kept:?}");
        assert!(
            plan.least_needed <= with_luck && without_luck <= kept.len(),
            "{puzzle:?} {placed:?} needs {}",
            plan.least_needed
        );
        gaps.push((kept.len() - without_luck, kept.len() - with_luck));
    }
    let tally = |gap: fn(&(usize, usize)) -> usize| gaps.iter().map(gap).sorted().dedup_with_count().collect_vec();
    println!(
        "Clusters by hosts over the best in every order: {:?}; in a lucky order: {:?}",
        tally(|gap| gap.0),
        tally(|gap| gap.1)
    );
    assert!(gaps.iter().filter(|gap| gap.0 <= 1).count() >= CLUSTERS * 9 / 10);
}
