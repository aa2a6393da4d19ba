//! The colours of pictures. `style/tokens.css` gives each a value in both themes.

/// They stay apart under the common kinds of colour blindness.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hue {
    Indigo,
    Amber,
    Sky,
    Green,
    Pink,
    Rust,
    Wine,
    Yellow,
    #[default]
    Grey,
}

impl Hue {
    fn name(self) -> &'static str {
        match self {
            Self::Indigo => "indigo",
            Self::Amber => "amber",
            Self::Sky => "sky",
            Self::Green => "green",
            Self::Pink => "pink",
            Self::Rust => "rust",
            Self::Wine => "wine",
            Self::Yellow => "yellow",
            Self::Grey => "grey",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ink {
    /// One of the page's own, such as `muted` for `--color-muted`.
    Token(&'static str),
    Solid(Hue),
    /// So many percent of a hue, on the card. The page's ink can be read on it.
    Tint(Hue, u8),
    /// For words on a solid hue.
    On(Hue),
    /// For a thin line or a small shape, which a light hue is too faint for.
    Deep(Hue),
}

pub const INK: Ink = Ink::Token("ink");
pub const MUTED: Ink = Ink::Token("muted");
pub const LINE: Ink = Ink::Token("line");
pub const EDGE: Ink = Ink::Token("edge");
pub const WELL: Ink = Ink::Token("well");
pub const CARD: Ink = Ink::Token("card");
pub const LINK: Ink = Ink::Token("link");
pub const GOOD: Ink = Ink::Token("good");
pub const WARN: Ink = Ink::Token("warn");
pub const CAUTION: Ink = Ink::Token("stranded");
pub const BAD: Ink = Ink::Token("bad");

impl Ink {
    pub fn css(self) -> String {
        let mix = |hue: Hue, percent, with| {
            format!("color-mix(in srgb, var(--color-{}) {percent}%, var(--color-{with}))", hue.name())
        };
        match self {
            Self::Token(name) => format!("var(--color-{name})"),
            Self::Solid(hue) => format!("var(--color-{})", hue.name()),
            Self::Tint(hue, percent) => mix(hue, percent, "card"),
            Self::On(hue) => format!("var(--color-on-{})", hue.name()),
            Self::Deep(hue) => mix(hue, if hue == Hue::Yellow { 60 } else { 82 }, "ink"),
        }
    }
}
