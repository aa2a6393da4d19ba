//! Secrets in agents' attributes. Constraints read those, so both get stand-ins under which every verdict holds.

use super::names::looks_secret;
use super::rule::safe_label_value;
use crate::fault::Fault;
use crate::schema::agent::AttributeRecord;
use crate::schema::constraint::ConstraintRecord;
use crate::wire::Deferred;
use crate::wire::json::{Number, Pairs, Raw, Str, parse};
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::REDACTED_STEM;
use model::cluster::{Cluster, Constraint, Predicate, Selector, StandIns, numbered_stand_in, parse_ranges, unnumbered};
use model::constraints::{Evaluator, Test, quote};
use model::words::REDACTED;
use serde_json::{Value, json};
use std::borrow::Cow;

fn is_secret(name: &str, value: &str) -> bool {
    safe_label_value(name, value) != value && unnumbered(value) != REDACTED
}

/// The value as it may be shown. Secrets that differ get stand-ins that differ.
pub fn hide_value<'a>(stand_ins: &mut StandIns, name: &str, value: &'a str) -> Cow<'a, str> {
    if !is_secret(name, value) {
        return Cow::Borrowed(value);
    }
    let known = stand_ins.attributes.entry(name.to_owned()).or_default();
    let next = numbered_stand_in(REDACTED, known.len() + 1);
    Cow::Owned(known.entry(value.to_owned()).or_insert(next).clone())
}

/// Whether a constraint that has not been rewritten would give a secret away by itself.
fn quotes_secret(name: &str, constraint: &Constraint) -> bool {
    let operand = &constraint.operand;
    constraint.predicate.has_operand() && !operand.contains(REDACTED_STEM) && is_secret(name, operand)
}

/// Rewrites the constraints that read hidden values, once the agents have been decoded.
pub fn hide_constraints(cluster: &mut Cluster, stand_ins: &mut StandIns) {
    let (evaluator, mut rewritten) = (Evaluator::default(), HashMap::default());
    let subscriptions = cluster.frameworks.iter().flat_map(|framework| &framework.subscriptions);
    for old in subscriptions.flat_map(|one| one.constraints.iter().flatten().flatten()).unique() {
        let Selector::Attribute(name) = &old.selector else { continue };
        let operand = match old.predicate {
            Predicate::Equals | Predicate::NotEquals => hide_value(stand_ins, name, &old.operand).into_owned(),
            Predicate::Matches | Predicate::NotMatches
                if stand_ins.attributes.contains_key(name) || quotes_secret(name, old) =>
            {
                let Ok(test) = Test::new(old) else { continue };
                let real: HashMap<&str, &str> = stand_ins
                    .attributes
                    .get(name)
                    .into_iter()
                    .flatten()
                    .map(|(real, shown)| (&**shown, &**real))
                    .collect();
                let column = evaluator.column(cluster, &old.selector);
                let matched = column.texts(cluster).filter(|shown| test.is_hit(real.get(shown).unwrap_or(shown)));
                // No value has the number 0, which keeps the regex from being empty.
                let none = numbered_stand_in(REDACTED, 0);
                matched.chain([&*none]).map(quote).join("|")
            }
            _ => continue,
        };
        if operand != old.operand {
            rewritten.insert(old.clone(), Constraint { operand, ..old.clone() });
        }
    }
    let subscriptions = cluster.frameworks.iter_mut().flat_map(|framework| &mut framework.subscriptions);
    for constraint in subscriptions.flat_map(|one| one.constraints.iter_mut().flatten().flatten()) {
        if let Some(new) = rewritten.get(constraint) {
            constraint.clone_from(new);
        }
    }
    stand_ins.constraints = rewritten;
}

/// A reply may be newer than the cluster, and have a secret that has no stand-in yet.
fn shown<'a>(stand_ins: &'a StandIns, name: &str, value: &'a str) -> &'a str {
    let known = stand_ins.attributes.get(name).and_then(|known| known.get(value));
    known.map_or_else(|| if is_secret(name, value) { REDACTED } else { value }, String::as_str)
}

/// An agent's attributes in JSON, as a list or as v0's object. A secret number becomes 0, so that it stays a number.
pub fn safe_attributes(stand_ins: &StandIns, attributes: Deferred) -> Result<String, Fault> {
    if let Some(object) = attributes.json_object() {
        let member = |(name, raw): &(Str, Raw)| {
            let value = match parse::<Str>(raw.get()) {
                Ok(text) if text.starts_with('[') && parse_ranges(&text).is_some() => raw.get().to_owned(),
                Ok(text) => json!(shown(stand_ins, name, &text)).to_string(),
                Err(_) if looks_secret(name) => "0".to_owned(),
                Err(_) => raw.get().to_owned(),
            };
            format!("{}:{value}", json!(**name))
        };
        return Ok(format!("{{{}}}", parse::<Pairs<Raw>>(object)?.0.iter().map(member).join(",")));
    }
    let typed = |AttributeRecord { name, text, scalar, ranges, set }| {
        let (form, value) = match (scalar, ranges, set) {
            (Some(Number(number)), ..) => ("scalar", json!({"value": if looks_secret(&name) { 0.0 } else { number }})),
            (_, Some(ranges), _) => {
                let ranges = ranges.intervals().into_iter().map(|(begin, end)| json!({"begin": begin, "end": end}));
                ("ranges", json!({"range": ranges.collect::<Value>()}))
            }
            (.., Some(set)) => {
                ("set", json!({"item": set.item.iter().map(|item| shown(stand_ins, &name, item)).collect::<Value>()}))
            }
            _ => ("text", json!({"value": shown(stand_ins, &name, &text.unwrap_or_default())})),
        };
        format!(r#"{{"name":{},"type":"{}","{form}":{value}}}"#, json!(*name), form.to_uppercase())
    };
    Ok(format!("[{}]", attributes.list()?.into_iter().map(typed).join(",")))
}

/// A group's constraints in JSON. `None` if none of them reads a secret.
pub fn safe_constraints(stand_ins: &StandIns, constraints: Deferred) -> Option<String> {
    let hidden = |old: &Constraint| match (&old.selector, stand_ins.constraints.get(old)) {
        (_, Some(new)) => Some(new.clone()),
        (Selector::Attribute(name), _) if quotes_secret(name, old) => {
            Some(Constraint { operand: REDACTED.to_owned(), ..old.clone() })
        }
        _ => None,
    };
    let all = constraints
        .list::<ConstraintRecord>()
        .ok()?
        .iter()
        .map(|record| record.as_written().ok())
        .collect::<Option<Vec<_>>>()?;
    let safe = || all.iter().map(|old| hidden(old).as_ref().unwrap_or(old).to_json()).collect::<Value>().to_string();
    all.iter().any(|old| hidden(old).is_some()).then(safe)
}
