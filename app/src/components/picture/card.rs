//! A picture in its card: one stop of the keyboard, with a mark that the arrows or the pointer make the active one.

use super::Drawing;
use super::hover::HoverCard;
use super::svg::{MARK, marks, ring, shapes};
use crate::components::controls::Button;
use crate::components::flow::{Present, When, part};
use crate::components::prose::{Footnote, Prose};
use crate::data::use_data;
use crate::host;
use crate::router::{bring_into_view, use_router};
use crate::zone::zone;
use leptos::ev::{FocusEvent, KeyboardEvent, MouseEvent, PointerEvent};
use leptos::prelude::*;
use logic::page_text::PageText;
use logic::picture::Direction;
use queries::routing::{Destination, slug};
use web_sys::Element;

#[component]
pub fn PictureCard(
    title: &'static str,
    drawing: Drawing,
    /// Beside the title.
    #[prop(optional, into)]
    caption: Signal<PageText>,
    #[prop(optional, into)] controls: ViewFnOnce,
    /// Where Escape leads, such as out of a zoom.
    #[prop(optional, into)]
    way_out: Signal<Option<Destination>>,
    /// Below the picture.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let (Drawing { room, picture }, router, data) = (drawing, use_router(), use_data());
    // By its key, so that it stays the same mark through a refresh.
    let (active_key, is_touch) = (RwSignal::new(None::<String>), RwSignal::new(false));
    let active = Memo::new(move |_| {
        let key = active_key.get()?;
        picture
            .read()
            .marks
            .iter()
            .enumerate()
            .find(|(_, mark)| mark.key == key)
            .map(|(place, mark)| (place, mark.clone()))
    });
    let activate = move |place: Option<usize>| {
        let key = place.and_then(|place| Some(picture.read_untracked().marks.get(place)?.key.clone()));
        if key != active_key.get_untracked() {
            active_key.set(key);
        }
    };
    let id_of = move |place: usize| format!("{}-{place}", slug(title));
    let point = move |event: PointerEvent| {
        if event.pointer_type() != "touch" {
            activate(pointed_at(&event));
        }
    };
    // A finger cannot hover, so a tap opens the card, which has the link.
    let click = move |event: MouseEvent| {
        if is_touch.get_untracked() {
            event.prevent_default();
            event.stop_propagation();
            activate(pointed_at(&event));
        }
    };
    let on_key = move |key: KeyboardEvent| {
        let (now, last) = (active.get_untracked(), picture.read_untracked().marks.len().saturating_sub(1));
        let step = |direction| {
            Some(
                now.as_ref()
                    .map_or(0, |&(place, _)| picture.read_untracked().beside(place, direction).unwrap_or(place)),
            )
        };
        let next = match &*key.key() {
            "ArrowLeft" => step(Direction::Left),
            "ArrowRight" => step(Direction::Right),
            "ArrowUp" => step(Direction::Up),
            "ArrowDown" => step(Direction::Down),
            "Home" => Some(0),
            "End" => Some(last),
            "Enter" => return now.and_then(|(_, mark)| mark.to.clone()).into_iter().for_each(|(to, _)| router.go(to)),
            "Escape" => {
                way_out.get_untracked().into_iter().for_each(|to| router.go(to));
                None
            }
            _ => return,
        };
        key.prevent_default();
        is_touch.set(false);
        activate(next);
        next.and_then(|place| document().get_element_by_id(&id_of(place))).inspect(bring_into_view);
    };
    let enter = move |event: FocusEvent| {
        if event_target::<Element>(&event).matches(":focus-visible").unwrap_or(false)
            && active.read_untracked().is_none()
        {
            activate(Some(picture.read_untracked().marks.iter().position(|mark| mark.is_chosen).unwrap_or(0)));
        }
    };
    let leave = move || (!is_touch.get_untracked()).then(|| activate(None));
    let save = move || {
        let Some((room, contents)) = room.get_untracked().zip(data.contents.get_untracked()) else { return };
        let (name, time) = (&contents.snapshot.cluster.master.cluster_name, contents.snapshot.read_at);
        let source = name.iter().cloned().chain(time.map(|time| untrack(zone).minute(time))).collect::<Vec<_>>();
        let note = picture.read_untracked().note.spoken();
        host::save_image(&room, title, &caption.read_untracked().spoken(), &note, &source.join(", "));
    };
    view! {
        <section class="card grid grid-cols-1 content-start gap-2 p-4.5" aria-label=title>
            <div class="flex flex-wrap items-center gap-x-4 gap-y-1">
                <h2 class="font-semibold">{title}</h2>
                <p class="min-w-0 flex-1 basis-56 text-xs text-muted"><Prose text=caption /></p>
                <div class="flex max-w-full flex-wrap items-center gap-2 print:hidden">
                    {controls.run()}
                    <When holds=move || !picture.read().marks.is_empty()>
                        <Button class="action" on_click=save>"Save as image"</Button>
                    </When>
                </div>
            </div>
            <div node_ref=room class="relative">
                <svg class="picture" role="listbox" tabindex="0" aria-label=format!("Picture: {title}")
                    hidden=move || picture.read().marks.is_empty()
                    viewBox=part(picture, |picture| format!("0 0 {} {}", picture.width, picture.height))
                    aria-activedescendant=move || active.get().map(|(place, _)| id_of(place))
                    on:pointerdown=move |event| is_touch.set(event.pointer_type() == "touch")
                    on:pointermove=point on:pointerleave=move |_| _ = leave() on:click=click
                    on:keydown=on_key on:focus=enter on:blur=move |_| _ = leave()>
                    <g aria-hidden="true">{move || shapes(&picture.read().ground)}</g>
                    {move || marks(&picture.read().marks, router, &id_of)}
                    {move || active.get().map(|(_, mark)| ring(mark.area))}
                </svg>
                <Present value=move || active.get().map(|(_, mark)| mark) let:mark>
                    <HoverCard mark picture is_sheet=is_touch on_close=move || activate(None) />
                </Present>
            </div>
            <Footnote text=part(picture, |picture| picture.note.clone()) />
            {children.map(|children| children())}
        </section>
    }
    .into_any()
}

fn pointed_at(event: &MouseEvent) -> Option<usize> {
    event_target::<Element>(event).closest(&format!("[{MARK}]")).ok()??.get_attribute(MARK)?.parse().ok()
}
