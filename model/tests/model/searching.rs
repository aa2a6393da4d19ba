use crate::recordings::{edited, load};
use offerscope_model::cluster::Selector;
use offerscope_model::rollups::fleet;
use offerscope_model::search::{AgentFilter, GroupTerms, Target, choose_agents, search, window_term};

#[test]
fn a_whole_id_finds_its_own_agent_first() {
    let (snapshot, _) = load("showcase");
    for agent in snapshot.cluster.agents.indices() {
        let id = snapshot.cluster.mesos_id(agent);
        for typed in [
            id,
            &format!("lost agent {id} at 10:02"),
            id.rsplit('-').next().unwrap(),
            snapshot.cluster.short_hostname(agent),
        ] {
            assert_eq!(search(&snapshot, typed)[0].target, Target::Agent(agent), "{typed}");
        }
    }
}

#[test]
fn a_search_shows_every_hit_or_leads_to_them() {
    let (snapshot, _) = load("showcase");
    let agents = |typed| search(&snapshot, typed).iter().filter(|hit| matches!(hit.target, Target::Agent(_))).count();
    assert_eq!(agents("web"), 8);
    let all =
        search(&snapshot, "example").into_iter().find(|hit| hit.target == Target::Agents("example".into())).unwrap();
    assert_eq!(all.title, "19 agents that match “example”");
    assert_eq!(search(&snapshot, "state:draining")[0].target, Target::Agents("state:draining".into()));
}

#[test]
fn the_term_of_a_group_finds_that_group_whatever_it_is_called() {
    let edits: [&[(&str, &str)]; 5] = [
        &[],
        &[(r#""rack""#, r#""role""#), (r#""r1""#, r#""web""#)],
        &[(r#""rack""#, r#""zone""#), (r#""r1""#, r#""east-a""#)],
        &[(r#""r1""#, r#""hall 1, row \"2\"""#)],
        &[(r#""r1""#, r#""R2""#)],
    ];
    for snapshot in edits.iter().map(|edits| edited("showcase", edits)).chain([load("awkward").0]) {
        let cluster = &snapshot.cluster;
        for selector in
            cluster.attribute_names().into_iter().map(Selector::parse).chain([Selector::Zone, Selector::Region])
        {
            let terms = GroupTerms::new(cluster, selector.clone());
            for group in fleet(cluster, &selector) {
                let term = terms.term(group.value.as_deref());
                let (chosen, _) = choose_agents(&snapshot, &term);
                for found in [AgentFilter::new(&snapshot, &term).all(&snapshot), chosen] {
                    assert_eq!(found.iter().collect::<Vec<_>>(), group.agents, "{term}");
                }
            }
        }
    }
}

#[test]
fn a_window_is_found_by_its_start_and_by_its_number() {
    let (snapshot, _) = load("showcase");
    let found = |term: &str| AgentFilter::new(&snapshot, term).all(&snapshot).iter().collect::<Vec<_>>();
    let term = window_term(&snapshot.cluster, 0);
    assert!(term.starts_with("window:20") && !found(&term).is_empty(), "{term}");
    assert_eq!(found(&term), found("window:1"));
}
