//! Many small strings or lists in one allocation, so that a browser loads them with a copy.

use super::Sym;
use index_vec::Idx;
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use std::ops::{Index, Range};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Texts {
    text: String,
    ends: Ends,
}

impl Texts {
    pub fn push(&mut self, text: &str) -> Sym {
        self.text.push_str(text);
        Sym::new(self.ends.push(self.text.len()))
    }

    pub fn count(&self) -> usize {
        self.ends.0.len()
    }
}

impl Index<Sym> for Texts {
    type Output = str;

    fn index(&self, id: Sym) -> &str {
        &self.text[self.ends.range(id.index())]
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Lists<I, T> {
    items: Vec<T>,
    ends: Ends,
    id: PhantomData<I>,
}

impl<I, T> Default for Lists<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Ends::default(), id: PhantomData }
    }
}

impl<I: Idx, T> Lists<I, T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> I {
        self.items.extend(list);
        I::from_usize(self.ends.push(self.items.len()))
    }

    pub fn count(&self) -> usize {
        self.ends.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.count()).map(|index| &self.items[self.ends.range(index)])
    }

    pub(crate) fn all_items(&self) -> &[T] {
        &self.items
    }
}

impl<I: Idx, T> FromIterator<Vec<T>> for Lists<I, T> {
    fn from_iter<L: IntoIterator<Item = Vec<T>>>(lists: L) -> Self {
        let (mut pool, lists) = (Self::default(), Vec::from_iter(lists));
        pool.items.reserve_exact(lists.iter().map(Vec::len).sum());
        for list in lists {
            pool.push(list);
        }
        pool
    }
}

impl<I: Idx, T> Index<I> for Lists<I, T> {
    type Output = [T];

    fn index(&self, id: I) -> &[T] {
        &self.items[self.ends.range(id.index())]
    }
}

/// Travels as lengths, which are short and compress well where offsets do neither.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<usize>", into = "Vec<usize>")]
struct Ends(Vec<usize>);

impl Ends {
    fn push(&mut self, end: usize) -> usize {
        self.0.push(end);
        self.0.len() - 1
    }

    fn range(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.0[before])..self.0[index]
    }
}

impl From<Vec<usize>> for Ends {
    fn from(mut lengths: Vec<usize>) -> Self {
        let mut end = 0;
        for length in &mut lengths {
            end += *length;
            *length = end;
        }
        Self(lengths)
    }
}

impl From<Ends> for Vec<usize> {
    fn from(ends: Ends) -> Self {
        (0..ends.0.len()).map(|index| ends.range(index).len()).collect()
    }
}
