//! A count in a sentence leads to exactly the things counted.

use crate::recordings::{load, names};
use model::cluster::AgentId;
use model::words::{MOST_LINKED, Text};
use offerscope_app_logic::page_text::{PageSpan, prose};
use queries::routing::params::{Among, Findings};
use queries::routing::{Destination, Page};

#[test]
fn the_rest_of_a_list_is_a_link_to_the_rest() {
    let (snapshot, _) = load("showcase");
    let sentence = prose(&snapshot, Text::list(snapshot.cluster.agents.indices()));
    let Some(PageSpan::Link { label, to: Destination::Page(route), .. }) = sentence.spans.last() else {
        panic!("{sentence:?}")
    };
    let rest: Vec<_> = snapshot.cluster.agents.indices().skip(3).map(|id| snapshot.cluster.hostname(id)).collect();
    assert_eq!((&**label, &route.page), ("16 more", &Page::Agents));
    assert_eq!(route.params::<Among>().among, rest);
}

#[test]
fn a_rest_too_long_for_an_address_is_still_counted() {
    let (snapshot, _) = load("showcase");
    let sentence = prose(&snapshot, Text::list(vec![AgentId::new(0); MOST_LINKED + 4]));
    assert_eq!(sentence.spans.last(), Some(&PageSpan::Plain(" and 101 more".to_owned())));
}

#[test]
fn a_key_names_one_finding() {
    for name in names() {
        let (snapshot, _) = load(&name);
        for finding in &snapshot.report.findings {
            let found = Findings { finding: Some(finding.key.clone()), ..Findings::default() }.matching(&snapshot);
            assert_eq!(found.iter().map(|one| &one.message).collect::<Vec<_>>(), [&finding.message], "{name}");
        }
    }
}
