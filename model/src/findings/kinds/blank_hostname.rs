use super::prelude::*;

pub const KIND: Kind = Kind {
    name: "blank_hostname",
    tally: "groups of agents have no hostname",
    needs: &[Part::Agents],
    needs_full_view: false,
    onset: Onset::Sudden,
};

pub(super) fn find(&Facts { cluster, .. }: &Facts) -> Vec<Finding> {
    let agents = cluster.agents.indices().filter(|&agent| cluster.agents[agent].lacks_hostname).collect_vec();
    let finding = Finding {
        message: text![places(&agents), agree(agents.len(), " has", " have"), " no hostname"],
        detail:
            "Such an agent is shown by its id. Schedulers that place or address tasks by hostname may go wrong there."
                .into(),
        remedy: text!["Start the agent with ", Text::code("--hostname"), ", or repair the lookup of its name."],
        agents,
        ..Finding::default()
    };
    Vec::from_iter((!finding.agents.is_empty()).then_some(finding))
}
