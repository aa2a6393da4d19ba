use crate::components::flow::Present;
use crate::components::history::{CapacityCharts, Recalled, timeline_of};
use crate::components::layout::Card;
use crate::components::prose::{Bullets, Footnote};
use crate::data::use_answer;
use crate::data::{show, use_data};
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::PageText;
use model::cluster::{CPUS, MEM};
use model::history::{LEAST_DAYS, Runway, trend};
use model::moment::TypedTime;
use queries::routing::params::Range;

#[component]
pub fn Trend() -> impl IntoView {
    let data = use_data();
    let timeline = use_answer(move || timeline_of(Range { from: None, to: data.past_time().map(TypedTime::At) }, None));
    let worth_drawing = move || timeline.latest().filter(|timeline| trend(timeline, CPUS).is_some());
    view! { <Present value=worth_drawing let:timeline><Told timeline /></Present> }
}

#[component]
fn Told(timeline: Memo<Recalled>) -> impl IntoView {
    let trends =
        Memo::new(move |_| [CPUS, MEM].into_iter().filter_map(|name| trend(&timeline.read(), name)).collect_vec());
    let lines = show(move |snapshot| {
        let trends = trends.read();
        let told = trends.iter().map(|one| page_text![one.past(snapshot.cluster.noun_of(one.name)), " ", one.future()]);
        told.collect_vec()
    });
    let too_short = move || {
        let is_short = trends.read().iter().all(|one| one.runway == Runway::TooFewDays);
        PageText::from(is_short.then(|| format!("A forecast needs {LEAST_DAYS} days of history.")))
    };
    view! { <Card title="The trend"><Bullets lines /> <CapacityCharts timeline /> <Footnote text=too_short /></Card> }
}
