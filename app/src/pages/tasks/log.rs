//! One file of a sandbox. It is untrusted text, and is only ever put in the page as text.

use crate::components::controls::{Button, Checkbox, TextField};
use crate::components::flow::When;
use crate::components::layout::{Card, Loading};
use crate::components::links::{Chip, Chips};
use crate::components::prose::{Empty, Footnote};
use crate::data::Asker;
use crate::router::{use_params, use_router};
use leptos::html::Pre;
use leptos::prelude::*;
use leptos::task::spawn_local;
use logic::log::{join, lines_with};
use logic::routing::Destination;
use logic::routing::params::{Browsing, Reading};
use logic::sentence::Sentence;
use model::tasks::{LogPiece, Question, Reply, TaskKey};
use model::words::{agree, count, plural, sentence};
use std::time::Duration;

const FOLLOW_EVERY: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
struct Reader {
    asker: Asker,
    of: StoredValue<(TaskKey, String)>,
    held: RwSignal<Option<LogPiece>>,
    refusal: RwSignal<Option<String>>,
    is_busy: StoredValue<bool>,
    frame: NodeRef<Pre>,
}

impl Reader {
    fn question(self, from: Option<u64>, to: Option<u64>) -> Question {
        let (task, file) = self.of.get_value();
        Question::Log { task, file, from, to }
    }

    fn read_on(self) {
        self.read(self.held.read_untracked().as_ref().map(LogPiece::end), None);
    }

    fn read_earlier(self) {
        self.read(None, self.held.read_untracked().as_ref().map(|held| held.from));
    }

    fn read(self, from: Option<u64>, to: Option<u64>) {
        if std::mem::replace(&mut *self.is_busy.write_value(), true) {
            return;
        }
        let question = self.question(from, to);
        spawn_local(async move {
            let reply = self.asker.ask(question).await;
            // The page may have gone meanwhile.
            if self.is_busy.try_set_value(false).is_some() {
                return;
            }
            match reply {
                Reply::Log(piece) => self.take(piece, to.is_none()),
                Reply::Refused(why) => self.refusal.set(Some(why)),
                _ => {}
            }
        });
    }

    /// The view stays at the end of the file if it was there.
    fn take(self, piece: LogPiece, is_at_the_end: bool) {
        let was_at_the_end = self
            .frame
            .get_untracked()
            .is_none_or(|frame| frame.scroll_height() - frame.scroll_top() - frame.client_height() < 40);
        let is_news = self
            .held
            .read_untracked()
            .as_ref()
            .is_none_or(|held| !piece.bytes.is_empty() || held.file_size != piece.file_size);
        self.refusal.set(None);
        if is_news {
            self.held.update(|held| *held = Some(join(held.take(), piece)));
        }
        if is_news && is_at_the_end && was_at_the_end {
            request_animation_frame(move || {
                self.frame.try_get_untracked().flatten().inspect(|frame| frame.set_scroll_top(frame.scroll_height()));
            });
        }
    }
}

#[component]
pub fn Log(task: TaskKey, file: String) -> impl IntoView {
    let (router, reading, browsing) = (use_router(), use_params::<Reading>(), use_params::<Browsing>());
    let reader = Reader {
        asker: Asker::new(),
        of: StoredValue::new((task, file.clone())),
        held: RwSignal::new(None),
        refusal: RwSignal::new(None),
        is_busy: StoredValue::new(false),
        frame: NodeRef::new(),
    };
    reader.read_on();
    let follow = move || {
        if reading.read_untracked().follow && !document().hidden() {
            reader.read_on();
        }
    };
    if let Ok(timer) = set_interval_with_handle(follow, FOLLOW_EVERY) {
        on_cleanup(move || timer.clear());
    }
    let shown = Memo::new(move |_| {
        reader.held.read().as_ref().map(|held| lines_with(held, &reading.read().find)).unwrap_or_default()
    });
    let usual = move || {
        let chip = |name: &str| {
            Chip::new(
                name,
                name,
                Destination::here(Browsing { file: Some(name.to_owned()), ..browsing.get() }),
                reader.of.read_value().1 == name,
            )
        };
        vec![chip("stdout"), chip("stderr")]
    };
    let tools = move || {
        view! {
            <Chips chips=usual />
            <TextField label="Find in the file" placeholder="Find" value=move || reading.get().find
                on_input=move |find| router.amend(Destination::here(Reading { find, ..reading.get_untracked() })) />
            <Checkbox label="Follow" is_on=move || reading.read().follow
                on_change=move |follow| router.amend(Destination::here(Reading { follow, ..reading.get_untracked() })) />
            <a class="action" download="" href=Asker::address_of_file(reader.question(None, None))>"Download"</a>
        }
    };
    let has_earlier = move || reader.held.read().as_ref().is_some_and(|held| held.from > 0);
    view! {
        <Card title=file aside=tools>
            <Empty text=move || Sentence::from(reader.refusal.get().map(|why| sentence(&why))) />
            <When holds=move || reader.held.read().is_none() && reader.refusal.read().is_none()><Loading what="Reading the file…" /></When>
            <When holds=has_earlier><Button class="action w-fit" on_click=move || reader.read_earlier()>"Show earlier lines"</Button></When>
            <pre node_ref=reader.frame tabindex="0" role="log" aria-live="off" aria-label="The file's text" hidden=move || shown.read().0.is_empty()
                class="max-h-[60vh] overflow-y-auto rounded-lg bg-well p-3 font-mono text-xs break-all whitespace-pre-wrap">
                {move || shown.get().0}
            </pre>
            <Footnote text=move || Sentence::from(reader.held.read().as_ref().map(|held| extent(held, shown.read().1))) />
        </Card>
    }
}

fn extent(held: &LogPiece, matches: Option<usize>) -> String {
    let read = match held.bytes.len() as u64 {
        0 => "The file is empty.".to_owned(),
        all if all == held.file_size => format!("All of its {} have been read.", plural(all, "byte")),
        part => format!("{} of its {} have been read.", count(part), plural(held.file_size, "byte")),
    };
    let found =
        matches.map(|lines| format!(" {} in them {}.", plural(lines, "line"), agree(lines, "matches", "match")));
    format!("{read}{} Logs are not redacted, and may hold secrets.", found.unwrap_or_default())
}
