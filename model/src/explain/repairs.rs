//! Guesses at what a constraint was meant to say. Only one that no agent answers to is suspected.

use crate::cluster::{Constraint, Predicate, Selector};
use crate::constraints::{Slack, Test};
use crate::gates::Analysis;
use crate::words::{Text, near_misses, text};
use itertools::Itertools;

pub struct Repair {
    pub constraint: Constraint,
    pub hint: Text,
}

/// Whether a repair is worth looking for, which means comparing it with every value.
pub fn is_met_by_none(analysis: &Analysis, constraint: &Constraint) -> bool {
    let evaluator = analysis.evaluator();
    let passing = evaluator.passing(analysis, constraint, analysis.everyone());
    !constraint.predicate.is_negated()
        && passing.count() <= evaluator.column(analysis, &constraint.selector).not_text.count()
}

pub fn repairs(analysis: &Analysis, old: &Constraint) -> Vec<Repair> {
    let column = analysis.evaluator().column(analysis, &old.selector);
    let hits = |constraint: &Constraint| {
        let test = analysis.evaluator().test(constraint);
        test.as_ref().as_ref().is_ok_and(|test: &Test| column.texts(analysis).any(|text| test.is_hit(text)))
    };
    let with_operand = |operand: &str| Constraint { operand: operand.to_owned(), ..old.clone() };
    match (old.predicate, &old.selector) {
        (predicate, _) if predicate.is_negated() => Vec::new(),
        (_, Selector::Attribute(name)) if column.values.iter().all(Option::is_none) => renamed(analysis, old, name),
        (Predicate::Equals, _) if !hits(old) => {
            let near = near_misses(&old.operand, column.texts(analysis)).into_iter().take(2);
            let near = near.min_set_by_key(|value| strsim::osa_distance(&old.operand, value)).into_iter();
            let repair =
                |value| Repair { constraint: with_operand(value), hint: text!["Nearest value: ", Text::code(value)] };
            near.map(repair).collect()
        }
        (Predicate::Matches, _) if !old.operand.is_empty() && !hits(old) => {
            let whole = [Slack::After, Slack::Before, Slack::Both]
                .map(|slack| (slack.around(&old.operand), "A regex must match the whole value"));
            let tries = whole.into_iter().chain([(format!("(?i){}", old.operand), "A regex is case-sensitive")]);
            let repairs = tries.map(|(pattern, hint)| Repair { constraint: with_operand(&pattern), hint: hint.into() });
            let misspelt = near_misses(&old.operand, column.texts(analysis)).into_iter().map(|value| Repair {
                constraint: with_operand(&crate::constraints::quote(value)),
                hint: text!["Nearest value: ", Text::code(value)],
            });
            repairs.chain(misspelt).filter(|repair| hits(&repair.constraint)).take(1).collect()
        }
        _ => Vec::new(),
    }
}

fn renamed(analysis: &Analysis, old: &Constraint, name: &str) -> Vec<Repair> {
    let names = analysis.attribute_names();
    let pseudo = [Selector::Hostname, Selector::Region, Selector::Zone]
        .into_iter()
        .filter(|one| one.noun().eq_ignore_ascii_case(name));
    let near = near_misses(name, names.into_iter()).into_iter().map(|name| Selector::Attribute(name.to_owned()));
    let repairs = pseudo.chain(near).take(2).map(|selector| {
        let hint = text!["No agent has this attribute. Nearest: ", Text::code(&selector)];
        let constraint = Constraint { selector, ..old.clone() };
        // The value may be wrong as well.
        let has_selector =
            analysis.evaluator().column(analysis, &constraint.selector).values.iter().any(Option::is_some);
        let further = if has_selector { repairs(analysis, &constraint).into_iter().next() } else { None };
        Repair { constraint: further.map_or(constraint, |repair| repair.constraint), hint }
    });
    repairs.collect_vec()
}
