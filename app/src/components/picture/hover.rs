//! What the active mark has to say: beside it, or in a sheet at the bottom of a touch screen.

use crate::components::controls::Button;
use crate::components::flow::{Present, When, part};
use crate::components::links::Link;
use crate::components::prose::FixedProse;
use leptos::prelude::*;
use logic::picture::{Mark, Picture};
use std::sync::Arc;

#[component]
pub fn HoverCard(
    mark: Memo<Arc<Mark>>,
    picture: Memo<Picture>,
    is_sheet: RwSignal<bool>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let words = move || {
        let line = |text| view! { <p class="text-xs"><FixedProse text /></p> };
        view! {
            <p class="font-semibold">{part(mark, |mark| mark.title.clone())}</p>
            {move || mark.read().lines.iter().cloned().map(line).collect_view()}
        }
    };
    // The card keeps within the picture: the further right its mark, the further it hangs to the left of it.
    let across = move || format!("{}%", mark.read().area.middle().0 / picture.read().width * 100.0);
    let is_above = move || mark.read().area.y > 170.0 && mark.read().area.middle().1 > picture.read().height / 2.0;
    let down = move || {
        let (area, height) = (mark.read().area, picture.read().height);
        format!("{}%", if is_above() { area.y - 6.0 } else { area.bottom() + 6.0 } / height * 100.0)
    };
    let beside = move || {
        view! {
            <div role="tooltip" class="hover-card pointer-events-none absolute w-max max-w-[min(22rem,100%)]" style:left=across style:top=down
                style:translate=move || format!("-{} {}", across(), if is_above() { "-100%" } else { "0" })>
                {words}
                <p class="text-xs text-muted empty:hidden">{part(mark, |mark| mark.to.as_ref().map(|(_, does)| format!("A click or Enter {does}.")))}</p>
            </div>
        }
    };
    view! {
        <When holds=is_sheet fallback=beside>
            <div role="dialog" aria-label="About this mark" class="hover-card fixed inset-x-0 bottom-0 max-h-[60vh] overflow-auto rounded-b-none">
                {words}
                <div class="mt-1 flex flex-wrap items-center justify-end gap-2">
                    <Present value=part(mark, |mark| mark.to.clone()) let:to>
                        <p class="mr-auto text-xs text-muted">{part(to, |(_, does)| format!("“Go” {does}."))}</p>
                        <span on:click=move |_| request_animation_frame(move || _ = on_close.try_run(()))>
                            <Link class="button-primary" to=part(to, |(to, _)| to.clone())>"Go"</Link>
                        </span>
                    </Present>
                    <Button on_click=on_close>"Close"</Button>
                </div>
            </div>
        </When>
    }
}
