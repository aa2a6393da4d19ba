//! The route is in the path under a server, and after the `#` in an exported file.

use super::focus::{focus_page, reveal};
use super::place::Place;
use crate::host;
use leptos::ev;
use leptos::prelude::*;
use queries::routing::{Destination, Params, Route};
use std::collections::HashMap;
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Element;

/// From the frame that shows a key. A key that is held down repeats more slowly than this.
const BURST_GAP: Duration = Duration::from_millis(25);
/// How many frames a page that is gone back to may take to load what was scrolled.
const FRAMES_TO_RETURN: u32 = 300;

#[derive(Clone, Copy)]
pub struct Router {
    pub route: RwSignal<Route>,
    /// What comes before a route's address in a link.
    prefix: StoredValue<String>,
    /// The keys of the current burst.
    burst: StoredValue<u32>,
    is_stored: StoredValue<bool>,
    places_left: StoredValue<HashMap<Route, Place>>,
}

pub fn use_router() -> Router {
    expect_context()
}

pub fn use_params<P: Params>() -> Memo<P> {
    let route = use_router().route;
    Memo::new(move |_| route.read().params())
}

impl Router {
    pub fn start() -> Self {
        let prefix = host::base().unwrap_or_else(|| "#".to_owned());
        let router = Self {
            route: RwSignal::new(current(&prefix)),
            prefix: StoredValue::new(prefix),
            burst: StoredValue::new(0),
            is_stored: StoredValue::new(true),
            places_left: StoredValue::default(),
        };
        window_event_listener(ev::popstate, move |_| router.come_back());
        window_event_listener(ev::click, move |click| {
            if let Some(route) = router.target_of(&click) {
                click.prevent_default();
                router.go(Destination::Exactly(route));
            }
        });
        router
    }

    /// Whatever reads this runs again when the route changes.
    pub fn href(self, to: &Destination) -> String {
        self.link_to(&to.seen_from(&self.route.read()))
    }

    fn link_to(self, route: &Route) -> String {
        format!("{}{}", *self.prefix.read_value(), route.address())
    }

    /// A step that Back undoes.
    pub fn go(self, to: impl Into<Destination>) {
        let now = self.route.get_untracked();
        let route = to.into().seen_from(&now);
        let stays = now.is_same_view(&route);
        if route != now {
            if !self.is_stored.get_value() {
                self.store();
            }
            self.leave();
            let href = self.link_to(&route);
            let _ = window().history().and_then(|all| all.push_state_with_url(&JsValue::NULL, "", Some(&href)));
            self.route.set(route);
        }
        request_animation_frame(if stays { reveal } else { arrive });
    }

    /// For typing, which should not fill the history.
    pub fn amend(self, to: Destination) {
        self.route.update(|route| *route = to.seen_from(route));
        self.store();
    }

    /// The same, but keys that come faster than anyone types are drawn together, once the burst ends.
    pub fn amend_in_bursts(self, to: Destination) {
        let keys = self.burst.get_value() + 1;
        self.burst.set_value(keys);
        self.is_stored.set_value(false);
        self.route.update_untracked(|route| *route = to.seen_from(route));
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
        let href = self.link_to(&self.route.read_untracked());
        let _ = window().history().and_then(|all| all.replace_state_with_url(&JsValue::NULL, "", Some(&href)));
    }

    fn leave(self) {
        self.places_left.write_value().insert(self.route.get_untracked(), Place::now());
    }

    fn come_back(self) {
        self.leave();
        let route = current(&self.prefix.read_value());
        if let Some(place) = self.places_left.write_value().remove(&route) {
            self.return_to(route.clone(), place, FRAMES_TO_RETURN);
        }
        self.route.set(route);
    }

    fn return_to(self, route: Route, mut place: Place, frames: u32) {
        request_animation_frame(move || {
            if *self.route.read_untracked() == route && !place.restore() && frames > 0 {
                self.return_to(route, place, frames - 1);
            }
        });
    }

    fn target_of(self, click: &ev::MouseEvent) -> Option<Route> {
        let is_plain = !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key());
        let link =
            click.target()?.dyn_into::<Element>().ok()?.closest("a[href]:not([download], [rel=external])").ok()??;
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

fn arrive() {
    focus_page();
    window().scroll_to_with_x_and_y(0.0, 0.0);
    reveal();
}
