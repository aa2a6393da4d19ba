//! What a plan cannot know.

use crate::cluster::*;
use crate::explain::OWN_RULES;
use crate::gates::Analysis;
use crate::words::{Text, text};

/// A volume is made of reserved disk, so a source without volumes still shows where there can be none.
pub(super) fn may_hide_volumes(analysis: &Analysis, agent: AgentId) -> bool {
    let has_reserved_disk = || analysis.inventory().on(agent).iter().any(|lot| lot.name == DISK && lot.owner.is_some());
    !analysis.knows(Part::Reservations) || (!analysis.knows(Part::ReservationDetail) && has_reserved_disk())
}

/// A sentence, unless every framework that runs tasks is a Marathon that has been read.
pub(super) fn unknown_rules(cluster: &Cluster) -> Option<String> {
    if !cluster.frameworks.iter().any(|one| one.is_read_marathon) {
        let hint = cluster.unread_marathons().next().map_or("", |_| " Marathon's are read with --marathon.");
        return Some(format!("{OWN_RULES}{hint}"));
    }
    let others = cluster.live_frameworks().filter(|(_, one)| !one.is_read_marathon && one.tasks != Some(0));
    let others = Some(Text::list(others.map(|(id, _)| id))).filter(|others| !others.is_empty())?;
    Some(
        text![
            "Marathon's placement rules are applied. Those of ",
            others,
            " are unknown, and may keep a task from the room that Mesos has."
        ]
        .plain(cluster),
    )
}

/// To be said of any plan that moves work.
pub fn limits_of_moving_work(cluster: &Cluster) -> Vec<String> {
    let why =
        [Part::Reservations, Part::ReservationDetail].into_iter().find_map(|part| cluster.coverage.why_missing(part));
    let volumes = why.map(|why| format!("This source cannot show volumes, which tie tasks to their hosts ({why})."));
    unknown_rules(cluster).into_iter().chain(volumes).collect()
}
