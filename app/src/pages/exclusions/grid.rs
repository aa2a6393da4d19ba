//! Frameworks against agents.

use crate::components::controls::{Select, group_options, option};
use crate::components::flow::Found;
use crate::components::host_labels::labels_note;
use crate::components::layout::{Card, Loading};
use crate::components::picture::{Drawing, PictureCard};
use crate::data::{AskAbout, Asked, Derived, KeptSnapshot, KeptTasks, Tab, show, use_answer};
use crate::router::{use_params, use_router};
use leptos::prelude::*;
use logic::page_text;
use logic::picture::{Grid, GridRow, grid_rows};
use model::cluster::Selector;
use model::pace::Job;
use model::rollups::Reach;
use queries::routing::Destination;
use queries::routing::params::Fleet;
use std::sync::Arc;

const TITLE: &str = "Who can be offered which agent";

#[component]
pub fn GridCard(rows: Derived<Vec<Reach>>) -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<Fleet>());
    let grid = use_answer(
        rows.query(move |_, rows| Some(Judge(rows.clone(), asked.read().by.as_deref().map(Selector::parse)))),
    );
    let options =
        show(|snapshot| [vec![option("", "like agents together")], group_options(&snapshot.cluster)].concat());
    let controls = move || {
        let choose = move |by| router.go(Destination::here(Fleet { by: Some(by) }));
        view! { <Select label="Group agents" options chosen=move || asked.get().by.unwrap_or_default() on_change=choose /> }
    };
    let caption =
        show(|snapshot| page_text!["A cell shows the first rule that withholds. ", labels_note(&snapshot.cluster)]);
    let awaited = || view! { <Card title=TITLE><div class="h-96"><Loading what="Judging the agents…" /></div></Card> };
    view! {
        <Found value=move || grid.latest() fallback=awaited let:grid>
            <PictureCard title=TITLE caption controls drawing=Drawing::of(grid, |snapshot, grid, frame| grid.picture(snapshot, frame)) />
        </Found>
    }
}

struct Judge(Arc<Vec<Reach>>, Option<Selector>);

impl AskAbout for Judge {
    type Answer = Grid;

    fn ask(self: Arc<Self>, read: Arc<KeptSnapshot>, _: Option<Arc<KeptTasks>>, tab: Tab) -> Asked<Arc<Grid>> {
        let job = Job::new(async move |pace| {
            let (shown, left_out) = grid_rows(self.0.to_vec(), read.cluster.agents.len());
            let (all, mut rows) = (shown.len(), Vec::new());
            for reach in shown {
                rows.push(GridRow::new(&read.cluster, reach));
                pace.step(rows.len(), all).await;
            }
            Grid::new(&read, rows, left_out, self.1.as_ref())
        });
        Box::pin(async move { Ok(Arc::new(tab.jobs.in_slices("Judging the agents", job).await)) })
    }
}
