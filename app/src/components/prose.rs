//! Sentences.

use super::colours;
use super::copy::CopyButton;
use super::flow::{When, numbered};
use super::marks::TestMark;
use crate::router::use_router;
use crate::zone::zone;
use leptos::prelude::*;
use logic::ink::Ink;
use logic::page_text::{PageSpan, PageText};

/// A piece is its own key, so a link that the user has reached never comes to lead elsewhere.
#[component]
pub fn Prose(#[prop(into)] text: Signal<PageText>) -> impl IntoView {
    view! { <For each=move || numbered(text.get().spans) key=Clone::clone children=|(piece, _)| draw(piece) /> }
        .into_any()
}

/// For a sentence whose element is replaced when it changes.
#[component]
pub fn FixedProse(text: PageText) -> impl IntoView {
    text.spans.into_iter().map(draw).collect::<Vec<_>>()
}

fn draw(piece: PageSpan) -> AnyView {
    let span = |class: String, text: String| view! { <span class=class>{text}</span> }.into_any();
    match piece {
        PageSpan::Plain(text) => text.into_any(),
        PageSpan::Toned(tone, text) => span(format!("whitespace-nowrap {}", colours::of_words(tone)), text),
        PageSpan::Muted(text) => span("text-muted".to_owned(), text),
        PageSpan::Badge(tone, text) => span(format!("badge {}", colours::of_box(tone)), text),
        PageSpan::Code(text) => view! { <code>{text}</code> }.into_any(),
        PageSpan::Titled { text, title } => view! { <span title=title>{text}</span> }.into_any(),
        PageSpan::Time { text, time, is_relative } => {
            let date = move || zone().minute(time);
            view! { <span title=date>{move || if is_relative { text.clone() } else { date() }}</span> }.into_any()
        }
        PageSpan::Swatch(hue) => view! {
            <svg class="mr-2 inline size-2.5 align-baseline" viewBox="0 0 10 10" aria-hidden="true">
                <rect width="10" height="10" rx="3" fill=Ink::Solid(hue).css() />
            </svg>
        }
        .into_any(),
        PageSpan::Link { label, to, title } => {
            let router = use_router();
            view! { <a href=move || router.href(&to) title=title>{label}</a> }.into_any()
        }
        PageSpan::Outside { label, address } => {
            view! { <a href=address target="_blank" rel="noreferrer">{label}</a> }.into_any()
        }
        PageSpan::Mark(mark) => view! { <TestMark mark /> }.into_any(),
        PageSpan::Id(id) => {
            let shown = id.clone();
            view! { <code>{shown}</code> " " <CopyButton label="Copy id" text=move || id.clone() /> }.into_any()
        }
    }
}

/// Not drawn while it has nothing to say.
#[component]
pub fn Paragraph(#[prop(into)] text: Signal<PageText>, #[prop(optional)] class: Option<&'static str>) -> impl IntoView {
    view! {
        <When holds=move || !text.read().is_empty()>
            <p class=class><Prose text /></p>
        </When>
    }
}

#[component]
pub fn Footnote(#[prop(into)] text: Signal<PageText>) -> impl IntoView {
    view! { <Paragraph text class="text-xs text-muted" /> }
}

/// Stands where there is nothing to list.
#[component]
pub fn Empty(#[prop(into)] text: Signal<PageText>) -> impl IntoView {
    view! { <Paragraph text class="py-2 text-muted" /> }
}

#[component]
pub fn Bullets(#[prop(into)] lines: Signal<Vec<PageText>>) -> impl IntoView {
    view! {
        <When holds=move || !lines.read().is_empty()>
            <ul class="grid list-disc grid-cols-1 gap-1 pl-4 marker:text-muted">
                <For each=move || numbered(lines.get()) key=Clone::clone let:((text, _))>
                    <li><FixedProse text /></li>
                </For>
            </ul>
        </When>
    }
}
