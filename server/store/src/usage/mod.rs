//! Who held what over time. Its sums are kept apart from the moments, and so outlast them.

mod bookkeeper;
mod reading;
mod replay;
mod rows;

pub use bookkeeper::Bookkeeper;
pub use rows::{bytes, expire, thin};
