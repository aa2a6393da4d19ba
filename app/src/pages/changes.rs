use crate::components::controls::{Button, FileButton, TextField};
use crate::components::flow::{Found, When};
use crate::components::layout::{Answer, Awaited, Heading, Notice, Wrapped};
use crate::components::links::{Chip, Chips, Link};
use crate::components::table::DataTable;
use crate::data::{CompareWith, Data, Derived, ReadOf, use_answer, use_data, use_snapshot};
use crate::router::{use_params, use_router};
use crate::zone::zone;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::source::Source;
use logic::table::{Cell, Table};
use model::diff::{ChangeKind, Topic};
use model::moment::{Moment, NotATime, TypedTime};
use queries::routing::Destination;
use queries::routing::params::{self, Difference, Since};
use queries::tab::worker::{self, Comparison};

use model::snapshot::Snapshot;
use model::status::Origin;
use model::words::{count, plural, sentence};

const COMPARED: &str =
    "Agents, frameworks, reservations, quota, constraints, tasks, verdicts and findings are compared.";

#[component]
pub fn ChangesPage() -> impl IntoView {
    let data = use_data();
    let has_file = Memo::new(move |_| data.status_of(Source::Baseline).is_some());
    let asked = use_params::<Since>();
    // A past moment is compared with the read before it, unless another is asked for.
    let past = Memo::new(move |_| {
        let previous = || data.status.read().neighbours?.previous.map(TypedTime::At);
        asked.read().since.or_else(previous).filter(|_| data.can_travel()).map(Moment::Past)
    });

    let earlier = Memo::new(move |_| match (data.source.get(), past.get()) {
        _ if has_file.get() => Source::Baseline,
        (_, Some(moment)) => Source::Server(moment),
        (shown, None) if shown == Source::Dropped || shown.is_past() => shown,
        _ => Source::FirstSeen,
    });
    let contents = use_answer(move || Some(ReadOf(earlier.get())));
    let changes = use_answer(use_snapshot().query(move |_, _| Some(CompareWith(contents.get()?.snapshot))));
    let since = Memo::new(move |_| since(data, earlier.get()));
    let fault = Memo::new(move |_| data.status_of(earlier.get()).filter(|_| contents.get().is_none())?.fault);
    let answer = move || match fault.get() {
        Some(why) => Answer::new("There is nothing to compare with", sentence(&why)),
        None => Answer::new(format!("Changes since {}", since.read()), ""),
    };
    let comparing = move || view! { <Heading answer /> <When holds=move || fault.read().is_none()><Awaited answer=changes what="Comparing…" /></When> };

    view! {
        <Found value=changes fallback=comparing let:diff><Changes diff earlier since /></Found>
        <When holds=move || data.can_travel() && !has_file.get()><SinceForm /></When>
    }
}

#[component]
fn SinceForm() -> impl IntoView {
    let (router, asked) = (use_router(), use_params::<Since>());
    let typed = RwSignal::new(asked.get_untracked().since.map(|time| time.to_string()).unwrap_or_default());
    let error = RwSignal::new(None);
    // Each time that is tried fetches a whole cluster, so it waits for Enter.
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        let since =
            Some(typed.get_untracked()).filter(|text| !text.trim().is_empty()).map(|text| text.parse()).transpose();
        error.set(since.err().map(|advice: NotATime| sentence(&advice.to_string())));
        if let Ok(since) = since {
            router.go(Destination::here(Since { since }));
        }
    };
    view! {
        <form class="card flex flex-wrap items-start gap-2 p-4.5 print:hidden" on:submit=submit>
            <label class="labelled w-80">
                "Compare with an earlier moment"
                <TextField label="Compare with an earlier moment" placeholder="15m, 03:12 UTC or 2026-12-25T03:12:00Z" value=typed error
                    on_input=move |text| typed.set(text) />
            </label>
            <button class="button mt-5">"Compare"</button>
        </form>
    }
}

fn since(data: Data, earlier: Source) -> String {
    match (earlier, data.source.get()) {
        (Source::Baseline, _) => data.status_of(earlier).unwrap_or_default().source,
        (_, shown) if earlier == shown && shown.is_past() => "this read, which is the first".to_owned(),
        (Source::Server(moment), _) => data
            .status_of(earlier)
            .and_then(|status| status.read_at)
            .map_or(moment.to_string(), |time| zone().exact(time)),
        (Source::Dropped, _) => "this file was opened".to_owned(),
        (_, Source::Server(Moment::Failover)) => "the first recording".to_owned(),
        _ => "this tab was opened".to_owned(),
    }
}

#[component]
fn Changes(diff: Derived<Comparison>, earlier: Memo<Source>, since: Memo<String>) -> impl IntoView {
    let (data, chosen) = (use_data(), use_params::<Difference>());
    let status = Memo::new(move |_| data.status_of(earlier.get()).unwrap_or_default());
    let has_file = move || earlier.get() == Source::Baseline;
    let answer = diff.show(move |_, diff| {
        let title = match diff.changes.len() {
            0 => format!("Nothing has changed since {}", since.read()),
            number => format!("{} since {}", plural(number, "change"), since.read()),
        };
        let moment =
            status.with(|status| status.read_at.filter(|_| status.origin != Origin::Demo && !earlier.get().is_past()));
        Answer::new(
            title,
            moment.map(|time| format!("That was {}. ", zone().minute(time))).unwrap_or_default() + COMPARED,
        )
    });
    let reversed = diff.show(move |snapshot, _| {
        let is_later = status.read().read_at.zip(snapshot.read_at).is_some_and(|(file, shown)| file > shown);
        PageText::from(
            ((has_file() || earlier.get().is_past()) && is_later).then_some("so these changes run back in time."),
        )
    });
    let lead = move || format!("{} is the later of the two,", if has_file() { "The file" } else { "That moment" });
    let skipped = diff.show(|_, diff| {
        let parts = diff.not_compared.iter().map(|part| part.label()).join("; ");
        PageText::from((!parts.is_empty()).then(|| parts + "."))
    });
    let can_fail_over =
        move || data.source.get() == data.main && data.status.read().other_moments.contains(&Moment::Failover);
    view! {
        <Heading answer>
            <When holds=can_fail_over>
                <Link class="button-primary" to=Destination::here(params::AtMoment { at: Moment::Failover })>
                    "See it after a failover"
                </Link>
            </When>
            <FileButton label="Compare with a saved file" opens_as=Source::Baseline />
            <When holds=has_file><Button on_click=move || data.forget(Source::Baseline)>"Forget the file"</Button></When>
        </Heading>
        <Notice tone=Tone::Warn lead text=reversed />
        <Notice tone=Tone::Warn lead="Take care." text=diff.show(|_, diff| PageText::from(diff.warnings.join(" "))) />
        <Notice tone=Tone::Plain lead="These were not compared, because one side lacks them:" text=skipped />
        <Wrapped><Chips chips=diff.show(move |_, diff| topics(diff, chosen.read().topic)) /></Wrapped>
        <DataTable label="Changes" table=diff.map(move |snapshot, diff| table(snapshot, diff, chosen.read().topic))
            only_with_rows=true />
    }
}

fn topics(diff: &Comparison, chosen: Option<Topic>) -> Vec<Chip> {
    let chip = |(number, topic): (usize, Topic)| {
        let is_chosen = chosen == Some(topic);
        let switched = Destination::here(Difference { topic: (!is_chosen).then_some(topic) });
        Chip::new(topic.name(), format!("{} {}", topic.name(), count(number)), switched, is_chosen)
    };
    let counts = diff.changes.iter().map(|change| change.topic).counts();
    let counted = Topic::ALL.into_iter().map(|topic| (counts.get(&topic).copied().unwrap_or(0), topic));
    counted.filter(|&(number, topic)| number > 0 || chosen == Some(topic)).map(chip).collect()
}

fn table(snapshot: &Snapshot, diff: &Comparison, topic: Option<Topic>) -> Table {
    let rows =
        diff.changes.iter().filter(|change| topic.is_none_or(|topic| change.topic == topic)).cloned().collect_vec();
    Table::of(snapshot, rows, |snapshot, change: &worker::Difference| change.message.plain(&snapshot.cluster))
        .name("topic", "Topic", 7, |_, change| Cell::plain(change.topic.name()))
        .not_on_phones()
        .name("change", "Change", 6, |_, change| {
            Cell::badge(if change.kind == ChangeKind::Changed { Tone::Accent } else { Tone::Plain }, change.kind.name())
        })
        .not_on_phones()
        .text("what", "What", 55, |snapshot, change| Cell::prose(snapshot, change.message.clone()))
        .build()
}
