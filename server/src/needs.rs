//! What of a live master each query rests on.

use crate::mesos::Need;
use queries::check::Check;
use queries::explain::Explain;
use queries::fit::Fit;
use queries::lists::{Agents, Frameworks, Reservations, Roles};
use queries::plan::Plan;
use queries::summary::Summary;
use queries::tasks::Tasks;

pub trait Needs: queries::Query {
    fn need(&self) -> Need;
}

macro_rules! needs {
    ($($query:ty => $need:expr,)*) => {
        $(impl Needs for $query {
            fn need(&self) -> Need {
                $need
            }
        })*
    };
}

needs! {
    Summary => Need::Counts,
    Agents => Need::Counts,
    Frameworks => Need::Counts,
    Reservations => Need::Counts,
    Roles => Need::Verdicts,
    Fit => Need::Verdicts,
    Tasks => Need::Tasks,
    Check => Need::Everything,
}

impl Needs for Explain {
    /// What one framework can use, and what would help it, go by the size of its tasks.
    fn need(&self) -> Need {
        Need::Flow { with_tasks: self.framework.is_some() && self.agent.is_none() }
    }
}

impl Needs for Plan {
    fn need(&self) -> Need {
        if self.moves_work() { Need::Everything } else { Need::Verdicts }
    }
}
