//! Keeps the route in the address bar: in the path under a server, and after the `#` in an exported file.

use super::Route;
use crate::host;
use leptos::ev;
use leptos::prelude::*;
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// From the frame that shows a key. A key that is held down repeats more slowly than this.
const BURST_GAP: Duration = Duration::from_millis(25);

#[derive(Clone, Copy)]
pub struct Router {
    pub route: RwSignal<Route>,
    /// What comes before a route's address in a link.
    prefix: StoredValue<String>,
    /// The keys of the current burst.
    burst: StoredValue<u32>,
    is_stored: StoredValue<bool>,
    /// Moves the scroll and the focus, once the route is drawn.
    arrival: StoredValue<Option<fn()>>,
}

impl Router {
    pub fn start() -> Self {
        let prefix = host::base().unwrap_or_else(|| "#".to_owned());
        let router = Self {
            route: RwSignal::new(current(&prefix)),
            prefix: StoredValue::new(prefix),
            burst: StoredValue::new(0),
            is_stored: StoredValue::new(true),
            arrival: StoredValue::new(None),
        };
        window_event_listener(ev::popstate, move |_| router.route.set(current(&router.prefix.read_value())));
        window_event_listener(ev::click, move |click| {
            if let Some(route) = router.target_of(&click) {
                click.prevent_default();
                router.go(route);
            }
        });
        router
    }

    pub fn href(self, route: &Route) -> String {
        format!("{}{}", *self.prefix.read_value(), route.address())
    }

    pub fn go(self, route: Route) {
        let (is_new, stays) = self.route.with_untracked(|now| (*now != route, now.is_same_view(&route)));
        if is_new {
            if !self.is_stored.get_value() {
                self.store();
            }
            let _ = window()
                .history()
                .and_then(|all| all.push_state_with_url(&JsValue::NULL, "", Some(&self.href(&route))));
            self.route.set(route);
        }
        self.arrival.set_value(Some(if stays { reveal } else { arrive }));
        if !is_new {
            self.note_drawn();
        }
    }

    pub fn note_drawn(self) {
        self.arrival.write_value().take().into_iter().for_each(request_animation_frame);
    }

    /// A choice that Back undoes.
    pub fn choose(self, key: &str, value: String) {
        self.go(self.route.get_untracked().with(key, value));
    }

    /// For typing, which should not fill the history.
    pub fn amend(self, change: impl FnOnce(Route) -> Route) {
        self.route.set(change(self.route.get_untracked()));
        self.store();
    }

    /// The same, but keys that come faster than anyone types are drawn together, once the burst ends.
    pub fn amend_in_bursts(self, change: impl FnOnce(Route) -> Route) {
        let (keys, route) = (self.burst.get_value() + 1, change(self.route.get_untracked()));
        self.burst.set_value(keys);
        self.is_stored.set_value(false);
        // Whatever draws the page meanwhile must see the latest text.
        *self.route.write_untracked() = route;
        if keys == 1 {
            self.route.notify();
        }
        after_frame(BURST_GAP, move || {
            if self.burst.get_value() != keys {
                return;
            }
            self.burst.set_value(0);
            if keys > 1 {
                self.route.notify();
            }
            // Changing the address costs the browser as much as a drawing, so the drawing goes first.
            after_frame(Duration::ZERO, move || self.store());
        });
    }

    /// Browsers refuse a flood of these. The page follows the signal all the same.
    fn store(self) {
        self.is_stored.set_value(true);
        let href = self.href(&self.route.read_untracked());
        let _ = window().history().and_then(|all| all.replace_state_with_url(&JsValue::NULL, "", Some(&href)));
    }

    fn target_of(self, click: &ev::MouseEvent) -> Option<Route> {
        let is_plain = !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key());
        let link = click.target()?.dyn_into::<Element>().ok()?.closest("a[href]").ok()??;
        let href = link.get_attribute("href").filter(|_| is_plain && click.button() == 0)?;
        Some(Route::parse(href.strip_prefix(&*self.prefix.read_value()).filter(|rest| rest.starts_with('/'))?))
    }
}

fn after_frame(delay: Duration, run: impl FnOnce() + 'static) {
    request_animation_frame(move || set_timeout(run, delay));
}

fn current(prefix: &str) -> Route {
    let at = window().location();
    let address = if prefix == "#" { at.hash() } else { at.pathname().and_then(|path| Ok(path + &at.search()?)) };
    Route::parse(address.unwrap_or_default().strip_prefix(prefix).unwrap_or_default())
}

fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Puts the keyboard at the start of the page's own content.
pub fn focus_page() {
    element("main").map(|main| main.focus());
}

/// Brings a panel that the route opens into view.
pub fn reveal() {
    element("[data-reveal]").inspect(|panel| bring_into_view(panel));
}

pub fn bring_into_view(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

fn arrive() {
    focus_page();
    window().scroll_to_with_x_and_y(0.0, 0.0);
    reveal();
}
