use serde::{Deserialize, Serialize};

pub const BUFFER_BYTES: usize = 128 << 10;

#[derive(Default, Serialize, Deserialize)]
pub struct Layout {
    /// Each with its number of pieces.
    pub parts: Vec<(String, u32)>,
    pub runs: Vec<Run>,
    /// Of the new pieces.
    pub lengths: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Run {
    /// Pieces of the last moment, starting `skip` after the end of the last such run.
    Kept {
        skip: i64,
        count: u32,
    },
    New {
        count: u32,
    },
}
