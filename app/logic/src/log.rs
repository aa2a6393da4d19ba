//! The part of a file that a tab has read.

use itertools::Itertools;
use model::search::Needle;
use model::tasks::LogMatches;
use model::tasks::LogPiece;

/// Beyond this, the end furthest from what is being read is dropped.
const MOST_BYTES: usize = 2 << 20;

/// Takes in a piece that adjoins what is held. Any other replaces it, as the file has then been cut or replaced.
pub fn join(held: Option<LogPiece>, mut piece: LogPiece) -> LogPiece {
    match held {
        Some(mut held) if piece.from == held.end() => {
            held.bytes.append(&mut piece.bytes);
            let excess = held.bytes.len().saturating_sub(MOST_BYTES);
            LogPiece { from: held.from + excess as u64, bytes: held.bytes.split_off(excess), ..piece }
        }
        Some(held) if piece.end() == held.from => {
            piece.bytes.extend(held.bytes);
            piece.bytes.truncate(MOST_BYTES);
            piece
        }
        _ => piece,
    }
}

/// What is shown of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shown {
    pub text: String,
    /// How many lines match, and in how many bytes they were looked for.
    pub matches: Option<(usize, u64)>,
}

/// All that is held, or else the lines that have `wanted`: those that the server found, and those held beyond its search.
pub fn shown(held: &LogPiece, wanted: &str, found: &LogMatches) -> Shown {
    if wanted.is_empty() {
        return Shown { text: String::from_utf8_lossy(&held.bytes).into_owned(), matches: None };
    }
    let rest = held.bytes.get(found.searched.saturating_sub(held.from) as usize..).unwrap_or_default();
    let (text, needle) = (String::from_utf8_lossy(rest), Needle::new(wanted));
    let later = text.lines().filter(|line| needle.is_in(line)).collect_vec();
    let matches = Some((found.count + later.len(), found.searched + rest.len() as u64));
    Shown { text: found.lines.iter().map(String::as_str).chain(later).join("\n"), matches }
}

pub fn last_lines(piece: &LogPiece, wanted: &str, most: usize) -> String {
    let (text, needle) = (String::from_utf8_lossy(&piece.bytes), Needle::new(wanted));
    text.lines().filter(|line| needle.is_in(line)).tail(most).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn piece(from: u64, bytes: &[u8]) -> LogPiece {
        LogPiece { from, bytes: bytes.to_vec(), file_size: 9 }
    }

    #[test]
    fn a_letter_that_two_pieces_share_comes_out_whole() {
        let (start, end) = "año\nb".as_bytes().split_at(2);
        for joined in [join(Some(piece(0, start)), piece(2, end)), join(Some(piece(2, end)), piece(0, start))] {
            assert_eq!(
                shown(&joined, "AÑ", &LogMatches::default()),
                Shown { text: "año".to_owned(), matches: Some((1, 6)) }
            );
        }
    }

    #[test]
    fn a_line_that_the_server_found_is_not_found_again() {
        let found = LogMatches { lines: ["x1".to_owned(), "x2".to_owned()].into(), count: 2, searched: 6 };
        assert_eq!(
            shown(&piece(3, b"x2\nx3\n"), "x", &found),
            Shown { text: "x1\nx2\nx3".to_owned(), matches: Some((3, 9)) }
        );
    }

    #[test]
    fn a_file_that_was_cut_short_starts_afresh() {
        assert_eq!(join(Some(piece(5, b"old")), piece(0, b"new")), piece(0, b"new"));
    }
}
