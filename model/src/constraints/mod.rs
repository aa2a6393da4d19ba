//! Evaluates offer constraints with the allocator's meaning.

mod column;
mod evaluator;
mod matching;
mod program_size;
mod re2;
mod wording;

pub use column::Column;
pub use evaluator::Evaluator;
pub use matching::Test;
pub(crate) use matching::value_of;
pub(crate) use re2::Slack;
pub use re2::{Pattern, quote};
pub(crate) use wording::failure;
pub use wording::{actual, readable};
