//! Replaces every name and drops every field that the schema does not declare. Amounts, the role tree and verdicts stay.

use super::aliases::Aliases;
use super::numbers::regex_of;
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::metric_keys::{HIDDEN_GUARANTEES, HIDDEN_NAMES, Subject, is_counter, is_used, suppressed_role};
use crate::schema::Record;
use crate::schema::agent::DomainInfo;
use crate::schema::constraint::ConstraintRecord;
use crate::schema::reply::shape_of;
use crate::schema::resource::Label;
use crate::shape::{Class, Compound, Family, Shape};
use crate::walk::{Policy, rewrite};
use crate::wire::Deferred;
use crate::wire::json::{Pairs, Raw, Str, parse};
use itertools::Itertools;
use model::cluster::{AppConstraint, Operator, ValueForm};
use model::cluster::{Cluster, Constraint, Predicate, Selector, Workload};
use model::constraints::java_pattern;
use model::constraints::{Evaluator, Test};
use model::order::Ordered;
use model::words::REDACTED;
use serde_json::{Value, json};
use std::borrow::Cow;

/// Any other value of a [`Class::Setting`] is a path or the name of a module.
const OWN_SETTINGS: [&str; 4] = ["*", "hierarchical", "HierarchicalDRF", "local"];

pub struct Anonymizer<'a> {
    cluster: &'a Cluster,
    evaluator: Evaluator,
    aliases: Aliases,
}

impl<'a> Anonymizer<'a> {
    pub fn new(cluster: &'a Cluster, workload: &Workload) -> Result<Self, String> {
        if let Some((id, _)) = cluster.subscriptions().find(|(_, one)| one.constraints.is_none()) {
            let name = &cluster.frameworks[id].label;
            return Err(format!("the constraints of {name} cannot be evaluated, so they cannot be anonymized"));
        }
        let mut aliases = Aliases::keeping_services(cluster, workload);
        // Numbered in the dashboard's order, so that lists keep theirs.
        cluster.agents.indices().for_each(|agent| drop(aliases.of(Family::Host, cluster.hostname(agent))));
        cluster.frameworks.iter().for_each(|framework| drop(aliases.of(Family::Framework, &framework.name)));
        cluster.roles.iter().map(|role| &role.name).ordered().for_each(|name| drop(aliases.of(Family::Role, name)));
        Ok(Self { cluster, evaluator: Evaluator::default(), aliases })
    }

    pub fn rewrite(&mut self, endpoint: Endpoint, text: &str) -> Result<String, Fault> {
        rewrite(self, shape_of(endpoint), text)
    }

    /// The items of a set are names. Numbers and ranges are not.
    fn amount(&mut self, text: &str) -> String {
        if let Some(items) = model::cluster::parse_set(text) {
            return format!("{{{}}}", items.map(|item| self.aliases.of(Family::Value, item)).join(", "));
        }
        let is_figures = text.parse::<f64>().is_ok() || model::cluster::parse_ranges(text).is_some();
        if is_figures { text.to_owned() } else { self.aliases.of(Family::Value, text) }
    }

    /// A number or range becomes another of its type, which is all that a constraint can tell of it.
    fn attributes(&mut self, json: &str) -> Result<String, Fault> {
        if json.starts_with('[') {
            let typed = parse::<Vec<Value>>(json)?.into_iter().map(|one| {
                let name = self.aliases.of(Family::Attribute, one["name"].as_str().unwrap_or_default());
                let mut number = |value: &Value| self.aliases.number(Family::Value, &value.to_string());
                match (one.get("scalar"), one.get("ranges").or(one.get("set"))) {
                    (Some(scalar), _) => json!({"name": name, "type": "SCALAR", "scalar": {"value": number(&scalar["value"])}}),
                    (_, Some(ranges)) => {
                        json!({"name": name, "type": "RANGES", "ranges": {"range": [{"begin": 0, "end": number(ranges)}]}})
                    }
                    _ => {
                        let value = self.aliases.of(Family::Value, one["text"]["value"].as_str().unwrap_or_default());
                        json!({"name": name, "type": "TEXT", "text": {"value": value}})
                    }
                }
            });
            return Ok(Value::from_iter(typed).to_string());
        }
        let members = parse::<Pairs<Raw>>(json)?.0.into_iter().map(|(name, raw)| {
            let value = match parse::<Str>(raw.get()) {
                Ok(text) if text.starts_with('[') && !text.starts_with(REDACTED) => {
                    json!(format!("[0-{}]", self.aliases.number(Family::Value, &text)))
                }
                Ok(text) => json!(self.aliases.of(Family::Value, &text)),
                Err(_) => json!(self.aliases.number(Family::Value, raw.get())),
            };
            format!("{}:{value}", json!(self.aliases.of(Family::Attribute, &name)))
        });
        Ok(format!("{{{}}}", members.collect_vec().join(",")))
    }

    fn constraints(&mut self, json: &str) -> Result<String, Fault> {
        let renamed = parse::<Vec<ConstraintRecord>>(json)?.into_iter().map(|record| {
            let old = record.to_constraint()?;
            let (selector, family) = self.selector(&old.selector);
            let operand = match old.predicate {
                Predicate::Matches | Predicate::NotMatches => {
                    let test = Test::new(&old)?;
                    self.alternation(&old.selector, family, |text| test.is_hit(text))
                }
                _ => self.aliases.of(family, &old.operand),
            };
            Ok(Constraint { selector, predicate: old.predicate, operand }.to_json())
        });
        Ok(renamed.collect::<Result<Value, Fault>>()?.to_string())
    }

    /// With the family of its values.
    fn selector(&mut self, old: &Selector) -> (Selector, Family) {
        match old {
            Selector::Attribute(name) => (Selector::Attribute(self.aliases.of(Family::Attribute, name)), Family::Value),
            Selector::Hostname => (Selector::Hostname, Family::Host),
            Selector::Region => (Selector::Region, Family::Region),
            Selector::Zone => (Selector::Zone, Family::Zone),
        }
    }

    /// Marathon also compares numbers and ranges as text. Their new values cannot keep that, so the verdict becomes uncertain.
    pub(super) fn app_constraint(&mut self, old: AppConstraint) -> AppConstraint {
        let (cluster, (selector, family)) = (self.cluster, self.selector(&old.selector()));
        let mut attributes = cluster
            .agents
            .iter()
            .map(|agent| agent.attributes)
            .unique()
            .flat_map(|list| &cluster.attributes[list])
            .filter(|one| cluster.texts[one.name] == *old.field);
        let is_text = attributes.all(|one| one.value.form == ValueForm::Text) && !old.is_redacted();
        let value = match (&old.operator, java_pattern(&old.value)) {
            _ if old.value.is_empty() => String::new(),
            (Operator::MaxPer | Operator::GroupBy, _) if old.value == "inf" || old.value.parse::<u32>().is_ok() => {
                old.value.clone()
            }
            (Operator::Cluster | Operator::Is, _) if is_text => self.aliases.of(family, &old.value),
            (Operator::Like | Operator::Unlike, Some(pattern)) if is_text => {
                self.alternation(&old.selector(), family, |text| pattern.matches(text))
            }
            _ => REDACTED.to_owned(),
        };
        let operator = if let Operator::Unknown(_) = old.operator {
            Operator::Unknown("UNKNOWN".to_owned())
        } else {
            old.operator
        };
        AppConstraint {
            field: if let Selector::Attribute(name) = selector { name } else { old.field },
            operator,
            value,
        }
    }

    /// A regex becomes one that matches the new names of the values that it matched.
    fn alternation(&mut self, selector: &Selector, family: Family, is_hit: impl Fn(&str) -> bool) -> String {
        let column = self.evaluator.column(self.cluster, selector);
        let matched = column.texts(self.cluster).filter(|text| is_hit(text));
        let (empty, named): (Vec<_>, Vec<_>) = matched.partition(|text| text.is_empty());
        let numbered = named.first().map(|first| {
            let stem = self.aliases.of(family, first).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            stem + &regex_of(named.iter().map(|text| self.aliases.number(family, text)))
        });
        numbered.unwrap_or_else(|| "no-value".to_owned()) + if empty.is_empty() { "" } else { "|" }
    }

    fn metric(&mut self, key: &str) -> Option<String> {
        match Subject::of(key) {
            Subject::Role { prefix, role, suffix: "/active" } => {
                Some(format!("{prefix}{}/active", self.aliases.of(Family::Role, role)))
            }
            Subject::Framework { id, rest } => {
                let rest = match is_counter(rest) {
                    true => rest.to_owned(),
                    false => format!("roles/{}/suppressed", self.aliases.of(Family::Role, suppressed_role(rest)?)),
                };
                Some(format!("master/frameworks/framework/{}/{rest}", self.aliases.of(Family::Id, id)))
            }
            Subject::Nobody if is_used(key) || [HIDDEN_NAMES, HIDDEN_GUARANTEES].contains(&key) => Some(key.to_owned()),
            _ => None,
        }
    }
}

impl Policy for Anonymizer<'_> {
    fn keeps(&self, class: Class) -> bool {
        !matches!(class, Class::FreeText | Class::Message | Class::WebAddress | Class::Dropped)
    }

    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str> {
        Cow::Owned(match shape {
            Shape::Text(Class::Kept) | Shape::Enum(_) => return text.into(),
            Shape::Text(Class::Setting) => return if OWN_SETTINGS.contains(&text) { text } else { "custom" }.into(),
            Shape::Text(Class::Secret) => return REDACTED.into(),
            Shape::Text(Class::Name(family)) => self.aliases.of(family, text),
            Shape::Text(Class::Names(family)) => text.split(',').map(|name| self.aliases.of(family, name)).join(","),
            Shape::Text(Class::Domain) => rewrite(self, DomainInfo::SHAPE, text).unwrap_or_default(),
            Shape::Amount | Shape::Integer | Shape::Double | Shape::Timeout => self.amount(text),
            _ => self.aliases.of(Family::Value, text),
        })
    }

    fn key<'s>(&mut self, class: Class, key: &'s str) -> Option<Cow<'s, str>> {
        if class == Class::Metric { self.metric(key).map(Cow::Owned) } else { Some(self.text(Shape::Text(class), key)) }
    }

    fn replaces(&self, shape: Shape) -> bool {
        matches!(shape, Shape::Whole(Compound::Attributes | Compound::Constraints | Compound::TaskLabels, _))
    }

    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault> {
        match (shape, value.json()?) {
            (Shape::Whole(Compound::Attributes, _), json) => self.attributes(json),
            (Shape::Whole(Compound::Constraints, _), json) => self.constraints(json),
            // v0 has a list of labels where v1 has an object that holds one.
            (_, json) => rewrite(self, if json.starts_with('[') { Label::SHAPE } else { shape }, json),
        }
    }
}
