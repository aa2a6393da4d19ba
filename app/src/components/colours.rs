//! A fixed colour for each meaning. A word or a shape always stands beside it.

use logic::look::{Paint, Tone};

pub fn of_box(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "bg-well text-muted",
        Tone::Accent => "bg-accent-soft text-link",
        Tone::Good => "bg-good-soft text-good",
        Tone::Info => "bg-info-soft text-info",
        Tone::Warn => "bg-warn-soft text-warn",
        Tone::Bad => "bg-bad-soft text-bad",
    }
}

pub fn of_words(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "text-muted",
        Tone::Accent => "font-medium text-link",
        Tone::Good => "font-medium text-good",
        Tone::Info => "font-medium text-info",
        Tone::Warn => "font-medium text-warn",
        Tone::Bad => "font-medium text-bad",
    }
}

pub fn of_paint(paint: Paint) -> &'static str {
    match paint {
        Paint::Allocated | Paint::Used | Paint::Consumed | Paint::Accepted => "bg-accent",
        Paint::Offered | Paint::Unanswered => "bg-offered",
        Paint::ReservedIdle | Paint::Guarantee => "bg-reserved",
        Paint::Free | Paint::Usable | Paint::Idle | Paint::Guaranteed | Paint::Declined => "bg-usable",
        Paint::Stranded | Paint::Uncertain => "hatched",
        Paint::AtLimit | Paint::Dropped | Paint::Rescinded => "bg-bad-fill",
        Paint::Limit => "max-w-0.5 bg-ink",
        Paint::Offerable => "bg-good-fill",
        Paint::Withheld => "bg-bad-faint",
        Paint::NotAsking => "bg-line",
        Paint::Unobserved => "unobserved",
    }
}

/// For a chart, which draws in the current colour.
pub fn of_line(paint: Paint) -> &'static str {
    match paint {
        Paint::Offered => "text-offered",
        Paint::Guarantee => "text-reserved [stroke-dasharray:5_3]",
        Paint::Usable | Paint::Idle | Paint::Declined => "text-usable",
        Paint::Stranded => "text-stranded opacity-55",
        Paint::Consumed => "text-accent opacity-55",
        Paint::Dropped => "text-bad-fill",
        Paint::Limit => "text-ink",
        _ => "text-accent",
    }
}
