//! The part of a file that a tab has read.

use model::search::Needle;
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

/// All of the text, or its lines that have `wanted`, with how many those are.
pub fn lines_with(piece: &LogPiece, wanted: &str) -> (String, Option<usize>) {
    let text = String::from_utf8_lossy(&piece.bytes);
    if wanted.is_empty() {
        return (text.into_owned(), None);
    }
    let needle = Needle::new(wanted);
    let lines: Vec<&str> = text.lines().filter(|line| needle.is_in(line)).collect();
    (lines.join("\n"), Some(lines.len()))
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
            assert_eq!(lines_with(&joined, "AÑ"), ("año".to_owned(), Some(1)));
        }
    }

    #[test]
    fn a_file_that_was_cut_short_starts_afresh() {
        assert_eq!(join(Some(piece(5, b"old")), piece(0, b"new")), piece(0, b"new"));
    }
}
