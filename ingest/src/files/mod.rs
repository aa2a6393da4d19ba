//! Opens what people saved, knowing each file by its content, and writes offerscope's own snapshots.

mod archive;
mod bundle;
mod clean;
mod convert;
mod error;
mod gathered;
mod marathon;
mod opener;
mod recognize;
mod save;

pub use error::OpenError;
pub use opener::Opener;
pub use save::{Privacy, SaveError, save};
