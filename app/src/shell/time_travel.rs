//! The banner over a page that shows the past.

use crate::components::flow::{Present, When};
use crate::components::layout::Notice;
use crate::components::links::Link;
use crate::data::use_data;
use crate::router::{use_params, use_router};
use crate::zone::zone;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::source::Source;
use model::cluster::Timestamp;
use model::moment::{Moment, TypedTime};
use model::status::Origin;
use queries::routing::params::AtMoment;
use queries::routing::{Destination, Page};

#[component]
pub fn TimeTravel() -> impl IntoView {
    let (data, router, asked) = (use_data(), use_router(), use_params::<AtMoment>());
    // A link that says 15m must go on meaning the read that its sender saw.
    Effect::new(move || {
        let at = asked.read().at;
        let is_relative = matches!(at, Moment::Past(TypedTime::Ago { .. } | TypedTime::OfDay { .. }));
        if let Some(time) = data.past_time().filter(|_| is_relative && data.source.get() == Source::Server(at)) {
            router.amend(Destination::here(AtMoment { at: Moment::at(time) }));
        }
    });
    let ignored = move || {
        let typed = router.route.read().query.values("at").first()?.to_string();
        match typed.parse::<Moment>() {
            Err(advice) => {
                Some(format!("\"{typed}\" is not a time, so this is the latest read. In the address, {advice}."))
            }
            Ok(Moment::Past(_)) if !data.source.get().is_past() => Some("A file is a single snapshot.".to_owned()),
            Ok(_) => None,
        }
    };
    view! {
        <Notice tone=Tone::Warn lead="The time in the address is ignored." text=move || PageText::from(ignored()) />
        <When holds=move || data.source.get().is_past()><Banner /></When>
    }
}

#[component]
fn Banner() -> impl IntoView {
    let data = use_data();
    let neighbours = move || data.status.read().neighbours.unwrap_or_default();
    let to = |time: Timestamp| Destination::here(AtMoment { at: Moment::at(time) });
    let back = move || if data.origin.get() == Origin::Live { "Back to live" } else { "Back to the last read" };
    view! {
        <section aria-label="Past moment"
            class="sticky top-2 z-20 flex flex-wrap items-center gap-x-4 gap-y-2 rounded-xl border-2 border-stranded bg-warn-soft px-3.5 py-2.5 shadow-lg print:static">
            <p class="min-w-0 flex-1 basis-64" role="status">
                <strong class="font-semibold text-warn">"You are looking at the past."</strong>
                {move || data.past_time().map(|time| format!(" This is the cluster as it was read at {}.", zone().exact(time)))}
            </p>
            <div class="flex flex-wrap gap-2 print:hidden">
                <Link class="button" to=Destination::from(Page::Timeline)>"Timeline"</Link>
                <Present value=move || neighbours().previous.map(to) let:to><Link class="button" to>"Previous read"</Link></Present>
                <Present value=move || neighbours().next.map(to) let:to><Link class="button" to>"Next read"</Link></Present>
                <Link class="button-primary" to=Destination::here(AtMoment::default())>{back}</Link>
            </div>
        </section>
    }
}
