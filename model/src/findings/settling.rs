//! Keeps findings from flapping while a cluster is watched, and gives each the time since which it has stood.

use super::carry::Carrier;
use super::finding::{Finding, Kind, Onset};
use super::kinds::KINDS;
use super::rises::Rises;
use crate::cluster::Timestamp;
use crate::flow::{LASTING_MS, LONGEST_GAP_MS};
use crate::gates::Analysis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How long a fleeting kind must be there to appear, and away to clear.
const APPEARS_AFTER_MS: i64 = 10_000;
const CLEARS_AFTER_MS: i64 = 20_000;
/// With reads further apart than this, waiting for another would only hide news.
const RARE_READS_MS: i64 = 120_000;

/// What holds indexes is not stored, so a recorded read lacks the findings that were only waiting to clear.
#[derive(Default, Serialize, Deserialize)]
pub struct Settling {
    last_read: Option<Timestamp>,
    /// The kinds that it showed too little for.
    unjudged: Vec<String>,
    /// Its cluster, in whose indexes the tracks are.
    #[serde(skip)]
    last_cluster: Option<Analysis>,
    tracks: BTreeMap<String, Track>,
    #[serde(default)]
    rises: Rises,
}

#[derive(Serialize, Deserialize)]
struct Track {
    since: Timestamp,
    last_seen: Timestamp,
    /// The first of the reads in a row that have not shown it.
    missed_since: Option<Timestamp>,
    is_shown: bool,
    /// For when the condition has gone and the finding has yet to clear.
    #[serde(skip)]
    finding: Option<Finding>,
}

impl Settling {
    pub(super) fn rises(&mut self, cluster: &Analysis, now: Timestamp) -> Rises {
        if self.last_read.is_some_and(|then| now - then > LONGEST_GAP_MS) {
            self.rises = Rises::default();
        }
        cluster.master.rejections.iter().for_each(|rejections| self.rises.note(rejections, now));
        self.rises
    }

    /// Takes what one read shows, and returns what is to be reported.
    pub(super) fn settle(&mut self, cluster: &Analysis, found: Vec<Finding>, now: Timestamp) -> Vec<Finding> {
        let gap = self.last_read.replace(now).map(|then| now - then).filter(|gap| (0..=LONGEST_GAP_MS).contains(gap));
        let is_prompt = gap.is_some_and(|gap| gap <= RARE_READS_MS);
        let old = self.last_cluster.replace(cluster.clone()).filter(|_| is_prompt);
        let unjudged = KINDS.iter().filter(|kind| !kind.can_be_judged(cluster)).map(|kind| kind.name.to_owned());
        let unjudged = std::mem::replace(&mut self.unjudged, unjudged.collect());
        let mut earlier = std::mem::take(&mut self.tracks);
        earlier.retain(|_, _| gap.is_some());
        // A finding is news only if the last read could have shown it.
        let was_looked_for = |kind: &Kind| is_prompt && !unjudged.iter().any(|name| name == kind.name);

        let mut shown = Vec::new();
        for mut finding in found {
            let Some(kind) = Kind::named(&finding.kind) else { continue };
            let track = earlier.remove(&finding.key);
            let since = track.as_ref().map(|track| track.since).or(finding.since).unwrap_or(now);
            let can_wait = match kind.onset {
                Onset::Fleeting => true,
                Onset::Pressing => gap <= Some(APPEARS_AFTER_MS),
                Onset::Sudden | Onset::Lasting => false,
            };
            let is_shown = !can_wait
                || finding.is_certain
                || !was_looked_for(kind)
                || track.is_some_and(|track| track.is_shown)
                || now - since >= APPEARS_AFTER_MS;
            finding.since = Some(since);
            let kept = (is_shown && kind.onset != Onset::Sudden).then(|| finding.clone());
            self.tracks.insert(
                finding.key.clone(),
                Track { since, last_seen: now, missed_since: None, is_shown, finding: kept },
            );
            shown.extend(is_shown.then_some(finding));
        }

        let Some(old) = &old else { return shown };
        let carrier = Carrier::new(old, cluster);
        for (key, mut track) in earlier {
            let missed_since = *track.missed_since.get_or_insert(now);
            let finding = track.finding.take().filter(|finding| lingers(cluster, finding, now - missed_since));
            if let Some(finding) = finding.and_then(|finding| carrier.carry(finding)) {
                let finding = Finding { last_seen: Some(track.last_seen), ..finding };
                shown.push(finding.clone());
                self.tracks.insert(key, Track { finding: Some(finding), ..track });
            }
        }
        shown
    }
}

fn lingers(cluster: &Analysis, finding: &Finding, away_ms: i64) -> bool {
    Kind::named(&finding.kind).is_some_and(|kind| {
        // A lasting kind stays for longer than it takes to be found again, so one stray offer makes no gap.
        let patience = if kind.onset == Onset::Lasting { LASTING_MS + APPEARS_AFTER_MS } else { CLEARS_AFTER_MS };
        away_ms < patience && kind.can_be_judged(cluster)
    })
}
