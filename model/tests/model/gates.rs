//! Each rule must be the only reason for some verdict that real offers bear out. Breaking it then fails a test.

use crate::recordings::{folder, load, names};
use offerscope_model::gates::{Explanation, GATES, Request, Verdict};
use serde_json::Value;
use std::collections::BTreeSet;

/// The gates for which no recording of real offers can do that, each with why.
const EXEMPT: [(&str, &str); 10] = [
    ("agent_registered", "No recording of offers has an agent that is not back after a failover."),
    ("allocator_list", "No released Mesos has an exclusion list other than that of attribute constraints."),
    ("executor_limit", "The flag exists only in builds with the port-mapping isolator, which the lab's lack."),
    ("on_offer", "It only doubts. Offers are collected with none outstanding."),
    ("allocator_paused", "A paused allocator makes no offers to record. A system test pauses a real one."),
    ("whitelist", "It only doubts."),
    ("custom_allocator", "It only doubts."),
    ("disk_order", "It only doubts."),
    ("hidden_by_acls", "It only doubts."),
    ("unknown_constraints", "It only doubts."),
];

#[test]
fn real_offers_decide_each_gate_by_itself() {
    let mut decisive = BTreeSet::new();
    for name in names() {
        let Ok(offered) = std::fs::read(folder(&name).join("offered.json")) else { continue };
        let (offered, (snapshot, _)): (Value, _) = (serde_json::from_slice(&offered).unwrap(), load(&name));
        for reach in &snapshot.report.reach {
            let explanation =
                Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, reach.framework, reach.role));
            let offers =
                &offered[&snapshot.cluster.frameworks[reach.framework].id][&snapshot.cluster.roles[reach.role].name];
            for agent in explanation.with_verdict(Verdict::Withheld).iter() {
                assert!(!offers.to_string().contains(&format!("\"{}\"", snapshot.cluster.mesos_id(agent))), "{name}");
                if let [only] = &explanation.reasons(&[agent])[..] {
                    decisive.insert(only.gate.name);
                }
            }
        }
    }
    let exempt = BTreeSet::from(EXEMPT.map(|(name, _why)| name));
    let all: BTreeSet<_> = GATES.iter().map(|gate| gate.name).collect();
    assert_eq!(&all - &decisive, exempt, "Record a scenario in which a new gate alone withholds an agent");
}

#[test]
fn one_agent_alone_gets_the_verdict_that_it_gets_among_all() {
    for name in names() {
        let (snapshot, _) = load(&name);
        for reach in &snapshot.report.reach {
            let request = Request::of(&snapshot.cluster, reach.framework, reach.role);
            let all = Explanation::new(&snapshot.cluster, request.clone());
            for agent in snapshot.cluster.agents.indices() {
                let alone = Explanation::for_agent(&snapshot.cluster, request.clone(), agent);
                assert_eq!(
                    (alone.verdict(agent), alone.why(&[agent])),
                    (all.verdict(agent), all.why(&[agent])),
                    "{name}"
                );
            }
        }
    }
}
