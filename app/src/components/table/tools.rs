//! The filter and the exports.

use crate::components::controls::Button;
use crate::components::copy::CopyButton;
use crate::components::flow::When;
use crate::data::{Derived, use_jobs};
use crate::host;
use crate::router::use_router;
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::table::{Arrangement, Rows};
use model::pace::Job;
use queries::routing::Destination;

#[component]
pub fn FilterBox(
    label: Signal<String>,
    prefix: &'static str,
    filter: Memo<String>,
    hint: &'static str,
) -> impl IntoView {
    let router = use_router();
    let on_input = move |event| {
        router.amend_in_bursts(Destination::Here(Arrangement::filtering(prefix, event_target_value(&event))))
    };
    view! {
        <input type="search" class="field w-60 print:hidden" placeholder=hint spellcheck="false"
            aria-label=move || format!("Filter {}", label.read().to_lowercase()) prop:value=filter on:input=on_input />
    }
}

#[component]
pub fn Exports(label: Signal<String>, rows: Derived<Rows>) -> impl IntoView {
    let jobs = use_jobs();
    // It goes on whichever pages are opened meanwhile.
    let save_csv = move || {
        let name =
            label.read_untracked().to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "-") + ".csv";
        let rows = rows.peek(|_, rows| rows.clone());
        let csv = Job::new(async move |pace| rows.csv(pace).await);
        spawn_local(async move { host::download(&name, jobs.in_slices("Writing the file", csv).await.as_bytes()) });
    };
    view! {
        <When holds=rows.show(|_, rows| !rows.is_empty() && rows.table.has_hosts())>
            <CopyButton label="Copy hosts" text=move || rows.peek(|_, rows| rows.hostnames()) />
        </When>
        <When holds=rows.show(|_, rows| !rows.is_empty())>
            <Button class="action print:hidden" on_click=save_csv>"CSV"</Button>
        </When>
    }
}
