//! Stands in for a page until there is a first snapshot.

use super::freshness::next_try;
use crate::components::controls::FileButton;
use crate::components::flow::Present;
use crate::components::layout::{Answer, Heading, Wrapped};
use crate::data::{Polling, use_data};
use leptos::prelude::*;
use logic::source::Source;
use model::words::sentence;

#[component]
pub fn Waiting() -> impl IntoView {
    let (data, polling) = (use_data(), expect_context::<Polling>());
    let trouble = move || {
        if let Some(why) = polling.fault.get() {
            let why = format!("{} Trying again every 2 s.", sentence(&why.to_string()));
            return Some(Answer::new("The offerscope server cannot be reached", why));
        }
        let fault = data.status.get().fault?;
        let title =
            if data.source.get().is_past() { "That moment cannot be shown" } else { "The cluster cannot be read" };
        Some(Answer::new(title, format!("{} {}", sentence(&fault), next_try(data))))
    };
    view! {
        <Present value=trouble fallback=Reading let:answer>
            <div class="card mx-auto mt-10 grid w-full max-w-2xl gap-4 p-7">
                <Heading answer />
                <Wrapped>
                    <FileButton label="Open a saved file" opens_as=Source::Dropped />
                    <p class="text-xs text-muted">"A snapshot or a reply of the master needs no connection."</p>
                </Wrapped>
            </div>
        </Present>
    }
}

#[component]
fn Reading() -> impl IntoView {
    let status = use_data().status;
    view! {
        <div role="status" class="mx-auto mt-24 grid justify-items-center gap-3 text-muted">
            <span class="logo size-8 border-r-usable motion-safe:animate-spin"></span>
            <p>{move || status.read().progress.as_deref().map_or("Reading the cluster…".to_owned(), sentence)}</p>
        </div>
    }
}
