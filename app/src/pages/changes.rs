use crate::components::controls::{Button, FileButton};
use crate::components::flow::{Found, When};
use crate::components::layout::{Answer, Heading, Loading, Notice, Wrapped};
use crate::components::links::{Chip, Chips, Link};
use crate::components::table::DataTable;
use crate::data::{Data, Derived, use_data, use_snapshot};
use crate::router::use_params;
use itertools::Itertools;
use leptos::prelude::*;
use logic::look::Tone;
use logic::routing::Destination;
use logic::routing::params::{self, Difference};
use logic::sentence::Sentence;
use logic::source::Source;
use logic::table::{Cell, Table};
use model::diff::{Change, ChangeKind, Diff, Topic, diff};
use model::pace::Job;
use model::snapshot::Snapshot;
use model::status::{Moment, Origin};
use model::words::{count, plural, utc};

const COMPARED: &str = "Agents, frameworks, reservations, quota, constraints, verdicts and findings are compared.";

#[component]
pub fn ChangesPage() -> impl IntoView {
    let data = use_data();
    let has_file = Memo::new(move |_| data.status_of(Source::Baseline).is_some());
    let earlier = Memo::new(move |_| match data.source.get() {
        _ if has_file.get() => Source::Baseline,
        Source::Dropped => Source::Dropped,
        _ => Source::FirstSeen,
    });
    let contents = Memo::new(move |_| data.contents_of(earlier.get()));
    let changes = use_snapshot().gradually("Comparing", move |_, later| {
        let later = later.clone();
        let earlier = contents.get().map_or_else(|| later.clone(), |contents| contents.snapshot);
        Job::new(async move |pace| diff(&earlier, &later, pace).await)
    });
    let since = Memo::new(move |_| since(data, earlier.get()));
    let comparing = move || {
        view! {
            <Heading answer=move || Answer::new(format!("Changes since {}", since.read()), "") />
            <Loading what="Comparing…" />
        }
    };
    view! { <Found value=changes fallback=comparing let:diff><Changes diff earlier since /></Found> }
}

fn since(data: Data, earlier: Source) -> String {
    match (earlier, data.source.get()) {
        (Source::Baseline, _) => data.status_of(earlier).unwrap_or_default().source,
        (Source::Dropped, _) => "this file was opened".to_owned(),
        (_, Source::Server(Moment::Failover)) => "the first recording".to_owned(),
        _ => "this tab was opened".to_owned(),
    }
}

#[component]
fn Changes(diff: Derived<Diff>, earlier: Memo<Source>, since: Memo<String>) -> impl IntoView {
    let (data, chosen) = (use_data(), use_params::<Difference>());
    let status = Memo::new(move |_| data.status_of(earlier.get()).unwrap_or_default());
    let has_file = move || earlier.get() == Source::Baseline;
    let answer = diff.show(move |_, diff| {
        let title = match diff.changes.len() {
            0 => format!("Nothing has changed since {}", since.read()),
            number => format!("{} since {}", plural(number, "change"), since.read()),
        };
        let moment = status.with(|status| status.read_at.filter(|_| status.origin != Origin::Demo));
        Answer::new(title, moment.map(|time| format!("That was {}. ", utc(time))).unwrap_or_default() + COMPARED)
    });
    let reversed = diff.show(move |snapshot, _| {
        let is_later = status.read().read_at.zip(snapshot.read_at).is_some_and(|(file, shown)| file > shown);
        Sentence::from((has_file() && is_later).then_some("so these changes run back in time."))
    });
    let skipped = diff.show(|_, diff| {
        let parts = diff.not_compared.iter().map(|part| part.label()).join("; ");
        Sentence::from((!parts.is_empty()).then(|| parts + "."))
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
        <Notice tone=Tone::Warn lead="The file is the later of the two," text=reversed />
        <Notice tone=Tone::Plain lead="Not compared, as one side lacks it:" text=skipped />
        <Wrapped><Chips chips=diff.show(move |_, diff| topics(diff, chosen.read().topic)) /></Wrapped>
        <DataTable label="Changes" table=diff.map(move |snapshot, diff| table(snapshot, diff, chosen.read().topic))
            only_with_rows=true />
    }
}

fn topics(diff: &Diff, chosen: Option<Topic>) -> Vec<Chip> {
    let chip = |(number, topic): (usize, Topic)| {
        let is_chosen = chosen == Some(topic);
        let switched = Destination::here(Difference { topic: (!is_chosen).then_some(topic) });
        Chip::new(topic.name(), format!("{} {}", topic.name(), count(number)), switched, is_chosen)
    };
    diff.changes.iter().map(|change| change.topic).dedup_with_count().map(chip).collect()
}

fn table(snapshot: &Snapshot, diff: &Diff, topic: Option<Topic>) -> Table {
    let rows =
        diff.changes.iter().filter(|change| topic.is_none_or(|topic| change.topic == topic)).cloned().collect_vec();
    Table::of(snapshot, rows, |snapshot, change: &Change| change.message.plain(&snapshot.cluster))
        .name("topic", "Topic", 7, |_, change| Cell::plain(change.topic.name()))
        .not_on_phones()
        .name("change", "Change", 6, |_, change| {
            Cell::badge(if change.kind == ChangeKind::Changed { Tone::Accent } else { Tone::Plain }, change.kind.name())
        })
        .not_on_phones()
        .text("what", "What", 55, |snapshot, change| Cell::prose(snapshot, change.message.clone()))
        .build()
}
