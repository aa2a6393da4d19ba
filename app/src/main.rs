//! The pages of offerscope. A page is a function from one snapshot and one route to a view: see [`ui::Ui`].

mod components;
mod data;
mod host;
mod pages;
mod routing;
mod shell;
mod ui;

fn main() {
    std::panic::set_hook(Box::new(|panic| host::crashed(&panic.to_string())));
    leptos::mount::mount_to_body(shell::shell);
}
