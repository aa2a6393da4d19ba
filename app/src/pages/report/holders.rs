use crate::components::flow::When;
use crate::components::picture::{Drawing, PictureCard};
use crate::data::derive;
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::picture::Holders;
use model::cluster::CPUS;
use model::rollups::Path;
use queries::routing::Grouping;
use queries::routing::params::Lit;

#[component]
pub fn WhoHoldsIt() -> impl IntoView {
    let holders = derive(|snapshot| {
        Holders::new(snapshot, None, Path::default(), CPUS, Grouping::RoleThenFramework, Lit::default()).elsewhere()
    });
    view! {
        // One block would say nothing, and the largest users stand below.
        <When holds=holders.show(|snapshot, holders| holders.total() > 0 && snapshot.cluster.live_frameworks().filter(|(_, one)| !one.holdings.is_empty()).count() > 1)>
            <PictureCard title="Who holds it" drawing=Drawing::of(holders, |_, holders, frame| holders.treemap(96.0, frame))
                caption=PageText::from("Each block is a framework within its role, and its area is the CPU that it holds.") />
        </When>
    }
}
