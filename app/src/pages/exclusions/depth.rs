//! One framework role against every agent.

use super::agent::Comparison;
use super::constraints::Constraints;
use super::editor::Editor;
use super::fixes::Fixes;
use super::funnel::Funnel;
use super::matrix::Matrix;
use super::others::HarmToOthers;
use super::selection::select;
use super::subject::Subject;
use crate::components::controls::{Button, Select, option};
use crate::components::coverage::AssumedParts;
use crate::components::flow::When;
use crate::components::layout::{Answer, Card, Columns, Heading, Notice, Stack};
use crate::components::links::Link;
use crate::components::offer_flow::{OfferFlow, own_pages};
use crate::components::prose::{Bullets, Footnote};
use crate::data::Derived;
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text;
use logic::page_text::{PageText, link, prose};
use model::cluster::AgentSet;
use model::explain::{Agreement, Edit, UNKNOWABLE, agreement, cause, edit_warnings, headline};
use model::flow::{self, Standing};
use model::search::framework_key;
use model::snapshot::Snapshot;
use model::text;
use model::words::{Text, plural};
use queries::routing::params::{Editing, Exclusions, Fit};
use queries::routing::{AgentSelection, Destination, Page};

#[component]
pub fn InDepth(real: Derived<Subject>) -> impl IntoView {
    let (router, edit, editing) = (use_router(), use_params::<Edit>(), use_params::<Editing>());
    let subject = real.map(move |snapshot, real| real.edited(&snapshot.cluster, edit.get()));
    let is_editing = Memo::new(move |_| editing.read().edit || !edit.read().is_empty());
    let disagreement = subject.show(|snapshot, subject| match agreement(&subject.shown) {
        Some(Agreement::Differs(text)) => prose(snapshot, text),
        _ => PageText::default(),
    });
    let as_it_is = move || {
        let start_editing = move || router.go(Destination::here(Editing { edit: true }));
        let button =
            move || view! { <Button class="action print:hidden" on_click=start_editing>"Edit and try"</Button> };
        view! { <Card title="Constraints" aside=button><Constraints subject /> <Fixes real /></Card> }
    };
    // It stands above the gates only where it may have more to say than they do.
    let has_flow = real.show(|snapshot, real| {
        snapshot.report.flow.watched_since.is_some()
            || *snapshot.report.flow.standing(real.framework, real.role) != Standing::Untold
    });
    let assumptions =
        real.show(|snapshot, _| snapshot.cluster.coverage.assumptions().into_iter().map(PageText::from).collect_vec());
    view! {
        <Heading answer=subject.show(|snapshot, subject| answer(snapshot, subject))><Pickers real /></Heading>
        <AssumedParts />
        <Notice tone=Tone::Warn text=disagreement />
        <When holds=is_editing>
            <Notice tone=Tone::Warn lead="What if: this is not real." text=subject.show(|snapshot, subject| outcome(snapshot, subject))>
                <Link class="button" to=real.show(|snapshot, real| Destination::from(real.route(&snapshot.cluster)))>
                    "Discard the edits"
                </Link>
            </Notice>
        </When>
        <Notice tone=Tone::Bad lead="A part of the address is left out." text=move || PageText::from(edit.read().unread.join(" ")) />
        <Notice tone=Tone::Warn lead="Take care." text=subject.show(|snapshot, subject| warnings(snapshot, subject)) />
        <When holds=move || has_flow.get() && !is_editing.get()>
            <OfferFlow framework=real.map(|_, real| real.framework) />
        </When>
        <Funnel subject />
        <When holds=is_editing fallback=as_it_is>
            <Columns><Stack><Card title="Constraints"><Constraints subject /></Card></Stack> <Editor subject /></Columns>
        </When>
        <HarmToOthers subject />
        <Comparison subject />
        <Matrix subject />
        <div class="grid gap-1 text-xs text-muted">
            <Footnote text=real.show(|snapshot, real| limits(snapshot, real)) />
            <Bullets lines=assumptions />
        </div>
    }
}

#[component]
fn Pickers(real: Derived<Subject>) -> impl IntoView {
    let router = use_router();
    let frameworks = real.show(|Snapshot { cluster, .. }, real| {
        let all = cluster.live_frameworks().map(|(id, _)| id).chain([real.framework]).unique();
        all.map(|id| option(framework_key(cluster, id), &cluster.frameworks[id].label)).collect_vec()
    });
    let roles = real.show(|Snapshot { cluster, .. }, real| {
        let all =
            cluster.frameworks[real.framework].subscriptions.iter().map(|one| one.role).chain([real.role]).unique();
        all.map(|role| &cluster.roles[role].name).map(|name| option(name, format!("role {name}"))).collect_vec()
    });
    let framework = real.show(|snapshot, real| framework_key(&snapshot.cluster, real.framework).to_owned());
    let role = real.show(|snapshot, real| snapshot.cluster.roles[real.role].name.clone());
    let go = move |framework, role| router.go(Page::Exclusions.with(Exclusions { framework: Some(framework), role }));
    view! {
        <Select label="Framework" options=frameworks chosen=framework on_change=move |name| go(name, None) />
        <Select label="Role" options=roles chosen=role on_change=move |name| go(framework.get_untracked(), Some(name)) />
    }
}

fn answer(snapshot: &Snapshot, subject: &Subject) -> Answer {
    let same = if let Some(Agreement::Same(text)) = agreement(&subject.shown) { text } else { Text::default() };
    if !subject.edit.is_empty() {
        return Answer::new(
            prose(snapshot, text!["With these edits, ", headline(&subject.shown)]),
            prose(snapshot, text![cause(&subject.shown), " ", same]),
        );
    }
    let said = flow::answer(&snapshot.report.flow, &subject.real, snapshot.read_at);
    let parts =
        [said.detail, said.remedy].map(|part| prose(snapshot, part)).into_iter().chain(ways_on(snapshot, subject));
    let parts = parts.chain([said.gates, same].map(|part| prose(snapshot, part)));
    Answer::new(prose(snapshot, said.title), PageText::join(parts.filter(|part| !part.is_empty()), " "))
}

/// For a framework that turns down what it gets.
fn ways_on(
    Snapshot { cluster, report, .. }: &Snapshot,
    &Subject { framework, role, .. }: &Subject,
) -> Option<PageText> {
    let name = Some(framework_key(cluster, framework).to_owned());
    let fit = Page::Fit.with(Fit { role: cluster.roles[role].name.clone(), framework: name, ..Fit::default() });
    let own = own_pages(&cluster.frameworks[framework], "its web UI").map(|pages| page_text![", or open ", pages]);
    (*report.flow.standing(framework, role) == Standing::Refusing)
        .then(|| page_text!["Try its task's size in ", link(fit, "Will it fit"), own, "."])
}

fn outcome(snapshot: &Snapshot, subject: &Subject) -> PageText {
    let counted = |agents: AgentSet, word: &str, selection| {
        let said = format!("{} {word}", plural(agents.count(), "agent"));
        if agents.is_empty() {
            return said.into();
        }
        page_text![link(select(Some(selection)), said), prose(snapshot, text![" (", Text::list(agents.iter()), ")"])]
    };
    page_text![
        "Nothing is sent to the cluster. ",
        counted(subject.gained(), "gained", AgentSelection::Gained),
        ", ",
        counted(subject.lost(), "lost", AgentSelection::Lost),
        ".",
        (!subject.errors.is_empty()).then_some(" A field with an error is left out of this result."),
    ]
}

fn warnings(snapshot: &Snapshot, Subject { edit, real, shown, .. }: &Subject) -> PageText {
    prose(snapshot, Text::join(edit_warnings(&snapshot.cluster, edit, real.request(), shown.request()), " "))
}

fn limits(snapshot: &Snapshot, Subject { role, .. }: &Subject) -> PageText {
    let filters = snapshot.cluster.roles[*role].filters;
    let filters =
        filters.map(|filters| text![" Role ", *role, " has ", plural(filters, "decline filter"), " in force."]);
    prose(snapshot, text![UNKNOWABLE, filters.unwrap_or_default()])
}
