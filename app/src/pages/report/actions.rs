use crate::components::findings::{AllFindings, nothing_found, what_was_checked};
use crate::components::flow::{Each, part};
use crate::components::layout::Card;
use crate::components::prose::{Empty, Footnote, Prose};
use crate::data::show;
use itertools::Itertools;
use leptos::prelude::*;
use logic::page_text;
use logic::page_text::{PageText, prose};
use model::briefing::actions;
use model::findings::Finding;
use model::snapshot::Snapshot;
use model::words::{agree, count};

#[derive(Clone, PartialEq)]
struct Action {
    key: String,
    problem: PageText,
    remedy: PageText,
}

#[component]
pub fn Actions() -> impl IntoView {
    let all = show(|snapshot| actions(snapshot).iter().map(|alike| action(snapshot, alike)).collect_vec());
    let if_none = move |said: fn(&Snapshot) -> PageText| {
        show(move |snapshot| PageText::from(all.read().is_empty().then(|| said(snapshot))))
    };
    view! {
        <Card title="Most worth doing" aside=AllFindings>
            <Empty text=if_none(|snapshot| page_text![nothing_found(snapshot), "."]) />
            <ol class="grid list-decimal gap-3 pl-5 marker:font-semibold empty:hidden">
                <Each items=all key=|action| action.key.clone() let:action>
                    <li class="pl-1">
                        <p><Prose text=part(action, |action| action.problem.clone()) /></p>
                        <p class="text-muted"><Prose text=part(action, |action| action.remedy.clone()) /></p>
                    </li>
                </Each>
            </ol>
            <Footnote text=if_none(what_was_checked) />
        </Card>
    }
}

fn action(snapshot: &Snapshot, alike: &[&Finding]) -> Action {
    let (first, more) = (alike[0], alike.len() - 1);
    let others = (more > 0).then(|| format!(" There {} {} more like it.", agree(more, "is", "are"), count(more)));
    Action {
        key: first.key.clone(),
        problem: page_text![prose(snapshot, first.message.clone()), ".", others],
        remedy: page_text![prose(snapshot, first.detail.clone()), " ", prose(snapshot, first.remedy.clone())],
    }
}
