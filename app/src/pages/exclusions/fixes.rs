//! Edits that were checked to bring agents back.

use super::subject::Subject;
use crate::components::flow::{Each, When, part};
use crate::components::layout::Disclosure;
use crate::components::links::Link;
use crate::components::prose::Prose;
use crate::data::Derived;
use leptos::prelude::*;
use logic::page_text::{PageText, prose};
use model::words::{Text, plural};
use queries::routing::{Destination, Route};

#[derive(Clone, PartialEq)]
struct Fix {
    title: String,
    changes: PageText,
    outcome: String,
    tried: Route,
}

#[component]
pub fn Fixes(real: Derived<Subject>) -> impl IntoView {
    let all = real.show(|snapshot, real| {
        let fixes = real.fixes().iter().map(|fix| Fix {
            title: fix.title(),
            outcome: fix.outcome(),
            changes: prose(snapshot, Text::list(fix.changes.clone()).capitalized()),
            tried: real.route(&snapshot.cluster).with(fix.edit.clone()),
        });
        fixes.collect::<Vec<_>>()
    });
    let best = part(all, |all| all.iter().take(1).cloned().collect::<Vec<_>>());
    let others = part(all, |all| all.iter().skip(1).cloned().collect::<Vec<_>>());
    view! {
        <FixList fixes=best colours="bg-good-soft text-good" />
        <When holds=move || !others.read().is_empty()>
            <Disclosure summary=move || format!("{}, checked too", plural(others.read().len(), "other way"))>
                <FixList fixes=others colours="border border-line" />
            </Disclosure>
        </When>
    }
}

#[component]
fn FixList(fixes: Signal<Vec<Fix>>, colours: &'static str) -> impl IntoView {
    view! {
        <Each items=fixes key=|fix| fix.tried.address() let:fix>
            <div role="group" aria-label="Checked fix" class=format!("flex items-center gap-4 rounded-lg px-3.5 py-2.5 {colours}")>
                <div class="grid min-w-0 flex-1 grid-cols-1 gap-0.5">
                    <p class="font-semibold">{part(fix, |fix| fix.title.clone())}</p>
                    <p class="text-ink"><Prose text=part(fix, |fix| fix.changes.clone()) /></p>
                    <p class="text-xs text-muted">{part(fix, |fix| fix.outcome.clone())}</p>
                </div>
                <Link class="button print:hidden" to=part(fix, |fix| Destination::from(fix.tried.clone()))>"Try it"</Link>
            </div>
        </Each>
    }
}
