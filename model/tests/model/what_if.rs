use crate::recordings::load;
use crate::seeded;
use offerscope_model::cluster::{Constraint, Predicate, Selector};
use offerscope_model::explain::{Edit, Field, fixes};
use offerscope_model::gates::{Explanation, Request};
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
