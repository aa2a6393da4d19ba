//! Keeps the route in the address bar, and the user's place on the page.

mod address_bar;
mod focus;
mod place;

pub use address_bar::{Router, use_params, use_router};
pub use focus::{bring_into_view, focus_page, keep_focus_within, reveal, reveal_outlined};
