//! What counts as a secret, and what is shown in its place.
//!
//! [`rule::start_of_secret`] is the one rule. It goes by what a value is called and by what it looks like, and every
//! way out of the program applies it: to labels, attributes, flags and the messages of tasks.

mod attributes;
mod commands;
mod labels;
mod names;
mod rule;
mod shapes;
mod urls;
mod words;

pub use attributes::{hide_constraints, hide_value, safe_attributes, safe_constraints};
pub use labels::{ReservationLabels, safe_labels};
pub use names::looks_secret;
pub use rule::{safe_label_value, safe_message, without_secrets};
pub use urls::{safe_web_address, without_url_credentials};
