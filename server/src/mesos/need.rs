use super::error::ReadError;
use super::reading::{Reading, View};
use ingest::Endpoint;
use model::cluster::{Cluster, Part};

/// What a command's answer rests on, and so what it reads of a live master and cannot do without.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Agents, frameworks and tasks, and the number of unreachable agents if it can be had.
    Counts,
    /// Every task, with its statuses.
    Tasks,
    /// Those, and what Marathon says.
    Services,
    Verdicts,
    /// Everything if a Marathon is given, and otherwise verdicts.
    Forecast,
    /// Verdicts, and the counts of offers if they can be had.
    Flow {
        with_tasks: bool,
    },
    Everything,
    /// Everything, in the JSON that a snapshot holds.
    ForSaving,
}

impl Need {
    pub fn given(self, has_marathon: bool) -> Self {
        match self {
            Self::Forecast if has_marathon => Self::Everything,
            Self::Forecast => Self::Verdicts,
            other => other,
        }
    }

    pub fn reads_marathon(self) -> bool {
        matches!(self, Self::Services | Self::Everything | Self::ForSaving)
    }

    /// For a cluster whose Marathons were read live.
    pub fn check_marathon(self, cluster: &Cluster) -> Result<(), ReadError> {
        let why = cluster.coverage.why_missing(Part::Marathon).filter(|_| self.reads_marathon());
        why.map_or(Ok(()), |why| Err(ReadError::Marathon(why.to_owned())))
    }

    /// A failed read is no answer: a default in its place would pass for a fact.
    pub fn check(self, reading: &Reading) -> Result<(), ReadError> {
        let replies = &reading.replies;
        let is_of_tasks =
            |endpoint| matches!(endpoint, Endpoint::GetTasks | Endpoint::GetExecutors | Endpoint::Frameworks);
        let rests_on = |endpoint| match self {
            Self::Counts | Self::Tasks | Self::Services => is_of_tasks(endpoint),
            Self::Verdicts | Self::Forecast | Self::Flow { .. } => {
                is_of_tasks(endpoint) || replies.verdicts_rest_on(endpoint)
            }
            // Findings that need a full view would go unlooked for.
            Self::Everything | Self::ForSaving => reading.is_serious(endpoint) || reading.view == View::AssumedPartial,
        };
        match replies.failures().find(|&(endpoint, _)| rests_on(endpoint)) {
            Some((endpoint, refusal)) => Err(ReadError::Incomplete {
                master: replies.source.clone().unwrap_or_default(),
                endpoint,
                refusal: refusal.clone(),
            }),
            None => Ok(()),
        }
    }
}
