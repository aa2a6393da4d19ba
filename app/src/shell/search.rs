//! The one search, on `/` or Ctrl-K.

use crate::data::Data;
use crate::routing::{Page, Route, Router, bring_into_view};
use crate::ui::{Ui, filtered};
use leptos::ev;
use leptos::html::Input;
use leptos::prelude::*;
use model::search::{Hit, Target, search};

pub fn search_box(data: Data, router: Router) -> AnyView {
    let field = NodeRef::<Input>::new();
    let (typed, is_focused, place) = (RwSignal::new(String::new()), RwSignal::new(false), RwSignal::new(0));
    let is_open = Memo::new(move |_| is_focused.get() && !typed.read().trim().is_empty());
    let hits: Memo<Vec<(Hit, Route)>> = Memo::new(move |_| {
        let Some(loaded) = data.current.get().filter(|_| is_open.get()) else { return Vec::new() };
        let ui = Ui::new(data, router, loaded);
        let with_route = |hit: Hit| {
            let route = route_of(&ui, &hit.target).following(&ui.route);
            (hit, route)
        };
        search(&ui, &typed.read()).into_iter().map(with_route).collect()
    });
    let choose = move |index: usize| {
        if let Some((_, route)) = hits.get_untracked().into_iter().nth(index) {
            typed.set(String::new());
            field.get_untracked().map(|field| field.blur());
            router.go(route);
        }
    };
    window_event_listener(ev::keydown, move |key| {
        let has_modifier = key.ctrl_key() || key.meta_key();
        if (has_modifier && key.key() == "k") || (!has_modifier && key.key() == "/" && !super::is_typing(&key)) {
            key.prevent_default();
            field.get_untracked().map(|field| field.focus().map(|()| field.select()));
        }
    });
    let on_key = move |key: ev::KeyboardEvent| {
        let all = hits.read_untracked().len().max(1);
        match &*key.key() {
            "ArrowDown" => place.update(|place| *place = (*place + 1) % all),
            "ArrowUp" => place.update(|place| *place = (*place + all - 1) % all),
            "Enter" => choose(place.get_untracked()),
            "Escape" => _ = field.get_untracked().map(|field| field.blur()),
            _ => return,
        }
        key.prevent_default();
        document().get_element_by_id(&format!("hit-{}", place.get_untracked())).inspect(bring_into_view);
    };
    let option = move |(index, (hit, _)): (usize, (Hit, Route))| {
        view! {
            <li role="option" id=format!("hit-{index}") aria-selected=(place.get() == index).to_string()
                class="flex cursor-pointer items-baseline justify-between gap-4 rounded-lg px-2.5 py-1.5 hover:bg-well aria-selected:bg-accent-soft"
                on:mousedown=move |press| { press.prevent_default(); choose(index) }>
                <span class="min-w-0">
                    <span class="font-medium">{hit.title}</span>
                    <span class="block truncate text-xs text-muted">{hit.matched}</span>
                </span>
                <span class="text-xs whitespace-nowrap text-muted">{hit.sort}</span>
            </li>
        }
    };
    let has_hits = move || !hits.read().is_empty();
    view! {
        <div class="relative w-full max-sm:order-last sm:w-80 print:hidden" role="search">
            <input node_ref=field class="field w-full pr-8" role="combobox" aria-label="Search" aria-controls="hits"
                aria-autocomplete="list" aria-keyshortcuts="/ Control+K" aria-expanded=move || has_hits().to_string()
                aria-activedescendant=move || has_hits().then(|| format!("hit-{}", place.get()))
                placeholder="Find an agent, role, framework or id" autocomplete="off" spellcheck="false" prop:value=typed
                on:input=move |event| { typed.set(event_target_value(&event)); place.set(0) }
                on:focus=move |_| is_focused.set(true) on:blur=move |_| is_focused.set(false) on:keydown=on_key />
            <kbd class="absolute top-1.5 right-2" aria-hidden="true">"/"</kbd>
            <div class="card absolute right-0 z-30 mt-1.5 w-full p-1.5 shadow-lg sm:w-md" hidden=move || !is_open.get()>
                <ul id="hits" role="listbox" aria-label="Results" class="max-h-[70vh] overflow-y-auto" hidden=move || !has_hits()>
                    {move || hits.get().into_iter().enumerate().map(option).collect_view()}
                </ul>
                <p class="px-2.5 py-1.5 text-muted" role="status" hidden=has_hits>
                    "Nothing matches. Try a host, an id, rack:r1, a principal, a label or a volume."
                </p>
            </div>
        </div>
    }
    .into_any()
}

fn route_of(ui: &Ui, target: &Target) -> Route {
    match target {
        Target::Agent(id) => ui.to_agent(*id),
        Target::Framework(id) => ui.to_framework(*id),
        Target::Role(id) => ui.to_role(*id),
        Target::Agents(filter) => filtered(Page::Agents, filter),
        Target::Reservations(filter) => filtered(Page::Reservations, filter),
    }
}
