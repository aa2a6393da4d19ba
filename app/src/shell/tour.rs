//! The demo's guided tour. Each stop is a link to a real page.

use crate::components::findings::of_kind;
use crate::components::layout::{Tone, boxed, notice};
use crate::components::prose::{link_as, words};
use crate::pages::with_edit;
use crate::routing::{Page, Route};
use crate::ui::Ui;
use leptos::prelude::*;
use model::status::Origin;
use model::tour::{Scene, tour};

pub fn tour_panel(ui: &Ui) -> Option<AnyView> {
    let (data, sequel) = (ui.data, ui.data.sequel.get());
    let main = data.main.get().filter(|_| data.origin.get() == Origin::Demo)?;
    let Some(number) = ui.route.get(Route::TOUR).and_then(|number| number.parse::<usize>().ok()) else {
        return (ui.route.page == Page::Overview && !data.shows_sequel.get()).then(|| invitation(ui));
    };
    let later = sequel.as_ref().map(|saved| &*saved.loaded.snapshot);
    let stops = main.remember("tour", &later.is_some().to_string(), || tour(&main.snapshot, later));
    let stop = stops.get(number.checked_sub(1)?)?;

    // The stops are about the first recording, whichever is on screen.
    let first = Ui::new(data, ui.router, main.clone());
    let step = |class: &'static str, label: &'static str, route: Route| {
        view! { <a class=class href=ui.router.href(&route)>{label}</a> }
    };
    let to = |number: usize| {
        Some(scene(&first, &stops.get(number.checked_sub(1)?)?.scene).with(Route::TOUR, number.to_string()))
    };
    let end = ui.here().without(&[Route::TOUR]);
    let panel = view! {
        <section aria-label="Guided tour" aria-live="polite"
            class="flex flex-wrap items-end gap-x-8 gap-y-3 rounded-xl border border-accent bg-accent-soft p-4.5 print:hidden">
            <div class="min-w-0 flex-1 basis-96">
                <p class="text-xs font-medium text-link">{format!("Tour, stop {number} of {}", stops.len())}</p>
                <p class="text-base font-semibold">{stop.title}</p>
                <p class="mt-1 max-w-4xl">{stop.story.clone()}</p>
            </div>
            <div class="flex items-center gap-2">
                {to(number + 1).map(|_| step("action", "End the tour", end.clone()))}
                {to(number - 1).map(|route| step("button", "Back", route))}
                {to(number + 1).map_or_else(|| step("button-primary", "Finish", Page::Overview.route()), |route| step("button-primary", "Next", route))}
            </div>
        </section>
    };
    Some(panel.into_any())
}

fn invitation(ui: &Ui) -> AnyView {
    let start =
        link_as(ui, "button-primary", Page::Overview.route().with(Route::TOUR, "1"), "Take the five-minute tour");
    let rest = words("Its clock is the recording's, and nothing here is live.");
    boxed("print:hidden", vec![notice(Tone::Accent, "This is a recording of a real Mesos cluster.", rest, vec![start])])
}

fn scene(ui: &Ui, scene: &Scene) -> Route {
    match scene {
        Scene::Overview => Page::Overview.route(),
        Scene::Exclusions(framework, role, edit) => with_edit(ui.to_exclusions(*framework, *role), edit),
        Scene::Roles => Page::Roles.route(),
        Scene::Findings(kind) => of_kind(kind),
        Scene::Changes => Page::Changes.route().with(Route::SEQUEL, "1"),
    }
}
