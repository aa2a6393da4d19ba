//! What holds for every page: stale data, a partial view, an opened file.

use super::freshness::next_try;
use crate::components::controls::button;
use crate::components::layout::{Tone, notice};
use crate::components::prose::{maybe, row, words};
use crate::data::{Data, Errand};
use crate::routing::Router;
use leptos::prelude::*;
use model::status::{PartState, PartStatus};
use model::words::{duration, sentence};

pub fn banners(data: Data, router: Router) -> AnyView {
    let plain = |tone, lead: &str, rest: String| notice(tone, lead, words(rest), Vec::new());
    let (status, loaded, is_dropped) = (data.status.get(), data.current.get(), data.dropped.read().is_some());
    let fault = match (data.unreachable.get().filter(|_| !is_dropped), &status.fault) {
        _ if loaded.is_none() => None,
        (Some(why), _) => Some(format!("The offerscope server has no news: {why}. Trying again every 2 s.")),
        (None, fault) => fault.as_ref().map(|fault| format!("{} {}", sentence(fault), next_try(data))),
    };
    let errand = data.errand.get().map(|errand| match errand {
        Errand::Running(what) => plain(Tone::Accent, what, String::new()),
        Errand::Failed(why) => {
            notice(Tone::Bad, why, words(""), vec![button("button", "Dismiss", move || data.errand.set(None))])
        }
    });
    let dropped = is_dropped.then(|| {
        let close = button("button", "Close the file", move || data.dropped.set(None));
        let rest = words("It was decoded in this browser and not uploaded.");
        notice(Tone::Accent, format!("You are looking at {}.", status.source), rest, vec![close])
    });
    let is_sequel = !is_dropped && data.shows_sequel.get();
    let sequel = is_sequel.then(|| {
        let back =
            button("button", "Back to the first", move || router.choose(crate::routing::Route::SEQUEL, String::new()));
        notice(
            Tone::Accent,
            "This is the second recording,",
            words("made just after a failover of the master."),
            vec![back],
        )
    });
    let coverage = loaded.as_ref().map(|one| &one.snapshot.coverage);
    let partial = coverage.filter(|coverage| coverage.partial_view).map(|coverage| {
        let (lead, cause) = if coverage.partial_view_is_assumed {
            (
                "You may see only part of this cluster.",
                "The replies that show whether ACLs hide roles or frameworks from this login could not be read.",
            )
        } else {
            ("You see part of this cluster.", "The master's ACLs hide some roles or frameworks from this login.")
        };
        let effect = "What they hold may look idle here, and verdicts that it could overturn are marked uncertain.";
        plain(Tone::Warn, lead, format!("{cause} {effect}"))
    });
    let failed: String = status.other_parts.iter().filter_map(|part| failure(part, data)).collect();
    let failed = (fault.is_none() && !failed.is_empty())
        .then(|| plain(Tone::Warn, "Part of the last read failed.", failed + &next_try(data)));
    row(vec![
        maybe(fault.map(|fault| plain(Tone::Warn, "This is the last good data.", fault))),
        maybe(failed),
        maybe(status.notice.map(|note| plain(Tone::Plain, "", sentence(&note)))),
        maybe(errand),
        maybe(dropped),
        maybe(sequel),
        maybe(partial),
    ])
}

fn failure(part: &PartStatus, data: Data) -> Option<String> {
    let PartState::Failed { why, age_ms } = &part.state else { return None };
    let instead = match age_ms {
        Some(age) => format!("What you see of {} was read {} ago.", part.name, duration(age + data.since_heard())),
        None => format!("Nothing is known of {}.", part.name),
    };
    Some(format!("{} {instead} ", sentence(why)))
}
