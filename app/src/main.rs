//! The pages of offerscope. Each is a component that reads its parameters from the route and its snapshot from
//! context, and derives the rest with memos: see [`data::Derived`].

mod components;
mod data;
mod host;
mod pages;
mod router;
mod shell;
mod zone;

/// `public/boot.js` calls [`start`], once the code of the first page is there.
fn main() {}

#[wasm_bindgen::prelude::wasm_bindgen]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| host::crashed(&panic.to_string())));
    leptos::mount::mount_to_body(shell::App);
}
