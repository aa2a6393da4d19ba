//! One column's cells as bytes that compare as the cells do.

use super::cell::Cell;
use super::column::Shortcut;
use super::contents::Table;
use foldhash::HashMap;
use model::order::push_natural_key;
use model::pace::Pace;
use std::ops::Range;

#[derive(Default)]
pub(super) struct SortKeys {
    bytes: Vec<u8>,
    keys: Vec<Key>,
}

#[derive(Clone)]
struct Key {
    is_number: bool,
    bytes: Range<usize>,
}

impl SortKeys {
    pub async fn of(table: &Table, column: usize, pace: &Pace) -> Self {
        let (mut all, mut known) = (Self::default(), HashMap::default());
        for row in 0..table.length {
            let key = match &table.columns[column].shortcut {
                Some(Shortcut::Words(words)) => {
                    let start = all.bytes.len();
                    words(row, &mut |text| push_natural_key(&mut all.bytes, text));
                    all.finish(start, false)
                }
                Some(Shortcut::SameFor(number)) => known
                    .entry(number(&table.snapshot, row))
                    .or_insert_with(|| all.push(&table.cell(column, row)))
                    .clone(),
                None => all.push(&table.cell(column, row)),
            };
            all.keys.push(key);
            pace.light_step(row, table.length).await;
        }
        all
    }

    fn push(&mut self, cell: &Cell) -> Key {
        let start = self.bytes.len();
        match cell.number.map(f64::to_bits) {
            // With the sign bit flipped, and all the others of a negative number, floats sort as integers.
            Some(bits) => self.bytes.extend((if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }).to_be_bytes()),
            None => push_natural_key(&mut self.bytes, &cell.text),
        }
        self.finish(start, cell.number.is_some())
    }

    /// A text ends in zeros, so that it sorts before any that it begins, and after them the other way round.
    fn finish(&mut self, start: usize, is_number: bool) -> Key {
        self.bytes.resize((self.bytes.len() + usize::from(!is_number)).next_multiple_of(8), 0);
        Key { is_number, bytes: start..self.bytes.len() }
    }

    /// Cells without a number go last either way.
    pub fn word(&self, row: usize, depth: usize, is_descending: bool) -> Option<u64> {
        let key = &self.keys[row];
        let Some(place) = depth.checked_sub(1) else { return Some((!key.is_number).into()) };
        let word = u64::from_be_bytes(*self.bytes[key.bytes.clone()].as_chunks().0.get(place)?);
        Some(if is_descending { !word } else { word })
    }
}
