//! Findings that have come or gone.

use super::change::{ChangeKind, Topic};
use super::differ::Differ;
use crate::cluster::FrameworkState;
use crate::findings::{Finding, Kind, STUCK_TASK};
use crate::snapshot::Snapshot;
use crate::words::text;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;

impl<'a> Differ<'a> {
    pub(super) fn compare_findings(&mut self, compares_verdicts: bool) {
        let (old, new) = (self.old, self.new);
        let later_ids = self.later_ids();
        let later_key =
            |one: &Finding| one.key.split(' ').map(|word| later_ids.get(word).unwrap_or(&word).to_owned()).join(" ");
        let old_keys: HashSet<String> = old.report.findings.iter().map(later_key).collect();
        let new_keys: HashSet<&str> = new.report.findings.iter().map(|one| &*one.key).collect();
        let (would_have_shown, would_show) = (shows(old, new, compares_verdicts), shows(new, old, compares_verdicts));
        for finding in new.report.findings.iter().filter(|one| !old_keys.contains(&one.key) && would_have_shown(one)) {
            let (things, message) = (finding.things(&new.cluster).collect(), text!["New: ", finding.message.clone()]);
            self.note((Topic::Findings, ChangeKind::Added), "findings are new", things, message);
        }
        for finding in old.report.findings.iter().filter(|one| !new_keys.contains(&*later_key(one)) && would_show(one))
        {
            let message = text!["Gone: ", self.carried(finding.message.clone())];
            self.note(
                (Topic::Findings, ChangeKind::Removed),
                "findings have gone",
                finding.things(&old.cluster).collect(),
                message,
            );
        }
    }

    /// A finding's key holds ids, and a thing that is paired by name has another id on each side.
    fn later_ids(&self) -> HashMap<&'a str, &'a str> {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        let agents = self.agents.pairs.iter().map(|&(before, after)| (old.mesos_id(before), new.mesos_id(after)));
        // A leak is keyed by its maker, which has been removed on both sides.
        let removed_names: HashMap<&str, &str> =
            self.torn_down.iter().map(|(&id, &index)| (&*new.frameworks[index].name, id)).collect();
        let removed = old.frameworks.iter().filter(|was| self.are_unrelated && was.state == FrameworkState::Completed);
        let removed = removed.filter_map(|was| Some((&*was.id, *removed_names.get(&*was.name)?)));
        let live = self.frameworks.pairs.iter().map(|&(was, is)| (&*old.frameworks[was].id, &*new.frameworks[is].id));
        agents.chain(removed).chain(live).filter(|(before, after)| before != after).collect()
    }
}

/// Whether `snapshot` would show a finding that `other` has, if its condition held there too.
fn shows(snapshot: &Snapshot, other: &Snapshot, compares_verdicts: bool) -> impl Fn(&Finding) -> bool + use<> {
    let (unjudged, flow) = (snapshot.unjudged(), &snapshot.report.flow);
    let is_watched_as_well = flow.watched_since.is_some() || other.report.flow.watched_since.is_none();
    let has_lasted_as_well = flow.has_lasted || !other.report.flow.has_lasted;
    let has_offers = snapshot.cluster.frameworks.iter().any(|framework| !framework.offered.is_empty());
    move |finding| {
        Kind::named(&finding.kind).is_some_and(|kind| {
            !unjudged.contains(&kind.name)
                && (compares_verdicts || !kind.rests_on_verdicts())
                && (kind.name != STUCK_TASK.name || is_watched_as_well)
                && (!kind.takes_time() || (is_watched_as_well && has_lasted_as_well) || !has_offers)
        })
    }
}
