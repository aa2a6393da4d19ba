//! Draws the page, and tells of its long work.

use super::waiting::waiting;
use crate::components::bars::{ALLOCATED, bar};
use crate::components::prose::maybe;
use crate::data::Data;
use crate::pages;
use crate::routing::{Route, Router};
use crate::ui::Ui;
use leptos::prelude::*;
use std::sync::Arc;
use std::time::Duration;

/// How long a page may go on showing the last route, rather than flash a gap where its long work will be.
const GRACE: Duration = Duration::from_millis(200);

/// While long work follows a refresh, the last drawing stays, and with it the scroll and the focus.
pub fn page(data: Data, router: Router) -> impl IntoView {
    // Times such as "in 5 min" are drawn again as the snapshot's clock moves.
    let minute = Memo::new(move |_| data.status.read().read_at.map(|time| time / 60_000));
    let (drawn, shown) = (StoredValue::new_local(None), StoredValue::new(None::<Arc<Route>>));
    let is_overdue = RwSignal::new(false);
    let drawings = Memo::new(move |before: Option<&u32>| {
        minute.track();
        data.tasks_came.track();
        let ui = data.current.get().map(|loaded| Ui::new(data, router, loaded));
        let (view, is_whole) = data.drawing(|| ui.as_ref().map_or_else(|| waiting(data), pages::draw));
        ui.iter().for_each(|ui| data.want_tasks(ui.has_asked_for_tasks()));
        let before = before.copied().unwrap_or(0);
        if let (false, Some(last), Some(ui)) = (is_whole, shown.get_value(), &ui) {
            if last == ui.route {
                return before;
            }
            if last.page == ui.route.page && !is_overdue.get() {
                set_timeout(move || is_overdue.set(shown.get_value() == Some(last)), GRACE);
                return before;
            }
        }
        *is_overdue.write_untracked() = false;
        let has_its_tasks = |ui: &Ui| !ui.has_asked_for_tasks() || ui.loaded.tasks.get().is_some();
        shown.set_value(ui.filter(has_its_tasks).map(|ui| ui.route));
        drawn.set_value(Some(view));
        router.note_drawn();
        before.wrapping_add(1)
    });
    move || {
        drawings.get();
        maybe(drawn.write_value().take())
    }
}

pub fn progress(data: Data) -> AnyView {
    let note = |(doing, done): (&str, f64)| {
        let percent = (done * 100.0) as u8;
        view! {
            <p role="progressbar" aria-label=doing.to_owned() aria-valuenow=percent
                class="card fixed bottom-5 left-1/2 z-40 grid w-56 -translate-x-1/2 gap-2 px-3.5 py-2.5 shadow-lg print:hidden">
                {format!("{doing}…")}
                {bar("h-1 rounded-full bg-well", &[(ALLOCATED.0, percent.into())], 100)}
            </p>
        }
        .into_any()
    };
    maybe(data.progress.get().map(note))
}
