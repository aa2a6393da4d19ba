//! What of a live master each query rests on.

use crate::mesos::Need;
use queries::commands::check::Check;
use queries::commands::explain::Explain;
use queries::commands::fit::Fit;
use queries::commands::lists::{Agents, Frameworks, Reservations, Roles};
use queries::commands::plan::Plan;
use queries::commands::services::Services;
use queries::commands::summary::Summary;
use queries::commands::tasks::Tasks;

pub trait Needs: queries::commands::Command {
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
    Services => Need::Services,
    Tasks => Need::Tasks,
    Check => Need::Everything,
}

impl Needs for Explain {
    /// What one framework can use, and what would help it, go by the size of its tasks.
    fn need(&self) -> Need {
        match self.service {
            Some(_) => Need::Everything,
            None => Need::Flow { with_tasks: self.framework.is_some() && self.agent.is_none() },
        }
    }
}

impl Needs for Plan {
    fn need(&self) -> Need {
        if self.moves_work() { Need::Everything } else { Need::Forecast }
    }
}
