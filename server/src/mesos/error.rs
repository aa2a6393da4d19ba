use model::decode::DecodeError;
use std::fmt;

/// Why a master could not be read, in words that are safe to show and say what to do.
#[derive(Clone, Debug)]
pub struct ReadError {
    pub message: String,
    /// The master wants a login, or refuses the one it got.
    pub unauthorized: bool,
}

impl ReadError {
    pub fn new(message: String) -> Self {
        Self { message, unauthorized: false }
    }

    pub(super) fn unauthorized(master: &impl fmt::Display, principal: Option<&str>) -> Self {
        let message = match principal {
            Some(principal) => format!(
                "{master} refuses the credentials of {principal} (401 Unauthorized). Check the principal and its secret"
            ),
            None => format!(
                "{master} wants a login (401 Unauthorized). Give a principal and secret with --credentials FILE"
            ),
        };
        Self { message, unauthorized: true }
    }

    pub(super) fn undecodable(master: &impl fmt::Display, error: &DecodeError) -> Self {
        let advice = if error.is_too_large() {
            "Raise it with --max-reply"
        } else {
            "Check that this is a Mesos master's own address, with no proxy or login page in front"
        };
        Self::new(format!("{master}: {error}. {advice}"))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}
