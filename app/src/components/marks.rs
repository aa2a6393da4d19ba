//! Small shapes that stand for a word.

use leptos::prelude::*;
use logic::look::Mark;
use model::findings::Severity;

const CROSS: &str = "M3.5 3.5l7 7m0-7l-7 7";

#[component]
pub fn SeverityMark(#[prop(into)] severity: Signal<Severity>) -> impl IntoView {
    move || match severity.get() {
        Severity::Error => shape(CROSS, "fill-none stroke-bad", "Error"),
        Severity::Warning => shape("M7 2.5l5 9H2z", "fill-stranded stroke-stranded", "Warning"),
        Severity::Info => shape("M7 3a4 4 0 100 8 4 4 0 000-8", "fill-none stroke-muted", "Information"),
    }
}

#[component]
pub fn TestMark(mark: Mark) -> impl IntoView {
    match mark {
        Mark::Passes => shape("M3.5 7.5l2.5 2.5 4.5-6", "fill-none stroke-edge", mark.label()),
        Mark::Fails => shape(CROSS, "fill-none stroke-bad", mark.label()),
        Mark::Unknown => view! { <span class="text-xs text-muted">"unknown"</span> }.into_any(),
    }
}

fn shape(path: &'static str, colours: &'static str, meaning: &'static str) -> AnyView {
    view! {
        <svg viewBox="0 0 14 14" class="inline-block size-3.5 shrink-0" role="img" aria-label=meaning>
            <path d=path class=colours stroke-width="2" stroke-linecap="round" stroke-linejoin="round" />
        </svg>
    }
    .into_any()
}
