//! A moment is a few named texts, each a row of pieces. It is stored as the pieces that are new, and a layout that
//! says where those and the last moment's pieces go.

use crate::error::Error;
use crate::packing::{pack, packer, unpack, unpack_onto};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::ops::Range;

/// Bounds what a damaged or forged file can make a reader allocate.
const MOST_BYTES: u64 = 4 * ingest::MAX_REPLY_BYTES;
const MOST_PIECES: usize = 1 << 26;

#[derive(Default, Serialize, Deserialize)]
struct Layout {
    /// Each with its number of pieces.
    parts: Vec<(String, u32)>,
    runs: Vec<Run>,
    /// Of the new pieces.
    lengths: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Run {
    /// Pieces of the last moment, starting `skip` after the end of the last such run.
    Kept {
        skip: i64,
        count: u32,
    },
    New {
        count: u32,
    },
}

pub struct Delta {
    pub layout: Vec<u8>,
    pub text: Vec<u8>,
    /// Before compression.
    pub new_bytes: u64,
}

/// All that is needed of one moment to write the next.
#[derive(Default)]
pub struct Outline {
    hasher: RandomState,
    hashes: Vec<u64>,
    /// Each part's fingerprint and pieces.
    parts: HashMap<&'static str, (u64, Range<usize>)>,
}

pub struct Writer {
    old: Outline,
    /// Made when a piece is first out of line.
    places: Option<HashMap<u64, u32>>,
    new: Outline,
    layout: Layout,
    /// The end of the last run of old pieces.
    cursor: usize,
    text: BufWriter<zstd::Encoder<'static, Vec<u8>>>,
    fault: Option<io::Error>,
}

impl Writer {
    /// After an empty outline, the moment stands alone.
    pub fn after(old: Outline) -> io::Result<Self> {
        let new = Outline { hasher: old.hasher.clone(), ..Outline::default() };
        let text = BufWriter::with_capacity(128 << 10, packer()?);
        Ok(Self { old, places: None, new, layout: Layout::default(), cursor: 0, text, fault: None })
    }

    /// `write` is called only if the fingerprint is not the last one's. A part for which it fails is left out.
    pub fn part<E>(
        &mut self,
        name: &'static str,
        fingerprint: u64,
        write: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<(), E>,
    ) {
        let start = self.new.hashes.len();
        let is_whole = match self.old.parts.get(name).filter(|(known, _)| *known == fingerprint) {
            Some((_, pieces)) => {
                pieces.clone().for_each(|place| self.keep(place));
                true
            }
            None => write(&mut |piece| self.piece(piece)).is_ok(),
        };
        let pieces = start..self.new.hashes.len();
        // Its pieces are written by now, so it stays in the layout, without a name.
        self.layout.parts.push((if is_whole { name } else { "" }.to_owned(), pieces.len() as u32));
        self.new.parts.extend(is_whole.then_some((name, (fingerprint, pieces))));
    }

    pub fn finish(self) -> io::Result<(Delta, Outline)> {
        self.fault.map_or(Ok(()), Err)?;
        let delta = Delta {
            layout: pack(&postcard::to_allocvec(&self.layout).map_err(io::Error::other)?)?,
            text: self.text.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?,
            new_bytes: self.layout.lengths.iter().map(|&length| u64::from(length)).sum(),
        };
        Ok((delta, self.new))
    }

    fn piece(&mut self, piece: &[u8]) {
        let (hash, old) = (self.old.hasher.hash_one(piece), &self.old.hashes);
        let in_line = [self.cursor, self.cursor + 1].into_iter().find(|&place| old.get(place) == Some(&hash));
        let elsewhere =
            || Some(*self.places.get_or_insert_with(|| old.iter().copied().zip(0..).collect()).get(&hash)? as usize);
        if let Some(place) = in_line.or_else(elsewhere) {
            return self.keep(place);
        }
        match self.layout.runs.last_mut() {
            Some(Run::New { count }) => *count += 1,
            _ => self.layout.runs.push(Run::New { count: 1 }),
        }
        self.layout.lengths.push(piece.len() as u32);
        self.new.hashes.push(hash);
        self.fault = self.fault.take().or(self.text.write_all(piece).err());
    }

    fn keep(&mut self, place: usize) {
        match self.layout.runs.last_mut() {
            Some(Run::Kept { count, .. }) if place == self.cursor => *count += 1,
            _ => self.layout.runs.push(Run::Kept { skip: place as i64 - self.cursor as i64, count: 1 }),
        }
        self.cursor = place + 1;
        self.new.hashes.push(self.old.hashes[place]);
    }
}

/// Takes a base and the moments after it, in order.
#[derive(Default)]
pub struct Reader {
    text: Vec<u8>,
    /// Every piece so far, as its place in the text.
    pieces: Vec<Range<usize>>,
    /// Those of the last moment.
    order: Vec<u32>,
    parts: Vec<(String, u32)>,
}

impl Reader {
    pub fn add(&mut self, layout: &[u8], text: &[u8]) -> Result<(), Error> {
        let layout: Layout = postcard::from_bytes(&unpack(layout)?).map_err(Error::damaged)?;
        let (mut end, mut unused) = (self.text.len(), self.pieces.len());
        unpack_onto(text, MOST_BYTES.saturating_sub(end as u64), &mut self.text)?;
        for length in layout.lengths {
            let start = end;
            end = end.saturating_add(length as usize);
            self.pieces.push(start..end);
        }
        let (mut order, mut cursor) = (Vec::with_capacity(self.order.len()), 0_usize);
        for run in layout.runs {
            match run {
                Run::Kept { skip, count } => {
                    let start = cursor.checked_add_signed(skip as isize).ok_or_else(misfit)?;
                    cursor = start.saturating_add(count as usize);
                    order.extend_from_slice(self.order.get(start..cursor).ok_or_else(misfit)?);
                }
                Run::New { count } => {
                    let start = unused;
                    unused = Some(start + count as usize).filter(|&end| end <= self.pieces.len()).ok_or_else(misfit)?;
                    order.extend(start as u32..unused as u32);
                }
            }
            if order.len() > MOST_PIECES {
                return Err(misfit());
            }
        }
        (self.order, self.parts) = (order, layout.parts);
        if end == self.text.len() { Ok(()) } else { Err(misfit()) }
    }

    /// The last moment's texts, by name.
    pub fn finish(self) -> Result<Vec<(String, String)>, Error> {
        let length = |pieces: &[u32]| pieces.iter().map(|&piece| self.pieces[piece as usize].len()).sum::<usize>();
        if length(&self.order) as u64 > MOST_BYTES {
            return Err(misfit());
        }
        let mut rest = &self.order[..];
        let text = |(name, count): (String, u32)| {
            let pieces = rest.split_off(..count as usize).ok_or_else(misfit)?;
            let mut bytes = Vec::with_capacity(length(pieces));
            pieces.iter().for_each(|&piece| bytes.extend_from_slice(&self.text[self.pieces[piece as usize].clone()]));
            Ok((name, String::from_utf8(bytes).map_err(Error::damaged)?))
        };
        self.parts.into_iter().map(text).collect()
    }
}

fn misfit() -> Error {
    Error::damaged("the parts of a moment do not fit together")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn run() -> impl Strategy<Value = Run> {
        let kept = (prop_oneof![-4..4_i64, any::<i64>()], 0..4_u32).prop_map(|(skip, count)| Run::Kept { skip, count });
        prop_oneof![kept, prop_oneof![0..4_u32, any::<u32>()].prop_map(|count| Run::New { count })]
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn each_moment_reads_back_as_it_was_written(moments in vec(vec("[ab]{0,3}", 0..30), 1..6)) {
            let (mut outline, mut reader) = (Outline::default(), Reader::default());
            for (fingerprint, pieces) in (0..).zip(&moments) {
                let mut writer = Writer::after(outline).unwrap();
                for (name, fingerprint, pieces) in [("moving", fingerprint, pieces), ("still", 0, &moments[0])] {
                    writer.part(name, fingerprint, |take| {
                        pieces.iter().for_each(|piece| take(piece.as_bytes()));
                        Ok::<_, ()>(())
                    });
                }
                let delta;
                (delta, outline) = writer.finish().unwrap();
                reader.add(&delta.layout, &delta.text).unwrap();
            }
            let texts: Vec<_> = reader.finish().unwrap().into_iter().map(|(_, text)| text).collect();
            prop_assert_eq!(texts, [moments.last().unwrap().concat(), moments[0].concat()]);
        }

        #[test]
        fn a_forged_layout_gives_texts_or_an_error(
            layouts in vec((0..5_u32, vec(run(), 0..3), vec(0..3_u32, 0..4)), 1..4),
        ) {
            let mut reader = Reader::default();
            let added = layouts.into_iter().try_for_each(|(count, runs, lengths)| {
                let layout = Layout { parts: vec![("part".to_owned(), count)], runs, lengths };
                reader.add(&pack(&postcard::to_allocvec(&layout).unwrap()).unwrap(), &pack(b"abc").unwrap())
            });
            match added.and_then(|()| reader.finish()) {
                Ok(texts) => prop_assert!(texts[0].1.chars().all(|letter| "abc".contains(letter))),
                Err(error) => prop_assert!(matches!(error, Error::Damaged(_))),
            }
        }
    }
}
