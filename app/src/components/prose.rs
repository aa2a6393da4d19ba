//! Sentences and links.

use crate::routing::Route;
use crate::ui::Ui;
use leptos::prelude::*;
use model::words::{Span, Text, utc, when};

/// The one link. The router takes its clicks.
pub fn link(ui: &Ui, to: Route, label: impl Into<String>) -> AnyView {
    anchor(ui.href(to), label.into(), None)
}

fn anchor(href: String, label: String, title: Option<String>) -> AnyView {
    view! { <a href=href title=title>{label}</a> }.into_any()
}

/// A link in the look of a class such as `button` or `action`.
pub fn link_as(ui: &Ui, class: &'static str, to: Route, label: impl Into<String>) -> AnyView {
    view! { <a class=class href=ui.href(to)>{label.into()}</a> }.into_any()
}

/// One of several choices.
pub fn chip(ui: &Ui, to: Route, label: impl Into<String>, is_chosen: bool) -> AnyView {
    view! { <a class="chip" href=ui.href(to) aria-current=is_chosen.then_some("true")>{label.into()}</a> }.into_any()
}

pub fn words(text: impl Into<String>) -> AnyView {
    text.into().into_any()
}

pub fn muted(text: impl Into<String>) -> AnyView {
    view! { <span class="text-muted">{text.into()}</span> }.into_any()
}

/// Smaller and quieter than what it stands beside.
pub fn remark(content: AnyView) -> AnyView {
    view! { <span class="text-xs text-muted">{content}</span> }.into_any()
}

pub fn code(text: impl Into<String>) -> AnyView {
    view! { <code>{text.into()}</code> }.into_any()
}

/// With more to say on hover.
pub fn titled(text: String, title: String) -> AnyView {
    view! { <span title=title>{text}</span> }.into_any()
}

/// Every agent, framework and role in it is a link.
pub fn prose(ui: &Ui, text: impl Into<Text>) -> AnyView {
    spans(ui, text.into())
}

fn spans(ui: &Ui, text: Text) -> AnyView {
    let span = |span| match span {
        Span::Plain(text) => words(text),
        Span::Code(text) => code(text),
        Span::Agent(id) => {
            anchor(ui.href(ui.to_agent(id)), ui.short_hostname(id).to_owned(), Some(ui.hostname(id).to_owned()))
        }
        Span::Framework(id) => link(ui, ui.to_framework(id), &ui.frameworks[id].label),
        Span::Role(id) => link(ui, ui.to_role(id), &ui.roles[id].name),
        Span::Time(time) => titled(when(time, ui.now), utc(time)),
    };
    row(text.0.into_iter().map(span).collect())
}

/// Without links, and with times as seen from the snapshot's own.
pub fn spoken(ui: &Ui, text: Text) -> String {
    let span = |span| if let Span::Time(time) = span { Span::Plain(when(time, ui.now)) } else { span };
    Text(text.0.into_iter().map(span).collect()).plain(ui)
}

/// Several views as one.
pub fn row(views: Vec<AnyView>) -> AnyView {
    views.into_any()
}

/// Keeps a place in a list of views, so that the rest are not redrawn when this one comes or goes.
pub fn maybe(view: Option<AnyView>) -> AnyView {
    view.unwrap_or_else(nothing)
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn separated(views: impl IntoIterator<Item = AnyView>, separator: &str) -> AnyView {
    row(itertools::Itertools::intersperse_with(views.into_iter(), || words(separator)).collect())
}
