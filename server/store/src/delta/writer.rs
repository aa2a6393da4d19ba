use super::layout::{BUFFER_BYTES, Layout, Run};
use crate::packing::{Effort, pack, text_packer};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufWriter, Write};
use std::ops::Range;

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
    parts: HashMap<String, (u64, Range<usize>)>,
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
    pub fn after(old: Outline, effort: Effort) -> io::Result<Self> {
        let new = Outline { hasher: old.hasher.clone(), ..Outline::default() };
        let text = BufWriter::with_capacity(BUFFER_BYTES, text_packer(effort)?);
        Ok(Self { old, places: None, new, layout: Layout::default(), cursor: 0, text, fault: None })
    }

    /// `write` is called only if the fingerprint is not the last one's. A part for which it fails is left out.
    pub fn part<E>(
        &mut self,
        name: &str,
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
        self.new.parts.extend(is_whole.then_some((name.to_owned(), (fingerprint, pieces))));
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
