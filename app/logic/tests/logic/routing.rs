use model::cluster::FrameworkState;
use model::explain::Edit;
use model::gates::{Step, Verdict};
use model::moment::Moment;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use queries::routing::params::*;
use queries::routing::*;
use queries::tab::address;

#[test]
fn every_page_is_found_at_its_own_path() {
    let items = [Page::Role("web/prod".into()), Page::Agent("a b?#%".into()), Page::Framework("é".into())];
    for page in Page::sections().collect::<Vec<_>>().into_iter().chain(&items) {
        assert_eq!(Route::parse(&Route::from(page.clone()).address()).page, *page);
    }
    assert_eq!(Page::parse("/slaves/12"), Page::Unknown("slaves/12".into()));
}

#[test]
fn links_hold_ids_that_never_change() {
    let shown = |query: &str| Route::parse(&format!("/exclusions?show={query}")).params::<Selected>().show;
    assert_eq!(shown("verdict:on_offer"), Some(AgentSelection::Verdict(Verdict::OnOffer)));
    for (id, step) in
        ["asking", "active", "constraints", "gpu", "region", "free", "quota", "other"].iter().zip(Step::ALL)
    {
        assert_eq!(shown(&format!("dropped:{id}")), Some(AgentSelection::DroppedAt(step)));
    }
    for (id, state) in
        ["active", "inactive", "disconnected", "not_back", "removed", "unknown"].iter().zip(FrameworkState::ALL)
    {
        assert_eq!(
            Route::parse(&format!("/frameworks?state={id}")).params::<Frameworks>().state,
            Some(FrameworkSet::In(state))
        );
    }
    assert_eq!(Route::parse("/changes?at=failover").params::<AtMoment>().at, Moment::Failover);
}

#[test]
fn a_value_that_cannot_be_read_leaves_the_others_alone() {
    let findings =
        Route::parse("/findings?from=ten&severity=dire&kind=no_offers&kind=other&role=").params::<Findings>();
    assert_eq!(findings, Findings { kind: Some("no_offers".into()), ..Findings::default() });
}

#[test]
fn a_link_to_a_page_carries_the_tour_and_the_moment_and_nothing_else() {
    let here = Route::parse("/agents?q=web&tour=2&at=failover");
    assert_eq!(Destination::from(Page::Roles).seen_from(&here).address(), "/roles?tour=2&at=failover");
    assert_eq!(Destination::Exactly(Page::Roles.into()).seen_from(&here).address(), "/roles");
    assert_eq!(Destination::here(AtMoment::default()).seen_from(&here).address(), "/agents?q=web&tour=2");
}

#[test]
fn setting_what_is_there_is_no_new_route() {
    let here = Route::parse("/exclusions?show=gained&each=1");
    assert_eq!(here.clone().with(Selected { show: Some(AgentSelection::Gained) }), here);
}

#[test]
fn only_another_page_framework_or_stop_moves_the_reader() {
    let is_same = |other| Route::parse("/exclusions?framework=a").is_same_view(&Route::parse(other));
    assert!(is_same("/exclusions?framework=a&sort=agents"));
    assert!(!is_same("/exclusions?framework=b") && !is_same("/exclusions?framework=a&tour=1") && !is_same("/roles"));
}

#[test]
fn a_fetch_names_its_moment() {
    assert_eq!(address::cluster(Moment::Latest), "/api/cluster");
    assert_eq!(address::archive(Moment::Failover, true), "/api/snapshot?anonymize=1&at=failover");
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_survives_an_address(text in ".+", names in prop::collection::vec(".+", 0..4)) {
        let constraint = ConstraintRef { group: 1, text: text.clone() };
        let selected = Selected { show: Some(AgentSelection::Constraint(Faring::Pass, constraint)) };
        let (filter, among) = (Filter { q: text.clone() }, Among { among: names });
        let edit = Edit { role: Some(text), awake: true, ..Edit::default() };
        let route = Page::Agents.with(filter.clone()).with(among.clone()).with(selected.clone()).with(edit.clone());
        let read = Route::parse(&route.address());
        prop_assert_eq!((read.params(), read.params(), read.params(), read.params()), (filter, among, selected, edit));
    }
}
