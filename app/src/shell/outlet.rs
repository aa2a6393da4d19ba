//! Draws the page, and tells of its long work.

use super::waiting::Waiting;
use crate::components::bars::BarView;
use crate::components::flow::{Afresh, Present, part};
use crate::components::layout::Stack;
use crate::data::{Progress, provide_snapshot, use_data, use_jobs};
use crate::pages::PageView;
use crate::router::use_router;
use crate::zone::is_utc;
use leptos::prelude::*;
use logic::look::{Bar, Paint};

/// A page keeps its state through refreshes and changes of its parameters, but not into another page, source or zone.
#[component]
pub fn Outlet() -> impl IntoView {
    let (data, route) = (use_data(), use_router().route);
    let identity = Memo::new(move |_| format!("{:?} {} {}", data.source.get(), route.read().page.path(), is_utc()));
    let page = move |contents| {
        provide_snapshot(contents);
        view! { <Stack><PageView page=route.get_untracked().page /></Stack> }
    };
    view! { <Afresh on=identity><Present value=data.contents fallback=Waiting children=page /></Afresh> }
}

#[component]
pub fn LongWork() -> impl IntoView {
    let jobs = use_jobs();
    view! { <Present value=move || jobs.progress() let:progress><ProgressBar progress /></Present> }
}

#[component]
fn ProgressBar(progress: Memo<Progress>) -> impl IntoView {
    view! {
        <p role="progressbar" aria-label=part(progress, |progress| progress.doing)
            aria-valuenow=part(progress, |progress| progress.percent)
            class="card after-a-moment fixed bottom-5 left-1/2 z-40 grid w-56 -translate-x-1/2 gap-2 px-3.5 py-2.5 shadow-lg print:hidden">
            {part(progress, |progress| format!("{}…", progress.doing))}
            {move || {
                let bar = Bar::new([(Paint::Allocated, progress.read().percent.into())], 100);
                view! { <BarView bar shape="h-1 rounded-full bg-well" /> }
            }}
        </p>
    }
}
