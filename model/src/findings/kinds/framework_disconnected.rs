use super::prelude::*;
use crate::words::duration;

pub const KIND: Kind = Kind {
    name: "framework_disconnected",
    tally: "frameworks hold resources while disconnected",
    needs: &[Part::Frameworks],
    needs_full_view: false,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let holding = super::framework_not_back::absent(facts, FrameworkState::Disconnected)
        .into_iter()
        .filter(|(_, one)| !one.amounts.is_empty());
    let findings = holding.map(|(id, finding)| {
        let timeout =
            facts.cluster.frameworks[id].failover_timeout_ms.map(|timeout| format!(" of {}", duration(timeout)));
        Finding {
            message: text![id, " is disconnected and holds ", facts.cluster.say_all(&finding.amounts)],
            remedy: text![
                "Restart its scheduler, or tear it down. Mesos kills its tasks when its failover timeout",
                timeout.unwrap_or_default(),
                " runs out."
            ],
            ..finding
        }
    });
    findings.collect()
}
