use super::freshness::ZoneSwitch;
use super::glossary::Glossary;
use super::menus::SideMenu;
use super::switcher::Switcher;
use super::tour::start_of_tour;
use crate::components::controls::Button;
use crate::components::flow::When;
use crate::components::links::Link;
use crate::data::{Polling, use_data};
use crate::host;
use crate::router::{focus_page, use_router};
use leptos::ev::KeyboardEvent;
use leptos::html::Aside;
use leptos::prelude::*;

#[component]
pub fn Sidebar(is_drawer_open: RwSignal<bool>) -> impl IntoView {
    let (route, drawer) = (use_router().route, NodeRef::<Aside>::new());
    let close = move || is_drawer_open.set(false);
    Effect::watch(move || route.track(), move |_, _, _| close(), false);
    Effect::new(move || {
        if let Some(drawer) = drawer.get().filter(|_| is_drawer_open.get()) {
            request_animation_frame(move || _ = drawer.focus());
        }
    });
    let on_key = move |key: KeyboardEvent| {
        if key.key() == "Escape" && is_drawer_open.get_untracked() {
            close();
            focus_page();
        }
    };
    view! {
        <div class="fixed inset-0 z-50 bg-veil lg:hidden" hidden=move || !is_drawer_open.get() on:click=move |_| close() />
        <aside node_ref=drawer tabindex="-1" class="sidebar outline-none" class=("max-lg:hidden", move || !is_drawer_open.get()) on:keydown=on_key>
            <Button class="button sr-only focus:not-sr-only max-lg:hidden" on_click=focus_page>"Skip to the page"</Button>
            <div class="flex h-8 items-center justify-between">
                <p class="flex items-center gap-2.5 px-2 text-base font-bold"><span class="logo"></span> "offerscope"</p>
                <Button class="action lg:hidden" on_click=close>"Close the menu"</Button>
            </div>
            <Switcher />
            <SideMenu />
            <Glossary />
            <div class="-mt-1 flex flex-wrap items-center gap-1 px-1">
                <Link class="action" to=start_of_tour()>"Guided tour"</Link>
                <Button class="action" on_click=host::toggle_theme>"Light or dark"</Button>
                <ZoneSwitch />
                <Account />
            </div>
        </aside>
    }
}

#[component]
fn Account() -> impl IntoView {
    let (data, polling) = (use_data(), expect_context::<Polling>());
    // Not the status on screen, which may be a file's.
    let status = Memo::new(move |_| data.status_of(data.main).unwrap_or_default());
    view! {
        <When holds=move || status.read().user.is_some()>
            <form method="post" action=format!("{}/logout", host::base().unwrap_or_default())
                class="flex w-full items-center justify-between pl-1.5 text-xs text-muted"
                on:submit=move |_| {
                    host::leaving("You have signed out.", status.get_untracked().user);
                    polling.note_signing_out();
                }>
                <span class="truncate">{move || status.get().user}</span>
                <When holds=move || status.read().can_sign_out><button class="action">"Sign out"</button></When>
            </form>
        </When>
    }
}
