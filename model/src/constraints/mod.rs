//! Evaluates offer constraints with the allocator's meaning.

mod column;
mod counters;
mod evaluator;
mod java;
mod marathon;
mod matching;
mod program_size;
mod re2;
mod spreading;
mod wording;

pub use column::Column;
pub(crate) use counters::{Counter, Counters};
pub use evaluator::Evaluator;
pub use java::java_pattern;
pub(crate) use marathon::{Dialect, Judge, Judges, Outcome};
pub use matching::Test;
pub(crate) use matching::value_of;
pub(crate) use re2::Slack;
pub use re2::{Pattern, quote};
pub use spreading::Starts;
pub(crate) use spreading::{room_under, starts};
pub(crate) use wording::failure;
pub use wording::{actual, readable};
