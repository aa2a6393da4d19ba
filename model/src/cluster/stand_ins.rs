//! What is shown in place of secrets that must stay apart, because verdicts or identities rest on them.

use super::Constraint;

use foldhash::HashMap;
use std::collections::BTreeMap;

/// How every stand-in for a secret begins, even once it is quoted in a regex.
pub const REDACTED_STEM: &str = "[redacted";

/// Hidden attributes, and the constraints that read them, with what stands for each in one cluster.
#[derive(Default)]
pub struct StandIns {
    /// By the attribute's name, and then by its real value.
    pub attributes: BTreeMap<String, BTreeMap<String, String>>,
    pub constraints: HashMap<Constraint, Constraint>,
}

/// Secrets are numbered as they come, from 1, since a hash would let a weak one be guessed.
pub fn numbered_stand_in(mark: &str, number: usize) -> String {
    if number == 1 { mark.to_owned() } else { format!("{mark} #{number}") }
}

/// Without the numbers of its stand-ins, which hold only within one snapshot.
pub fn unnumbered(text: &str) -> String {
    if !text.contains(REDACTED_STEM) {
        return text.to_owned();
    }
    let mut pieces = text.split(" #");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |whole, piece| match piece.trim_start_matches(|letter: char| letter.is_ascii_digit()) {
        rest if rest.len() < piece.len() => whole + rest,
        _ => whole + " #" + piece,
    })
}
