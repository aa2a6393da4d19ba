use crate::components::badges::{badge, verdict_tone};
use crate::components::layout::Tone;
use crate::components::prose::{link, muted, prose, titled, words};
use crate::routing::Route;
use crate::ui::Ui;
use leptos::prelude::*;
use model::cluster::{AgentId, Milli, NameId, Timestamp, to_units};
use model::gates::Verdict;
use model::words::{Span, Text, count, exact, figure};

/// What one cell says. It is drawn only if it is in view, and is filtered, sorted and exported by what it says.
pub struct Cell {
    pub(super) text: String,
    pub(super) number: Option<f64>,
    pub(super) draw: Option<Draw>,
}

type Draw = Box<dyn FnOnce(&Ui) -> AnyView>;

impl Cell {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), number: None, draw: None }
    }

    pub fn drawn(self, draw: impl FnOnce(&Ui) -> AnyView + 'static) -> Self {
        Self { draw: Some(Box::new(draw)), ..self }
    }

    /// Sorts by this instead of by its text.
    pub fn valued(self, number: f64) -> Self {
        Self { number: Some(number), ..self }
    }

    pub fn muted(text: impl Into<String>) -> Self {
        let cell = Self::plain(text);
        let text = cell.text.clone();
        cell.drawn(|_| muted(text))
    }

    pub fn unknown() -> Self {
        Self::muted("unknown")
    }

    pub fn linked(self, to: Route) -> Self {
        let text = self.text.clone();
        self.drawn(|ui| link(ui, to, text))
    }

    pub fn prose(ui: &Ui, text: impl Into<Text>) -> Self {
        let text = text.into();
        Self::plain(text.plain(ui)).drawn(|ui| prose(ui, text))
    }

    pub fn agent(ui: &Ui, agent: Option<AgentId>) -> Self {
        agent.map_or_else(Self::unknown, |agent| Self::prose(ui, agent).valued(agent.index() as f64))
    }

    pub fn badge(tone: Tone, label: &'static str) -> Self {
        Self::plain(label).drawn(move |_| badge(tone, label))
    }

    pub fn verdict(verdict: Verdict) -> Self {
        Self::badge(verdict_tone(verdict), verdict.label())
    }

    pub fn count(number: Option<usize>) -> Self {
        match number {
            None => Self::unknown(),
            Some(0) => Self::muted("0").valued(0.0),
            Some(number) => Self::plain(count(number)).valued(number as f64),
        }
    }

    /// A count that leads to the things counted.
    pub fn count_of(number: Option<usize>, to: Route) -> Self {
        if number.unwrap_or(0) == 0 { Self::count(number) } else { Self::count(number).linked(to) }
    }

    pub fn amount(name: NameId, amount: Option<Milli>) -> Self {
        match amount {
            None => Self::unknown(),
            Some(0) => Self::count(Some(0)),
            Some(amount) => Self::plain(figure(name, amount))
                .valued(to_units(amount))
                .drawn(move |_| titled(figure(name, amount), exact(name, amount))),
        }
    }

    pub fn time(ui: &Ui, time: Option<Timestamp>, otherwise: &str) -> Self {
        time.map_or_else(|| Self::muted(otherwise), |time| Self::prose(ui, Span::Time(time)).valued(time as f64))
    }

    pub fn view(self, ui: &Ui) -> AnyView {
        match self.draw {
            Some(draw) => draw(ui),
            None => words(self.text),
        }
    }
}
