use super::prelude::*;
use crate::words::duration;

pub const KIND: Kind = Kind {
    name: "framework_disconnected",
    tally: "frameworks hold resources while disconnected",
    needs: &[Part::Frameworks],
    needs_full_view: false,
    onset: Onset::Fleeting,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let holding = super::framework_not_back::absent(facts, FrameworkState::Disconnected)
        .into_iter()
        .filter(|(_, one)| !one.amounts.is_empty() || !one.remedy.is_empty());
    let findings = holding.map(|(id, finding)| {
        let timeout =
            facts.cluster.frameworks[id].failover_timeout_ms.map(|timeout| format!(" of {}", duration(timeout)));
        let would_leak = !finding.remedy.is_empty();
        let held = if finding.amounts.is_empty() {
            "reservations".to_owned()
        } else {
            facts.cluster.say_all(&finding.amounts)
        };
        Finding {
            message: text![id, " is disconnected and holds ", held],
            remedy: text![
                if would_leak { "Restart its scheduler." } else { "Restart its scheduler, or tear it down." },
                " Mesos tears it down, and kills its tasks, when its failover timeout",
                timeout.unwrap_or_default(),
                " runs out.",
                finding.remedy.clone()
            ],
            ..finding
        }
    });
    findings.collect()
}
