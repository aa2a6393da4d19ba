//! Takes files that are dropped anywhere on the page.

use crate::components::flow::When;
use crate::data::use_data;
use crate::host;
use crate::router::use_router;
use leptos::ev::{self, DragEvent};
use leptos::prelude::*;
use logic::source::Source;
use queries::routing::Page;

#[component]
pub fn DropZone() -> impl IntoView {
    let (data, route, is_over) = (use_data(), use_router().route, RwSignal::new(false));
    let compares = move || route.read_untracked().page == Page::Changes && data.contents.read_untracked().is_some();
    let files = |drag: &DragEvent| {
        let transfer = drag.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
        drag.prevent_default();
        Some(transfer)
    };
    window_event_listener(ev::dragover, move |drag| is_over.set(files(&drag).is_some()));
    window_event_listener(ev::dragleave, move |drag| {
        is_over.set(drag.related_target().is_some() && is_over.get_untracked())
    });
    window_event_listener(ev::drop, move |drag| {
        is_over.set(false);
        if let Some(transfer) = files(&drag) {
            data.open(host::decode_dropped(&transfer), if compares() { Source::Baseline } else { Source::Dropped });
        }
    });
    view! {
        <When holds=is_over>
            <div class="pointer-events-none fixed inset-0 z-50 grid place-items-center bg-veil">
                <p class="card p-8 text-base font-medium">
                    {if compares() { "Drop to compare with it." } else { "Drop to open it." }} " Nothing is uploaded."
                </p>
            </div>
        </When>
    }
}
