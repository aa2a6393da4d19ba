//! A moment is a few named texts, each a row of pieces. It is stored as the pieces that are new, and a layout that
//! says where those and the last moment's pieces go.

use crate::error::Error;
use crate::packing::{pack, packer, unpack, unpacker};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::ops::Range;

/// Bounds what a damaged or forged file can make a reader allocate.
const MOST_BYTES: u64 = 4 * ingest::MAX_REPLY_BYTES;
const MOST_PIECES: usize = 1 << 26;
const BUFFER_BYTES: usize = 128 << 10;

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
    /// Made when a piece is first out of line. One that occurs twice has no place: it would lead the cursor astray.
    places: Option<HashMap<u64, Option<u32>>>,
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
        let text = BufWriter::with_capacity(BUFFER_BYTES, packer()?);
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
        let replaced = if let Some(&Run::New { count }) = self.layout.runs.last() { count as usize } else { 0 };
        let mut nearby = [replaced, 0, 1].into_iter().map(|skip| self.cursor + skip);
        let in_line = nearby.find(|&place| old.get(place) == Some(&hash));
        let elsewhere = || Some((*self.places.get_or_insert_with(|| sole_places(old)).get(&hash)?)? as usize);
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

fn sole_places(hashes: &[u64]) -> HashMap<u64, Option<u32>> {
    let mut places = HashMap::with_capacity(hashes.len());
    for (&hash, place) in hashes.iter().zip(0..) {
        places.entry(hash).and_modify(|known| *known = None).or_insert(Some(place));
    }
    places
}

/// Takes a base and the moments after it, in order. Texts are unpacked last, when it is known which pieces remain.
#[derive(Default)]
pub struct Reader {
    /// Each packed, with the length that its layout gives it.
    texts: Vec<(Vec<u8>, u64)>,
    /// Every piece so far.
    pieces: Vec<Piece>,
    /// Those of the last moment.
    order: Vec<u32>,
    parts: Vec<(String, u32)>,
}

#[derive(Clone, Copy)]
struct Piece {
    text: u32,
    length: u32,
    start: u64,
}

/// Where a piece starts in its text, and the place to copy it to.
type Target<'a> = (u64, &'a mut [u8]);

impl Reader {
    pub fn add(&mut self, layout: &[u8], text: Vec<u8>) -> Result<(), Error> {
        let layout: Layout = postcard::from_bytes(&unpack(layout)?).map_err(Error::damaged)?;
        let (mut end, mut unused) = (0, self.pieces.len());
        if unused + layout.lengths.len() > MOST_PIECES {
            return Err(misfit());
        }
        for length in layout.lengths {
            self.pieces.push(Piece { text: self.texts.len() as u32, length, start: end });
            end += u64::from(length);
        }
        self.texts.push((text, end));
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
        if end <= MOST_BYTES { Ok(()) } else { Err(misfit()) }
    }

    /// The last moment's texts, by name.
    pub fn finish(self) -> Result<Vec<(String, String)>, Error> {
        let piece = |&number: &u32| self.pieces[number as usize];
        let length = |numbers: &[u32]| numbers.iter().map(|number| u64::from(piece(number).length)).sum::<u64>();
        if length(&self.order) > MOST_BYTES {
            return Err(misfit());
        }
        let (mut rest, mut parts) = (&self.order[..], Vec::new());
        for (name, count) in self.parts {
            let numbers = rest.split_off(..count as usize).ok_or_else(misfit)?;
            parts.push((name, numbers, vec![0; length(numbers) as usize]));
        }
        let mut targets: Vec<Vec<Target>> = self.texts.iter().map(|_| Vec::new()).collect();
        for (_, numbers, bytes) in &mut parts {
            let mut free = &mut bytes[..];
            for Piece { text, length, start } in numbers.iter().map(piece).filter(|piece| piece.length > 0) {
                targets[text as usize].push((start, free.split_off_mut(..length as usize).ok_or_else(misfit)?));
            }
        }
        let texts = self.texts.par_iter().zip(targets).with_max_len(1);
        texts.try_for_each(|((packed, length), targets)| fill(packed, *length, targets)).map_err(Error::damaged)?;
        let text = |(name, _, bytes)| Ok((name, String::from_utf8(bytes).map_err(Error::damaged)?));
        parts.into_iter().map(text).collect()
    }
}

fn fill(packed: &[u8], length: u64, mut targets: Vec<Target>) -> io::Result<()> {
    targets.sort_by_key(|(start, _)| *start);
    let (mut text, mut position) = (BufReader::with_capacity(BUFFER_BYTES, unpacker(packed)?), 0);
    let skip = |text: &mut BufReader<_>, bytes| io::copy(&mut text.take(bytes), &mut io::sink());
    for copies in targets.chunk_by_mut(|one, other| one.0 == other.0) {
        let [(start, first), others @ ..] = copies else { continue };
        skip(&mut text, *start - position)?;
        text.read_exact(first)?;
        others.iter_mut().for_each(|(_, other)| other.copy_from_slice(first));
        position = *start + first.len() as u64;
    }
    // The checksum is at the end.
    if position + skip(&mut text, length - position + 1)? == length {
        Ok(())
    } else {
        Err(io::Error::other("a text is not as long as its layout says"))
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
                reader.add(&delta.layout, delta.text).unwrap();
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
                reader.add(&pack(&postcard::to_allocvec(&layout).unwrap()).unwrap(), pack(b"abc").unwrap())
            });
            match added.and_then(|()| reader.finish()) {
                Ok(texts) => prop_assert!(texts[0].1.chars().all(|letter| "abc".contains(letter))),
                Err(error) => prop_assert!(matches!(error, Error::Damaged(_))),
            }
        }
    }
}
