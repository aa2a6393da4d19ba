use super::prelude::*;

pub const KIND: Kind = Kind {
    name: "orphan_operation",
    tally: "operations belong to frameworks that the master does not know",
    needs: &[Part::Frameworks, Part::Operations],
    needs_full_view: true,
    onset: Onset::Sudden,
};

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let orphans = cluster.operations.iter().filter_map(|operation| {
        let Author::Unlisted(id) = &operation.author else { return None };
        let place = operation.agent.map(|agent| text![" on ", agent]).unwrap_or_default();
        let name = operation.id.as_ref().map(|name| text![" ", Text::code(name)]).unwrap_or_default();
        let remedy = if operation.is_terminal() {
            "It goes when its framework subscribes again and acknowledges it, or when the master adopts it."
        } else {
            "Bring its framework back, or wait for the agent to finish it. Until then its resources are out of use."
        };
        let agent = operation.agent.map(|agent| cluster.mesos_id(agent));
        Some(Finding {
            key: [Some(&**id), agent, Some(&operation.action), operation.id.as_deref()].into_iter().flatten().join(" "),
            severity: if operation.is_terminal() { Severity::Info } else { Severity::Warning },
            message: text![
                "The ",
                &*operation.action,
                " operation",
                name,
                place,
                " belongs to a framework that the master does not know"
            ],
            detail: text![
                "It is ",
                &*operation.state,
                ", for ",
                cluster.say_all(&operation.amounts),
                ". Of its framework only the id is known: ",
                Text::code(id),
                "."
            ],
            evidence: vec![
                "The master lists the operation, and neither a live nor a removed framework with that id.".into(),
            ],
            remedy: remedy.into(),
            amounts: operation.amounts.clone(),
            unlisted_frameworks: vec![id.clone()],
            agents: operation.agent.into_iter().collect(),
            ..Finding::default()
        })
    });
    orphans.collect()
}
