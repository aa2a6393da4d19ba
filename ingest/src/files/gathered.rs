//! From all that the files of a source held, to the replies of one master at one moment.

use super::bundle::{Bundle, Found, folder_of};
use super::convert::from_task_page;
use super::error::OpenError;
use super::marathon::{self, FoundInMarathon};
use crate::body::Body;
use crate::endpoint::Endpoint::{self, *};
use crate::fault::Fault;
use crate::replies::Replies;
use itertools::Itertools;
use model::words::plural;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// What `/tasks` gives unless it is asked for more.
const TASKS_ON_A_PAGE: usize = 100;
const MOST_STRAYS_NAMED: usize = 3;

#[derive(Default)]
pub struct Gathered {
    /// What a manifest said, and the notes so far.
    pub replies: Replies,
    pub found: Vec<Found>,
    pub in_marathon: Vec<FoundInMarathon>,
    pub agent_folders: BTreeSet<String>,
    rejected: Vec<OpenError>,
}

impl Gathered {
    pub fn reject(&mut self, error: OpenError) {
        if error.fault == Fault::FromAgent {
            self.agent_folders.insert(folder_of(&error.file).to_owned());
        }
        self.rejected.push(error);
    }

    pub fn finish(mut self) -> Result<Replies, OpenError> {
        let has_list = |found: &[Found]| {
            let lists = [GetState, GetAgents, GetFrameworks, State, StateSummary, Slaves, Frameworks];
            found.iter().any(|one| lists.contains(&one.endpoint))
        };
        if !has_list(&self.found) {
            // Roles or metrics alone would hide that the state beside them is damaged.
            let has_lesser = !self.in_marathon.is_empty()
                || self.found.iter().any(|one| [Roles, GetRoles, Metrics, Tasks, GetTasks].contains(&one.endpoint));
            let telling = self.rejected.iter().position(|error| !error.is_stray());
            if let Some(index) = telling.or((!has_lesser && !self.rejected.is_empty()).then_some(0)) {
                return Err(self.rejected.swap_remove(index));
            }
        }
        if let Some(bundle) = Bundle::of(&self.found, self.agent_folders) {
            let note;
            (self.found, note) = bundle.choose(self.found);
            self.replies.warnings.push(note);
            self.rejected.retain(|error| {
                bundle.is_leaders(&error.file) && matches!(error.fault, Fault::CutOff { .. } | Fault::Misshapen(_))
            });
        }
        let (strays, faulty): (Vec<_>, Vec<_>) = self.rejected.iter().partition(|error| error.is_stray());
        let named = faulty.into_iter().chain(strays.iter().copied().take(MOST_STRAYS_NAMED));
        self.replies.warnings.extend(named.map(|error| format!("Left out a file: {} {}.", error.file, error.fault)));
        if strays.len() > MOST_STRAYS_NAMED {
            let rest = plural(strays.len() - MOST_STRAYS_NAMED, "more file");
            self.replies.warnings.push(format!("Left out {rest} with no reply of a master."));
        }

        self.replies.marathons = marathon::gather(self.replies.marathons, self.in_marathon)?;
        let mut by_endpoint = one_of_each(self.found)?;
        let has_tasks = [GetState, State, Frameworks, GetTasks].iter().any(|one| by_endpoint.contains_key(one));
        if let Some(page) = by_endpoint.remove(&Tasks).filter(|_| !has_tasks) {
            let (text, tasks) = from_task_page(&page.text).map_err(|fault| OpenError::new(&page.file, fault))?;
            if tasks > 0 && tasks.is_multiple_of(TASKS_ON_A_PAGE) {
                let note = format!(
                    "{} may lack some tasks, since /tasks stops at a limit. Raise that with ?limit=.",
                    page.file
                );
                self.replies.warnings.push(note);
            }
            by_endpoint.insert(GetTasks, Found { text, ..page });
        }
        self.replies.bodies =
            by_endpoint.into_iter().map(|(endpoint, one)| (endpoint, Body::Json(Arc::new(one.text)))).collect();
        Ok(self.replies)
    }
}

fn one_of_each(found: Vec<Found>) -> Result<BTreeMap<Endpoint, Found>, OpenError> {
    let by_endpoint: BTreeMap<_, _> = found.into_iter().into_group_map_by(|one| one.endpoint).into_iter().collect();
    let only = |(endpoint, mut all): (Endpoint, Vec<Found>)| {
        let first = all.swap_remove(0);
        match all.iter().find(|other| other.text != first.text) {
            None => Ok((endpoint, first)),
            Some(other) => Err(OpenError::new(
                &other.file,
                format!(
                    "and {} are different replies to {endpoint}. Open those of one moment and one reader",
                    first.file
                ),
            )),
        }
    };
    by_endpoint.into_iter().map(only).collect()
}
