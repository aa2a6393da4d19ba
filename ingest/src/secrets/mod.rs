//! What counts as a secret, and what is shown in its place.

mod labels;
mod names;
mod text;
mod urls;

pub use labels::{ReservationLabels, safe_label_value, safe_labels};
pub use names::looks_secret;
pub use text::{safe_message, without_secrets};
pub use urls::{safe_web_address, without_url_credentials};
