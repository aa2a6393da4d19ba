//! What stands around every page.

mod banners;
mod drop;
mod freshness;
mod glossary;
mod page;
mod search;
mod sidebar;
mod tour;
mod waiting;

use crate::components::controls::button;
use crate::components::prose::maybe;
use crate::data::Data;
use crate::routing::{Router, focus_page, reveal};
use crate::ui::Ui;
use itertools::Itertools;
use leptos::prelude::*;
use std::time::Duration;

pub fn shell() -> AnyView {
    let router = Router::start();
    let data = Data::start(router);
    let ui = move || data.current.get().map(|loaded| Ui::new(data, router, loaded));

    let has_data = Memo::new(move |_| data.current.read().is_some());
    // Data that comes at once is drawn in the first frame, with no flash of the waiting page before it.
    let has_waited = RwSignal::new(false);
    set_timeout(move || has_waited.set(true), Duration::from_millis(400));
    Effect::new(move || {
        if has_data.get() {
            request_animation_frame(reveal);
        }
    });
    Effect::new(move || {
        let (route, cluster) =
            (router.route.get(), data.current.get().and_then(|one| one.snapshot.master.cluster_name.clone()));
        let parts = [route.page.item(), Some(route.page.section()), cluster.as_deref(), Some("offerscope")];
        document().set_title(&parts.into_iter().flatten().join(" · "));
    });

    view! {
        <div class="lg:grid lg:grid-cols-[13rem_minmax(0,1fr)] print:block"
            hidden=move || !has_data.get() && !has_waited.get()>
            <div class="border-line bg-card max-lg:border-b lg:border-r print:hidden">
                {sidebar::sidebar(data, router)}
            </div>
            <div class="min-h-screen print:min-h-0">
                <header class="top-bar">
                    <p class="mr-auto flex min-w-0 gap-3.5">{move || maybe(ui().as_ref().map(cluster_name))}</p>
                    {search::search_box(data, router)}
                    {move || freshness::freshness(data)}
                </header>
                <main tabindex="-1" aria-busy=move || data.progress.read().is_some().then_some("true")
                    class="grid grid-cols-1 gap-4.5 px-4 py-6 outline-none lg:px-7 print:px-0">
                    {move || banners::banners(data, router)}
                    {move || maybe(ui().and_then(|ui| tour::tour_panel(&ui)))}
                    {page::page(data, router)}
                    {move || page::progress(data)}
                    {drop::drop_zone(data, router)}
                </main>
            </div>
        </div>
    }
    .into_any()
}

fn skip_link() -> AnyView {
    button("button sr-only focus:not-sr-only", "Skip to the page", focus_page)
}

fn cluster_name(ui: &Ui) -> AnyView {
    let version = ui.master.version.as_ref().map_or("Mesos version unknown".to_owned(), |one| format!("Mesos {one}"));
    view! {
        <strong class="truncate font-semibold">{ui.master.cluster_name.clone().unwrap_or("Unnamed cluster".into())}</strong>
        <span class="whitespace-nowrap text-muted">{version}</span>
    }
    .into_any()
}

/// A bare key is a shortcut only outside a field.
fn is_typing(event: &leptos::ev::KeyboardEvent) -> bool {
    use wasm_bindgen::JsCast;
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| target.matches("input:not([type=checkbox]), select").unwrap_or(false))
}
