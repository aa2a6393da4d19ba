//! Evaluates Marathon's constraints, as its `Constraints.scala` does in each version.

use super::column::Column;
use super::evaluator::Evaluator;
use super::java::java_pattern;
use crate::cluster::*;
use crate::memo::Memo;
use crate::order::Ordered;
use crate::words::{Text, agree, count, plural, text};
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::Itertools;
use std::sync::Arc;

/// What a rule of a scheduler makes of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passes,
    /// It cannot be told.
    Doubt,
    Fails,
}

/// The versions of Marathon that read constraints differently.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    Before1_6,
    Usual,
    From1_11,
}

/// The agents by their value of one field. Those with the same text are a group.
pub(super) struct Field {
    column: Arc<Column>,
    /// By the place of a value in the column.
    groups: Vec<Option<usize>>,
    /// Each with whether Marathon is sure to see the same text.
    pub texts: Vec<(String, bool)>,
    /// No two agents are in one group.
    pub is_distinct: bool,
}

/// Keeps what the constraints of one app and of its edits share.
pub struct Judges<'a> {
    cluster: &'a Cluster,
    evaluator: &'a Evaluator,
    dialect: Dialect,
    fields: Memo<Selector, Field>,
    by_value: Memo<AppConstraint, Vec<Outcome>>,
}

/// One constraint, with the instances that count for it.
pub struct Judge {
    pub constraint: AppConstraint,
    field: Arc<Field>,
    /// For each group, whatever is placed.
    by_value: Arc<Vec<Outcome>>,
    pub(super) limit: Option<Limit>,
    pub(super) placed: Placed,
}

/// How a constraint depends on the instances that are placed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    AtMost(usize),
    Together,
    /// `GROUP_BY`, which fills the emptiest group once so many are in use.
    Even(usize),
    /// The same from 1.11, which gives each of so many groups its share.
    Shares {
        groups: usize,
        instances: usize,
    },
}

/// Instances by group.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Placed(pub Vec<u32>);

/// What a [`Limit`] needs to know of all groups.
#[derive(Clone, Copy)]
pub(super) struct Overall {
    used: usize,
    fewest: usize,
    /// Instances beyond the share of their group.
    extra: usize,
}

impl Outcome {
    pub fn of(passes: bool) -> Self {
        if passes { Self::Passes } else { Self::Fails }
    }
}

impl Dialect {
    pub fn of(marathon: &Marathon) -> Self {
        match () {
            () if marathon.is_older_than((1, 6)) => Self::Before1_6,
            () if marathon.is_older_than((1, 11)) => Self::Usual,
            () => Self::From1_11,
        }
    }
}

/// As Java's `0.###` writes it.
fn java_decimal(number: f64) -> String {
    format!("{number:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

impl Field {
    fn new(cluster: &Cluster, column: Arc<Column>, dialect: Dialect) -> Self {
        let as_text = |value: &Value| {
            let text = &cluster.texts[value.text];
            match (value.form, text.parse::<f64>()) {
                _ if text.contains(REDACTED_STEM) => (text.to_owned(), false),
                // Old versions write a number as their machine's locale does.
                (ValueForm::Number, Ok(number)) => (
                    java_decimal(number),
                    dialect != Dialect::Before1_6 || (number.abs() < 1000.0 && number.fract() == 0.0),
                ),
                (ValueForm::Ranges, _) => {
                    let ranges = parse_ranges(text).unwrap_or_default();
                    (format!("[{}]", ranges.iter().map(|(first, last)| format!("{first}-{last}")).join(",")), true)
                }
                (ValueForm::Set, _) => {
                    (format!("{{{}}}", parse_set(text).into_iter().flatten().ordered().join(",")), true)
                }
                _ => (text.to_owned(), true),
            }
        };
        let mut texts = IndexSet::with_hasher(FixedState::default());
        let groups = column.values.iter().map(|value| Some(texts.insert_full(as_text(value.as_ref()?)).0)).collect();
        Self { is_distinct: texts.len() == cluster.agents.len(), column, groups, texts: texts.into_iter().collect() }
    }

    pub fn group(&self, agent: AgentId) -> Option<usize> {
        self.groups[self.column.place(agent)]
    }
}

impl<'a> Judges<'a> {
    pub fn new(cluster: &'a Cluster, evaluator: &'a Evaluator, dialect: Dialect) -> Self {
        Self { cluster, evaluator, dialect, fields: Memo::default(), by_value: Memo::default() }
    }

    /// `placed` has the agent of each instance that counts, of an app that wants `instances`.
    pub fn judge(&self, constraint: &AppConstraint, placed: &[AgentId], instances: usize) -> Judge {
        let field = self.field(constraint);
        let by_value = self.by_value.get(constraint, || self.compare(constraint, &field));
        let mut counts = vec![0; field.texts.len()];
        placed.iter().filter_map(|&agent| field.group(agent)).for_each(|group| counts[group] += 1);
        Judge {
            constraint: constraint.clone(),
            field,
            by_value,
            limit: self.limit(constraint, instances),
            placed: Placed(counts),
        }
    }

    pub(super) fn field(&self, constraint: &AppConstraint) -> Arc<Field> {
        let is_plain_name = self.dialect == Dialect::Before1_6 && constraint.field.starts_with('@');
        let selector =
            if is_plain_name { Selector::Attribute(constraint.field.clone()) } else { constraint.selector() };
        self.fields
            .get(&selector, || Field::new(self.cluster, self.evaluator.column(self.cluster, &selector), self.dialect))
    }

    pub(super) fn limit(&self, constraint: &AppConstraint, instances: usize) -> Option<Limit> {
        let number = if constraint.value == "inf" { usize::MAX } else { constraint.value.parse().unwrap_or(0) };
        match constraint.operator {
            Operator::Unique => Some(Limit::AtMost(1)),
            Operator::MaxPer => Some(Limit::AtMost(number.max(1))),
            Operator::Cluster if constraint.value.is_empty() || self.dialect == Dialect::Before1_6 => {
                Some(Limit::Together)
            }
            Operator::GroupBy if self.dialect == Dialect::From1_11 => {
                (number > 0).then_some(Limit::Shares { groups: number, instances })
            }
            Operator::GroupBy => Some(Limit::Even(number)),
            _ => None,
        }
    }

    fn compare(&self, constraint: &AppConstraint, field: &Field) -> Vec<Outcome> {
        let AppConstraint { operator, value, .. } = constraint;
        let pattern = matches!(operator, Operator::Like | Operator::Unlike).then(|| java_pattern(value)).flatten();
        let is_number = value.split('.').count() <= 2
            && value.split('.').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()));
        let exact =
            value.parse().ok().filter(|_| is_number && *operator == Operator::Is).map_or(value.clone(), java_decimal);
        let outcome = |(text, is_sure): &(String, bool)| match operator {
            // It divides by zero there.
            Operator::GroupBy
                if self.dialect == Dialect::From1_11
                    && value != "inf"
                    && !value.parse().is_ok_and(|groups: u32| groups > 0) =>
            {
                Outcome::Doubt
            }
            Operator::Unique | Operator::MaxPer | Operator::GroupBy => Outcome::Passes,
            Operator::Cluster if value.is_empty() => Outcome::Passes,
            Operator::Like | Operator::Unlike if value.is_empty() => Outcome::Fails,
            _ if !is_sure || constraint.is_redacted() => Outcome::Doubt,
            Operator::Cluster | Operator::Is => Outcome::of(*text == exact),
            _ => pattern
                .as_ref()
                .map_or(Outcome::Doubt, |pattern| Outcome::of(pattern.matches(text) == (*operator == Operator::Like))),
        };
        field.texts.iter().map(outcome).collect()
    }
}

impl Limit {
    pub fn overall<'a>(self, counts: impl IntoIterator<Item = &'a u32> + Clone) -> Overall {
        let share = if let Self::Shares { groups, instances } = self { instances / groups } else { 0 };
        let used = || counts.clone().into_iter().map(|&count| count as usize).filter(|&count| count > 0);
        match self {
            Self::AtMost(_) => Overall { used: 0, fewest: 0, extra: 0 },
            _ => Overall {
                used: used().count(),
                fewest: used().min().unwrap_or(0),
                extra: used().map(|count| count.saturating_sub(share)).sum(),
            },
        }
    }

    /// Whether a group with so many instances may have one more.
    pub fn admits(self, here: usize, Overall { used, fewest, extra }: Overall) -> bool {
        match self {
            Self::AtMost(most) => here < most,
            Self::Together => used == 0 || (used == 1 && here > 0),
            Self::Even(groups) => here == 0 || (used >= groups && here == fewest),
            Self::Shares { groups, .. } if here == 0 => used < groups,
            Self::Shares { groups, instances } => {
                here < instances / groups || (here == instances / groups && instances % groups > extra)
            }
        }
    }
}

impl Judge {
    pub(super) fn group(&self, agent: AgentId) -> Option<usize> {
        self.field.group(agent)
    }

    pub(super) fn has_an_agent_for_each_group(&self) -> bool {
        self.field.is_distinct
    }

    /// Whether it depends on the instances that are placed.
    pub fn counts_instances(&self) -> bool {
        self.limit.is_some()
    }

    pub fn value(&self, agent: AgentId) -> Option<&str> {
        Some(&self.field.texts[self.group(agent)?].0)
    }

    /// Whatever is placed.
    pub fn by_value(&self, agent: AgentId) -> Outcome {
        self.group(agent)
            .map_or(Outcome::of(self.constraint.operator == Operator::Unlike), |group| self.by_value[group])
    }

    /// For one more instance.
    pub fn outcomes(&self) -> impl Fn(AgentId) -> Outcome {
        let limit = self.limit.map(|limit| (limit, limit.overall(&self.placed.0)));
        move |agent| {
            let is_full = limit
                .zip(self.group(agent))
                .is_some_and(|((limit, overall), group)| !limit.admits(self.placed.0[group] as usize, overall));
            self.by_value(agent).max(Outcome::of(!is_full))
        }
    }

    /// What it expects against what the agent has, for an agent that does not pass.
    pub fn reason(&self, agent: AgentId) -> Text {
        let (constraint, selector) = (Text::code(&self.constraint), self.constraint.selector());
        let Some(group) = self.group(agent) else {
            return text!["fails ", constraint, ": it has no ", selector.noun()];
        };
        let (value, here) = (Text::code(&self.field.texts[group].0), self.placed.0[group] as usize);
        let place = if selector == Selector::Hostname {
            "on this host".into()
        } else {
            text!["with ", selector.noun(), " ", value.clone()]
        };
        let already = text![plural(here, "instance"), agree(here, " is ", " are "), "already ", place];
        let actual = match (self.by_value[group], self.limit) {
            (Outcome::Doubt, _) => {
                return text!["may fail ", constraint, ", which offerscope cannot evaluate for ", value];
            }
            (Outcome::Fails, _) | (_, None) => text!["its ", selector.noun(), " is ", value],
            (_, Some(Limit::AtMost(_))) => already,
            (_, Some(Limit::Together)) => {
                text!["its ", selector.noun(), " is ", value, ", and the other instances have another"]
            }
            (_, Some(limit @ Limit::Even(groups))) => match limit.overall(&self.placed.0) {
                Overall { used, .. } if used < groups => {
                    text![already, ", and only ", plural(used, "value"), agree(used, " is", " are"), " in use"]
                }
                Overall { fewest, .. } => text![already, ", and another value has only ", count(fewest)],
            },
            (_, Some(Limit::Shares { groups, .. })) if here == 0 => {
                text![count(groups), " other values are already in use"]
            }
            (_, Some(Limit::Shares { .. })) => text![already, ", which is its share"],
        };
        text!["fails ", constraint, ": ", actual]
    }
}
