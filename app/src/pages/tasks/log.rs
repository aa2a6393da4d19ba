//! One file of a sandbox. It is untrusted text, and is only ever put in the page as text.

use crate::components::controls::{Button, Checkbox, TextField};
use crate::components::flow::When;
use crate::components::layout::Awaited;
use crate::components::layout::{Card, Loading};
use crate::components::links::{Chip, Chips};
use crate::components::prose::{Empty, Footnote};
use crate::data::{Answered, Ask, Asked, Tab, use_answer};
use crate::host;
use crate::router::{use_params, use_router};
use leptos::html::Pre;
use leptos::prelude::*;
use logic::log::{self, Shown, join};
use logic::page_text::PageText;
use model::tasks::LogMatches;
use model::tasks::{LogPiece, TaskKey};
use model::words::{agree, count, plural};
use queries::routing::Destination;
use queries::routing::params::{Browsing, Reading};
use queries::tab::address;
use queries::tab::server::ReadLog;
use queries::tab::server::SearchLog;
use std::sync::Arc;
use std::time::Duration;

/// A search reads the whole file, so it waits for a pause in typing.
const SEARCH_AFTER: Duration = Duration::from_millis(300);
const FOLLOW_EVERY: Duration = Duration::from_secs(1);

/// One reading of a piece. It is not asked again on a refresh, but when its number goes up.
#[derive(Clone, PartialEq)]
struct Attempt(ReadLog, u32);

impl Ask for Attempt {
    type Answer = Arc<LogPiece>;

    fn ask(self, tab: Tab) -> Option<Asked<Self::Answer>> {
        self.0.ask(tab)
    }
}

/// Nor is a search of the whole file, since the lines that are followed are searched here.
#[derive(Clone, PartialEq)]
struct Search(SearchLog);

impl Ask for Search {
    type Answer = Arc<LogMatches>;

    fn ask(self, tab: Tab) -> Option<Asked<Self::Answer>> {
        self.0.ask(tab)
    }
}

#[derive(Clone, Copy)]
struct Reader {
    wanted: RwSignal<Attempt>,
    piece: Answered<Arc<LogPiece>>,
    held: RwSignal<Option<LogPiece>>,
    frame: NodeRef<Pre>,
}

impl Reader {
    fn read_on(self) {
        self.read(self.held.read_untracked().as_ref().map(LogPiece::end), None);
    }

    /// New text would clear it, so following waits.
    fn has_selection(self) -> bool {
        self.frame.get_untracked().is_some_and(|frame| host::has_selection(&frame))
    }

    fn read_earlier(self) {
        self.read(None, self.held.read_untracked().as_ref().map(|held| held.from));
    }

    fn read(self, from: Option<u64>, to: Option<u64>) {
        if !self.piece.is_under_way() {
            self.wanted.update(|Attempt(query, number)| (query.from, query.to, *number) = (from, to, *number + 1));
        }
    }

    /// The view stays at the end of the file if it was there, and on the same line when earlier ones come.
    fn take(self, piece: LogPiece, is_at_the_end: bool) {
        let below = self
            .frame
            .get_untracked()
            .map_or(0, |frame| frame.scroll_height() - frame.scroll_top() - frame.client_height());
        let is_news = self
            .held
            .read_untracked()
            .as_ref()
            .is_none_or(|held| !piece.bytes.is_empty() || held.file_size != piece.file_size);

        if is_news {
            self.held.update(|held| *held = Some(join(held.take(), piece)));
        }
        if is_news && (!is_at_the_end || below < 40) {
            self.scroll_to_leave(if is_at_the_end { 0 } else { below });
        }
    }

    /// Once the text is drawn, so many pixels of it are below the view.
    fn scroll_to_leave(self, below: i32) {
        request_animation_frame(move || {
            if let Some(frame) = self.frame.try_get_untracked().flatten() {
                frame.set_scroll_top(frame.scroll_height() - frame.client_height() - below);
            }
        });
    }
}

#[component]
pub fn Log(task: TaskKey, file: String) -> impl IntoView {
    let (router, reading, browsing) = (use_router(), use_params::<Reading>(), use_params::<Browsing>());
    let whole = ReadLog { task, file: file.clone(), from: None, to: None };
    let download = host::base().unwrap_or_default() + &address::file(&whole);
    let wanted = RwSignal::new(Attempt(whole, 0));
    let reader = Reader {
        wanted,
        piece: use_answer(move || Some(wanted.get())),
        held: RwSignal::new(None),
        frame: NodeRef::new(),
    };
    Effect::new(move || {
        if let Some(piece) = reader.piece.get() {
            let is_at_the_end = wanted.read_untracked().0.to.is_none();
            if is_at_the_end && reader.has_selection() {
                return;
            }
            let is_behind = is_at_the_end && !piece.bytes.is_empty() && piece.end() < piece.file_size;
            reader.take(Arc::unwrap_or_clone(piece), is_at_the_end);
            // A busy log grows by more than one piece a second.
            if is_behind && reading.read_untracked().follow {
                request_animation_frame(move || _ = (!wanted.is_disposed()).then(|| reader.read_on()));
            }
        }
    });
    // Other lines are shown then, and following goes on from their end.
    Effect::new(move || {
        if reading.read().follow {
            reader.scroll_to_leave(0);
        }
    });
    // It stays while the next reading is under way, which in following is each second.
    let refusal = Memo::new(move |last: Option<&PageText>| {
        last.filter(|_| reader.piece.is_awaited()).cloned().unwrap_or_else(|| reader.piece.refusal())
    });
    let follow = move || {
        if reading.read_untracked().follow && !document().hidden() && !reader.has_selection() {
            reader.read_on();
        }
    };
    if let Ok(timer) = set_interval_with_handle(follow, FOLLOW_EVERY) {
        on_cleanup(move || timer.clear());
    }
    let (find, searched) = (Memo::new(move |_| reading.get().find), RwSignal::new(reading.get_untracked().find));
    Effect::new(move || {
        let text = find.get();
        if let Ok(timer) = set_timeout_with_handle(move || _ = searched.try_set(text), SEARCH_AFTER) {
            on_cleanup(move || timer.clear());
        }
    });
    let has_earlier = Memo::new(move |_| reader.held.read().as_ref().is_some_and(|held| held.from > 0));
    let needs_search = move || has_earlier.get() && !find.read().is_empty();
    let found = use_answer(move || {
        let Attempt(ReadLog { task, file, .. }, _) = wanted.get_untracked();
        (needs_search() && searched.get() == find.get()).then(|| Search(SearchLog { task, file, wanted: find.get() }))
    });
    let shown = Memo::new(move |_| {
        let found = found.get().filter(|_| needs_search()).unwrap_or_default();
        reader.held.read().as_ref().map(|held| log::shown(held, &find.read(), &found)).unwrap_or_default()
    });
    let text = Memo::new(move |_| shown.get().text);
    let usual = move || {
        let chip = |name: &str| {
            Chip::new(
                name,
                name,
                Destination::here(Browsing { file: Some(name.to_owned()), ..browsing.get() }),
                wanted.read_untracked().0.file == name,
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
            <a class="action" download="" href=download>"Download"</a>
        }
    };

    view! {
        <Card title=file aside=tools>
            <Empty text=refusal />
            <When holds=move || reader.held.read().is_none() && refusal.read().is_empty()><Loading what="Reading the file…" /></When>
            <When holds=needs_search><Awaited answer=found what="Searching the whole file…" /></When>
            <When holds=move || has_earlier.get() && !needs_search()><Button class="action w-fit" on_click=move || reader.read_earlier()>"Show earlier lines"</Button></When>
            <pre node_ref=reader.frame tabindex="0" role="log" aria-live="off" aria-label="The file's text" hidden=move || text.read().is_empty()
                class="max-h-[60vh] overflow-y-auto rounded-lg bg-well p-3 font-mono text-xs break-all whitespace-pre-wrap">
                {text}
            </pre>
            <Footnote text=move || PageText::from(reader.held.read().as_ref().map(|held| extent(held, &shown.read()))) />
        </Card>
    }
}

fn extent(held: &LogPiece, shown: &Shown) -> String {
    let (size, listed) = (plural(held.file_size, "byte"), shown.text.lines().count());
    let said = match (shown.matches, held.bytes.len() as u64) {
        (_, 0) => "The file is empty.".to_owned(),
        (None, all) if all == held.file_size => format!("All of its {size} have been read."),
        (None, part) => format!("{} of its {size} have been read.", count(part)),
        (Some((lines, searched)), _) => {
            let place = if searched >= held.file_size {
                "the whole file".to_owned()
            } else {
                format!("the {} of its {size} that were searched", count(searched))
            };
            let cut = if listed < lines { format!(" The last {} are shown.", count(listed)) } else { String::new() };
            format!("{} in {place} {}.{cut}", plural(lines, "line"), agree(lines, "matches", "match"))
        }
    };
    format!("{said} Logs are not redacted, and may hold secrets.")
}
