//! The lines of a file that have some text, found as the file streams past.

use crate::lookup::Needle;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Of a longer file, only so much from its start is searched.
pub const MOST_SEARCHED_BYTES: u64 = 256 << 20;
const MOST_LINES: usize = 1000;
/// A longer line is searched in pieces, and shown cut.
const LONGEST_LINE: usize = 64 << 10;
const LONGEST_SHOWN: usize = 2000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LogMatches {
    /// The last of them.
    pub lines: VecDeque<String>,
    pub count: usize,
    /// Up to the end of the last whole line.
    pub searched: u64,
}

pub struct LogSearch {
    needle: Needle,
    unfinished: Vec<u8>,
    pub found: LogMatches,
}

impl LogSearch {
    pub fn new(wanted: &str) -> Self {
        Self { needle: Needle::new(wanted), unfinished: Vec::new(), found: LogMatches::default() }
    }

    pub fn take(&mut self, bytes: &[u8]) {
        self.unfinished.extend_from_slice(bytes);
        let last_break = self.unfinished.iter().rposition(|&byte| byte == b'\n').map(|last| last + 1);
        let Some(end) = last_break.or(Some(self.unfinished.len()).filter(|&all| all > LONGEST_LINE)) else { return };
        for line in String::from_utf8_lossy(&self.unfinished[..end]).lines().filter(|line| self.needle.is_in(line)) {
            self.found.count += 1;
            self.found.lines.push_back(line.chars().take(LONGEST_SHOWN).collect());
            self.found.lines.drain(..self.found.lines.len().saturating_sub(MOST_LINES));
        }
        self.found.searched += end as u64;
        self.unfinished.drain(..end);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_whole_across_pieces_and_an_unfinished_one_is_left() {
        let mut search = LogSearch::new("error");
        ["ok\nan ERR", "OR here\nfine\nerr", "or, unfinished"].iter().for_each(|piece| search.take(piece.as_bytes()));
        assert_eq!(search.found, LogMatches { lines: ["an ERROR here".to_owned()].into(), count: 1, searched: 22 });
    }

    #[test]
    fn all_matches_are_counted_and_the_last_are_kept() {
        let mut search = LogSearch::new("n");
        (0..2500).for_each(|number| search.take(format!("n{number}\n").as_bytes()));
        assert_eq!((search.found.count, search.found.lines.len(), &*search.found.lines[0]), (2500, 1000, "n1500"));
    }
}
