//! Runs RE2 patterns on Rust's engine, by rewriting the syntax that the two read differently.

use super::program_size;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{NFA, WhichCaptures};
use regex_automata::{Anchored, Input};
use std::fmt::Write;
use std::sync::{Mutex, PoisonError};

const MAX_PATTERN_BYTES: usize = 256 << 10;
const MAX_PROGRAM_BYTES: usize = 16 << 20;
const MAX_REPEAT: u32 = 1000;

/// An RE2 regex that must match a whole value.
pub struct Pattern {
    /// The lazy DFA alone: the other engines would add much to the WebAssembly file and nothing to whole matches.
    automaton: DFA,
    states: Mutex<Cache>,
    /// Of RE2's own program for it.
    pub estimated_size: u64,
}

impl Pattern {
    /// Fails with a sentence that says what is wrong.
    pub fn new(re2: &str) -> Result<Self, String> {
        if re2.len() > MAX_PATTERN_BYTES {
            return Err("the regex is longer than 256 KiB".to_owned());
        }
        let translated = Translator { rest: re2, out: String::new() }.run()?;
        // Parsed alone first, or `a)(b` would balance against the wrapper.
        regex_syntax::ast::parse::Parser::new().parse(&translated).map_err(|error| error.kind().to_string())?;
        let mut parser = regex_syntax::ParserBuilder::new().utf8(false).build();
        let whole = parser.parse(&format!(r"\A(?:{translated})\z")).map_err(|error| match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        })?;
        let too_large = "the regex is too large";
        let limits =
            NFA::config().nfa_size_limit(Some(MAX_PROGRAM_BYTES)).which_captures(WhichCaptures::None).utf8(false);
        let program = NFA::compiler().configure(limits).build_from_hir(&whole).map_err(|_| too_large)?;
        let automaton = DFA::builder().configure(DFA::config().skip_cache_capacity_check(true)).build_from_nfa(program);
        let automaton = automaton.map_err(|_| too_large)?;
        Ok(Self {
            states: Mutex::new(automaton.create_cache()),
            automaton,
            estimated_size: program_size::estimate(&whole),
        })
    }

    pub fn matches(&self, value: &str) -> bool {
        let mut states = self.states.lock().unwrap_or_else(PoisonError::into_inner);
        // It can fail only where it is told to give up, and it is not.
        let found = self.automaton.try_search_fwd(&mut states, &Input::new(value).anchored(Anchored::Yes));
        found.is_ok_and(|found| found.is_some())
    }
}

/// The RE2 pattern that matches just this text.
pub fn quote(text: &str) -> String {
    let escape = |c: char| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

/// Where a regex may leave part of the value unmatched.
#[derive(Clone, Copy)]
pub(crate) enum Slack {
    After,
    Before,
    Both,
}

impl Slack {
    pub fn around(self, pattern: &str) -> String {
        let core = if pattern.contains('|') { format!("(?:{pattern})") } else { pattern.to_owned() };
        match self {
            Self::After => format!("{core}.*"),
            Self::Before => format!(".*{core}"),
            Self::Both => format!(".*{core}.*"),
        }
    }
}

struct Translator<'a> {
    rest: &'a str,
    out: String,
}

impl Translator<'_> {
    fn run(mut self) -> Result<String, String> {
        let mut after_repeat = false;
        while let Some(c) = self.take() {
            let repeat = if "*+?".contains(c) { Some(c.to_string()) } else { self.counted_repeat(c)? };
            if let Some(repeat) = &repeat {
                if after_repeat {
                    return Err("one repetition follows another".to_owned());
                }
                self.out.push_str(repeat);
                if self.skip("?") {
                    self.out.push('?');
                }
            } else {
                self.atom(c)?;
            }
            after_repeat = repeat.is_some();
        }
        Ok(self.out)
    }

    fn take(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn literal(&mut self, c: char) {
        if c.is_ascii_alphanumeric() {
            self.out.push(c);
        } else {
            let _ = write!(self.out, r"\x{{{:x}}}", u32::from(c));
        }
    }

    /// `{n}`, `{n,}` or `{n,m}`. Any other brace is a literal.
    fn counted_repeat(&mut self, c: char) -> Result<Option<String>, String> {
        if c != '{' {
            return Ok(None);
        }
        let end = self.rest.find(|c: char| !c.is_ascii_digit() && c != ',').unwrap_or(self.rest.len());
        let (body, after) = self.rest.split_at(end);
        // RE2 takes neither leading zeros nor very long numbers as counts.
        let number = |digits: &str| {
            digits.parse::<u32>().ok().filter(|_| digits.len() < 10 && (digits == "0" || !digits.starts_with('0')))
        };
        let largest = match body.split_once(',') {
            None => number(body),
            Some((least, "")) => number(least),
            Some((least, most)) => number(least).zip(number(most)).map(|(least, most)| least.max(most)),
        };
        match (largest, after.strip_prefix('}')) {
            (Some(largest), Some(_)) if largest > MAX_REPEAT => Err("a repetition count is above 1000".to_owned()),
            (Some(_), Some(after)) => {
                self.rest = after;
                Ok(Some(format!("{{{body}}}")))
            }
            _ => Ok(None),
        }
    }

    fn atom(&mut self, c: char) -> Result<(), String> {
        match c {
            '(' if self.skip("?") => self.group()?,
            '(' | ')' | '|' | '.' | '^' | '$' => self.out.push(c),
            '[' => self.class()?,
            '\\' if self.skip("Q") => {
                let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
                quoted.chars().for_each(|c| self.literal(c));
                self.rest = rest;
            }
            '\\' => {
                let assertions =
                    [("A", r"\A"), ("z", r"\z"), ("b", r"(?-u:\b)"), ("B", r"(?-u:\B)"), ("C", "(?s-u:.)")];
                if let Some((_, rust)) = assertions.into_iter().find(|(re2, _)| self.skip(re2)) {
                    self.out.push_str(rust);
                } else if !self.escaped_class()? {
                    let c = self.escaped_char()?;
                    self.literal(c);
                }
            }
            _ => self.literal(c),
        }
        Ok(())
    }

    /// After `(?`.
    fn group(&mut self) -> Result<(), String> {
        if self.skip("P<") {
            let named = self.rest.split_once('>').filter(|(name, _)| !name.is_empty());
            let (_, rest) = named.ok_or("a group's name is not closed with >")?;
            self.rest = rest;
            self.out.push('(');
            return Ok(());
        }
        let end = self.rest.find(|c| !"imsU-".contains(c)).unwrap_or(self.rest.len());
        let (flags, rest) = self.rest.split_at(end);
        self.rest = rest;
        let Some(close @ (':' | ')')) = self.take() else {
            return Err("RE2 has no such group: after (? come only :, P<name> or the flags i, m, s and U".to_owned());
        };
        // RE2 lets a flag repeat, and the last mention wins.
        let (on, off) = flags.split_once('-').unwrap_or((flags, ""));
        if off.contains('-') || flags.ends_with('-') {
            return Err("a - among the flags must be followed by a flag".to_owned());
        }
        let set: String = "imsU".chars().filter(|&flag| on.contains(flag) && !off.contains(flag)).collect();
        let cleared: String = "imsU".chars().filter(|&flag| off.contains(flag)).collect();
        if close == ':' || !flags.is_empty() {
            let _ = write!(self.out, "(?{set}{}{cleared}{close}", if cleared.is_empty() { "" } else { "-" });
        }
        Ok(())
    }

    /// After `[`.
    fn class(&mut self) -> Result<(), String> {
        self.out.push('[');
        if self.skip("^") {
            self.out.push('^');
        }
        let mut first = true;
        while std::mem::take(&mut first) || !self.skip("]") {
            if self.posix_class()? {
                continue;
            }
            let before = self.rest;
            if self.skip("\\") && self.escaped_class()? {
                continue;
            }
            self.rest = before;
            let low = self.class_char()?;
            self.literal(low);
            if !self.rest.starts_with("-]") && self.skip("-") {
                let high = self.class_char()?;
                self.out.push('-');
                self.literal(high);
            }
        }
        self.out.push(']');
        Ok(())
    }

    fn posix_class(&mut self) -> Result<bool, String> {
        const NAMES: &str = "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";
        let Some((name, rest)) = self.rest.strip_prefix("[:").and_then(|inner| inner.split_once(":]")) else {
            return Ok(false);
        };
        if !NAMES.split(' ').any(|known| known == name.strip_prefix('^').unwrap_or(name)) {
            return Err(format!("there is no class [:{name}:]"));
        }
        let _ = write!(self.out, "[:{name}:]");
        self.rest = rest;
        Ok(true)
    }

    fn class_char(&mut self) -> Result<char, String> {
        match self.take() {
            None => Err("a [ is not closed with ]".to_owned()),
            Some('\\') => self.escaped_char(),
            Some(c) => Ok(c),
        }
    }

    /// After a backslash: `\d`, `\pL` and their like. RE2's Perl classes are ASCII.
    fn escaped_class(&mut self) -> Result<bool, String> {
        let Some(letter) = self.rest.chars().next().filter(|&c| "dDsSwWpP".contains(c)) else {
            return Ok(false);
        };
        self.take();
        let negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r\x20".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            _ => self.unicode_class()?,
        };
        let _ = write!(self.out, "[{}{members}]", if negated { "^" } else { "" });
        Ok(true)
    }

    fn unicode_class(&mut self) -> Result<String, String> {
        let name = if self.skip("{") {
            let (name, rest) = self.rest.split_once('}').ok_or(r"a \p{ is not closed with }")?;
            self.rest = rest;
            name.to_owned()
        } else {
            self.take().ok_or(r"\p needs a class's name")?.to_string()
        };
        let (letter, name) = name.strip_prefix('^').map_or(('p', name.as_str()), |name| ('P', name));
        if !name.chars().all(|c| c.is_ascii_alphabetic() || c == '_') {
            return Err(format!("there is no Unicode class {name}"));
        }
        Ok(format!(r"\{letter}{{{name}}}"))
    }

    /// After a backslash: an escape that stands for one character.
    fn escaped_char(&mut self) -> Result<char, String> {
        let is_octal = |c: char| c.is_digit(8);
        let start = self.rest;
        let c = self.take().ok_or("the regex ends in a backslash")?;
        let (digits, radix) = match c {
            '1'..='7' if !self.rest.starts_with(is_octal) => return Err("RE2 has no back-references".to_owned()),
            '0'..='7' => {
                let length = start.chars().take(3).take_while(|&c| is_octal(c)).count();
                self.rest = &start[length..];
                (&start[..length], 8)
            }
            'x' => {
                let split = if self.skip("{") { self.rest.split_once('}') } else { self.rest.split_at_checked(2) };
                let (digits, rest) = split.ok_or(r"\x needs two hex digits, or some in braces")?;
                self.rest = rest;
                (digits, 16)
            }
            _ => {
                let control = "afnrtv".find(c).map(|at| char::from(b"\x07\x0c\n\r\t\x0b"[at]));
                let punctuation = (c.is_ascii() && !c.is_ascii_alphanumeric()).then_some(c);
                return control.or(punctuation).ok_or_else(|| format!(r"RE2 has no escape \{c}"));
            }
        };
        let code = u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
        code.and_then(char::from_u32).ok_or_else(|| format!("{digits} is not a character's code"))
    }
}
