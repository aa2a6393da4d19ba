//! How wide words will be. A layout has no browser to ask, so this errs on the wide side of Inter's letters.

use crate::ink::{INK, Ink, LINK, MUTED};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Font {
    pub size: u8,
    pub is_bold: bool,
    pub ink: Ink,
}

pub const PLAIN: Font = Font { size: 12, is_bold: false, ink: INK };
pub const QUIET: Font = Font { ink: MUTED, ..PLAIN };
pub const STRONG: Font = Font { is_bold: true, ..PLAIN };
pub const TITLE: Font = Font { size: 13, ..STRONG };
pub const NAME: Font = Font { ink: LINK, ..TITLE };

impl Font {
    pub const fn inked(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars().map(ems).sum::<f32>() * f32::from(self.size) * if self.is_bold { 1.04 } else { 1.0 }
    }

    /// Cut short if it must be. It is empty where not even the start of a word has room.
    pub fn fit(self, text: &str, room: f32) -> String {
        const FEWEST_LETTERS: usize = 3;
        if self.width(text) <= room {
            return text.to_owned();
        }
        let (mut left, mut kept) = (room - self.width("…"), String::new());
        for letter in text.chars() {
            left -= self.width(letter.encode_utf8(&mut [0; 4]));
            if left < 0.0 {
                break;
            }
            kept.push(letter);
        }
        if kept.chars().count() < FEWEST_LETTERS { String::new() } else { kept.trim_end().to_owned() + "…" }
    }

    /// Like [`Self::fit`], but it keeps a number at the end, which tells a name from its like.
    pub fn fit_name(self, name: &str, room: f32) -> String {
        let (start, number) = name.split_at(name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        let start = self.fit(start, room - self.width(number));
        if start.is_empty() || number.len() > 3 { self.fit(name, room) } else { start + number }
    }

    /// The first of these that has room.
    pub fn first_that_fits<const N: usize>(self, choices: [&str; N], room: f32) -> String {
        choices.into_iter().find(|text| self.width(text) <= room).unwrap_or_default().to_owned()
    }

    /// On two lines, broken between words.
    pub fn wrap(self, text: &str, room: f32) -> [String; 2] {
        let ends = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
        let end = ends.take_while(|&end| self.width(&text[..end]) <= room).last().unwrap_or(text.len());
        [&text[..end], text[end..].trim_start()].map(|line| self.fit(line, room))
    }
}

fn ems(letter: char) -> f32 {
    match letter {
        'i' | 'j' | 'l' | 'I' => 0.26,
        ' ' | '.' | ',' | ':' | ';' | '\'' | '!' | '|' | '·' => 0.29,
        'f' | 't' | 'r' | '/' | '(' | ')' => 0.38,
        '1' | '-' | '_' | '*' => 0.47,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.92,
        'a'..='z' => 0.59,
        '0'..='9' => 0.63,
        '\0'..='\u{24ff}' => 0.71,
        _ => 1.1,
    }
}
