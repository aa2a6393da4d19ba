//! Where one more instance could start: the funnel through both halves, the checked fixes, and each agent's reasons.

use crate::components::controls::TextField;
use crate::components::copy::CopyButton;
use crate::components::flow::{Each, Present, When, part};
use crate::components::layout::{Disclosure, Notice};
use crate::components::links::{Chip, Chips, Link};
use crate::components::picture::{Drawing, PictureCard};
use crate::components::prose::{Footnote, Prose};
use crate::components::table::DataTable;
use crate::components::tasks::agent_cell;
use crate::data::{derive, use_snapshot};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, muted, recalled};
use logic::picture::{funnel, service_stages};
use logic::table::{Cell, Table};
use model::explain::{AppEdit, Placing};
use model::services::{AgentPlacing, ServiceExplanation, ServiceFix};
use model::snapshot::Snapshot;
use model::words::{count, plural, sentence};
use queries::routing::Destination;
use queries::routing::params::{AtStage, TriedEdit};
use std::sync::Arc;

type Explained = Memo<Arc<ServiceExplanation>>;

#[component]
pub fn Placement(explained: Explained) -> impl IntoView {
    let (at, tried) = (use_params::<AtStage>(), use_params::<TriedEdit>());
    let drawing = Drawing::of(use_snapshot(), move |_, _, frame| {
        let chosen = at.read().stage.is_some().then(|| Destination::here(at.get()));
        funnel(&service_stages(&explained.read()), chosen.as_ref(), frame)
    });
    let way_out = move || at.read().stage.is_some().then(|| Destination::here(AtStage::default()));
    let is_edited = move || tried.read().edit.as_deref().is_some_and(|edit| AppEdit::parse(edit).is_ok());
    let caption = move || {
        PageText::from(if is_edited() {
            "This is for the edited definition."
        } else {
            "This is for one more instance. Choose a step to see its agents."
        })
    };
    let (best, others) = (
        part(explained, |all| all.fixes.iter().take(1).cloned().collect_vec()),
        part(explained, |all| all.fixes.iter().skip(1).cloned().collect_vec()),
    );
    let unedited = move || PageText::from(is_edited().then_some("Nothing has been sent to Marathon."));
    view! {
        <PictureCard title="Where agents drop out" drawing way_out caption>
            <Notice tone=Tone::Accent lead="You are trying an edit." text=unedited>
                <CopyButton label="Copy the edit" text=move || tried.get_untracked().edit.unwrap_or_default() />
                <Link class="button" to=tryout(None)>"Back to the real definition"</Link>
            </Notice>
            <Fixes fixes=best colours="bg-good-soft" />
            <When holds=move || !others.read().is_empty()>
                <Disclosure summary=move || format!("{}, checked too", plural(others.read().len(), "other way"))>
                    <Fixes fixes=others colours="border border-line" />
                </Disclosure>
            </When>
            <When holds=move || explained.read().missing.is_some()><OwnEdit /></When>
            <Footnote text=part(explained, |all| PageText::from(all.notes.join(" "))) />
        </PictureCard>
        <When holds=move || at.read().stage.is_some() || is_edited() || explained.read().missing.is_some_and(|number| number != 0)><Agents explained /></When>
    }
}

fn tryout(edit: Option<String>) -> Destination {
    Destination::here(TriedEdit { edit }).and(AtStage::default())
}

#[component]
fn Fixes(fixes: Signal<Vec<ServiceFix>>, colours: &'static str) -> impl IntoView {
    view! {
        <Each items=fixes key=|fix| fix.edit.clone().unwrap_or_default() let:fix>
            <div role="group" aria-label="Checked fix" class=format!("flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg px-3.5 py-2.5 {colours}")>
                <p class="min-w-0 flex-1 basis-64"><Prose text=part(fix, |fix| recalled(&fix.message)) /></p>
                <Present value=part(fix, |fix| fix.edit.clone()) let:edit>
                    <CopyButton label="Copy the edit" text=move || edit.get_untracked() />
                    <Link class="button print:hidden" to=move || tryout(Some(edit.get()))>"Try it"</Link>
                </Present>
            </div>
        </Each>
    }
}

#[component]
fn OwnEdit() -> impl IntoView {
    let (router, tried) = (use_router(), use_params::<TriedEdit>());
    let error = move || AppEdit::parse(tried.read().edit.as_ref()?).err().map(|error| sentence(&error.to_string()));
    view! {
        <label class="labelled print:hidden">
            "Try fields of the definition"
            <TextField label="Try fields of the definition" placeholder=r#"{"mem": 2048, "constraints": [["hostname", "UNIQUE"]]}"# error
                value=move || tried.get().edit.unwrap_or_default() on_input=move |edit| router.amend(tryout(Some(edit))) />
        </label>
    }
}

#[component]
fn Agents(explained: Explained) -> impl IntoView {
    let at = use_params::<AtStage>();
    let narrowing =
        move || {
            let all = explained.read();
            let stage = all.stages.iter().find(|stage| Some(&stage.id) == at.read().stage.as_ref());
            Vec::from_iter(stage.map(|stage| {
                Chip::narrowing(format!("Dropped at {}", stage.title), Destination::here(AtStage::default()))
            }))
        };
    let cut = part(explained, |all| {
        let (shown, number) = (all.agents.0.len(), all.agents.1);
        PageText::from((shown < number).then(|| {
            format!(
                "These are the {} that come closest, of {}. explain --service --json has them all.",
                count(shown),
                plural(number, "agent")
            )
        }))
    });
    view! {
        <DataTable label="Each agent" prefix="agents-" stacks=true controls=move || view! { <Chips chips=narrowing /> }
            table=derive(move |snapshot| table(snapshot, explained.read().agents.0.clone()))>
            <Footnote text=cut />
        </DataTable>
    }
}

fn table(snapshot: &Snapshot, agents: Vec<AgentPlacing>) -> Table {
    Table::of(snapshot, agents, |_, one: &AgentPlacing| one.id.clone())
        .name("agent", "Agent", 10, |snapshot, one| agent_cell(snapshot, Some(&one.agent)))
        .name("verdict", "Verdict", 9, |_, one| match one.verdict {
            Placing::Placeable => Cell::badge(Tone::Good, "Could start"),
            Placing::Uncertain => Cell::badge(Tone::Warn, "Uncertain"),
            Placing::Refused => Cell::badge(Tone::Bad, "Marathon declines"),
            Placing::Withheld => Cell::badge(Tone::Plain, "Mesos withholds"),
        })
        .text("why", "Why", 30, |_, one| {
            let reasons = PageText::join(one.reasons.iter().map(|(.., message)| recalled(message)), "; ");
            let is_new = |said: &&_| one.reasons.iter().all(|(.., message)| message != *said);
            Cell::sentence(page_text![
                reasons,
                one.disagreement.as_ref().filter(is_new).map(|said| muted(format!(" {said}.")))
            ])
        })
        .when_empty("No agent drops out here.")
        .build()
}
