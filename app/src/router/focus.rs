//! Moves the keyboard's focus, and keeps it where it is while the page changes.

use leptos::ev;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{
    Element, FocusOptions, HtmlElement, MutationObserver, MutationObserverInit, ScrollIntoViewOptions,
    ScrollLogicalPosition,
};

/// Puts the keyboard at the start of the page's own content.
pub fn focus_page() {
    if let Ok(Some(main)) = document().query_selector("main") {
        let _ = main.unchecked_ref::<HtmlElement>().focus();
    }
}

/// Brings a panel that the route opens into view.
pub fn reveal() {
    if let Ok(Some(panel)) = document().query_selector("[data-reveal]") {
        bring_into_view(&panel);
    }
}

/// Brings the card that the tour outlines into view, once it is drawn and while the page above it settles.
pub fn reveal_outlined() {
    const FRAMES_TO_WAIT: u32 = 600;
    const FRAMES_TO_SETTLE: u32 = 20;
    fn look(frames: u32) {
        let outline =
            |card: &Element| window().get_computed_style(card).ok()??.get_property_value("outline-style").ok();
        let mut cards = document().body().into_iter().flat_map(|body| elements(&body, "main :is(.card, article)"));
        let found = cards.find(|card| outline(card).is_some_and(|style| style == "solid")).inspect(bring_into_view);
        if let Some(left) = frames.min(if found.is_some() { FRAMES_TO_SETTLE } else { frames }).checked_sub(1) {
            request_animation_frame(move || look(left));
        }
    }
    request_animation_frame(|| look(FRAMES_TO_WAIT));
}

pub fn bring_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// A browser drops the focus from an element that is moved, as when a keyed list changes its order. This gives it back.
pub fn keep_focus_within(area: &Element) {
    // The focused element, and then each around it.
    let focused = StoredValue::new_local(Vec::<Element>::new());
    let watched = area.clone();
    window_event_listener(ev::focusin, move |event| {
        let element = Some(event_target::<Element>(&event)).filter(|element| watched.contains(Some(element)));
        focused.set_value(std::iter::successors(element, |element| element.parent_element()).collect());
    });
    // By then the focus is back, unless the user took it away.
    window_event_listener(ev::focusout, move |_| {
        let forget = move || {
            if is_focus_lost() {
                focused.set_value(Vec::new());
            }
        };
        set_timeout(forget, Duration::from_millis(1));
    });
    let give_back = Closure::<dyn Fn()>::new(move || {
        if is_focus_lost()
            && let Some(heir) = heir(&focused.get_value())
        {
            focus_in_place(&heir);
        }
    });
    let changes = MutationObserverInit::new();
    changes.set_child_list(true);
    changes.set_subtree(true);
    let _ = MutationObserver::new(give_back.into_js_value().unchecked_ref())
        .and_then(|observer| observer.observe_with_options(area, &changes));
}

fn is_focus_lost() -> bool {
    document().active_element().is_none_or(|element| element.tag_name() == "BODY")
}

/// The element itself, or a link to the same place, or else what was around it. Never another button.
fn heir(lineage: &[Element]) -> Option<Element> {
    let element = lineage.first()?;
    let survivor = lineage.iter().find(|one| one.is_connected())?;
    if survivor == element {
        return Some(element.clone());
    }
    let twin = element.get_attribute("href").and_then(|href| link_within(survivor, &href));
    twin.or_else(|| survivor.closest("[tabindex]").ok()?)
}

pub(super) fn link_within(area: &Element, href: &str) -> Option<Element> {
    elements(area, "a[href]").find(|link| link.get_attribute("href").as_deref() == Some(href))
}

pub(super) fn elements(area: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let found = area.query_selector_all(selector).ok();
    let length = found.as_ref().map_or(0, |found| found.length());
    (0..length).filter_map(move |index| found.as_ref()?.get(index)?.dyn_into().ok())
}

pub(super) fn focus_in_place(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}
