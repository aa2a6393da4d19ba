//! The end of each instance's log. It is untrusted text, and is only ever put in the page as text.

use crate::components::controls::TextField;
use crate::components::flow::{Each, When, part};
use crate::components::layout::{Awaited, Card};
use crate::components::links::{Chip, Chips};
use crate::components::prose::{Empty, Footnote, Prose};
use crate::components::tasks::{agent_link, state_badge};
use crate::components::usage::IfAgentsAreAsked;
use crate::data::{show, use_answer};
use crate::router::{use_params, use_router};
use itertools::Itertools;
use leptos::prelude::*;
use logic::log::last_lines;
use logic::page_text;
use logic::page_text::{PageText, badge, link};
use model::snapshot::Snapshot;
use model::words::sentence;
use queries::links;
use queries::routing::Destination;
use queries::routing::params::{Browsing, Reading};
use queries::tab::server::{FindService, MOST_TAILED, Tail, TailLogs};

const LINES: usize = 12;

#[derive(Clone, PartialEq)]
struct Shown {
    key: String,
    title: PageText,
    text: String,
    fault: PageText,
}

/// No agent is asked until the reader chooses a file.
#[component]
pub fn Logs(service: Memo<FindService>) -> impl IntoView {
    view! { <IfAgentsAreAsked title="Logs of all instances"><Tails service /></IfAgentsAreAsked> }
}

#[component]
fn Tails(service: Memo<FindService>) -> impl IntoView {
    let (router, browsing, reading) = (use_router(), use_params::<Browsing>(), use_params::<Reading>());
    let file = Memo::new(move |_| browsing.get().file);
    let tails =
        use_answer(move || Some(TailLogs { service: FindService { now: None, ..service.get() }, file: file.get()? }));
    let shown = show(move |snapshot| {
        let all = tails.get().unwrap_or_default();
        all.iter().map(|tail| describe(snapshot, tail, file.get(), &reading.read().find)).collect_vec()
    });
    let tools = move || {
        let chip = move |name: &str| {
            let is_chosen = file.read().as_deref() == Some(name);
            Chip::new(
                name,
                name,
                Destination::here(Browsing { file: (!is_chosen).then(|| name.to_owned()), ..browsing.get() }),
                is_chosen,
            )
        };
        view! {
            <Chips chips=move || vec![chip("stdout"), chip("stderr")] />
            <When holds=move || file.read().is_some()>
                <TextField label="Find in the logs" placeholder="Find" value=move || reading.get().find
                    on_input=move |find| router.amend(Destination::here(Reading { find, ..reading.get_untracked() })) />
            </When>
        }
    };
    let note = format!(
        "These are the last {LINES} lines, or the last that match, in the last 64 KiB of each file, for up to {MOST_TAILED} running tasks \
         and the last one that failed. They are read again every 5 s. Logs are not redacted, and may hold secrets."
    );
    let unchosen =
        || view! { <Empty text=PageText::from("Choose stdout or stderr to read the end of it from each instance.") /> };
    view! {
        <Card title="Logs of all instances" aside=tools>
            <When holds=move || file.read().is_some() fallback=unchosen>
                <Awaited answer=tails what="Reading the files…" />
                <Each items=shown key=|one| one.key.clone() let:one>
                    <div class="grid grid-cols-1 gap-1">
                        <p class="text-xs break-all text-muted"><Prose text=part(one, |one| one.title.clone()) /></p>
                        <Empty text=part(one, |one| one.fault.clone()) />
                        <pre hidden=part(one, |one| one.text.is_empty())
                            class="rounded-lg bg-well p-3 font-mono text-xs break-all whitespace-pre-wrap">{part(one, |one| one.text.clone())}</pre>
                    </div>
                </Each>
                <Footnote text=PageText::from(note.clone()) />
            </When>
        </Card>
    }
}

fn describe(snapshot: &Snapshot, Tail { task, piece }: &Tail, file: Option<String>, wanted: &str) -> Shown {
    let whole = links::run(task)
        .with(Browsing { file, ..Browsing::default() })
        .with(Reading { find: wanted.to_owned(), follow: false });
    let (host, (tone, state)) =
        (task.agent.as_ref().map(|agent| page_text![" on ", agent_link(snapshot, agent)]), state_badge(task));
    let text = piece.as_ref().map(|piece| last_lines(piece, wanted, LINES)).unwrap_or_default();
    let fault = match piece {
        Err(why) => sentence(why).into(),
        Ok(piece) if piece.bytes.is_empty() => "The file is empty.".into(),
        Ok(_) => text.is_empty().then_some("No line matches.").into(),
    };
    Shown {
        key: format!("{} {:?}", task.id, task.ended),
        title: page_text![badge(tone, state), " ", link(whole, &task.id), host],
        text,
        fault,
    }
}
