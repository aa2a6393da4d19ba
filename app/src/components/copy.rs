//! Buttons that copy text.

use crate::host;
use leptos::prelude::*;
use leptos::task::spawn_local;
use model::words::plural;
use std::time::Duration;

#[component]
pub fn CopyButton(
    label: &'static str,
    /// It is made on the click, as it can be long.
    #[prop(into)]
    text: Callback<(), String>,
) -> impl IntoView {
    let outcome = RwSignal::new(None);
    let copy = move |_| {
        let text = text.run(());
        spawn_local(async move {
            outcome.try_set(Some(if host::copy(&text).await.is_ok() { "Copied" } else { "The browser refused" }));
            set_timeout(move || _ = outcome.try_set(None), Duration::from_secs(2));
        });
    };
    view! {
        <button type="button" class="action print:hidden" aria-live="polite" on:click=copy>
            {move || outcome.get().unwrap_or(label)}
        </button>
    }
    .into_any()
}

/// Commands or JSON to take away, under a title.
#[component]
pub fn Listing(label: &'static str, #[prop(into)] text: Signal<String>, children: Children) -> impl IntoView {
    view! {
        <div class="grid grid-cols-1 gap-1">
            <div class="flex items-center justify-between gap-3 text-xs text-muted">
                <span>{children()}</span>
                <CopyButton label text=move || text.get_untracked() />
            </div>
            <pre tabindex="0"
                class="max-h-64 overflow-y-auto rounded-lg bg-well p-3 font-mono text-xs break-all whitespace-pre-wrap">
                {move || abridged(&text.read())}
            </pre>
        </div>
    }
    .into_any()
}

/// A browser takes seconds to lay out the requests for thousands of hosts.
fn abridged(text: &str) -> String {
    const MOST_LINES: usize = 100;
    let Some((end, _)) = text.match_indices('\n').nth(MOST_LINES - 1) else { return text.to_owned() };
    let more = text[end + 1..].lines().count();
    format!("{}\n# Copying gives {} too.", &text[..end], plural(more, "more line"))
}
