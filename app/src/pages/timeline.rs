//! What happened over a range of time.

use crate::components::controls::{ResourceSelect, pictured_resource};
use crate::components::flow::{Present, When};
use crate::components::history::{
    Charts, EventList, FindingBars, Marks, Recalled, Ruler, event_rows, provide_scale, timeline_of,
};
use crate::components::layout::{Answer, Card, Heading, Loading, Wrapped};
use crate::components::links::{Chip, Chips, Link};
use crate::components::prose::{Empty, Footnote};
use crate::data::use_answer;
use crate::data::{show, use_data};
use crate::router::use_params;
use crate::zone::zone;
use itertools::Itertools;
use leptos::prelude::*;
use logic::chart;
use logic::page_text::{PageText, link};
use model::diff::Topic;
use model::history::{CHARTED, Series, Timeline};
use model::moment::{Moment, TypedTime};
use model::status::Origin;
use model::words::{Sort, agree, count, duration, plural};
use queries::links;
use queries::routing::params::{AtMoment, Difference, Pictured, Range, Since};
use queries::routing::{Destination, Page};

const RANGES: [(&str, i64); 5] =
    [("15 minutes", 15), ("hour", 60), ("6 hours", 360), ("day", 1440), ("7 days", 10_080)];
const NO_HISTORY: &str = "This source is a single snapshot. A server remembers what it reads from a live master, and \
    offerscope serve --history DIR records that on disk, also while nobody is looking.";
const IN_MEMORY: &str = " The server keeps this history in memory, and only while someone is looking. Start it with \
    --history DIR to record all the time.";

const NOT_A_READER: &str = " You see only what the server has kept in memory while you were looking. Its recorded history \
    is for those named in --history-readers.";

#[component]
pub fn TimelinePage() -> impl IntoView {
    let (data, range) = (use_data(), use_params::<Range>());
    let timeline = use_answer(move || timeline_of(range.get(), None));
    let fault = move || if data.status.read().has_history { timeline.refusal() } else { NO_HISTORY.into() };
    let without = move || {
        view! {
            <Heading answer=move || Answer::new(if !fault().is_empty() { "There is no timeline to show" } else { "Timeline" }, fault()) />
            <When holds=move || fault().is_empty()><Loading what="Reading the history…" /></When>
        }
    };
    view! { <Present value=move || timeline.latest() fallback=without let:timeline><Story timeline range /></Present> }
}

#[component]
fn Story(timeline: Memo<Recalled>, range: Memo<Range>) -> impl IntoView {
    provide_scale(timeline);
    let (data, pictured) = (use_data(), use_params::<Pictured>());
    let of_cluster = show(move |snapshot| {
        let (timeline, name) = (timeline.read(), pictured_resource(snapshot, &pictured.read()));
        let capacity =
            CHARTED.contains(&name).then(|| chart::capacity(&timeline, name, snapshot.cluster.title_of(name)));
        [capacity.flatten(), chart::failures(&timeline), chart::agents(&timeline)].into_iter().flatten().collect_vec()
    });
    let uncharted = show(move |snapshot| {
        let is_charted = CHARTED.contains(&pictured_resource(snapshot, &pictured.read()));
        PageText::from((!is_charted).then_some("The history has charts of CPU, memory, disk and GPUs only."))
    });
    let changes = move || {
        let Timeline { range, first_moment, .. } = **timeline.read();
        let since = Since { since: Some(TypedTime::At(range.from.max(first_moment?))) };
        data.can_travel()
            .then(|| Destination::from(Page::Changes.with(since).with(AtMoment { at: Moment::at(range.to) })))
    };
    let how = move || {
        let opens = if data.can_travel() { " Click, or press Enter, to open that moment." } else { "" };
        PageText::from(format!(
            "Point at a chart, or use the arrow keys, to read its values. Drag, or press +, to zoom in.{opens} \
             Hatched time was not observed."
        ))
    };
    let no_findings =
        move || PageText::from(timeline.read().findings.is_empty().then_some("No finding was recorded in this range."));
    view! {
        <Heading answer=move || answer(&timeline.read(), data.origin.get(), data.status.read().is_outside_history_readers)>
            <Present value=changes let:to><Link class="button" to>"Compare start and end"</Link></Present>
        </Heading>
        <Wrapped><Chips chips=move || ranges(&range.read()) /></Wrapped>
        <Card title="Cluster" aside=|| view! { <ResourceSelect /> }>
            <Ruler /> <Charts charts=of_cluster /> <Footnote text=uncharted /> <Footnote text=how />
        </Card>
        <Card title="Findings"><Ruler /> <Empty text=no_findings /> <FindingBars timeline /></Card>
        <Events timeline />
        <Things title="Roles against their quota" sort=Sort::Role timeline />
        <Things title="Offers to frameworks" sort=Sort::Framework timeline />
    }
}

#[component]
fn Things(title: &'static str, sort: Sort, timeline: Memo<Recalled>) -> impl IntoView {
    let pictured = use_params::<Pictured>();
    let charts = show(move |snapshot| {
        let name = pictured_resource(snapshot, &pictured.read());
        let first_chart = |series: &Series| {
            let thing = series.of.as_ref().filter(|thing| thing.sort == sort)?;
            chart::of_thing(series, name, |_| link(links::thing(thing), &thing.name))
                .into_iter()
                .next()
                .filter(|chart| chart.top() > 0 || sort == Sort::Framework)
        };
        timeline.read().series.iter().filter_map(first_chart).collect_vec()
    });
    let more = move || {
        let number = timeline.with(|all| if sort == Sort::Role { all.more_roles } else { all.more_frameworks });
        let said = format!(
            "{} more {} a chart on {} own page.",
            count(number),
            agree(number, "has", "have"),
            agree(number, "its", "their")
        );
        PageText::from((number > 0).then_some(said))
    };
    view! {
        <When holds=move || !charts.read().is_empty()><Card title><Ruler /> <Charts charts /> <Footnote text=more /></Card></When>
    }
}

#[component]
fn Events(timeline: Memo<Recalled>) -> impl IntoView {
    /// Without a topic chosen, the list leaves room for the charts below it.
    const MOST_OF_ALL: usize = 20;
    let (data, chosen) = (use_data(), use_params::<Difference>());
    let rows = Memo::new(move |_| {
        let (timeline, topic) = (timeline.read(), chosen.read().topic);
        // Findings have their bars above.
        let is_wanted = |one: Topic| topic.map_or(one != Topic::Findings, |topic| topic == one);
        event_rows(data, timeline.events.iter().filter(|event| is_wanted(event.topic)))
    });
    let most = move || if chosen.read().topic.is_some() { usize::MAX } else { MOST_OF_ALL };
    let chips = move || {
        let (timeline, chosen) = (timeline.read(), chosen.read().topic);
        let is_there =
            |&topic: &Topic| chosen == Some(topic) || timeline.events.iter().any(|event| event.topic == topic);
        let chip = |topic: Topic| {
            let switched = Destination::here(Difference { topic: Some(topic).filter(|_| chosen != Some(topic)) });
            Chip::new(topic.name(), topic.name(), switched, chosen == Some(topic))
        };
        Topic::ALL.into_iter().filter(is_there).map(chip).collect_vec()
    };
    let note = move || match rows.read().len() {
        0 => "No such event was recorded in this range.".into(),
        number if number > most() || timeline.read().has_more_events => {
            "These are the latest. Choose a topic or zoom in for more, or list them all with offerscope history.".into()
        }
        _ => PageText::default(),
    };
    view! {
        <Card title="Events" aside=move || view! { <Chips chips /> }>
            <Ruler /> <Marks timeline />
            <EventList rows=move || rows.read().iter().take(most()).cloned().collect_vec() />
            <Footnote text=note />
        </Card>
    }
}

fn ranges(asked: &Range) -> Vec<Chip> {
    let last = |(name, minutes): (&str, i64)| {
        (format!("Last {name}"), Range { from: Some(TypedTime::Ago { ms: minutes * 60_000 }), to: None })
    };
    let all = RANGES.into_iter().map(last).chain([("Everything".to_owned(), Range::default())]).collect_vec();
    let zoomed = all
        .iter()
        .all(|(_, range)| range != asked)
        .then(|| Chip::narrowing("Zoomed in", Destination::here(Range::default())));
    let chip =
        |(label, range): (String, Range)| Chip::new(&label, &label, Destination::here(range.clone()), range == *asked);
    all.into_iter().map(chip).chain(zoomed).collect()
}

fn answer(timeline: &Timeline, origin: Origin, is_outside_readers: bool) -> Answer {
    let Timeline { range, recorded, .. } = *timeline;
    let unobserved: i64 = timeline.gaps.iter().map(|gap| gap.overlap(range)).sum();
    let begun = timeline.findings.iter().filter(|one| one.is_onset_seen && one.since >= range.from).count();
    let at_least = if timeline.has_more_findings { "At least " } else { "" };
    let title = match (recorded.overlap(range) - unobserved, begun) {
        _ if recorded.length() == 0 => "The history has one read so far".to_owned(),
        (..=0, _) => "Nothing was observed in this range".to_owned(),
        (observed, 0) => format!("No finding began in the {} observed", duration(observed)),
        (observed, _) => format!("{at_least}{} began in the {} observed", plural(begun, "finding"), duration(observed)),
    };
    let gaps =
        if unobserved > 0 { format!(" Of that, {} was not observed.", duration(unobserved)) } else { String::new() };
    let keeping = match () {
        () if origin != Origin::Live || timeline.is_on_disk => "",
        () if is_outside_readers => NOT_A_READER,
        () => IN_MEMORY,
    };
    Answer::new(
        title,
        format!("This is from {} to {}.{gaps}{keeping}", zone().exact(range.from), zone().exact(range.to)),
    )
}
