use super::prelude::*;
use crate::constraints::Test;
use crate::order::Ordered;
use foldhash::HashMap;
use std::collections::BTreeMap;

pub const KIND: Kind = Kind {
    name: "odd_attribute",
    tally: "attributes defeat constraints",
    needs: &[Part::Agents, Part::Subscriptions],
    needs_full_view: false,
    onset: Onset::Sudden,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Oddity {
    /// A number or range passes every text test.
    NotText,
    /// Only the first value of a name is read.
    Repeated,
}

/// Agents with the same odd values of one attribute.
type Suspects = BTreeMap<Vec<(Sym, bool)>, (Vec<Value>, Vec<AgentId>)>;

pub(super) fn find(facts: &Facts) -> Vec<Finding> {
    let cluster = facts.cluster;
    let suspects = suspects(cluster);
    let mut readers: BTreeMap<&str, HashMap<&Constraint, Vec<usize>>> = BTreeMap::new();
    for (index, outlook) in facts.outlooks.iter().enumerate() {
        for one in outlook.request.constraints.iter().flatten().flatten().filter(|one| one.predicate.has_operand()) {
            if let Selector::Attribute(name) = &one.selector {
                readers.entry(name).or_default().entry(one).or_default().push(index);
            }
        }
    }
    let mut findings = Vec::new();
    for ((name, constraints), oddity) in readers.iter().cartesian_product([Oddity::NotText, Oddity::Repeated]) {
        let mut finding = Finding::default();
        let mut lines = Vec::new();
        for (constraint, outlooks) in constraints.iter().ordered_by_key(|(constraint, _)| constraint.to_string()) {
            let test = cluster.evaluator().test(constraint);
            let Ok(test) = test.as_ref() else { continue };
            let defeating = suspects
                .get(name)
                .into_iter()
                .flat_map(BTreeMap::values)
                .filter(|(values, _)| defeats(cluster, test, values, oddity));
            let agents = defeating.clone().flat_map(|(_, agents)| agents).copied().collect_vec();
            let Some((values, _)) = defeating.clone().next() else { continue };
            let outlooks = outlooks.iter().map(|&index| &facts.outlooks[index]).collect_vec();
            // It matters most where an agent gets through on the strength of it.
            if oddity == Oddity::NotText
                && outlooks.iter().any(|one| agents.iter().any(|&agent| one.eligible.contains(agent)))
            {
                finding.severity = Severity::Warning;
            }
            let who = outlooks.iter().map(|one| one.reach.framework).dedup().collect_vec();
            lines.push((*constraint, who.clone(), values));
            finding.roles.extend(outlooks.iter().map(|one| one.reach.role));
            finding.frameworks.extend(who);
            finding.agents.extend(agents);
        }
        if !lines.is_empty() {
            finding.evidence = evidence(lines, |(constraint, who, values)| {
                let values = Text::join(values.iter().map(|value| Text::code(&cluster.texts[value.text])), ", then ");
                text![Text::code(constraint), " of ", Text::list(who), " meets ", values, "."]
            });
            findings.push(worded(finding, name, oddity));
        }
    }
    findings
}

fn suspects(cluster: &Cluster) -> HashMap<&str, Suspects> {
    let mut suspects: HashMap<&str, Suspects> = HashMap::default();
    for agent in cluster.agents.indices() {
        let attributes = cluster.attributes_of(agent);
        for (index, first) in attributes.iter().enumerate() {
            let named = |one: &&Attribute| one.name == first.name;
            let is_odd = first.value.form != ValueForm::Text || attributes[index + 1..].iter().any(|one| named(&one));
            if is_odd && !attributes[..index].iter().any(|one| named(&one)) {
                let values = attributes.iter().filter(named).map(|one| one.value).collect_vec();
                let key = values.iter().map(|value| (value.text, value.form == ValueForm::Text)).collect();
                let (_, agents) =
                    suspects.entry(&cluster.texts[first.name]).or_default().entry(key).or_insert((values, Vec::new()));
                agents.push(agent);
            }
        }
    }
    suspects
}

/// The test gives another answer than someone reading the agent's flags would expect.
fn defeats(cluster: &Cluster, test: &Test, values: &[Value], oddity: Oddity) -> bool {
    let Some((&first, later)) = values.split_first() else { return false };
    match oddity {
        Oddity::NotText => first.form != ValueForm::Text && !test.passes_text(&cluster.texts[first.text]),
        Oddity::Repeated => {
            later.iter().any(|value| test.passes_text(&cluster.texts[value.text]) != test.passes(cluster, Some(first)))
        }
    }
}

fn worded(finding: Finding, name: &str, oddity: Oddity) -> Finding {
    let (is, detail, remedy) = match oddity {
        Oddity::NotText => (
            " is a number or range on ",
            "Mesos lets such a value through every text test, so the constraint excludes nothing there.",
            "Start the value with a letter, as in r7 for 7, and restart the agent.",
        ),
        Oddity::Repeated => (
            " is set more than once on ",
            "A constraint reads only the first value, and a later one would give another answer.",
            "Give each value an attribute of its own, and restart the agent.",
        ),
    };
    let whose = Text::list(finding.frameworks.iter().copied().unique());
    let message =
        text!["Attribute ", Text::code(name), is, places(&finding.agents), ", which defeats a constraint of ", whose];
    let key = format!("{name} {}", if oddity == Oddity::Repeated { "repeated" } else { "numeric" });
    Finding { key, message, detail: detail.into(), remedy: remedy.into(), ..finding }
}
