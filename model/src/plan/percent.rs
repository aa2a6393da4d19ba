use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// From none to all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Percent(pub(super) f64);

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("give a share from 0% to 100%, with its sign, as in 25%")]
pub struct BadPercent;

impl Percent {
    pub fn of(self, whole: f64) -> f64 {
        whole * self.0 / 100.0
    }
}

/// A bare number could be a count of instances, or a fraction.
impl FromStr for Percent {
    type Err = BadPercent;

    fn from_str(text: &str) -> Result<Self, BadPercent> {
        let number = text.trim().strip_suffix('%').or((text.trim() == "0").then_some("0")).ok_or(BadPercent)?;
        number.trim().parse().ok().filter(|number| (0.0..=100.0).contains(number)).map(Self).ok_or(BadPercent)
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}%", self.0)
    }
}
