use crate::fault::Fault;
use std::fmt;

#[derive(Debug, thiserror::Error)]
pub struct OpenError {
    pub(super) file: String,
    pub(super) fault: Fault,
    /// It is no reply, so the message says how to save one.
    pub(super) is_unrecognized: bool,
}

impl OpenError {
    pub(super) fn new(file: &str, fault: impl Into<Fault>) -> Self {
        Self { file: file.to_owned(), fault: fault.into(), is_unrecognized: false }
    }

    /// A file that is no JSON of the master at all. Any other fault is worth reporting first.
    pub(super) fn is_stray(&self) -> bool {
        matches!(self.fault, Fault::NotJson | Fault::UnknownReply | Fault::Empty | Fault::FromAgent)
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}", self.file, self.fault)?;
        if self.fault == Fault::Empty {
            out.write_str(", as the reply of a master that is not leading is")?;
        }
        if self.is_unrecognized {
            out.write_str(". Save the leading master's state: curl -L -o state.json http://MASTER:5050/master/state")?;
        }
        Ok(())
    }
}
