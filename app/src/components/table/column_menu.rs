use crate::components::controls::Checkbox;
use crate::components::flow::{Each, When, ever, part};
use crate::data::Derived;
use crate::router::{bring_into_view, use_router};
use leptos::prelude::*;
use leptos::{ev, html};
use logic::table::{Arrangement, Table};
use queries::routing::Destination;
use web_sys::Node;

#[component]
pub fn ColumnMenu(table: Derived<Table>, prefix: &'static str, arrangement: Memo<Arrangement>) -> impl IntoView {
    let router = use_router();
    let choices = table.show(move |_, table| table.column_choices(&arrangement.read()));
    let has_rows = table.show(|_, table| table.length > 0);
    let is_needed = ever(move || has_rows.get() && !choices.read().is_empty());
    let toggle =
        move |column: &str| router.amend(Destination::Here(arrangement.get_untracked().toggling(prefix, column)));
    view! {
        <When holds=is_needed>
            <Menu label="Columns">
                <Each items=choices key=|choice| choice.id.clone() let:choice>
                    <Checkbox label=part(choice, |choice| choice.title.clone()) is_on=part(choice, |choice| choice.is_on)
                        on_change=move |_: bool| toggle(&choice.get_untracked().id) />
                </Each>
            </Menu>
        </When>
    }
}

/// It hangs from the right edge of its card, and so is on the screen wherever its button has wrapped to.
#[component]
fn Menu(label: &'static str, children: ChildrenFn) -> impl IntoView {
    let (whole, button, panel) =
        (NodeRef::<html::Details>::new(), NodeRef::<html::Summary>::new(), NodeRef::<html::Div>::new());
    let is_open = RwSignal::new(false);
    let outside_click = window_event_listener(ev::pointerdown, move |press| {
        let target = event_target::<Node>(&press);
        if is_open.get_untracked() && whole.get_untracked().is_some_and(|whole| !whole.contains(Some(&target))) {
            is_open.set(false);
        }
    });
    let escape = window_event_listener(ev::keydown, move |key| {
        if key.key() == "Escape" && is_open.get_untracked() {
            is_open.set(false);
            let _ = button.get_untracked().map(|button| button.focus());
        }
    });
    on_cleanup(move || {
        outside_click.remove();
        escape.remove();
    });
    let toggle = move |click: ev::MouseEvent| {
        click.prevent_default();
        is_open.update(|is_open| *is_open = !*is_open);
        request_animation_frame(move || {
            if let Some(Some(panel)) = panel.try_get_untracked() {
                bring_into_view(&panel);
            }
        });
    };
    view! {
        <details node_ref=whole class="print:hidden" open=is_open>
            <summary node_ref=button class="action" on:click=toggle>{label}</summary>
            <div node_ref=panel
                class="card absolute top-full right-0 z-10 mt-1 max-h-[60vh] w-max max-w-full scroll-mb-4 overflow-y-auto px-3 py-2 shadow-lg">
                <When holds=is_open>{children()}</When>
            </div>
        </details>
    }
}
