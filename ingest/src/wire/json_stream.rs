//! Walks a JSON text as it is unpacked, so that a large reply is never held whole.

use crate::fault::Fault;
use crate::unpack::Pieces;
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::Cow;

pub enum Halt {
    Unpacking(Fault),
    /// The text is not JSON, or not of the shape that was asked for.
    Misshapen,
}

pub struct Stream<'t> {
    pieces: Pieces<'t>,
    window: Cow<'t, str>,
    at: usize,
}

const WHITE_SPACE: [char; 4] = [' ', '\n', '\r', '\t'];

type Walked = Result<(), Halt>;

impl<'t> Stream<'t> {
    /// `walk` must take the one value that the text holds.
    pub fn walk(pieces: Pieces<'t>, walk: impl FnOnce(&mut Self) -> Walked) -> Walked {
        let mut stream = Self { pieces, window: Cow::default(), at: 0 };
        walk(&mut stream)?;
        stream.peek()?.map_or(Ok(()), |_| Err(Halt::Misshapen))
    }

    /// `take` gets each key of an object, and must take its value.
    pub fn members(&mut self, mut take: impl FnMut(&mut Self, &str) -> Walked) -> Walked {
        self.enclosed(b'{', b'}', &mut |stream| {
            let key = stream.value(|text| leading::<String>(text))?;
            stream.expect(b':')?;
            take(stream, &key.map_err(|_| Halt::Misshapen)?)
        })
    }

    /// `take` must take one item of an array or more each time.
    pub fn items(&mut self, mut take: impl FnMut(&mut Self) -> Walked) -> Walked {
        self.enclosed(b'[', b']', &mut take)
    }

    /// `read` gets the text from the next value on, and gives its result and the value's length, or `None` for more text.
    pub fn value<T>(&mut self, mut read: impl FnMut(&str) -> Option<(T, usize)>) -> Result<T, Halt> {
        self.peek()?;
        loop {
            if let Some((value, length)) = read(&self.window[self.at..]) {
                self.at += length;
                return Ok(value);
            }
            if !self.read_on()? {
                return Err(Halt::Misshapen);
            }
        }
    }

    /// Hands over the next value as text.
    pub fn text<T>(&mut self, mut take: impl FnMut(&str) -> T) -> Result<T, Halt> {
        self.value(|text| leading::<IgnoredAny>(text).map(|(_, end)| (take(&text[..end]), end)))
    }

    pub fn skip(&mut self) -> Walked {
        if self.peek()? == Some(b'[') { self.items(|stream| stream.text(|_| ())) } else { self.text(|_| ()) }
    }

    pub fn is_null(&mut self) -> Result<bool, Halt> {
        Ok(self.peek()? == Some(b'n'))
    }

    /// `null` counts as empty.
    fn enclosed(&mut self, open: u8, close: u8, take: &mut dyn FnMut(&mut Self) -> Walked) -> Walked {
        if self.is_null()? {
            return self.skip();
        }
        self.expect(open)?;
        let mut is_first = true;
        while self.peek()? != Some(close) {
            if !std::mem::take(&mut is_first) {
                self.expect(b',')?;
            }
            take(self)?;
        }
        self.expect(close)
    }

    fn expect(&mut self, byte: u8) -> Walked {
        if self.peek()? != Some(byte) {
            return Err(Halt::Misshapen);
        }
        self.at += 1;
        Ok(())
    }

    /// Passes over white space.
    fn peek(&mut self) -> Result<Option<u8>, Halt> {
        loop {
            match self.window.as_bytes().get(self.at).copied() {
                Some(byte) if WHITE_SPACE.contains(&byte.into()) => self.at += 1,
                None if self.read_on()? => {}
                next => return Ok(next),
            }
        }
    }

    /// At least doubles what is unread, so that the tries at one long value add up to twice its length.
    fn read_on(&mut self) -> Result<bool, Halt> {
        let unread = &self.window[self.at..];
        let Some(mut window) = self.pieces.next().transpose().map_err(Halt::Unpacking)? else { return Ok(false) };
        if !unread.is_empty() {
            window.to_mut().insert_str(0, unread);
        }
        while window.len() < 2 * unread.len()
            && let Some(piece) = self.pieces.next()
        {
            window.to_mut().push_str(&piece.map_err(Halt::Unpacking)?);
        }
        (self.window, self.at) = (window, 0);
        Ok(true)
    }
}

/// Hands over some items of an array that the text starts with, if any are whole. Returns their length.
pub fn leading_items<'a, T: Deserialize<'a>>(text: &'a str, mut take: impl FnMut(Result<T, Fault>)) -> Option<usize> {
    /// Bounds the memory of items that wait for whoever takes them.
    const MOST: usize = 1024;
    let (mut rest, mut taken) = (text, None);
    for _ in 0..MOST {
        let Some((item, end)) = leading(rest) else { break };
        take(item);
        taken = Some(text.len() - rest.len() + end);
        let Some(next) = rest[end..].trim_start_matches(WHITE_SPACE).strip_prefix(',') else { break };
        rest = next.trim_start_matches(WHITE_SPACE);
    }
    taken
}

/// The value that the text starts with, or why it is no `T`, and its length. `None` until the text holds all of it
/// and something more, since a number may go on.
fn leading<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(Result<T, Fault>, usize)> {
    fn first<'a, T: Deserialize<'a>>(text: &'a str) -> Option<(serde_json::Result<T>, usize)> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter();
        Some((values.next()?, values.byte_offset()))
    }
    let (value, end) = match first(text)? {
        (Ok(value), end) => (Ok(value), end),
        (Err(error), _) if error.is_eof() => return None,
        (Err(error), _) => match first::<IgnoredAny>(text)? {
            (Ok(_), end) => (Err(Fault::of_json(&text[..end], &error)), end),
            (Err(_), _) => return None,
        },
    };
    (end < text.len()).then_some((value, end))
}
