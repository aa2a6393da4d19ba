//! What holds for every page: stale data, a partial view, an opened file.

use super::freshness::next_try;
use super::time_travel::TimeTravel;
use crate::components::controls::Button;
use crate::components::layout::Notice;
use crate::data::{Data, FileActivity, Polling, use_data};
use crate::router::use_router;
use leptos::prelude::*;
use logic::look::Tone;
use logic::page_text::PageText;
use logic::source::Source;
use model::moment::Moment;
use model::status::{PartState, PartStatus};
use model::words::{duration, sentence};
use queries::routing::Destination;
use queries::routing::params::AtMoment;

#[component]
pub fn Banners() -> impl IntoView {
    view! { <TimeTravel /> <Staleness /> <FileNotices /> <OtherMoment /> <PartialView /> }
}

fn text(said: impl Fn() -> Option<String> + Send + Sync + 'static) -> Memo<PageText> {
    Memo::new(move |_| said().into())
}

#[component]
fn Staleness() -> impl IntoView {
    let (data, polling) = (use_data(), expect_context::<Polling>());
    let fault = text(move || {
        data.contents.read().as_ref()?;
        match polling.fault.get().filter(|_| data.source.get() != Source::Dropped) {
            Some(why) => Some(format!("The offerscope server sent no update: {why}. Trying again every 2 s.")),
            None => Some(format!("{} {}", sentence(&data.status.get().fault?), next_try(data))),
        }
    });
    let failed_parts = text(move || {
        let failed: String = data.status.get().other_parts.iter().filter_map(|part| failure(part, data)).collect();
        (fault.read().is_empty() && !failed.is_empty()).then(|| failed + &next_try(data))
    });
    view! {
        <Notice tone=Tone::Warn lead="This is the last good data." text=fault />
        <Notice tone=Tone::Warn lead="Part of the last read failed." text=failed_parts />
        <Notice tone=Tone::Warn lead="There is a problem with the history."
            text=text(move || {
                let status = data.status.read();
                // A master that cannot be read has a banner of its own.
                status.history_fault.as_deref().filter(|_| status.fault.is_none()).map(sentence)
            }) />
        <Notice tone=Tone::Warn lead="The history keeps its earlier limits."
            text=text(move || data.status.read().history_notice.clone()) />
        <Notice tone=Tone::Plain text=text(move || data.status.read().notice.as_deref().map(sentence)) />
    }
}

fn failure(part: &PartStatus, data: Data) -> Option<String> {
    let PartState::Failed { why, age_ms } = &part.state else { return None };
    let instead = match age_ms {
        Some(age) => format!("What you see of {} was read {} ago.", part.name, duration(age + data.since_heard())),
        None => format!("Nothing is known of {}.", part.name),
    };
    Some(format!("{} {instead} ", sentence(why)))
}

#[component]
fn FileNotices() -> impl IntoView {
    let data = use_data();
    let running =
        text(
            move || {
                if let FileActivity::Running(what) = data.file_activity.get()? { Some(what.to_owned()) } else { None }
            },
        );
    let failure = text(move || match data.file_activity.get()? {
        FileActivity::NotOpened(why) => Some(why),
        FileActivity::NotSaved(why) => Some(format!("The request to the offerscope server failed, because {why}.")),
        FileActivity::Running(_) => None,
    });
    let failed = move || match data.file_activity.get() {
        Some(FileActivity::NotSaved(_)) => "The snapshot could not be saved.".to_owned(),
        _ => "The file could not be opened.".to_owned(),
    };
    let dropped = text(move || {
        let contents = data.contents.get().filter(|_| data.source.get() == Source::Dropped)?;
        // Save and open lists them all.
        let note = contents.snapshot.cluster.coverage.warnings.first().map(|note| sentence(note)).unwrap_or_default();
        Some(format!("It was decoded in this browser and not uploaded. {note}"))
    });
    view! {
        <Notice tone=Tone::Accent text=running />
        <Notice tone=Tone::Bad lead=failed text=failure>
            <Button on_click=move || data.file_activity.set(None)>"Dismiss"</Button>
        </Notice>
        <Notice tone=Tone::Accent lead=move || format!("You are looking at {}.", data.status.read().source) text=dropped>
            <Button on_click=move || data.forget(Source::Dropped)>"Close the file"</Button>
        </Notice>
    }
}

#[component]
fn OtherMoment() -> impl IntoView {
    let (data, router) = (use_data(), use_router());
    let is_shown = move || data.source.get() == Source::Server(Moment::Failover);
    view! {
        <Notice tone=Tone::Accent lead="This is the second recording,"
            text=text(move || is_shown().then(|| "made just after a failover of the master.".to_owned()))>
            <Button on_click=move || router.go(Destination::here(AtMoment::default()))>"Back to the first"</Button>
        </Notice>
    }
}

#[component]
fn PartialView() -> impl IntoView {
    let contents = use_data().contents;
    let coverage =
        move || contents.get().map(|contents| contents.snapshot.cluster.coverage.clone()).unwrap_or_default();
    let lead = move || match coverage().partial_view_is_assumed {
        true => "You may see only part of this cluster.".to_owned(),
        false => "You see part of this cluster.".to_owned(),
    };
    let why = text(move || {
        let cause = match coverage().partial_view_is_assumed {
            true => "The replies that show whether ACLs hide roles or frameworks from this login could not be read.",
            false => "The master's ACLs hide some roles or frameworks from this login.",
        };
        let effect = "What they hold may look idle here, and verdicts that it could overturn are marked uncertain.";
        coverage().partial_view.then(|| format!("{cause} {effect}"))
    });
    view! { <Notice tone=Tone::Warn lead text=why /> }
}
