//! Takes files that are dropped anywhere on the page.

use crate::data::{Data, Purpose};
use crate::host;
use crate::routing::{Page, Router};
use leptos::ev::{self, DragEvent};
use leptos::prelude::*;

pub fn drop_zone(data: Data, router: Router) -> AnyView {
    let is_over = RwSignal::new(false);
    let compares =
        move || router.route.read_untracked().page == Page::Changes && data.current.read_untracked().is_some();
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
            data.open(host::decode_dropped(&transfer), if compares() { Purpose::Compare } else { Purpose::View });
        }
    });
    let veil = move || {
        view! {
            <div class="pointer-events-none fixed inset-0 z-50 grid place-items-center bg-veil">
                <p class="card p-8 text-base font-medium">
                    {if compares() { "Drop to compare with it." } else { "Drop to open it." }} " Nothing is uploaded."
                </p>
            </div>
        }
    };
    (move || is_over.get().then(veil)).into_any()
}
