//! What holds for every page: stale data, a partial view, an opened file.

use super::freshness::next_try;
use crate::components::controls::button;
use crate::components::layout::{Tone, notice};
use crate::components::prose::{maybe, row, words};
use crate::data::{Data, Errand};
use crate::routing::Router;
use leptos::prelude::*;
use model::words::sentence;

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
    let partial = loaded.is_some_and(|one| one.snapshot.coverage.partial_view).then(|| {
        let rest = "The master's ACLs hide some roles or frameworks from this login. What they hold may look idle here, \
                    and verdicts that it could overturn are marked uncertain.";
        plain(Tone::Warn, "You see part of this cluster.", rest.to_owned())
    });
    row(vec![
        maybe(fault.map(|fault| plain(Tone::Warn, "This is the last good data.", fault))),
        maybe(status.notice.map(|note| plain(Tone::Plain, "", sentence(&note)))),
        maybe(errand),
        maybe(dropped),
        maybe(sequel),
        maybe(partial),
    ])
}
