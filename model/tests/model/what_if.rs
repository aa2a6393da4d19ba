use crate::recordings::load;
use crate::seeded;
use offerscope_model::cluster::{Constraint, Predicate, Selector};
use offerscope_model::explain::{Edit, Field, constraint_table, fixes};
use offerscope_model::gates::{Explanation, Request, Step};
use offerscope_model::order::Ordered;
use offerscope_model::search::find_framework;
use proptest::collection::vec;
use proptest::prelude::*;

#[test]
fn each_fix_gains_what_it_says_after_a_trip_through_a_url() {
    let (snapshot, _) = load("showcase");
    let mut tried = 0;
    for reach in &snapshot.report.reach {
        let request = Request::of(&snapshot.cluster, reach.framework, reach.role);
        let real = Explanation::new(&snapshot.cluster, request.clone());
        for fix in fixes(&real) {
            let (edited, errors) = through_a_url(&fix.edit).apply(&snapshot.cluster, request.clone());
            assert_eq!(errors, []);
            assert_eq!(Explanation::new(&snapshot.cluster, edited).open().without(&real.open()).count(), fix.gained);
            tried += 1;
        }
    }
    assert!(tried > 10);
}

#[test]
fn a_bad_regex_is_reported_at_its_field_and_left_out() {
    let (snapshot, _) = load("showcase");
    let jenkins = find_framework(&snapshot.cluster, "jenkins").unwrap();
    let request = Request::of(&snapshot.cluster, jenkins, snapshot.cluster.role_named("ci").unwrap());
    let mut groups = request.constraints.clone().unwrap();
    groups[0][1].operand = "r(".to_owned();
    let (edited, errors) = Edit { constraints: Some(groups), ..Edit::default() }.apply(&snapshot.cluster, request);
    assert_eq!((errors[0].0, edited.constraints.unwrap()[0].len()), (Field::Constraint(0, 1), 2));
}

fn on_hostname(predicate: Predicate, host: &str) -> Constraint {
    Constraint { selector: Selector::Hostname, predicate, operand: host.to_owned() }
}

#[test]
fn a_reason_names_ten_constraints_at_most() {
    let (snapshot, _) = load("showcase");
    let cluster = &snapshot.cluster;
    let jenkins = find_framework(cluster, "jenkins").unwrap();
    let explain = |hosts: usize| {
        let gone = (0..hosts).map(|number| vec![on_hostname(Predicate::Equals, &format!("ci-1{number}"))]);
        let request = Request::of(cluster, jenkins, cluster.role_named("ci").unwrap());
        let edit = Edit { constraints: Some(gone.collect()), ..Edit::default() };
        Explanation::new(cluster, edit.apply(cluster, request).0)
    };
    for (hosts, has_more) in [(10, false), (11, true), (90, true)] {
        let explanation = explain(hosts);
        let agent = explanation.failing(Step::Constraints).iter().next().unwrap();
        let why = explanation.why(&[agent]).plain(cluster);
        assert_eq!((why.matches(", not ").count(), why.contains("other constraints too")), (10, has_more), "{why}");
    }
}

#[test]
fn an_agent_fails_only_one_constraint_if_dropping_that_one_lets_it_through() {
    let (snapshot, _) = load("showcase");
    let (cluster, mut tried) = (&snapshot.cluster, 0);
    for reach in &snapshot.report.reach {
        let request = Request::of(cluster, reach.framework, reach.role);
        let explanation = Explanation::new(cluster, request.clone());
        let excluded = explanation.failing(Step::Constraints);
        for (group, rows) in constraint_table(&explanation, || 0.0).into_iter().enumerate() {
            for (index, row) in rows.into_iter().enumerate() {
                let mut groups = request.constraints.clone().unwrap();
                groups[group].remove(index);
                let still = cluster.evaluator().excluded(cluster, &groups, cluster.everyone());
                assert!(row.failing_alone.iter().eq(excluded.clone().without(&still).iter()));
                tried += row.failing_alone.count();
            }
        }
    }
    assert!(tried > 10);
}

fn through_a_url(edit: &Edit) -> Edit {
    Edit::from_pairs(&Vec::from_iter(edit.to_pairs().into_iter().map(|(key, value)| (key.to_owned(), value))))
}

fn constraint() -> impl Strategy<Value = Constraint> {
    ("[a-z_.]{0,5}|@ZONE", 0..6usize, "[:a1&=% ]{0,6}").prop_map(|(name, predicate, operand)| Constraint {
        selector: Selector::parse(&name),
        predicate: Predicate::ALL[predicate],
        operand,
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_constraints_survive_a_url(groups in vec(vec(constraint(), 1..4), 0..4)) {
        let edit = Edit { constraints: Some(groups), ..Edit::default() };
        prop_assert_eq!(through_a_url(&edit), edit);
    }

    #[test]
    fn our_sort_is_the_standard_stable_one(mut items in vec((0..8u8, any::<u8>()), 0..60)) {
        let ours = Vec::from_iter(items.iter().copied().ordered_by_key(|item| item.0));
        items.sort_by_key(|item| item.0);
        prop_assert_eq!(ours, items);
    }
}

#[test]
fn a_slip_in_an_address_is_an_error_and_not_a_dropped_constraint() {
    let unread = |key: &str, value: &str| Edit::from_pairs(&[(key.to_owned(), value.to_owned())]).unread;
    let slips = [
        ("if", "0:os:text_equal:ubuntu"),
        ("if", "0:os:text_equals"),
        ("if", "os"),
        ("can", "GPU"),
        ("limit", "cpus:1"),
    ];
    for (key, value) in slips {
        assert_eq!(unread(key, value).len(), 1, "{value}");
    }
    for (key, value) in
        [("if", "none"), ("if", "0:rack:exists"), ("if", "0:os:text_equals:"), ("can", "GPU_RESOURCES,only")]
    {
        assert_eq!(unread(key, value), [""; 0], "{value}");
    }
}
