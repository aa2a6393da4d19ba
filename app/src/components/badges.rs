//! A fixed colour for each verdict, state and severity, always with a word or a shape.

use super::layout::Tone;
use leptos::prelude::*;
use model::cluster::{AgentState, FrameworkState};
use model::findings::Severity;
use model::gates::Verdict;

pub fn badge(tone: Tone, label: impl Into<String>) -> AnyView {
    view! { <span class=format!("badge {}", tone.colours())>{label.into()}</span> }.into_any()
}

pub fn verdict_tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Offerable => Tone::Good,
        Verdict::OnOffer => Tone::Info,
        Verdict::Uncertain => Tone::Warn,
        Verdict::Withheld => Tone::Bad,
    }
}

pub fn agent_tone(state: AgentState) -> Tone {
    match state {
        AgentState::Active => Tone::Good,
        AgentState::Draining | AgentState::Drained | AgentState::Deactivated => Tone::Warn,
        AgentState::Disconnected | AgentState::Recovered => Tone::Bad,
    }
}

pub fn framework_tone(state: FrameworkState) -> Tone {
    match state {
        FrameworkState::Active => Tone::Good,
        FrameworkState::Inactive | FrameworkState::Disconnected => Tone::Warn,
        FrameworkState::Recovered => Tone::Bad,
        FrameworkState::Completed | FrameworkState::Unknown => Tone::Plain,
    }
}

const CROSS: &str = "M3.5 3.5l7 7m0-7l-7 7";

pub fn severity_mark(severity: Severity) -> AnyView {
    match severity {
        Severity::Error => mark(CROSS, "fill-none stroke-bad", "Error"),
        Severity::Warning => mark("M7 2.5l5 9H2z", "fill-stranded stroke-stranded", "Warning"),
        Severity::Info => mark("M7 3a4 4 0 100 8 4 4 0 000-8", "fill-none stroke-muted", "Information"),
    }
}

pub fn pass_mark(passes: bool) -> AnyView {
    if passes {
        mark("M3.5 7.5l2.5 2.5 4.5-6", "fill-none stroke-edge", "Passes")
    } else {
        mark(CROSS, "fill-none stroke-bad", "Fails")
    }
}

fn mark(path: &'static str, colours: &'static str, meaning: &'static str) -> AnyView {
    view! {
        <svg viewBox="0 0 14 14" class="inline-block size-3.5 shrink-0" role="img" aria-label=meaning>
            <path d=path class=colours stroke-width="2" stroke-linecap="round" stroke-linejoin="round" />
        </svg>
    }
    .into_any()
}
