//! Mesos's words in plain ones: the main four on hover, and all of them on `?`.

use super::keys::is_typing;
use crate::components::controls::Button;
use crate::components::flow::When;
use crate::components::layout::Facts;
use leptos::ev;
use leptos::html::Dialog;
use leptos::prelude::*;
use logic::page_text::PageText;

const ON_HOVER: usize = 4;
const TERMS: [(&str, &str); 12] = [
    ("Role", "A name under which frameworks share the cluster, much like a team. Roles can nest, as in web/prod."),
    (
        "Offer",
        "Mesos's message to a framework: this much is free on one machine, take it or decline it. Work starts only on an offer.",
    ),
    (
        "Reservation",
        "Part of a machine that is set aside for one role. Any framework in that role may be offered it, and no other.",
    ),
    ("Quota", "A role's guarantee, which Mesos keeps free for it, and its limit, past which it is offered nothing."),
    ("Agent", "A machine that lends its CPU, memory and disk to the cluster."),
    ("Framework", "A program that asks Mesos for resources and runs work on them, such as Marathon or Spark."),
    ("Task", "One piece of a framework's work, running on one agent."),
    (
        "Executor",
        "A framework's own process on an agent, which runs its tasks. It holds resources even when it runs none.",
    ),
    ("Constraint", "A framework's condition on the agents that it is offered, such as their rack or operating system."),
    ("Suppressed", "A framework has asked for no offers for now. That is normal when it has no work."),
    ("Stranded", "Idle, yet no connected framework could be offered it, even if the suppressed ones woke up."),
    ("Drain", "Stops an agent's tasks and offers now. A maintenance window is only a plan, and stops neither."),
];

#[component]
pub fn Glossary() -> impl IntoView {
    let (dialog, was_opened) = (NodeRef::<Dialog>::new(), RwSignal::new(false));
    let open = move || {
        was_opened.set(true);
        let _ = dialog.get_untracked().map(|dialog| dialog.show_modal());
    };
    let close = move || _ = dialog.get_untracked().map(|dialog| dialog.close());
    window_event_listener(ev::keydown, move |key| {
        if key.key() == "?" && !is_typing(&key) {
            open();
        }
    });
    let term = |(place, &(name, meaning))| view! { {(place > 0).then_some(", ")} <Term name meaning /> };
    view! {
        <div class="grid gap-1 text-xs text-muted mt-1 border-t border-line px-1 pt-2">
            <p class="px-1.5 leading-6 max-lg:hidden">{TERMS[..ON_HOVER].iter().enumerate().map(term).collect_view()}</p>
            <button type="button" class="action w-fit gap-2" aria-keyshortcuts="?" on:click=move |_| open()>
                "Glossary" <kbd class="max-lg:hidden" aria-hidden="true">"?"</kbd>
            </button>
            <dialog node_ref=dialog aria-label="Glossary"
                class="card m-auto w-[calc(100%-2rem)] max-w-2xl p-6 text-sm text-ink backdrop:bg-veil">
                <div class="mb-4 flex items-center justify-between">
                    <h2 class="text-lg font-semibold">"Mesos in plain words"</h2>
                    <Button on_click=close>"Close"</Button>
                </div>
                <When holds=was_opened><Facts facts=TERMS.map(|(name, meaning)| (name, PageText::from(meaning))).to_vec() /></When>
            </dialog>
        </div>
    }
}

#[component]
fn Term(name: &'static str, meaning: &'static str) -> impl IntoView {
    view! {
        <span class="term" tabindex="0" aria-describedby=format!("term-{name}")>
            {name}
            <span role="tooltip" id=format!("term-{name}") class="card absolute bottom-full left-0 z-40 w-64 p-3 text-sm text-ink shadow-lg">
                {meaning}
            </span>
        </span>
    }
}
