//! On every recording and at every width: the marks add up to the model's figures, fit, and can be reached.

use crate::recordings::{edited, load, names};
use crate::tiny::tiny;
use model::cluster::{CPUS, DISK, Milli, NameId, Part, Workload};
use model::gates::{Explanation, Request, Verdict};
use model::rollups::{Balance, Path, ledger, portions, usual_grouping};
use model::snapshot::Snapshot;
use offerscope_app_logic::picture::{self, Direction, Frame, Grid, GridRow, Holders, Hues, Picture, Shape, Steady};
use queries::routing::Grouping;
use queries::routing::params::Lit;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const WIDTHS: [f32; 4] = [318.0, 680.0, 1140.0, 1780.0];

fn drawn(snapshot: &Snapshot, width: f32, lay_out: impl FnOnce(Frame) -> Picture) -> Picture {
    let picture = lay_out(Frame { width, hues: &Hues::default().following(snapshot), steady: &mut Steady::default() });
    let keys: BTreeSet<_> = picture.marks.iter().map(|mark| &mark.key).collect();
    assert_eq!(keys.len(), picture.marks.len(), "two marks share a key");
    for (place, mark) in picture.marks.iter().enumerate() {
        let area = mark.area;
        let is_inside =
            area.x >= -1.0 && area.y >= -1.0 && area.right() <= width + 3.0 && area.bottom() <= picture.height + 3.0;
        assert!(is_inside && !mark.title.is_empty(), "{}: {area:?} in {width} by {}", mark.key, picture.height);
        assert_eq!(picture.beside(place, Direction::Right).is_some(), place + 1 < picture.marks.len());
    }
    for shape in picture.marks.iter().flat_map(|mark| &mark.shapes).chain(&picture.ground) {
        assert!(
            !matches!(shape, Shape::Path { path, .. } if path.contains("NaN") || path.contains("inf")),
            "{shape:?}"
        );
    }
    picture
}

fn sums(picture: &Picture) -> BTreeMap<String, Milli> {
    let mut sums = BTreeMap::new();
    for (row, amount) in picture.marks.iter().filter_map(|mark| mark.value.clone()) {
        *sums.entry(row).or_default() += amount;
    }
    sums
}

fn on_every_recording(check: impl Fn(&Snapshot, &Arc<Workload>, f32)) {
    for name in names() {
        let (snapshot, workload) = load(&name);
        let workload = Arc::new(workload);
        println!("{name}");
        WIDTHS.into_iter().for_each(|width| check(&snapshot, &workload, width));
    }
}

fn holders(
    snapshot: &Snapshot,
    workload: Option<&Arc<Workload>>,
    name: NameId,
    grouping: Grouping,
    lit: Lit,
) -> Holders {
    Holders::new(snapshot, workload.cloned(), Path::default(), name, grouping, lit)
}

fn titles(picture: &Picture) -> Vec<&str> {
    picture.marks.iter().map(|mark| &*mark.title).collect()
}

#[test]
fn each_role_adds_up_to_what_it_holds_and_leaves_idle() {
    on_every_recording(|snapshot, _, width| {
        for name in snapshot.resource_names() {
            let sums = sums(&drawn(snapshot, width, |frame| picture::roles(snapshot, None, name, 100, frame)));
            for (id, role) in snapshot.cluster.roles.iter_enumerated().filter(|(_, role)| role.parent.is_none()) {
                let (usage, sum) = (&snapshot.report.roles.usage[id], |part| {
                    sums.get(&format!("{} {part}", role.name)).map_or(0, |sum| *sum)
                });
                if usage.is_known {
                    assert_eq!(
                        [sum("allocated"), sum("idle")],
                        [usage.allocated.get(name), usage.reserved_idle.get(name)]
                    );
                }
            }
        }
    });
}

#[test]
fn roles_share_one_scale_and_the_small_ones_fold() {
    let (snapshot, _) = load("showcase");
    let all = drawn(&snapshot, 1140.0, |frame| picture::roles(&snapshot, None, CPUS, 100, frame));
    let per_cpu = |key: &str| {
        let mark = all.marks.iter().find(|mark| mark.key.starts_with(key)).unwrap();
        (mark.area.w + 1.5) / mark.value.as_ref().unwrap().1 as f32
    };
    assert!((per_cpu("held batch") / per_cpu("held analytics") - 1.0).abs() < 0.001);
    assert_eq!(sums(&all)["storage idle"], 17_000);
    assert!(titles(&all).contains(&"Role streaming: leaked reservation"));

    let folded = drawn(&snapshot, 1140.0, |frame| picture::roles(&snapshot, None, CPUS, 4, frame));
    let allocated = |picture| {
        sums(picture).into_iter().filter(|(row, _)| row.ends_with("allocated")).map(|row| row.1).sum::<Milli>()
    };
    assert_eq!([allocated(&folded), allocated(&all)], [75_600; 2]);
    assert!(titles(&folded).contains(&"Role batch: at its limit"));
}

#[test]
fn a_zoom_shows_a_role_and_its_children() {
    let (snapshot, _) = load("showcase");
    let web = drawn(&snapshot, 1140.0, |frame| {
        picture::roles(&snapshot, snapshot.cluster.role_named("web"), CPUS, 14, frame)
    });
    let expected = [("web allocated", 12_600), ("web/prod allocated", 10_500), ("web/staging allocated", 2_100)];
    assert_eq!(sums(&web), expected.map(|(row, sum)| (row.to_owned(), sum)).into());
}

#[test]
fn reservations_add_up_to_the_ledger() {
    on_every_recording(|snapshot, _, width| {
        let entries = ledger(&snapshot.cluster);
        let picture = drawn(snapshot, width, |frame| picture::reservations(snapshot, &entries, frame));
        assert_eq!(picture.marks.is_empty(), entries.is_empty());
        for (name, sum) in sums(&picture).into_iter().filter(|_| picture.note.is_empty()) {
            assert_eq!(
                sum,
                Balance::of(&snapshot.cluster, &entries).total.get(snapshot.cluster.resource_named(&name).unwrap())
            );
        }
    });
}

#[test]
fn leaked_and_exposed_reservations_come_first() {
    let (snapshot, _) = load("showcase");
    let picture = drawn(&snapshot, 1140.0, |frame| picture::reservations(&snapshot, &ledger(&snapshot.cluster), frame));
    let hosts: Vec<_> =
        picture.marks.iter().filter(|mark| mark.key.starts_with("host")).map(|mark| &*mark.title).collect();
    assert_eq!(hosts[..2], ["db-4.example.com: leaked", "db-3.example.com: exposed"]);
}

#[test]
fn the_treemap_adds_up_to_the_table_in_every_grouping() {
    on_every_recording(|snapshot, workload, width| {
        for name in snapshot.resource_names() {
            let rows = portions(&snapshot.cluster, None, Path::default(), name);
            let total: Milli = rows.iter().map(|row| row.amounts.get(name)).sum();
            let with_tasks = Grouping::ALL.map(|grouping| (Some(workload), grouping));
            for (workload, grouping) in with_tasks.into_iter().chain([(None, Grouping::RoleThenFramework)]) {
                let holders = holders(snapshot, workload, name, grouping, Lit::default());
                let picture = drawn(snapshot, width, |frame| holders.treemap(224.0, frame));
                assert_eq!(sums(&picture).values().sum::<Milli>(), total, "{grouping:?} {name:?}");
            }
        }
    });
}

#[test]
fn each_host_adds_up_to_what_it_has_allocated() {
    on_every_recording(|snapshot, workload, width| {
        let cluster = &snapshot.cluster;
        for workload in [None, Some(workload)].into_iter().filter(|_| cluster.knows(Part::Tasks)) {
            let holders = holders(snapshot, workload, CPUS, Grouping::RoleThenFramework, Lit::default());
            let sums = sums(&drawn(snapshot, width, |frame| {
                picture::host_map(&holders, &usual_grouping(cluster), None, frame)
            }));
            let mut expected = BTreeMap::new();
            for (id, agent) in cluster.agents.iter_enumerated() {
                *expected.entry(cluster.hostname(id).to_owned()).or_default() += cluster.amount(agent.allocated, CPUS);
            }
            expected.retain(|_, sum: &mut Milli| *sum > 0);
            match cluster.coverage.partial_view || cluster.agents.iter().any(|agent| agent.has_outdated_tasks) {
                true => assert!(sums.iter().all(|(host, sum)| sum <= &expected[host])),
                false => assert_eq!(sums, expected),
            }
        }
    });
}

#[test]
fn a_chosen_holder_is_lit_on_just_its_hosts() {
    let (snapshot, workload) = load("showcase");
    let lit = Lit { lit_role: Some("storage".to_owned()), lit_framework: Some("hdfs".to_owned()), lit_name: None };
    let holders = holders(&snapshot, Some(&Arc::new(workload)), CPUS, Grouping::RoleThenFramework, lit);
    let chosen = |picture: Picture| {
        picture.marks.iter().filter(|mark| mark.is_chosen).map(|mark| mark.title.clone()).collect::<Vec<_>>()
    };
    assert_eq!(chosen(drawn(&snapshot, 1140.0, |frame| holders.treemap(224.0, frame))), ["hdfs in storage: 8 CPU"]);
    let map =
        drawn(&snapshot, 1140.0, |frame| picture::host_map(&holders, &usual_grouping(&snapshot.cluster), None, frame));
    assert_eq!(chosen(map), ["hdfs on db-1.example.com: 4 CPU", "hdfs on db-2.example.com: 4 CPU"]);
}

#[test]
fn each_row_of_the_grid_has_every_agent_with_its_verdict() {
    on_every_recording(|snapshot, _, width| {
        let cluster = &snapshot.cluster;
        let (shown, left_out) = picture::grid_rows(snapshot.report.reach.clone(), cluster.agents.len());
        if shown.is_empty() || cluster.agents.is_empty() {
            return;
        }
        let grid = Grid::new(
            snapshot,
            shown.iter().map(|reach| GridRow::new(cluster, reach.clone())).collect(),
            left_out,
            None,
        );
        let sums = sums(&drawn(snapshot, width, |frame| grid.picture(snapshot, frame)));
        for reach in shown {
            let row = format!("{} {}", cluster.frameworks[reach.framework].label, cluster.roles[reach.role].name);
            let counts =
                Verdict::ALL.map(|verdict| sums.get(&format!("{row} {}", verdict.id())).map_or(0, |sum| *sum as usize));
            assert_eq!(counts, [reach.offerable, reach.on_offer, reach.uncertain, cluster.agents.len() - reach.open()]);
        }
    });
}

#[test]
fn a_funnel_drops_each_agent_that_is_of_no_use_once() {
    on_every_recording(|snapshot, _, width| {
        let cluster = &snapshot.cluster;
        for reach in snapshot.report.reach.iter().take(12) {
            let explanation = Explanation::new(cluster, Request::of(cluster, reach.framework, reach.role));
            let stages = picture::funnel_stages(cluster, &explanation, None);
            let dropped = sums(&drawn(snapshot, width, |frame| picture::funnel(&stages, None, frame)))["dropped"];
            let useful = explanation.open().iter().filter(|&agent| explanation.flaw(agent).is_none()).count();
            assert_eq!(dropped as usize + useful, cluster.agents.len());
        }
    });
}

#[test]
fn roles_keep_their_colours_and_places_when_the_data_moves() {
    let (before, after) = (load("showcase").0, edited("showcase", &[("analytics", "zzz"), ("streaming", "aaa")]));
    let hues = Hues::default().following(&before);
    let hue = |hues: &Hues, snapshot: &Snapshot, role| hues.of(&snapshot.cluster, snapshot.cluster.role_named(role));
    for role in ["batch", "storage", "ml", "web", "web/prod"] {
        assert_eq!(hue(&hues.following(&after), &after, role), hue(&hues, &before, role));
    }
    let tops = ["batch", "storage", "ml", "web", "analytics", "streaming", "public"];
    assert_eq!(BTreeSet::from(tops.map(|role| hue(&hues, &before, role))).len(), tops.len());

    // By disk, the roles would come in another order.
    let mut steady = Steady::default();
    let order = |name, steady: &mut Steady| {
        let picture = picture::roles(&before, None, name, 14, Frame { width: 1140.0, hues: &hues, steady });
        picture.marks.iter().map(|mark| mark.key.clone()).filter(|key| key.starts_with("role")).collect::<Vec<_>>()
    };
    let first = order(CPUS, &mut steady);
    assert_ne!(order(DISK, &mut Steady::default()), first);
    assert_eq!(order(DISK, &mut steady), first);
}

#[test]
fn a_large_cluster_folds_into_groups_that_still_add_up() {
    let frameworks = (0..40).map(|team| format!("framework f{team} team{team}"));
    let agents = (0..200).map(|host| {
        let (team, reserved) = (host % 40, host % 7 + 1);
        format!(
            "agent a{host} cpus:4;mem:64;cpus(team{team}):{reserved} zone=z{}\ntask f{team} t{host} a{host} cpus:2",
            host % 3
        )
    });
    let snapshot = tiny(&frameworks.chain(agents).collect::<Vec<_>>().join("\n")).snapshot;
    let (cluster, total) = (&snapshot.cluster, |picture: &Picture| sums(picture).values().sum::<Milli>());
    let lit = Lit { lit_role: Some("team7".to_owned()), ..Lit::default() };
    let holders = holders(&snapshot, None, CPUS, Grouping::RoleThenFramework, lit);
    for width in WIDTHS {
        let treemap = drawn(&snapshot, width, |frame| holders.treemap(224.0, frame));
        assert_eq!((total(&treemap), treemap.marks.len()), (400_000, 41));

        let map = drawn(&snapshot, width, |frame| picture::host_map(&holders, &usual_grouping(cluster), None, frame));
        assert_eq!((total(&map), sums(&map).len()), (400_000, 3));
        assert!(titles(&map).contains(&"team7 on z1: 4 CPU") && !titles(&map).concat().contains("unknown"));

        let reserved = drawn(&snapshot, width, |frame| picture::reservations(&snapshot, &ledger(cluster), frame));
        assert!(titles(&reserved).iter().all(|title| title.contains("on 5 hosts")));
        assert_eq!(reserved.note.spoken(), "The table also has the reservations of 28 smaller roles.");
    }
}

fn words(picture: &Picture) -> Vec<&str> {
    let shapes = picture.marks.iter().flat_map(|mark| &mark.shapes).chain(&picture.ground);
    shapes.filter_map(|shape| if let Shape::Label(label) = shape { Some(&*label.text) } else { None }).collect()
}

#[test]
fn a_shortened_name_keeps_what_tells_it_from_the_others() {
    let (snapshot, workload) = load("ordinary");
    let holders = holders(&snapshot, Some(&Arc::new(workload)), CPUS, Grouping::FrameworkThenName, Lit::default());
    let by = usual_grouping(&snapshot.cluster);
    let map = drawn(&snapshot, 980.0, |frame| picture::host_map(&holders, &by, None, frame));
    let treemap = drawn(&snapshot, 980.0, |frame| holders.treemap(224.0, frame));
    assert!(words(&map).contains(&"web"));
    assert!(!words(&map).contains(&"api") && !words(&treemap).contains(&"api"));
}

#[test]
fn the_largest_role_has_a_row_however_few_there_are() {
    let (snapshot, _) = load("showcase");
    let picture = drawn(&snapshot, 680.0, |frame| picture::roles(&snapshot, None, CPUS, 2, frame));
    assert_eq!(sums(&picture)["analytics allocated"], 26_000);
}

#[test]
fn a_guarantee_far_beyond_the_bars_is_named_and_not_drawn() {
    let (snapshot, _) = load("random-1");
    let picture = drawn(&snapshot, 1140.0, |frame| picture::roles(&snapshot, None, CPUS, 14, frame));
    assert!(words(&picture).iter().any(|words| words.starts_with("Guarantee 1,000 →")), "{:?}", words(&picture));
}
