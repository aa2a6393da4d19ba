//! Each rule must be the only reason for some verdict that real offers bear out. Breaking it then fails a test.

use crate::recordings::{folder, load, names};
use offerscope_model::gates::{Explanation, Request, Verdict};
use serde_json::Value;
use std::collections::BTreeSet;

#[test]
fn real_offers_decide_each_gate_by_itself() {
    let mut decisive = BTreeSet::new();
    for name in names() {
        let Ok(offered) = std::fs::read(folder(&name).join("offered.json")) else { continue };
        let (offered, (snapshot, _)): (Value, _) = (serde_json::from_slice(&offered).unwrap(), load(&name));
        for reach in &snapshot.report.reach {
            let explanation = Explanation::new(&snapshot, Request::of(&snapshot, reach.framework, reach.role));
            let offers = &offered[&snapshot.frameworks[reach.framework].id][&snapshot.roles[reach.role].name];
            for agent in explanation.with_verdict(Verdict::Withheld).iter() {
                assert!(!offers.to_string().contains(&format!("\"{}\"", snapshot.mesos_id(agent))), "{name}");
                if let [only] = &explanation.reasons(&[agent])[..] {
                    decisive.insert(only.gate.name);
                }
            }
        }
    }
    let expected = [
        "agent_active",
        "agent_capabilities",
        "attribute_constraints",
        "framework_active",
        "gpu_agent",
        "minimum",
        "nothing_for_role",
        "quota_headroom",
        "quota_limit",
        "remote_region",
        "resource_capabilities",
        "role_awake",
    ];
    assert_eq!(Vec::from_iter(decisive), expected);
}

#[test]
fn one_agent_alone_gets_the_verdict_that_it_gets_among_all() {
    for name in names() {
        let (snapshot, _) = load(&name);
        for reach in &snapshot.report.reach {
            let request = Request::of(&snapshot, reach.framework, reach.role);
            let all = Explanation::new(&snapshot, request.clone());
            for agent in snapshot.agents.indices() {
                let alone = Explanation::for_agent(&snapshot, request.clone(), agent);
                assert_eq!(
                    (alone.verdict(agent), alone.why(&[agent])),
                    (all.verdict(agent), all.why(&[agent])),
                    "{name}"
                );
            }
        }
    }
}
