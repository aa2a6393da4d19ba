use crate::look::{Bar, Mark, Tone};
use crate::page_text::{PageSpan, PageText, badge, link, muted, prose};
use model::cluster::{AgentId, Milli, NameId, Timestamp, to_units};
use model::gates::Verdict;
use model::snapshot::Snapshot;
use model::words::utc_exact;
use model::words::{Span, Text, count, exact, figure};
use queries::routing::Destination;

/// What one cell says. It is filtered, sorted and exported by that, and made into a sentence only if it is in view.
#[derive(Default)]
pub struct Cell {
    pub(super) text: String,
    pub(super) number: Option<f64>,
    /// Stands for the text in a CSV file.
    pub(super) in_file: Option<String>,
    look: Look,
    after: PageText,
    pub(super) bar: Option<Bar>,
    pub(super) depth: usize,
}

#[derive(Default)]
enum Look {
    #[default]
    Plain,
    Muted,
    Amount(NameId, Milli),
    Link(Destination),
    Badge(Tone),
    Prose(Text),
    PageText(PageText),
}

impl Cell {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn muted(text: impl Into<String>) -> Self {
        Self { look: Look::Muted, ..Self::plain(text) }
    }

    pub fn unknown() -> Self {
        Self::muted("unknown")
    }

    pub fn prose(snapshot: &Snapshot, text: impl Into<Text>) -> Self {
        let text = text.into();
        Self { text: text.plain(&snapshot.cluster), look: Look::Prose(text), ..Self::default() }
    }

    pub fn sentence(sentence: PageText) -> Self {
        Self::plain(sentence.spoken()).showing(sentence)
    }

    pub fn agent(snapshot: &Snapshot, agent: Option<AgentId>) -> Self {
        agent.map_or_else(Self::unknown, |agent| Self::prose(snapshot, agent).valued(agent.index() as f64))
    }

    pub fn badge(tone: impl Into<Tone>, label: impl Into<String>) -> Self {
        Self { look: Look::Badge(tone.into()), ..Self::plain(label) }
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::badge(verdict, verdict.label())
    }

    pub fn mark(mark: Mark) -> Self {
        Self::plain(mark.label().to_lowercase()).showing(PageSpan::Mark(mark).into())
    }

    pub fn count(number: Option<usize>) -> Self {
        match number {
            None => Self::unknown(),
            Some(0) => Self::muted("0").valued(0.0),
            Some(number) => Self::plain(count(number)).valued(number as f64),
        }
    }

    /// A count that leads to the things counted.
    pub fn count_of(number: Option<usize>, to: impl Into<Destination>) -> Self {
        if number.unwrap_or(0) == 0 { Self::count(number) } else { Self::count(number).linked(to) }
    }

    pub fn amount(name: NameId, amount: Option<Milli>) -> Self {
        match amount {
            None => Self::unknown(),
            Some(0) => Self::count(Some(0)),
            Some(amount) => {
                Self { look: Look::Amount(name, amount), ..Self::plain(figure(name, amount)) }.valued(to_units(amount))
            }
        }
    }

    pub fn time(snapshot: &Snapshot, time: Option<Timestamp>, otherwise: &str) -> Self {
        time.map_or_else(
            || Self::muted(otherwise),
            |time| Self::prose(snapshot, Span::Time(time)).valued(time as f64).filed_as(utc_exact(time)),
        )
    }

    /// Sorts by this instead of by its text.
    pub fn valued(self, number: f64) -> Self {
        Self { number: Some(number), ..self }
    }

    pub fn linked(self, to: impl Into<Destination>) -> Self {
        Self { look: Look::Link(to.into()), ..self }
    }

    /// Shows this in place of its text.
    pub fn showing(self, sentence: PageText) -> Self {
        Self { look: Look::PageText(sentence), ..self }
    }

    /// A way on, which is no part of what the cell says.
    pub fn followed_by(self, after: PageText) -> Self {
        Self { after, ..self }
    }

    pub fn with_bar(self, bar: Bar) -> Self {
        Self { bar: Some(bar), ..self }
    }

    pub fn indented(self, depth: usize) -> Self {
        Self { depth, ..self }
    }

    pub fn filed_as(self, text: String) -> Self {
        Self { in_file: Some(text), ..self }
    }

    /// All that a filter may find: its text, and a time as the screen words it.
    pub(super) fn searchable(self, snapshot: &Snapshot) -> String {
        match self.look {
            Look::Prose(Text(spans)) if spans.iter().any(|span| matches!(span, Span::Time(_))) => {
                format!("{} {}", self.text, prose(snapshot, Text(spans)).spoken())
            }
            _ => self.text,
        }
    }

    pub(super) fn into_sentence(self, snapshot: &Snapshot) -> PageText {
        let mut sentence = match self.look {
            Look::Plain => self.text.into(),
            Look::Muted => muted(self.text),
            Look::Amount(name, amount) => PageSpan::Titled { text: self.text, title: exact(name, amount) }.into(),
            Look::Link(to) => link(to, self.text),
            Look::Badge(tone) => badge(tone, self.text),
            Look::Prose(text) => prose(snapshot, text),
            Look::PageText(sentence) => sentence,
        };
        sentence.push(self.after);
        sentence
    }
}
