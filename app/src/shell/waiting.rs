//! Stands in for a page until there is a first snapshot.

use super::freshness::next_try;
use crate::components::controls::file_button;
use crate::components::layout::{boxed, footnote, heading, wrapped};
use crate::components::prose::words;
use crate::data::{Data, Purpose};
use leptos::prelude::*;
use model::words::sentence;

pub fn waiting(data: Data) -> AnyView {
    let status = data.status.get();
    let (title, why) = match (data.unreachable.get(), status.fault) {
        (Some(why), _) => {
            ("The offerscope server cannot be reached", format!("{} Trying again every 2 s.", sentence(&why)))
        }
        (None, Some(fault)) => ("The cluster cannot be read", format!("{} {}", sentence(&fault), next_try(data))),
        (None, None) => return progress(status.progress),
    };
    boxed(
        "card mx-auto mt-10 grid w-full max-w-2xl gap-4 p-7",
        vec![
            heading(words(title), words(why), Vec::new()),
            wrapped(vec![
                file_button(data, "Open a saved file", Purpose::View),
                footnote(words("A snapshot or a reply of the master needs no connection.")),
            ]),
        ],
    )
}

fn progress(step: Option<String>) -> AnyView {
    view! {
        <div role="status" class="mx-auto mt-24 grid justify-items-center gap-3 text-muted">
            <span class="logo size-8 border-r-usable motion-safe:animate-spin"></span>
            <p>{step.map_or("Reading the cluster…".to_owned(), |step| sentence(&step))}</p>
        </div>
    }
    .into_any()
}
